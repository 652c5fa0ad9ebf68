"""Cutting a line of ink into the letters of its text, and reading letters back."""
