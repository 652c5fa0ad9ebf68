"""Written pages and readings, as files to look at or search."""
