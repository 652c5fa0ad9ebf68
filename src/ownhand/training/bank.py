"""Fits the letter bank: cut the corpora, group each character's samples by shape, and average each group."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np
from scipy.cluster.vq import kmeans2

from ownhand.engines.spline.fitting.congealing import congeal
from ownhand.engines.spline.fitting.correspondence import matched, outline_of
from ownhand.engines.spline.fitting.legibility import legibility
from ownhand.engines.spline.fitting.styles import carried, centred, modes_of
from ownhand.engines.spline.forms.bank import Bank
from ownhand.engines.spline.forms.form import Form, form_of
from ownhand.engines.spline.forms.joins import UNINFORMED, fit_joins
from ownhand.errors import FileError
from ownhand.ink import Array, Ink
from ownhand.ink.gabor import STEP
from ownhand.ink.geometry import resample, smooth
from ownhand.letters.extraction import Letter, Pair, letters_in
from ownhand.letters.normalising import normalise
from ownhand.scripts import LATIN
from ownhand.training.cutting import Writer, upright_characters

LINES_EACH = 22  # of one writer
SAMPLES_EACH = 8  # of one character by one writer
LEAST_WRITERS = 6  # behind any form, so that none is one person's ink
TASTES = 12
SURE = 0.7
_SCATTER = 0.6  # one writer varies this much, against the writers of a group


@dataclass(frozen=True, eq=False)
class Found:
    writer: str
    letter: Letter


def letters_of_writers(writers: Iterable[Writer]) -> tuple[list[Found], list[Pair]]:
    """The letters that the labeller is sure of, and their pairs."""
    found, pairs = [], []
    for writer in writers:
        for line, ink in zip(writer.lines, normalise(writer.lines).inks):
            letters, own_pairs = letters_in(ink, line.text, line.belief)
            found += [Found(writer.name, letter) for letter in letters if letter.belief > SURE]
            pairs += [pair for pair in own_pairs if not pair.spaced]
    return found, pairs


def single_characters(data: Path) -> list[Found]:
    """Everything but the small letters, which people write otherwise alone than in words, made upright."""
    return [
        Found(record.writer, Letter(record.text, record.ink, exit=len(record.ink) - 1))
        for own in upright_characters(data)
        for record in own
        if record.text not in LATIN.small_letters
    ]


def _average(members: list[Found], outlines: Array, counts: list[int]) -> Form:
    """The congealed mean of corresponding points, with their covariance."""
    strokes = []
    for own in np.split(outlines, np.cumsum(counts)[:-1], axis=1):
        template = own[np.square(own - own.mean(0)).sum((1, 2)).argmin()]
        for _ in range(2):
            template = matched(template, own).mean(0)
        strokes.append(matched(template, own)[..., :2])
    shapes = congeal(np.concatenate(strokes, 1))
    mean = shapes.mean(0)
    size = np.median(np.ptp(outlines[..., :2], axis=1), axis=0) / np.maximum(np.ptp(mean, axis=0), 1e-3)
    grown = (mean - mean.mean(0)) * np.clip(size, 1, 1.1) + mean.mean(0)  # averaging rounds off the extremes
    ink = smooth(resample(Ink(grown.astype(np.float32), np.cumsum(counts)), STEP), 2)
    form = form_of(replace(members[0].letter, ink=ink, place=(-1, -1)))
    deviations = carried(_SCATTER * (shapes - mean) / np.sqrt(len(shapes)), mean, centred(form))
    return replace(form, modes=modes_of(deviations))


def _forms(found: list[Found], rng: np.random.Generator) -> list[tuple[Form, list[str]]]:
    """The forms of one character, each with the writer of every sample that it stands for."""
    kinds, by_writer = defaultdict(list), defaultdict(list)
    for at in rng.permutation(len(found)):
        by_writer[found[at].writer].append(found[at])
    for item in (item for own in by_writer.values() for item in islice(own, SAMPLES_EACH)):
        letter = item.letter
        if letter.char in LATIN.small_letters or not (letter.entered or letter.left):
            kinds[letter.entered, letter.left, len(letter.ink), letter.exit].append(item)
    forms = []
    for members in (members for members in kinds.values() if len(members) >= LEAST_WRITERS):
        counts = (
            np.clip(np.median([m.letter.ink.ends - m.letter.ink.starts for m in members], 0), 2, 64)
            .astype(int)
            .tolist()
        )
        outlines = np.stack([outline_of(member.letter.ink, counts) for member in members])
        flat = outlines.reshape(len(members), -1).astype(float)
        with warnings.catch_warnings(action="ignore"):  # an empty cluster is simply no form
            groups = kmeans2(flat, min(int(np.sqrt(len(members) / 9)) + 1, 9), 20, minit="++", seed=rng)[1]
        for group in np.unique(groups):
            at = np.flatnonzero(groups == group)
            typical = at[np.argsort(np.square(flat[at] - np.median(flat[at], 0)).sum(1))][: min(len(at) * 2 // 3, 40)]
            if len({members[i].writer for i in typical}) >= LEAST_WRITERS:
                forms.append(
                    (
                        _average([members[i] for i in typical], outlines[typical], counts),
                        [members[i].writer for i in at],
                    )
                )
    return forms


def _tastes(forms: list[Form], users: list[list[str]]) -> Array:
    """Principal components of who uses which form more than is usual for its character."""
    writers = {writer: at for at, writer in enumerate(sorted({writer for own in users for writer in own}))}
    uses = np.zeros((len(writers), len(forms)))
    for index, own in enumerate(users):
        np.add.at(uses[:, index], [writers[writer] for writer in own], 1)
    chars = np.array([form.char for form in forms])
    for char in np.unique(chars):
        seen = uses[:, chars == char]
        expected = seen.sum(1, keepdims=True) * seen.sum(0) / seen.sum()
        uses[:, chars == char] = (seen - expected) / np.sqrt((seen.sum(1, keepdims=True) + 2) * (expected + 1))
    style_embeddings = np.linalg.svd(uses, full_matrices=False)[2][:TASTES].T
    return style_embeddings / (np.linalg.norm(style_embeddings, axis=1, keepdims=True) + 0.03)


def fit(found: list[Found], pairs: list[Pair]) -> Bank:
    """A form's cost grows with how rare it is and how badly it reads. The worst are left out."""
    rng, by_char = np.random.default_rng(0), defaultdict(list)
    for item in found:
        by_char[item.letter.char].append(item)
    candidates = [entry for char in LATIN.plain for entry in _forms(by_char[char], rng)]
    forms = [form for form, _ in candidates]
    if not forms:
        raise FileError(f"no letter has {LEAST_WRITERS} writers who form it alike; give more writers, each in a folder")
    reads = legibility(forms, [form for form in forms if form.char in LATIN.small_letters], readings=6)
    best, most = Counter[str](), Counter[str]()
    for (form, users), read in zip(candidates, reads):
        best[form.char], most[form.char] = max(best[form.char], read), max(most[form.char], len(users))
    kept = [
        (
            replace(form, cost=float(-6 * np.log(read / best[form.char]) - 0.5 * np.log(len(users) / most[form.char]))),
            users,
        )
        for (form, users), read in zip(candidates, reads)
        if read > 0.75 * best[form.char]
    ]
    forms = [form for form, _ in kept]
    return Bank(forms, _tastes(forms, [users for _, users in kept]), fit_joins(pairs, UNINFORMED))
