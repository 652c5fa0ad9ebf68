"""The recogniser, which reads the picture of a line."""
