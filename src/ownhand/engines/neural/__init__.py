"""A network that knows how hundreds of people write, and is shown how this one does."""

from ownhand.engines.neural.engine import write

__all__ = ["write"]
