import json

import pytest
from making import picture_of

import ownhand


@pytest.mark.parametrize("name", ["round", "flowing"])
def test_the_right_hand_comes_first_and_differences_are_named(name, cursive):
    question = picture_of(ownhand.write("we carried the baskets down to the river", name, seed=9))
    first, *others = ownhand.compare(question, ["narrow", cursive, "flowing", "round"])
    assert first.name == name and first.distance < others[0].distance
    leaning = "leans further right" if name == "round" else "leans further left"
    assert leaning in next(likeness for likeness in others if likeness.name == "narrow").differences


def test_show_measures_a_hand(command, cursive):
    cursive.save("me.hand")
    facts = json.loads(command("show", "me.hand", "--json")[1])
    assert abs(facts["slant"]) < 7 and facts["joined"] > 0.7 and 1.8 < facts["proportions"]["ascender"] < 3
    e = facts["letters"]["e"]
    assert 1 <= e["forms"] < e["samples"] <= len(e["starts"]) == len(e["ends"]) and "Q" in facts["borrowed"]
