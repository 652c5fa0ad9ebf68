"""From files of handwriting to labelled lines."""
