"""From a text and its written words to pages."""
