"""From a photo to a clean page, from a page to lines, and from a line to strokes."""
