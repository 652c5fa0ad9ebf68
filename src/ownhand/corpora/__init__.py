"""Handwriting with known text, for training and evaluation. Parquet tables need the extra `train`."""

from ownhand.corpora.corpus import Corpus, Split, Unit
from ownhand.corpora.finding import find_corpora

__all__ = ["Corpus", "Split", "Unit", "find_corpora"]
