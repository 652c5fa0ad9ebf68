"""Recordings of a pen, as the apps and tablets save them."""
