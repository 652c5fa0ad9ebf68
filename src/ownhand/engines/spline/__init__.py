"""The engine of Wang et al.: letters drawn from their Gaussians, and bent until they join."""

from ownhand.engines.spline.engine import write

__all__ = ["write"]
