"""Learning from uploads and from the pad, and asking before someone else's writing joins a hand."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pydantic import FiniteFloat

import ownhand
from ownhand import Hand, Ink
from ownhand.api.comparing import signs_of_another_writer
from ownhand.api.learning import with_more_lines
from ownhand.errors import OptionError, SampleError
from ownhand.formats.files import load_text
from ownhand.formats.transcripts import transcript_beside
from ownhand.ink.pressure import pressed
from ownhand.learning.lines import lines_in
from ownhand.letters.boxed import IN_BOXES, running_lines
from ownhand.letters.line import LabelledLine, evenly_sampled
from ownhand.studio import documents, keeping
from ownhand.studio.jobs import report
from ownhand.studio.uploads import Upload, as_files
from ownhand.studio.work import snapshots
from ownhand.studio.work.checking import svg_of

Stroke = list[tuple[FiniteFloat, FiniteFloat, FiniteFloat]] | list[tuple[FiniteFloat, FiniteFloat]]
"""Each point's x and y, with or without pressure."""

# The pad's boxes for a single character, in the pad's units. page/teach/pad.js draws them.
_BOX_WIDTH = 110
_BOX_BASELINE = 110
_BOX_X_HEIGHT = 32
_LEAST_PAGE = 3  # lines that are enough to compare a page by itself


class Target(NamedTuple):
    """The hand of that `key`, or without one a new hand called `name`."""

    key: str
    name: str


class _AnotherWriter(Exception):
    """Leaves a hand as it was. It carries the id of the question that the user is to answer."""


def learn_files(uploads: list[Upload], text: str, target: Target) -> dict[str, str]:
    """The files are laid side by side, so that `page.txt` is the transcript of `page.jpg` here too."""
    with as_files(uploads) as paths:
        samples = [path for path in paths if path.suffix.lower() != ".txt"]
        transcript = _transcript(text, paths, samples)
        return _taught(target, lambda hand: ownhand.learn(list(samples), text=transcript, add_to=hand, progress=report))


def _transcript(typed: str, paths: list[Path], samples: list[Path]) -> str | None:
    """The transcript of all the samples: what was typed, or a lone text file that is named after none of them."""
    text_files = [path for path in paths if path not in samples]
    if typed.strip() and text_files:
        raise OptionError(f"{text_files[0]}: a transcript is typed too; clear that, or leave out this file")
    paired = {transcript_beside(sample) for sample in samples}
    unpaired = [path for path in text_files if path not in paired]
    if not unpaired:
        return typed.strip() or None
    if len(text_files) > 1:
        raise OptionError(f"{unpaired[0]}: it is named after no page; give it the name of its page, as page.txt")
    return load_text(unpaired[0], None)


def learn_drawing(drawn: dict[str, list[Stroke]], target: Target) -> dict[str, Any]:
    """`drawn` has the strokes that copied each prompt. A prompt of one character was written in boxes.

    A scribble does not hold up the other sentences. Its prompt is given back as `illegible`.
    """
    inks = {prompt: ink for prompt, strokes in drawn.items() if len(ink := pressed(strokes))}
    illegible = [prompt for prompt, ink in inks.items() if len(prompt) > 1 and not _has_writing(ink)]
    sentences = {prompt: ink for prompt, ink in inks.items() if len(prompt) > 1 and prompt not in illegible}
    boxed = [_boxed_line(prompt, ink) for prompt, ink in inks.items() if len(prompt) == 1]
    if not sentences and not boxed:
        raise SampleError("no words could be made out on the pad; clear it, and copy the sentence")

    def learn(hand: Hand | None) -> Hand:
        if sentences:
            hand = ownhand.learn([*sentences.values()], text=" ".join(sentences), add_to=hand, progress=report)
        if hand is None:
            raise SampleError("a new hand needs a sentence too; copy one, and try again")
        return with_more_lines(hand, boxed, report) if boxed else hand

    return {**_taught(target, learn), "illegible": illegible}


def _has_writing(ink: Ink) -> bool:
    try:
        return bool(lines_in(ink, None).uncut)
    except SampleError:
        return False


def _boxed_line(char: str, ink: Ink) -> LabelledLine:
    """Each box that holds the middle of a stroke is one sample of `char`."""
    boxes = np.array([stroke[:, 0].mean() // _BOX_WIDTH for stroke in ink.strokes])
    used, sample_of_stroke = np.unique(boxes, return_inverse=True)
    in_x_heights = Ink((ink.points - np.array([0, _BOX_BASELINE], np.float32)) / _BOX_X_HEIGHT, ink.ends)
    labelled = replace(in_x_heights, letters=sample_of_stroke[ink.stroke_of_point])
    return LabelledLine(" ".join(char * len(used)), IN_BOXES, evenly_sampled(labelled), np.ones(len(used), np.float32))


def _taught(target: Target, learn: Callable[[Hand | None], Hand]) -> dict[str, str]:
    """Gives the `hand` that was saved, or else the `question` of whose writing this is."""
    if not target.key:
        return {"hand": keeping.add(replace(learn(None), name=target.name))}

    def added(earlier: Hand) -> Hand:
        hand = learn(earlier)
        known = {line.key for line in earlier.samples}
        new = [line for line in hand.samples if line.key not in known]
        for suspect in _to_compare(running_lines(new)):
            if signs := signs_of_another_writer(running_lines(earlier.samples), suspect):
                content = {"hand": target.key, "signs": signs}
                question = snapshots.keep_lines("question", f"“{new[0].text}”", content, new)
                documents.attach(question, {"page-old.svg": _shown(earlier.samples), "page-new.svg": _shown(suspect)})
                raise _AnotherWriter(question)
        return hand

    try:
        return {"hand": keeping.change(target.key, added)}
    except _AnotherWriter as error:
        return {"question": str(error)}


def _to_compare(new: list[LabelledLine]) -> list[list[LabelledLine]]:
    """All the lines, and then each of several pages, since one stranger's page would hide among the writer's own."""
    by_page = defaultdict(list)
    for line in new:
        by_page[line.page].append(line)
    return [new, *(lines for lines in by_page.values() if _LEAST_PAGE <= len(lines) < len(new))]


def _shown(lines: Iterable[LabelledLine]) -> bytes:
    """A picture of the longest line."""
    return svg_of(max(running_lines(lines), key=lambda line: len(line.text)).ink)


def answer(question: str, target: Target) -> dict[str, str]:
    lines = snapshots.kept_lines(question)
    if not lines:
        raise OptionError("that question has been answered already")
    if target.key:
        key = keeping.change(target.key, lambda hand: with_more_lines(hand, lines, report))
    else:
        key = keeping.add(Hand.fit(target.name, lines, report))
    documents.erase(question)
    return {"hand": key}
