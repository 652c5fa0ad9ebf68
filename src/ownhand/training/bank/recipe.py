"""Fits the letter bank: cut the corpora, average each character's clusters, and keep those that read well."""

import logging
from dataclasses import replace

import numpy as np
from scipy.special import expit

from ownhand.corpora.corpus import Unit, by_writer, group_by
from ownhand.corpora.made_up.corpus import CHARACTERS, MadeUpCorpus
from ownhand.corpora.normalising import placed_characters, upright_characters
from ownhand.engines.spline.fitting.bank import FILE, Bank, bank
from ownhand.engines.spline.fitting.correspondence import distances, outline_of
from ownhand.engines.spline.forms.form import End, Form
from ownhand.engines.spline.forms.joins import UNINFORMED, fit_joins
from ownhand.ink import Array
from ownhand.learning.printed import handwritten
from ownhand.letters.extraction import Letter, Pair, letters_in
from ownhand.letters.line import LabelledLine, Medium
from ownhand.letters.normalising import normalise
from ownhand.letters.soundness import judge
from ownhand.scripts import LATIN
from ownhand.training.bank.averaging import LEAST_WRITERS, Cluster, WrittenLetter, clusters_of
from ownhand.training.bank.legibility import legibility
from ownhand.training.data import TrainingData
from ownhand.training.recipe import Job, Recipe, Report, Trained

log = logging.getLogger(__name__)

_LINES_EACH = 22  # of one writer
_MADE_UP_LINES_EACH = 6
_SURE = 0.7  # the least confidence in a letter that is averaged
_COPYBOOK_WRITERS = 60  # enough that each of its ways of writing a character has a cluster
_ENOUGH_UNJOINED = 12  # forms of a small letter; with fewer, the letter is rare and its averages are poor
_EMBEDDING_SIZE = 12
_LEAST_LEGIBILITY = 0.75  # of a form, against the most legible of its character
_ILLEGIBILITY_COST, _RARITY_COST = 6, 0.5  # for each nat below the best form of the character
_REPORTED_LETTERS = 20  # of each character in each corpus


def _letters_in(cut_lines: list[LabelledLine]) -> tuple[list[WrittenLetter], list[Pair]]:
    """The letters of handwritten lines that the labeller is sure of, and the pairs inside words."""
    samples, pairs = [], []
    for lines in filter(None, map(handwritten, by_writer(cut_lines))):
        writer = lines[0].origin.writer
        for line, ink in zip(lines, normalise(lines).inks):
            letters, neighbours = letters_in(ink, line.text, line.confidence)
            samples += [WrittenLetter(writer, letter) for letter in letters if letter.confidence > _SURE]
            pairs += [pair for pair in neighbours if not pair.spaced and line.confidence.mean() > _SURE]
    return samples, pairs


def _single_characters(placed: list[LabelledLine]) -> list[WrittenLetter]:
    return [
        WrittenLetter(character.origin.writer, Letter(character.text, character.ink, exit=len(character.ink) - 1))
        for characters in upright_characters(placed)
        for character in characters
    ]


def _clusters(in_lines: list[WrittenLetter], alone: list[WrittenLetter], rng: np.random.Generator) -> list[Cluster]:
    """People write small letters otherwise alone than in words, so those alone serve only where words give few."""
    clusters = []
    for char in LATIN.plain:
        from_lines, singles = (
            [sample for sample in samples if sample.letter.char == char] for samples in (in_lines, alone)
        )
        if char in LATIN.small_letters:
            found = clusters_of(from_lines, rng)
            unjoined = sum(not cluster.form.is_joined for cluster in found)
            clusters += found if unjoined >= _ENOUGH_UNJOINED else found + clusters_of(singles, rng)
        else:
            clusters += clusters_of(from_lines + singles, rng)
    return clusters


def _soundness(forms: list[Form]) -> Array:
    """The judge's probability that each is whole. Samples that share a fault, such as a stray piece, pass it on."""
    letters = [Letter(form.char, form.ink, form.head == End.JOINED, form.tail == End.JOINED) for form in forms]
    return expit(judge(letters))


