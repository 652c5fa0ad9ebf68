"""The folder that holds a user's hands, documents and choice of models."""

import os
from pathlib import Path


def home() -> Path:
    """OWNHAND_HOME, or else the user's data folder."""
    from platformdirs import user_data_path

    return Path(os.environ.get("OWNHAND_HOME") or user_data_path("ownhand", appauthor=False))
