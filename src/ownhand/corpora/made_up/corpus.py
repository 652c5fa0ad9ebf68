"""Made-up pen ink as a corpus, for data that has none."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from ownhand.corpora.corpus import Corpus, CorpusPage, Split, Unit
from ownhand.corpora.fonts import FontCorpus
from ownhand.corpora.made_up.glyphs import Glyph, glyphs_of_font
from ownhand.corpora.made_up.texts import random_words
from ownhand.corpora.made_up.writers import MadeUpWriter, from_copybook, from_font
from ownhand.letters.line import LabelledLine, Medium, Origin
from ownhand.scripts import LATIN

LINES, CHARACTERS = "made-up lines", "made-up characters"
_WRITERS = {"train": 300, "dev": 10}
_LINES_EACH = 16
_LEAST_LETTERS, _MOST_LETTERS = 22, 48  # in a line
_FONT_SHARE = 0.35  # of the writers of lines. Fonts have more shapes than the copybook, but not a pen's order


@dataclass(frozen=True)
class MadeUpCorpus:
    """`files` are single-line fonts. A line's ink has its true `letters`."""

    name: str
    unit: Unit
    files: list[Path] = field(default_factory=list, repr=False)
    media: frozenset[Medium] = frozenset([Medium.PEN])

    def pages(self, split: Split) -> list[CorpusPage]:
        return []

    def lines(self, split: Split, most: int | None = None) -> list[LabelledLine]:
        each = 1 if self.unit == Unit.CHARACTER else _LINES_EACH
        writers = _WRITERS[split] if most is None else min(-(-most // each), _WRITERS[split])
        return [line for number in range(writers) for line in self._written_by(number, split)]

    @cached_property
    def _fonts(self) -> list[dict[str, Glyph]]:
        """Those with every small letter, since the others could write hardly a word."""
        return [font for font in map(glyphs_of_font, self.files) if font.keys() >= set(LATIN.small_letters)]

    def _written_by(self, number: int, split: Split) -> list[LabelledLine]:
        rng = np.random.default_rng([number, split == "dev"])
        origin = Origin(Medium.PEN, self.name, f"made-up {split} {number}")
        if self._fonts and rng.random() < _FONT_SHARE:
            writer = from_font(self._fonts[rng.integers(len(self._fonts))], rng)
        else:
            writer = from_copybook(rng, flourishes=self.unit != Unit.CHARACTER)  # the bank's must suit a postcode
        if self.unit == Unit.CHARACTER:
            return [LabelledLine(char, origin, writer.character(char, rng)) for char in LATIN.plain]
        texts = [_words_for(writer, rng) for _ in range(_LINES_EACH)]
        return [LabelledLine(" ".join(words), origin, writer.line(words, rng)) for words in texts]


def _words_for(writer: MadeUpWriter, rng: np.random.Generator) -> list[str]:
    words: list[str] = []
    while len("".join(words)) < _LEAST_LETTERS:
        words += filter(writer.can_write, random_words(rng))
    while len("".join(words)) > _MOST_LETTERS and len(words) > 1:
        words.pop()
    return words


def with_pen_ink(corpora: list[Corpus]) -> list[Corpus]:
    """`corpora`, and made-up ones if they have no lines of pen ink.

    The lines are from the copybook and any single-line fonts, and the single characters from the copybook alone.
    """
    if any(Medium.PEN in corpus.media and corpus.unit != Unit.CHARACTER for corpus in corpora):
        return corpora
    fonts = [corpus for corpus in corpora if isinstance(corpus, FontCorpus)]
    others = [corpus for corpus in corpora if not isinstance(corpus, FontCorpus)]
    single_line = [path for corpus in fonts for path in corpus.files if path.suffix.lower() == ".svg"]
    return [*others, MadeUpCorpus(LINES, Unit.LINE, single_line), MadeUpCorpus(CHARACTERS, Unit.CHARACTER), *fonts]
