"""Markdown as paragraphs: what a pen can do of it. Nothing that the user typed as text is dropped or renumbered."""
