"""Whether writing in a learned hand passes for its writer's, and whether it can be read."""

from dataclasses import dataclass

import numpy as np

from ownhand.api.writing import write
from ownhand.corpora.corpus import by_writer, evenly, group_by
from ownhand.corpora.labelling import cut_line
from ownhand.corpora.parallel import map_on_all_cores
from ownhand.evaluation.reading import character_error_rate, read_line
from ownhand.hand.hand import Hand
from ownhand.ink.geometry import level
from ownhand.letters.likeness import Traits, compare_traits, traits_of
from ownhand.letters.line import LabelledLine, Origin

_SAMPLE_WORDS = 80  # that a hand is learned from, or half of the writer's if that is fewer
_PROBES = 3  # lines that are written again in each hand
_GALLERY_LINES = 10  # that stand for a writer, at most
_LEAST_LINES = 8  # of a writer
_SHORTEST_PROBE = 15  # characters


@dataclass(frozen=True, eq=False)
class _Trial:
    """One writer's probes as they wrote them and as we do, and the traits of further lines that neither has seen."""

    origin: Origin
    gallery: Traits
    real: list[LabelledLine]
    written: list[LabelledLine]


def _trial(lines: list[LabelledLine]) -> _Trial | None:
    words_so_far = np.cumsum([len(line.words) for line in lines])
    sample_size = min(int(np.searchsorted(words_so_far, _SAMPLE_WORDS)) + 1, len(lines) // 2)
    others = [line for line in lines[sample_size:] if len(line.text) >= _SHORTEST_PROBE]
    probe_count = min(_PROBES, len(others) // 2)
    sample, real, gallery = (
        [cut for cut in map(cut_line, part) if cut]
        for part in (lines[:sample_size], others[:probe_count], evenly(others[probe_count:], _GALLERY_LINES))
    )
    if not (sample and real and gallery):
        return None
    hand = Hand.fit("", sample)
    written = []
    for line in real:
        page = write(line.text, hand, seed=1, wrap=False, skip_unknown=True).pages[0]
        written.append(cut_line(LabelledLine(page.text, line.origin, level(page.ink))))
    return _Trial(lines[0].origin, traits_of(gallery), real, [line for line in written if line])


def _scores(lines_by_trial: list[list[LabelledLine]], galleries: list[Traits]) -> dict[str, float]:
    identified, distances = [], []
    for writer, lines in enumerate(lines_by_trial):
        for line in lines:
            to_each = np.array([distance for distance, _ in compare_traits(traits_of([line]), galleries)])
            identified.append(to_each.argmin() == writer)
            distances.append(to_each[writer])
    every_line = [line for lines in lines_by_trial for line in lines]
    return {
        "identified, %": round(100 * float(np.mean(identified)), 1),
        "distance": round(float(np.median(distances)), 3),
        "CER, %": character_error_rate([line.text for line in every_line], [*map(read_line, every_line)]),
    }


def likeness_of_writing(lines: list[LabelledLine]) -> dict[str, dict[str, dict[str, float]]]:
    """Learns each writer of some levelled lines, and writes lines that they also wrote.

    A line is identified if `compare`'s distance puts it nearest to its writer's other lines, among the writers of its
    corpus. The real lines' figures show what can be reached.
    """
    writers = [written for written in by_writer(lines) if len(written) >= _LEAST_LINES]
    trials = [trial for trial in map_on_all_cores(_trial, writers, batch=2) if trial and trial.written]
    results = {}
    for corpus in group_by(trials, lambda trial: trial.origin.name):
        galleries = [trial.gallery for trial in corpus]
        results[corpus[0].origin.name] = {
            "real": {"writers": len(corpus)} | _scores([trial.real for trial in corpus], galleries),
            "written": _scores([trial.written for trial in corpus], galleries),
        }
    return results
