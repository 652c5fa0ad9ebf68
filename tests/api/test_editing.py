from dataclasses import replace

import numpy as np
import pytest

import ownhand
from ownhand import Hand


def ink_of(text, **options):
    return ownhand.write(text, "neat", seed=1, engine="spline", **options).pages[0].ink


@pytest.fixture(scope="module")
def hand():
    text = "bring the big garden\nchairs in die Straße"
    return ownhand.learn(ink_of(text), text=text)


def statuses(items):
    return [item.status for item in items]


def test_dropping_a_sample_changes_no_number_and_can_be_undone(hand):
    before = ownhand.samples_of(hand, "g")
    assert [(sample.number, sample.word) for sample in before] == [(1, "bring"), (2, "big"), (3, "garden")]
    dropped = ownhand.drop_samples(hand, "g", [2])
    assert ownhand.samples_of(dropped, "g") == [before[0], replace(before[1], status="dropped"), before[2]]
    assert ownhand.samples_of(ownhand.drop_samples(dropped, "g", [2], dropped=False), "g") == before


def test_a_pick_outlasts_adding_correcting_saving_and_refitting(hand, tmp_path):
    kind = next(kind for kind in ownhand.kinds_of(hand, "7") if kind.status == "unused")
    picked = ownhand.pick_kind(hand, "7", kind.number)
    (form,) = picked.model.spline.forms_of("7")
    assert np.ptp(form.ink.points[:, 1]) == pytest.approx(np.ptp(kind.ink.points[:, 1]), abs=0.02)

    added = ownhand.learn(ink_of("more plates"), text="more plates", add_to=picked)
    replace(ownhand.drop_letter(added, added.samples[0].key, 0), fitted_with="other").save(tmp_path / "a.hand")
    refitted = Hand.load(tmp_path / "a.hand")
    assert statuses(ownhand.kinds_of(refitted, "7")).index("picked") == kind.number - 1
    assert ownhand.kinds_of(ownhand.pick_kind(picked, "7", None), "7") == ownhand.kinds_of(hand, "7")


def test_a_picked_small_letter_is_not_left_to_the_network(hand, monkeypatch):
    asked = []
    monkeypatch.setattr("ownhand.engines.mixes.by_network", lambda _, words, __: asked.extend(words) or [])
    assert ownhand.write("zeal", ownhand.pick_kind(hand, "z", 1), seed=1).text.strip() == "zeal" and not asked


def test_the_report_lists_own_characters_beyond_ascii(hand):
    own = next(line for line in ownhand.describe(hand).splitlines() if line.startswith("Own:"))
    assert own.endswith("ß")


def test_the_command_changes_the_file_and_draws(hand, command, tmp_path):
    hand.save("me.hand")
    status, listing, _ = command("edit", "me.hand", "g", "--drop", "1,3", "--pick", "2", "-o", "g.svg")
    assert status == 0 and "1  dropped  bring" in listing and "2  picked" in listing
    assert command("edit", "me.hand", "g")[1] == listing and "dropped" in (tmp_path / "g.svg").read_text("utf-8")


@pytest.mark.parametrize(
    "words",
    [
        "me.hand g --drop 4",
        "me.hand g --drop 0",
        "me.hand g --drop x",
        "me.hand g --drop 1 --restore 1",
        "me.hand gg",
        "me.hand --drop 1",
        "me.hand ß --pick 1",
        "me.hand 7 --pick first",
        "me.hand 漢 -o a.png",
        "neat g",
    ],
)
def test_a_bad_edit_is_one_line_and_changes_nothing(hand, command, tmp_path, words):
    hand.save("me.hand")
    before = (tmp_path / "me.hand").read_bytes()
    status, _, errors = command("edit", *words.split())
    assert status == 2 and len(errors.splitlines()) == 1 and (tmp_path / "me.hand").read_bytes() == before
