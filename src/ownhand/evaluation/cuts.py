"""How well lines are cut into letters."""

import numpy as np

from ownhand.corpora.corpus import group_by
from ownhand.corpora.labelling import cut_line
from ownhand.corpora.normalising import row_of_characters
from ownhand.corpora.parallel import map_on_all_cores
from ownhand.cutting.cuts import cut
from ownhand.letters.line import LEAST_CONFIDENCE, LabelledLine

_ROW = 20  # single characters


def cut_quality(lines: list[LabelledLine]) -> dict[str, dict[str, float]]:
    """For each corpus's levelled lines: the share of letters that are sure enough to learn, and the mean confidence."""
    results = list(zip(lines, map_on_all_cores(cut_line, lines)))
    quality = {}
    for corpus in group_by(results, lambda result: result[0].origin.name):
        confidence = np.concatenate([done.confidence if done else np.zeros(len(line.text)) for line, done in corpus])
        quality[corpus[0][0].origin.name] = {
            "letters sure, %": round(100 * float((confidence > LEAST_CONFIDENCE).mean()), 1),
            "mean confidence": round(float(confidence.mean()), 3),
        }
    return quality


def cut_accuracy(characters: list[LabelledLine]) -> dict[str, dict[str, float]]:
    """No corpus has letter cuts, but a row that is pieced together from single characters has true ones."""
    rng = np.random.default_rng(0)
    accuracies = {}
    for corpus in group_by(characters, lambda character: character.origin.name):
        shuffled = [corpus[index] for index in rng.permutation(len(corpus))]
        right, confidence = [], []
        for start in range(0, len(shuffled), _ROW):
            row = row_of_characters(shuffled[start : start + _ROW], rng)
            found = cut(row.ink, row.text)
            right.append(found[0].letters == row.ink.letters if found else np.zeros(len(row.ink.points), bool))
            confidence.append(found[1] if found else np.zeros(len(row.text)))
        accuracies[corpus[0].origin.name] = {
            "points in the right letter, %": round(100 * float(np.concatenate(right).mean()), 1),
            "mean confidence": round(float(np.concatenate(confidence).mean()), 3),
        }
    return accuracies
