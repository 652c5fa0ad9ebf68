"""From the picture of a page to the strokes of each of its lines."""
