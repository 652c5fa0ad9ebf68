"""Corrections from a screen that is out of date, and transcripts that come with uploads."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ownhand
from ownhand.errors import OptionError
from ownhand.studio import keeping
from ownhand.studio.uploads import Upload
from ownhand.studio.work import corrections, teaching
from ownhand.studio.work.teaching import Target

TEXT = "please bring the garden chairs"


@pytest.fixture(scope="module")
def ink():
    return ownhand.write(TEXT, "neat", seed=1).pages[0].ink


@pytest.fixture(scope="module")
def hand(ink):
    return ownhand.learn(ink, text=TEXT)


@pytest.fixture
def correct(client, hand):
    """Posts a correction to the hand's one line, and gives the line as it then is."""
    key = keeping.add(hand)

    def post(kind, **change):
        edit = {"kind": kind, "line": hand.samples[0].key} | change
        (answer,) = client.post(f"/api/hands/{key}/correct", json=[edit]).json()
        post.undo = answer.get("undo")
        return answer.get("error") or keeping.hand_of(key).samples[0]

    return post


def test_two_tabs_correct_different_words_but_not_the_same_one(correct):
    correct("retype", seen=TEXT, text=TEXT.replace("please", "Please"))
    assert correct("retype", seen=TEXT, text=TEXT.replace("bring", "brings")).text.startswith("Please brings the")
    assert "now says “Please brings" in correct("retype", seen=TEXT, text=TEXT.replace("please", "pleas"))


@given(st.lists(st.sampled_from("abc"), max_size=6), st.lists(st.sampled_from("abc"), max_size=6))
def test_an_edit_merged_with_no_edit_or_with_itself_is_that_edit(seen, edited):
    for typed, present in [(edited, seen), (seen, edited), (edited, edited)]:
        assert corrections.merged(seen, typed, present) == edited


def test_a_tile_drops_its_letter_after_the_text_before_it_has_changed(correct, hand):
    index = TEXT.replace(" ", "").index("d")
    correct("retype", seen=TEXT, text=TEXT.replace("please", "pleas"))
    line = correct("drop_letter", letter=hand.samples[0].letter_ids[index], dropped=True)
    assert line.dropped == (index - 1,)
    assert "retyped meanwhile" in correct("drop_letter", letter=hand.samples[0].letter_ids[0], dropped=True)


def test_a_dropped_letter_stays_dropped_when_its_word_is_corrected(correct, hand):
    correct("drop_letter", letter=hand.samples[0].letter_ids[1], dropped=True)
    assert correct("retype", seen=TEXT, text=TEXT.replace("please", "pleasa")).dropped == (1,)


def test_a_cut_neither_swallows_a_letter_nor_moves_for_other_letters(correct, hand):
    line = hand.samples[0]
    first, second = (np.flatnonzero(np.diff(line.ink.letters))[:2] + 1).tolist()
    assert "no ink" in correct("move_cut", point=first, to=second, between=line.letter_ids[:2])
    assert "changed meanwhile" in correct("move_cut", point=first, to=first + 1, between=line.letter_ids[1:3])
    assert correct("move_cut", point=first, to=first + 1, between=line.letter_ids[:2]).ink.letters[first] == 0


def test_an_undo_is_refused_once_its_line_has_changed_again(correct, hand):
    first, second = hand.samples[0].letter_ids[:2]
    correct("drop_letter", letter=first, dropped=True)
    undo_first = correct.undo
    correct("drop_letter", letter=second, dropped=True)
    undo_second = correct.undo
    assert "has changed since" in correct(**undo_first)
    assert correct(**undo_second).dropped == (0,)
    assert correct(**undo_first).dropped == ()
    assert "needs some writing" in correct("remove_line", lines=[hand.samples[0].key])


def test_an_uploaded_transcript_is_used_or_refused_but_never_ignored(client, monkeypatch):
    monkeypatch.setattr(teaching, "report", lambda *_: None)
    (inkml,) = ownhand.write(TEXT, "neat", seed=1).encode("inkml")
    said = TEXT.replace("chairs", "chairz")
    uploads = [Upload("page.inkml", inkml), Upload("transcript.txt", said.encode("utf-8-sig"))]
    assert keeping.hand_of(teaching.learn_files(uploads, "", Target("", "Mine"))["hand"]).samples[0].text == said
    with pytest.raises(OptionError, match="named after no page"):
        teaching.learn_files([*uploads, Upload("page.txt", b"a")], "", Target("", "Mine"))
    with pytest.raises(OptionError, match="typed too"):
        teaching.learn_files(uploads, TEXT, Target("", "Mine"))


def test_a_stray_dot_beside_a_sentence_and_a_scribble_for_another_spoil_nothing(client, ink, monkeypatch):
    monkeypatch.setattr(teaching, "report", lambda *_: None)
    strokes = [(7 * stroke).tolist() for stroke in ink.strokes]
    drawn = {TEXT: [*strokes, [[900, 400]]], "and seven plates": [[[10, 10], [90, 30], [20, 40]]]}
    result = teaching.learn_drawing(drawn, Target("", ""))
    assert [line.text for line in keeping.hand_of(result["hand"]).samples] == [TEXT]
    assert result["illegible"] == ["and seven plates"]
