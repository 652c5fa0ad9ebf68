"""`ownhand.learn`."""

from dataclasses import replace

import numpy as np

from ownhand.errors import OptionError, SampleError, check_callback, check_type, naming
from ownhand.formats.encodings import check_encoding
from ownhand.formats.files import PathLike
from ownhand.formats.limits import MOST_CHARACTERS
from ownhand.formats.samples import Source, name_of
from ownhand.formats.transcripts import transcript_of
from ownhand.hand.hand import Hand
from ownhand.learning.lines import label_lines, lines_in
from ownhand.letters.line import LEAST_CONFIDENCE, LabelledLine
from ownhand.progress import Progress
from ownhand.scripts.text import letters_of

_LEAST_LETTERS = 3
_LEAST_SHARE = 0.22  # of the letters seen. With fewer, even those that pass are suspect
_ENOUGH = 60  # letters, however many others were seen
_PLENTY = 150  # sure letters, which make a hand even if most of the page could not be read


def learn(
    *sources: Source | list[Source],
    text: str | None = None,
    add_to: Hand | PathLike | None = None,
    name: str | None = None,
    encoding: str | None = None,
    progress: Progress | None = None,
) -> Hand:
    """Learns a hand from photos, PDFs or pen recordings: paths, bytes, PIL images or `Ink`.

    `text` is the transcript of them all, in order. Without it, `page.txt` beside `page.jpg` is that page's;
    a page with neither is read, and only the words that are sure are learned.
    `encoding` is that of any such file that is not UTF-8.
    With `add_to`, the result has that hand's samples too. To add to a saved hand, call this inside `Hand.change`.
    """
    check_type("transcript", text, str | None, "a string")
    check_type("hand's name", name, str | None, "a string")
    check_callback("progress", progress)
    check_encoding(encoding)
    add_to = None if add_to is None else Hand.given(add_to)
    given = [source for item in sources for source in (item if isinstance(item, list | tuple) else [item])]
    if not given:
        raise OptionError("there is no sample; give a photo, a PDF or a pen recording")
    if text is not None and not 0 < len(text.strip()) <= MOST_CHARACTERS:
        fault = f"has over {MOST_CHARACTERS:,} characters" if text.strip() else "is empty"
        raise SampleError(f"{name_of(given[0])}: the transcript {fault}; give just what the pages say")
    new: list[LabelledLine] = []
    letters_seen = 0
    for group in [given] if text is not None else [[source] for source in given]:
        transcript = text or transcript_of(group[0], encoding)
        found = []
        for source in group:
            with naming(name_of(source)):
                running, boxed = lines_in(source, progress)
            found += running
            new += boxed
        letters_seen += sum(len(letters_of(uncut.line.text)) for uncut in found)
        with naming(", ".join(dict.fromkeys(map(name_of, group)))):
            new += label_lines(found, transcript, progress) if found else []

    if add_to:
        hand = with_more_lines(replace(add_to, name=name or add_to.name), new, progress)
    else:
        hand = Hand.fit(name or "My hand", _merged([], new), progress)
    needed = _LEAST_LETTERS if add_to else max(_LEAST_LETTERS, min(_LEAST_SHARE * letters_seen, _ENOUGH))
    letters_kept = sum(form.own for form in hand.model.spline.forms)
    confidence = np.concatenate([line.confidence for line in new])
    is_mostly_unclear = confidence.mean() < _LEAST_SHARE and (confidence > LEAST_CONFIDENCE).sum() < _PLENTY
    if letters_kept < needed or is_mostly_unclear:
        advice = "take a sharper photo in even light, add a transcript, or copy out `ownhand sheet`"
        raise SampleError(f"{name_of(given[0])}: too little of the writing is clear enough to learn; {advice}")
    return hand


def with_more_lines(hand: Hand, new: list[LabelledLine], progress: Progress | None = None) -> Hand:
    """Lines that the writer removed stay out, unless there are no others: then they must be what is wanted."""
    wanted = [line for line in new if line.key not in hand.forgotten] or new
    return hand.with_lines(_merged(list(hand.samples), wanted), progress)


def _merged(earlier: list[LabelledLine], new: list[LabelledLine]) -> list[LabelledLine]:
    """A line that is learned again replaces itself, unless the writer has corrected it."""
    by_ink = {line.key: line for line in earlier + new}
    corrected = {line.key: line for line in earlier if line.corrected}
    return list((by_ink | corrected).values())
