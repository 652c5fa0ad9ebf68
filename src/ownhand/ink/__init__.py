"""Strokes, pages of strokes, and their geometry."""

from ownhand.ink.strokes import Array, Ink

__all__ = ["Array", "Ink"]
