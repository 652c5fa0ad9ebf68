"""A network that knows how hundreds of people write, and is shown how this one does."""
