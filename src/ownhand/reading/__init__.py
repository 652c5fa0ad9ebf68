"""From ink to text, and from text to the letter that each point belongs to."""
