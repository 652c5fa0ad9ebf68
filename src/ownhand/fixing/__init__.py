"""Replacing words in a handwritten note, in its own hand."""
