"""Correcting a word with one slip in it. Changing a right word is far worse than missing a wrong one.

The dictionaries lack many inflected forms, most of all in Spanish. So a word that they lack is judged by the lexicon
too, which counts what people really write, their commonest slips included.
"""

import unicodedata
from functools import cache
from itertools import groupby

from spellchecker import SpellChecker

from ownhand.reading.languages import LANGUAGES
from ownhand.reading.lexicon import Lexicon

CHECKED_LANGUAGES = tuple(language for language in LANGUAGES if language in SpellChecker.languages())
"""Those that have a dictionary."""

_COMMON = 1e-5  # share of running text above which a word is right, whatever the dictionary says
_LEAST_GAIN = 10  # times as common as the written word that its respelling must be
_SHORTEST_CHECKED = 3  # letters: nearly every shorter string is one slip from some word
_LONG = 7  # letters; a shorter word often has a commoner neighbour by chance
_LONG_IN_ENGLISH = 6  # which has few inflections, and a dictionary that lists them
_ENDING = 2  # letters at a word's end, where a difference may be an inflection

# Parts of regional spellings, with those that the dictionary has.
_REGIONAL = {
    "en": [("our", "or"), ("ise", "ize"), ("isi", "izi"), ("isa", "iza"), ("yse", "yze"), ("tre", "ter"),
           ("elled", "eled")],
    "de": [("ss", "ß")],
    "pt": [("ct", "t"), ("cç", "ç"), ("pt", "t"), ("é", "ê"), ("ó", "ô")],
}  # fmt: skip
_SOUND_ALIKE = str.maketrans("vzcjy", "bssgi", "h")
# German gives every noun a capital. After one of these words, it is seldom a name.
_BEFORE_A_NOUN = {
    "de": {
        *"der die das den dem des im am zum zur vom beim ins".split(),
        *(stem + ending for stem in ("ein", "kein", "dies") for ending in ("", "e", "em", "en", "er", "es")),
    }
}


def can_be_checked(word: str, previous: str, language: str) -> bool:
    """Whether `word`, which follows the word `previous`, is one of the language: not a name, a code or a sign."""
    if language not in CHECKED_LANGUAGES:
        return False
    is_noun = word.istitle() and len(word) >= _LONG and previous.lower() in _BEFORE_A_NOUN.get(language, ())
    return word.isalpha() and (word.islower() or is_noun) and len(word) >= _SHORTEST_CHECKED


def respelt(word: str, lexicon: Lexicon) -> str | None:
    """The commonest word one slip away, if `word`, which is in lower case, seems to be no word itself."""
    dictionary = _dictionary(lexicon.language)
    regional = [word.replace(part, usual) for part, usual in _REGIONAL.get(lexicon.language, ())]
    share = lexicon.share(word)
    if dictionary.known([word, *regional]) or share > _COMMON:
        return None
    near = [other for other in dictionary.edit_distance_1(word) if lexicon.share(other) > _LEAST_GAIN * share]
    real = dictionary.known(near) or [other for other in near if lexicon.share(other) > _COMMON]
    likely = [other for other in sorted(real) if _is_likely_slip(word, other, lexicon)]
    # The lexicon counts `ss` and `ß` as one, so the dictionary settles ties.
    return max(likely, key=lambda other: (lexicon.share(other), dictionary[other]), default=None)


@cache
def _dictionary(language: str) -> SpellChecker:
    return SpellChecker(language, distance=1)


def _is_likely_slip(written: str, meant: str, lexicon: Lexicon) -> bool:
    """Whether `written` is more likely a slip for `meant` than a word of its own."""
    stem = max(len(written), len(meant)) - _ENDING
    is_in_ending = written[:stem] == meant[:stem]
    if _unaccented(written) == _unaccented(meant):
        return written.isascii() or not is_in_ending  # an accent that was put on an ending was meant
    if lexicon.language == "en" and len(written) >= _LONG_IN_ENGLISH:
        return True
    if sorted(written) == sorted(meant) or _as_heard(written) == _as_heard(meant):
        return True
    if not lexicon.share(written):
        return not is_in_ending or lexicon.share(meant) > _COMMON  # a common word's inflections would be listed
    return len(written) >= _LONG and not is_in_ending


def _unaccented(word: str) -> str:
    return "".join(unicodedata.normalize("NFD", char)[0] for char in word)


def _as_heard(word: str) -> str:
    """Without doubled letters or `h`, and with one letter for those that often sound alike."""
    return "".join(char for char, _ in groupby(word.casefold().translate(_SOUND_ALIKE)))
