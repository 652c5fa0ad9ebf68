"""Model sets: which one is in use, and the one way to load its networks and arrays."""

from ownhand.models.choice import current, session, use_models
from ownhand.models.model_set import ModelSet

__all__ = ["ModelSet", "current", "session", "use_models"]
