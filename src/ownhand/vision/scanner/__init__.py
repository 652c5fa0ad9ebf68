"""From a photo of a sheet to what a scanner would have made of it."""
