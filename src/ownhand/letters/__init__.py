"""Labelled lines, and the letters and style that are measured from them. Both engines learn from these."""
