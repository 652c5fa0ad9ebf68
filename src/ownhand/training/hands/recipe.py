"""Makes up the built-in hands.

The network is shown the letters of several people who write somewhat alike, and writes as one person among them. It is
then shown what it wrote, and from its next page a hand is fitted as a person's would be.
"""

from dataclasses import dataclass, replace

import numpy as np

from ownhand.corpora.parallel import map_on_all_cores
from ownhand.engines.arrays import as_npz, fields_as_arrays
from ownhand.engines.check import Checked, passes
from ownhand.engines.mixes import by_network, by_spline
from ownhand.engines.model import HandModel
from ownhand.engines.neural.engine import tokens_of_words
from ownhand.engines.neural.model import NeuralModel
from ownhand.engines.neural.planning import AVERAGE_WRITER_FILE
from ownhand.engines.neural.tokens import MOST_REFERENCES, LetterTokens, best_references
from ownhand.engines.spline.fitting.bank import bank
from ownhand.engines.spline.fitting.borrowing import borrow_forms, style_embedding_of
from ownhand.engines.spline.forms.proportions import Proportions
from ownhand.engines.spline.model import SplineModel
from ownhand.engines.words import WordOptions, in_a_row
from ownhand.hand.builtin import built_in, file_of
from ownhand.letters.line import LabelledLine, Medium, Origin
from ownhand.letters.metrics import StyleMetrics
from ownhand.training.data import TrainingData
from ownhand.training.hands.blending import Traits, blend, choose_groups
from ownhand.training.recipe import Job, Recipe, Report, Trained
from ownhand.training.writer.examples import examples_of_writers, well_cut_writers
from ownhand.vision.sheet import SENTENCES


@dataclass(frozen=True)
class Design:
    """What a built-in hand's name promises. Its writers are chosen by `traits`; the rest is as in `StyleMetrics`."""

    traits: Traits
    slant: float
    word_gap: float
    drift: float
    x_height_mm: float = 2.5


DESIGNS = {
    "neat": Design(Traits(joined=0, width=0.9, ascender=1.7), 0.0, 1.25, 0.03),
    "round": Design(Traits(joined=0, width=1.0, ascender=1.7), -0.06, 1.45, 0.05),
    "narrow": Design(Traits(joined=0, width=0.6, ascender=1.9), 0.27, 1.1, 0.05),
    "backhand": Design(Traits(joined=0.2, width=0.8, ascender=2.0), -0.22, 1.5, 0.06),
    "notes": Design(Traits(joined=0, width=0.5, ascender=1.6), 0.04, 1.05, 0.06, 2.3),
    "casual": Design(Traits(joined=0.2, width=1.3, ascender=2.3), 0.08, 2.0, 0.09, 1.9),
    "everyday": Design(Traits(joined=0.6, width=1.15, ascender=1.7), 0.12, 1.55, 0.07),
    "airy": Design(Traits(joined=0, width=1.0, ascender=2.2), 0.18, 2.2, 0.07, 2.0),
    "brisk": Design(Traits(joined=0.75, width=1.25, ascender=1.9), 0.32, 1.9, 0.1),
    "hasty": Design(Traits(joined=0.8, width=2.0, ascender=2.2), 0.3, 2.6, 0.12, 1.6),
    "school": Design(Traits(joined=1, width=1.05, ascender=2.15), 0.03, 1.35, 0.04),
    "vintage": Design(Traits(joined=1, width=1.3, ascender=1.7), 0.55, 1.4, 0.05, 2.0),
    "flowing": Design(Traits(joined=1, width=1.3, ascender=2.0), 0.48, 1.4, 0.06),
    "elegant": Design(Traits(joined=0.9, width=1.05, ascender=2.25), 0.33, 1.35, 0.03, 2.2),
}
_PAGE = [
    *SENTENCES,
    "All Boxes Come Daily; Every Friday, Give Her Ink.",
    "Just Keep Lemons Moist, Not Over Piping Quince.",
    "Ring Six Times Until Vera Wakes X, Y or Z 1234567890",
]
_SETTLING_WORDS = 20, 60  # after so many words, the network is shown its own again, so that its habits settle
_NEATNESS = 0.6
_LEAST_WORD_SCATTER = 0.06  # to which a hand's drift is added: a looser hand spaces its words less evenly
_WRITE = Checked((by_network, by_network, by_network, by_network, by_spline))


