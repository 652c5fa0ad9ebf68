"""Real writing by held-out writers. The bounds leave room for retrained models, but not for a broken step."""

import json

import numpy as np
import pytest
from making import likeness, picture_of

import ownhand
from ownhand import Ink
from ownhand.corpora import find_corpora
from ownhand.corpora.corpus import evenly
from ownhand.corpora.labelling import trace_line
from ownhand.corpora.normalising import levelled_lines, placed_characters
from ownhand.evaluation.cuts import cut_accuracy, cut_quality
from ownhand.evaluation.reading import line_error_rates
from ownhand.evaluation.tracing import tracing_accuracy

UNSEEN = "silver moonlight trembled across distant meadows while children whispered"
WRITERS = 4
SAMPLE_LINES = 9
OTHER_LINES = 5


def legibility_of(hand):
    """How much of some unseen words, written in `hand` and photographed, is read back."""
    return likeness(ownhand.read(picture_of(ownhand.write(UNSEEN, hand, seed=1, paper="a5"))).text, UNSEEN)


def page_and_text(data, name):
    path = data / "pages" / name
    return path, " ".join(line["text"] for line in json.loads(path.with_suffix(".json").read_text())["lines"])


def pen_page(lines):
    """Recorded lines set one under another, and their text."""
    strokes = []
    top = 0
    for line in lines:
        strokes += [stroke - line.ink.points.min(0) + [0, top] for stroke in line.ink.strokes]
        top += 1.3 * np.ptp(line.ink.points[:, 1])
    return Ink.of(strokes), " ".join(line.text for line in lines)


@pytest.fixture(scope="module")
def corpora(data):
    return {corpus.name: corpus for corpus in find_corpora(data)}


@pytest.fixture(scope="module")
def pen_writers(corpora):
    """The lines of each of a few people who wrote on a whiteboard."""
    by_writer = {}
    for line in corpora["ink/iam_ondb"].lines("dev"):
        by_writer.setdefault(line.origin.writer, []).append(line)
    return [lines for lines in by_writer.values() if len(lines) >= SAMPLE_LINES + OTHER_LINES][:WRITERS]


@pytest.fixture(scope="module")
def pen_hands(pen_writers):
    pages = [pen_page(lines[:SAMPLE_LINES]) for lines in pen_writers]
    return [ownhand.learn(ink, text=text) for ink, text in pages]


@pytest.fixture(scope="module")
def pen_lines(corpora):
    corpus = corpora["ink/iam_ondb"]
    return levelled_lines(evenly(corpus.lines("dev"), 12), corpus.unit)


def test_a_pen_recording_is_read(pen_writers):
    ink, text = pen_page([line for lines in pen_writers for line in lines[:3]])
    assert likeness(ownhand.read(ink).text, text) > 0.9


def test_pen_recordings_give_legible_hands_of_the_writers_own_letters(pen_hands):
    assert all(sum(map(hand.owns, "etaoinshrdl")) >= 10 for hand in pen_hands)
    assert np.mean([legibility_of(hand) for hand in pen_hands]) > 0.9


def test_writing_in_a_learned_hand_is_nearest_to_its_writers_other_lines(pen_writers, pen_hands):
    others = [pen_page(lines[-OTHER_LINES:]) for lines in pen_writers]
    candidates = [ownhand.learn(ink, text=text) for ink, text in others]
    text = f"{UNSEEN} and then we all walked home together along the old harbour road"
    nearest = [ownhand.compare(ownhand.write(text, hand, seed=1), candidates)[0].index for hand in pen_hands]
    assert nearest == list(range(WRITERS))


def test_a_phone_photo_is_read_and_learned_with_no_transcript(data):
    photo, text = page_and_text(data, "gnhk/eng_EU_229.webp")
    assert likeness(ownhand.read(photo).text, text) > 0.9
    hand = ownhand.learn(photo)
    assert sum(map(hand.owns, "etaoinshrdl")) >= 9
    assert hand.model.metrics.pen is not None
    assert legibility_of(hand) > 0.88


def test_a_scan_is_read_and_learned(data):
    scan, text = page_and_text(data, "iam/a06-000.webp")
    assert likeness(ownhand.read(scan).text, text) > 0.9
    hand = ownhand.learn(scan, text=text)
    assert hand.words > 0.85 * len(text.split())
    assert legibility_of(hand) > 0.92


def test_tracing_recovers_the_strokes_of_real_lines(pen_lines):
    (scores,) = tracing_accuracy(pen_lines).values()
    assert scores["true line found, %"] > 90
    assert scores["traced line true, %"] > 90
    assert scores["right direction, %"] > 72


def test_scanned_lines_can_be_read_from_their_traced_strokes(corpora):
    traced = [trace_line(line) for line in evenly(corpora["lines/iam"].lines("dev"), 10)]
    assert all(traced)
    assert line_error_rates(traced)["lines/iam"]["CER, %"] < 12


def test_most_letters_of_real_lines_are_cut_surely(pen_lines):
    (scores,) = cut_quality(pen_lines).values()
    assert scores["letters sure, %"] > 85


def test_cuts_fall_between_real_characters(corpora):
    (scores,) = cut_accuracy(placed_characters(corpora["ink/digilets"].lines("dev", 120))).values()
    assert scores["points in the right letter, %"] > 94


@pytest.mark.parametrize("name", ["iam_ondb/a08-512z-04.xml", "svg/The_Zen_of_Python.svg"])
def test_a_real_apps_file_is_read_and_learned(data, name):
    path = data / "files" / name
    text = path.with_suffix(".txt").read_text("utf-8")
    assert likeness(ownhand.read(path).text, text) > 0.85
    hand = ownhand.learn(path)
    assert hand.words > 0.85 * len(text.split())
    assert legibility_of(hand) > 0.88
