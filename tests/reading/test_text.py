import shutil
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ownhand
from ownhand import models
from ownhand.reading.ctc import ALPHABET, BULLET, CROSSED_OUT, CtcOutput
from ownhand.reading.decode import decode
from ownhand.reading.lexicon import lexicon, lexicon_for
from ownhand.reading.recogniser import picture_of, recognise
from ownhand.reading.transcript import as_read, as_transcribed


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


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "we have the chairs"),
        ("en", "No 42"),
        ("fr", "nous avons les chaises"),
        ("de", "wir haben die Stühle"),
        ("de", "GARTENSTRAßE"),
        ("es", "tenemos las sillas"),
        ("it", "abbiamo le sedie"),
        ("pt", "temos as cadeiras"),
        ("nl", "wij hebben de stoelen"),
        ("cs", "máme židle na zahradu"),
    ],
)
def test_the_language_is_told_from_the_words(language, text):
    assert lexicon_for("auto", [frames(text)]) is lexicon(language)


@pytest.mark.parametrize(
    ("language", "seen", "doubts", "meant"),
    [
        ("de", "groBe StraBe", {"B": "ß"}, "große Straße"),
        ("es", "el nino pequeno", {"n": "ñ"}, "el niño pequeño"),
        ("pt", "informacão", {"c": "ç"}, "informação"),
    ],
)
def test_each_language_settles_its_own_letters(language, seen, doubts, meant):
    assert said(frames(seen, doubts), language) == meant


def test_an_accent_that_the_language_lacks_may_be_one_of_its_own():
    assert said(frames("nèco pro Müllera"), "cs") == "něco pro Müllera"
    assert said(frames("dear Björnulf")) == "dear Björnulf"
    assert said(frames("nèco"), None) == "nèco"


def test_only_one_lexicon_is_opened_for_a_page(monkeypatch):
    opened = []
    monkeypatch.setattr("ownhand.reading.lexicon.lexicon", lambda name: opened.append(name) or lexicon(name))
    lexicon_for("auto", [frames("abbiamo le sedie"), frames("per il giardino")])
    assert opened == ["it"]


def test_a_language_without_a_lexicon_is_left_to_the_ink():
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


def test_a_slip_that_is_plainly_read_is_learned_as_it_stands_but_an_odd_lone_letter_is_not_renamed():
    (placed,) = as_transcribed([frames("so 1 live at 1946 Elm Road")], "so I live at 1496 Elm Road")
    assert [word.text for word in placed if word.trusted] == ["so", "live", "at", "1946", "Elm", "Road"]


def test_a_transcript_takes_the_capitals_of_the_page():
    lines = [frames("WE TOOK tHE LONG ROAD"), frames("TO GROßBERG AND BACK")]
    placed = as_transcribed(lines, "We took the long road to Großberg and back")
    assert [word.text for line in placed for word in line] == "WE TOOK THE LONG ROAD TO GROßBERG AND BACK".split()


def test_a_heading_in_capitals_and_a_misread_case_leave_the_rest_small():
    lines = [frames("THE GARDEN"), frames("we planted tHe beans SO late"), frames("that the frost had them")]
    placed = as_transcribed(lines, "The garden we planted the beans so late that the frost had them")
    assert [" ".join(word.text for word in line) for line in placed[:2]] == [
        "THE GARDEN",
        "we planted the beans so late",
    ]


def test_a_word_needs_more_confidence_on_a_page_that_is_hard_to_read():
    doubtful = frames("cat", {"a": "u"})
    easy = frames("we planted the beans so late")
    hard = frames("xaq zaq qaz vaq", {"a": "o", "q": "g"})
    assert as_read([doubtful, easy])[0][0].trusted and not as_read([doubtful, hard])[0][0].trusted


def marked(text):
    line = frames(text, alphabet="\0 abcdefghijklmnopqrstuvwxyz" + CROSSED_OUT + BULLET)
    return CtcOutput.with_marks_apart(line.scores, line.pitch, line.alphabet)


@given(st.text("abc " + CROSSED_OUT + BULLET, max_size=12))
def test_marks_are_never_read_as_text(text):
    line = marked(text)
    assert line.text == said(line, None) == " ".join(text.replace(CROSSED_OUT, " ").replace(BULLET, " ").split())
    assert [mark.kind for mark in line.marks] == [char for char in text if char in CROSSED_OUT + BULLET]


@pytest.mark.parametrize("transcript", [None, "bring the chairs", "bring all the chairs"])
def test_a_mark_keeps_its_ink_and_is_not_learned(transcript):
    lines = [marked(f"{BULLET} bring {CROSSED_OUT} the chairs")]
    [words] = as_transcribed(lines, transcript) if transcript else as_read(lines)
    assert [(word.text[0], word.trusted) for word in words] == [
        (BULLET, False), ("b", True), (CROSSED_OUT, False), ("t", True), ("c", True)
    ]  # fmt: skip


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
