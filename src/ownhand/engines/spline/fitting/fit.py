"""From labelled samples to a model (Wang et al., figure 3). A doubtful letter is dropped rather than learned."""

from collections import Counter
from dataclasses import replace

import numpy as np

from ownhand.engines.model import HandModel
from ownhand.engines.neural.tokens import LetterTokens, best_references, tokens_of
from ownhand.engines.spline.fitting.borrowing import borrowed, in_proportion, proportioned, style_embedding_of
from ownhand.engines.spline.fitting.correspondence import outline_of
from ownhand.engines.spline.fitting.filtering import legible_forms, narrowed, plain_forms, with_dots
from ownhand.engines.spline.fitting.styles import varied
from ownhand.engines.spline.forms.bank import bank
from ownhand.engines.spline.forms.form import Form
from ownhand.engines.spline.forms.joins import fit_joins
from ownhand.letters.extraction import Letter, Pair, letters_in
from ownhand.letters.line import LEAST_CONFIDENCE, LabelledLine
from ownhand.letters.metrics import StyleMetrics
from ownhand.letters.normalising import normalise
from ownhand.letters.spacing import Gaps, word_gaps
from ownhand.progress import Progress, counted

_RARE = 3  # samples of a character, or fewer


def fit(samples: list[LabelledLine], progress: Progress | None = None) -> HandModel:
    normalised = normalise(samples)
    pairs: list[Pair] = []
    lines: list[list[Letter]] = []
    for number, (sample, ink) in enumerate(zip(samples, normalised.inks)):
        own_letters, own_pairs = letters_in(ink, sample.text, sample.belief, number)
        lines.append([replace(one, belief=0) if one.place[1] in sample.dropped else one for one in own_letters])
        pairs += [
            p for p in own_pairs if min(p.first.belief, p.second.belief) > LEAST_CONFIDENCE / 2 and not sample.spelt_out
        ]
    letters = [letter for line in lines for letter in line if letter.belief > LEAST_CONFIDENCE]
    gaps = Gaps(pairs, StyleMetrics.letter_gap)
    word_gap, word_scatter = word_gaps(pairs, StyleMetrics.word_gap)
    metrics = _with_pen(
        StyleMetrics(normalised.slant, gaps.usual, word_gap, word_scatter, normalised.drift), samples, normalised.sizes
    )
    inside = [pair for pair in pairs if not pair.spaced]
    joins = fit_joins(inside, bank().joins) if inside else bank().joins.shifted(-12)
    plain, marks, misshapen = plain_forms(letters, gaps)
    legible, unclear = legible_forms(plain)
    own, nearest = [], []
    for char, (sources, forms) in counted(list(legible.items()), "Fitting", progress):
        outlines = np.stack([outline_of(letter.ink) for letter in sources])
        like = bank().nearest(char, outlines)
        own += varied(forms, outlines, [bank().forms[index] for index in like])
        nearest += like
    metrics = proportioned(metrics, own, nearest)
    own = [in_proportion(form, metrics) for form in narrowed(own, letters)]
    belief = np.concatenate([sample.belief for sample in samples])
    dropped = {
        "in words that were unsure or crossed out": int((belief == 0).sum()),
        "hard to cut from their neighbours": int(((belief > 0) & (belief <= LEAST_CONFIDENCE)).sum()),
        "of an odd size": misshapen,
        "hard to read alone": unclear,
        "that you removed": sum(len(sample.dropped) for sample in samples),
    }
    forms = [*with_dots(own), *marks, *borrowed(metrics, style_embedding_of(nearest), joins.share, nearest)]
    return HandModel(forms, joins, metrics, dropped, _references(samples, lines, own))


def _references(samples: list[LabelledLine], lines: list[list[Letter]], kept: list[Form]) -> LetterTokens:
    """The network copies a rare letter closely, so one of those must have been kept as a form."""
    places = {(form.line, form.letter) for form in kept}
    counts = Counter(letter.char for line in lines for letter in line if letter.belief > LEAST_CONFIDENCE)
    lines = [
        [one if one.place in places or counts[one.char] > _RARE else replace(one, belief=0) for one in line]
        for line in lines
    ]
    return best_references(LetterTokens.chain([tokens_of(line, sample.text) for line, sample in zip(lines, samples)]))


def _with_pen(metrics: StyleMetrics, samples: list[LabelledLine], sizes: list[float]) -> StyleMetrics:
    """`metrics` with the pen and the true size of most of the photographed lines."""
    pens = np.array(
        [sample.pen * [1, 1, 1, 1 / size, size] for sample, size in zip(samples, sizes) if sample.pen is not None]
    )
    if not len(pens):
        return metrics
    red, green, blue, width = np.median(pens[:, :4], 0).tolist()
    known = pens[(pens[:, 4] > 1.2) & (pens[:, 4] < 6), 4]  # beyond these, the file was wrong about its size
    size = float(np.median(known)) if len(known) else metrics.size
    return replace(metrics, red=red, green=green, blue=blue, pen_width=float(np.clip(width, 0.07, 0.3)), size=size)
