import shutil
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ownhand
from ownhand import models
from ownhand.reading.ctc import ALPHABET, CtcOutput
from ownhand.reading.decode import decode
from ownhand.reading.lexicon import lexicon, lexicon_for
from ownhand.reading.recogniser import picture_of, recognise
from ownhand.reading.transcript import as_transcribed


def frames(text, doubts=None, alphabet=ALPHABET):
    """Frames that plainly say `text`, except that each character in `doubts` might be another."""
    odds = np.full((2 * len(text) + 1, len(alphabet)), 1e-6)
    odds[::2, 0] = 1
    for index, char in enumerate(text):
        odds[2 * index + 1, alphabet.index(char)] = 1
        if char in (doubts or {}):
            odds[2 * index + 1, alphabet.index(doubts[char])] = 0.7
    return CtcOutput(np.log(odds / odds.sum(1, keepdims=True)), 1 / len(odds), alphabet)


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


@given(st.permutations("αβγab1 "), st.text("αβγab1 ", min_size=1, max_size=12))
def test_frames_are_read_in_the_alphabet_that_they_carry(classes, text):
    line = frames(text, alphabet="\0" + "".join(classes))
    assert line.text == said(line) == " ".join(text.split())
    assert line.align(text).max() < 0.01


def test_a_model_set_is_read_in_its_own_alphabet(tmp_path):
    ink = ownhand.write("garden chairs", "neat", seed=1).pages[0].ink
    folder = shutil.copytree(models.current().folder, tmp_path / "models")
    record, *ancestors = models.current().manifest.lineage("recogniser")
    settings = record.settings | {"alphabet": record.settings["alphabet"].replace("a", "α")}
    manifest = models.current().manifest.with_model([replace(record, settings=settings), *ancestors])
    (folder / "manifest.json").write_bytes(manifest.encode())
    with models.use_models(folder):
        line = recognise(picture_of(ink))
    assert said(line, None) == "gαrden chαirs"
