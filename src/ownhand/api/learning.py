"""`ownhand.learn`."""

import numpy as np

from ownhand.engines.spline.fitting.fit import fit
from ownhand.errors import OptionError, SampleError, check_callback, check_type, naming
from ownhand.formats.encodings import check_encoding
from ownhand.formats.files import PathLike
from ownhand.formats.limits import MOST_CHARACTERS
from ownhand.formats.samples import Source, name_of
from ownhand.formats.transcripts import transcript_of
from ownhand.hand.hand import Hand
from ownhand.learning.lines import lines_in, samples_of
from ownhand.letters.line import LabelledLine
from ownhand.progress import Progress
from ownhand.scripts.text import letters_of

_LEAST_LETTERS = 3
_LEAST_SHARE = 0.22  # of the letters seen. With fewer, even those that pass are suspect
_ENOUGH = 60  # letters, however many others were seen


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
    samples: list[LabelledLine] = list(add_to.samples) if add_to else []
    seen = 0
    for group in [given] if text is not None else [[source] for source in given]:
        transcript, lines = text or transcript_of(group[0], encoding), []
        for source in group:
            with naming(name_of(source)):
                lines += lines_in(source, progress)
        seen += sum(len(letters_of(line.frames.text)) for line in lines)
        with naming(", ".join(map(name_of, group))):
            samples += samples_of(lines, transcript, progress)
    by_ink = {sample.key: sample for sample in samples}  # a page learned again replaces itself, but not its corrections
    samples = list((by_ink | {sample.key: sample for sample in samples if sample.corrected}).values())
    model = fit(samples, progress)
    kept, new = sum(form.own for form in model.forms), samples[len(add_to.samples) if add_to else 0 :]
    sure = np.concatenate([sample.belief for sample in new or samples])
    if kept < _LEAST_LETTERS or (not add_to and kept < min(_LEAST_SHARE * seen, _ENOUGH)) or sure.mean() < _LEAST_SHARE:
        advice = "take a sharper photo in even light, add a transcript, or copy out `ownhand sheet`"
        raise SampleError(f"{name_of(given[0])}: too little of the writing is clear enough to learn; {advice}")
    return Hand(name or (add_to.name if add_to else "My hand"), tuple(samples), model)