def _settled(blended: LetterTokens, options: WordOptions) -> HandModel:
    """A model whose references are all our own ink. It has the bank's forms, for rare signs."""
    forms = borrow_forms(Proportions(), StyleMetrics().letter_gap, style_embedding_of([]), 0, [])
    spline = SplineModel(forms, bank().joins)
    shuffled = options.rng.permutation(" ".join(_PAGE).split())
    written = LetterTokens.chain([])
    for words in (part.tolist() for part in np.split(shuffled, _SETTLING_WORDS)):
        not_yet_written = blended.only(~np.isin(blended.codes[:, 1], written.codes[:, 1]))
        model = HandModel(spline, NeuralModel(best_references(LetterTokens.chain([not_yet_written, written]))))
        written = LetterTokens.chain([written, tokens_of_words(words, _WRITE(model, words, options))])
    return HandModel(spline, NeuralModel(best_references(written)))


def _make_hand(order: tuple[Design, list[LetterTokens], int]) -> HandModel:
    design, writers, seed = order
    options = WordOptions(np.random.default_rng(seed), _NEATNESS)
    model = _settled(blend(writers, options.rng), options)
    lines = []
    for text in _PAGE:
        lengths = [len(word) for word in text.split()]
        ink = in_a_row(_WRITE(model, text.split(), options), lengths, design.word_gap).ink
        lines.append(LabelledLine(text, Origin(Medium.PEN), ink, np.ones(sum(lengths), np.float32)))
    fitted = HandModel.fit(lines).spline
    metrics = replace(
        fitted.metrics,
        slant=design.slant,
        word_gap=design.word_gap,
        word_scatter=_LEAST_WORD_SCATTER + design.drift,
        drift=design.drift,
        x_height_mm=design.x_height_mm,
    )
    return HandModel(replace(fitted, metrics=metrics, unsound=0), model.neural)


def make(job: Job) -> Trained:
    lines = well_cut_writers(job.data.cut_lines(job.data.truest_medium), job.data.word_corpora)
    examples = sorted(examples_of_writers(lines), key=lambda example: len(example.tokens))
    writers = [*{example.origin.writer: example.tokens for example in examples}.values()]  # one may be in two corpora
    usual_size = np.median([0, *(tokens.is_sure.sum() for tokens in writers)])
    writers = [tokens for tokens in writers if tokens.is_sure.sum() >= max(usual_size / 2, 1)]

    rng = np.random.default_rng(job.run.seed)
    groups = choose_groups(writers, [design.traits for design in DESIGNS.values()])
    orders = [
        (design, [writers[index] for index in group], int(rng.integers(2**63)))
        for design, group in zip(DESIGNS.values(), groups)
    ]
    hands = map_on_all_cores(_make_hand, orders, batch=1)
    files = {file_of(name): as_npz(hand.to_arrays()) for name, hand in zip(DESIGNS, hands)}

    everyone = LetterTokens.chain([hand.neural.references for hand in hands])
    average_writer = everyone.only(rng.permutation(len(everyone))[:MOST_REFERENCES])
    return Trained(files | {AVERAGE_WRITER_FILE: as_npz(fields_as_arrays(average_writer))})


def report(held_out: TrainingData) -> Report:
    """Each hand writes some of the held-out writers' words, and they are checked as any word is."""
    texts = [line.text for line in held_out.pen_lines()[:5]] or SENTENCES[:2]
    words = [word for word in " ".join(texts).split() if word.isascii()]
    options = WordOptions(np.random.default_rng(0))
    passed = {name: passes(words, by_spline(built_in(name), words, options)) for name in DESIGNS}
    return {"words that pass at the first attempt, %": {name: round(100 * ok.mean()) for name, ok in passed.items()}}


RECIPE = Recipe("hands", make, report, needs=("labeller", "judge", "bank", "writer"))
