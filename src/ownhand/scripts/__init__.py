"""What is true of characters in any hand, as data: zones, join classes, accents and composition."""

from ownhand.scripts.latin import LATIN
from ownhand.scripts.script import Script

__all__ = ["LATIN", "Script"]