def _costed(clusters: list[Cluster]) -> list[Cluster]:
    """A form's cost grows with how rare it is, and how badly it reads or was cut. The worst are left out."""
    forms = [cluster.form for cluster in clusters]
    scores = legibility(forms, [form for form in forms if form.char in LATIN.small_letters], readings=6)
    scores = scores * _soundness(forms) + 1e-6
    kept = []
    for rivals in group_by(zip(clusters, scores), lambda scored: scored[0].form.char):
        best_score = max(score for _, score in rivals)
        most_samples = max(len(cluster.writers) for cluster, _ in rivals)
        best_unjoined = max((score for cluster, score in rivals if not cluster.form.is_joined), default=None)
        for cluster, score in rivals:
            if score > _LEAST_LEGIBILITY * best_score or score == best_unjoined:  # a printed hand needs that one
                cost = -_ILLEGIBILITY_COST * np.log(score / best_score)
                cost -= _RARITY_COST * np.log(len(cluster.writers) / most_samples)
                kept.append(Cluster(replace(cluster.form, cost=float(cost)), cluster.writers))
    return kept


def style_embeddings(clusters: list[Cluster]) -> Array:
    """Principal components (forms, k) of which writers use each form more than is usual for its character."""
    writers = sorted({writer for cluster in clusters for writer in cluster.writers})
    row_of = {writer: row for row, writer in enumerate(writers)}
    uses = np.zeros((len(writers), len(clusters)))
    for column, cluster in enumerate(clusters):
        np.add.at(uses[:, column], [row_of[writer] for writer in cluster.writers], 1)

    chars = np.array([cluster.form.char for cluster in clusters])
    for char in np.unique(chars):
        observed = uses[:, chars == char]
        by_each_writer = observed.sum(1, keepdims=True)
        expected = by_each_writer * observed.sum(0) / observed.sum()
        uses[:, chars == char] = (observed - expected) / np.sqrt((by_each_writer + 2) * (expected + 1))

    embeddings = np.zeros((len(clusters), _EMBEDDING_SIZE))
    components = np.linalg.svd(uses, full_matrices=False)[2][:_EMBEDDING_SIZE].T
    embeddings[:, : components.shape[1]] = components / (np.linalg.norm(components, axis=1, keepdims=True) + 0.03)
    return embeddings


def _from_copybook(chars: str, rng: np.random.Generator) -> list[Cluster]:
    written = MadeUpCorpus(CHARACTERS, Unit.CHARACTER).lines("train", _COPYBOOK_WRITERS)
    samples = _single_characters(placed_characters(written))
    return _clusters([], [sample for sample in samples if sample.letter.char in chars], rng)


def make(job: Job) -> Trained:
    """Every hand must write every plain character. Those that the data lacks come from the copybook."""
    rng = np.random.default_rng(job.run.seed)
    in_lines, pairs = _letters_in(job.data.cut_lines(job.data.truest_medium, _LINES_EACH))
    if job.data.is_pen_ink_made_up:  # a traced loop is walked in many orders, and then its average is a tangle
        made_up, _ = _letters_in(job.data.cut_lines(Medium.PEN, _MADE_UP_LINES_EACH))
        in_lines += [sample for sample in made_up if sample.letter.char in LATIN.falling_loops]
    clusters = _clusters(in_lines, _single_characters(job.data.characters()), rng)
    supplied = {cluster.form.char for cluster in clusters if not cluster.form.is_joined}
    if lacking := "".join(char for char in LATIN.plain if char not in supplied):
        log.warning("fewer than %d writers share a form of %s; these come from the copybook", LEAST_WRITERS, lacking)
        clusters += _from_copybook(lacking, rng)
    clusters = _costed(clusters)
    forms = [cluster.form for cluster in clusters]
    return Trained({FILE: Bank(forms, style_embeddings(clusters), fit_joins(pairs, UNINFORMED)).encode()})


def report(held_out: TrainingData) -> Report:
    samples, _ = _letters_in(held_out.cut_lines(held_out.truest_medium, _LINES_EACH))
    letters = [sample.letter for sample in samples if sample.letter.char in LATIN.plain]
    misses = []
    for same in group_by(letters, lambda letter: letter.char):
        outlines = np.stack([outline_of(letter.ink) for letter in same[:_REPORTED_LETTERS]])
        misses += distances(outlines, bank().outlines_of(same[0].char)).min(1).tolist()
    nearest = (
        {"a letter's distance from its nearest form, x-heights": round(float(np.median(misses)), 3)} if misses else {}
    )
    return {"forms": len(bank().forms)} | nearest


RECIPE = Recipe("bank", make, report, needs=("labeller", "judge"))
