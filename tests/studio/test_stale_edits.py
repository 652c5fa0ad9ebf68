"""Corrections from a screen that is out of date, and transcripts that come with uploads."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ownhand
from ownhand.errors import OptionError
from ownhand.studio import corrections, keeping, tasks

TEXT = "please bring the garden chairs"


@pytest.fixture(scope="module")
def ink():
    return ownhand.write(TEXT, "neat", seed=1).pages[0].ink


@pytest.fixture(scope="module")
def hand(ink):
    return ownhand.learn(ink, text=TEXT)


@pytest.fixture
def correct(client, hand, monkeypatch):
    """Posts a correction to the hand's one line, runs it at once, and gives the line as it then is."""
    key = keeping.add(hand)
    monkeypatch.setattr(tasks, "report", lambda *_: None)
    monkeypatch.setattr(client.app.state.jobs, "submit", lambda work, *arguments: work(*arguments))

    def post(kind, **change):
        response = client.post(f"/api/hands/{key}/correct/{kind}", json={"line": hand.samples[0].key} | change)
        return response.json().get("error") or keeping.hand_of(key).samples[0]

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
    line = correct("drop_letter", letter=hand.samples[0].letter_ids[index])
    assert line.dropped == (index - 1,)
    assert "not in the line" in correct("drop_letter", letter=hand.samples[0].letter_ids[0])


def test_a_dropped_letter_stays_dropped_when_its_word_is_corrected(correct, hand):
    correct("drop_letter", letter=hand.samples[0].letter_ids[1])
    assert correct("retype", seen=TEXT, text=TEXT.replace("please", "pleasa")).dropped == (1,)


def test_a_cut_neither_swallows_a_letter_nor_moves_for_other_letters(correct, hand):
    line = hand.samples[0]
    first, second = (np.flatnonzero(np.diff(line.ink.letters))[:2] + 1).tolist()
    assert "no ink" in correct("move_cut", point=first, to=second, between=line.letter_ids[:2])
    assert "changed meanwhile" in correct("move_cut", point=first, to=first + 1, between=line.letter_ids[1:3])
    assert correct("move_cut", point=first, to=first + 1, between=line.letter_ids[:2]).ink.letters[first] == 0


def test_an_uploaded_transcript_is_used_or_refused_but_never_ignored(client, monkeypatch):
    monkeypatch.setattr(tasks, "report", lambda *_: None)
    (inkml,) = ownhand.write(TEXT, "neat", seed=1).encode("inkml")
    said = TEXT.replace("chairs", "chairz")
    uploads = [("page.inkml", inkml), ("transcript.txt", said.encode("utf-8-sig"))]
    assert keeping.hand_of(tasks.learn_files(uploads, "", "", "Mine")["hand"]).samples[0].text == said
    with pytest.raises(OptionError, match="named after no page"):
        tasks.learn_files([*uploads, ("page.txt", b"a")], "", "", "Mine")
    with pytest.raises(OptionError, match="typed too"):
        tasks.learn_files(uploads, TEXT, "", "Mine")
