import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ownhand
from ownhand.cutting.alignment import divide
from ownhand.cutting.cuts import cut
from ownhand.ink import Ink
from ownhand.ink.geometry import level, resample
from ownhand.reading.ctc import ALPHABET, CtcOutput
from ownhand.reading.decode import decode
from ownhand.reading.lexicon import lexicon, lexicon_for
from ownhand.reading.transcript import as_transcribed


def frames(text, doubts=None):
    """Frames that plainly say `text`, except that each character in `doubts` might be another."""
    odds = np.full((2 * len(text) + 1, len(ALPHABET)), 1e-6)
    odds[::2, 0] = 1
    for at, char in enumerate(text):
        odds[2 * at + 1, ALPHABET.index(char)] = 1
        if char in (doubts or {}):
            odds[2 * at + 1, ALPHABET.index(doubts[char])] = 0.7
    return CtcOutput(np.log(odds / odds.sum(1, keepdims=True)), 1 / len(odds))


def said(line, language="en"):
    return " ".join(word.text for word in decode(line, lexicon(language) if language else None))


def test_the_language_settles_a_doubt():
    line = frames("the gardem", {"m": "n"})
    assert (said(line), said(line, None)) == ("the garden", "the gardem")


def test_names_codes_and_plain_slips_are_left_alone():
    assert said(frames("Xqarl B00K7 teh", {"0": "O"})) == "Xqarl B00K7 teh"


def test_a_doubtful_word_has_less_confidence():
    sure, doubtful = decode(frames("the cat", {"a": "u"}), lexicon("en"))
    assert sure.confidence > 0.95 > 0.8 > doubtful.confidence


def test_the_language_is_told_from_the_words():
    assert lexicon_for("auto", [frames("nous avons les chaises")]) is lexicon("fr")
    assert lexicon_for("auto", [frames("we have the chairs")]) is lexicon("en")
    assert (
        lexicon_for("auto", [frames("kaikki ihmiset syntyvat vapaina tasavertaisina arvoltaan oikeuksiltaan")]) is None
    )


@given(st.text("abcdeXYZ019.,é ", min_size=1, max_size=20))
def test_plain_frames_decode_to_their_text(text):
    assert said(frames(text)) == " ".join(text.split())


def test_forced_alignment_blames_the_wrong_character():
    assert (frames("cat").align("cut") > 5).tolist() == [False, True, False]


def test_a_transcript_with_other_breaks_and_slips_is_shared_out():
    lines = [frames("the qick brown fox xxxxxxx jumps"), frames("over the lazy dog")]
    placed = as_transcribed(lines, "The quick\nbrown fox jumps over the very lazy\r\ndog")
    assert [[word.text for word in line if word.trusted] for line in placed] == [
        ["The", "quick", "brown", "fox", "jumps"],
        ["over", "the", "lazy", "dog"],
    ]


def test_a_transcript_of_something_else_is_refused():
    with pytest.raises(ownhand.SampleError, match="does not match"):
        as_transcribed([frames("the quick brown fox jumps over")], "Four score and seven years ago our fathers")


def test_points_are_divided_where_the_fit_changes():
    fit = -3.0 * (np.arange(2)[:, None] != (np.arange(10) >= 4))
    assert divide(fit, np.arange(11), np.zeros((2, 11)), "ao").tolist() == [0] * 4 + [1] * 6


@pytest.mark.parametrize("hand", ["neat", "flowing"])
def test_cuts_give_points_their_true_letters_and_late_dots_too(hand):
    text = "little kittens joining in the fight"
    words = ownhand.write(text, hand, seed=1).pages[0].lines[0].words
    firsts = np.cumsum([0, *map(len, text.split())])
    truth, ink = (
        np.concatenate([w.ink.letters + at for w, at in zip(words, firsts)]),
        level(Ink.chain([w.ink for w in words])),
    )
    found, confidence = cut(resample(ink, 0.07), text)
    truth = truth[np.linalg.norm(found.points[:, None] - ink.points, axis=2).argmin(1)]
    dots = ((found.ends - found.starts) < 6)[found.stroke_of_point]
    assert (found.letters == truth).mean() > 0.9 and confidence.mean() > 0.8
    assert dots.any() and (found.letters == truth)[dots].all()
