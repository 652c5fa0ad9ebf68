"""A hand as an OpenType font that joins and varies."""
