import numpy as np
from making import words_of

import ownhand


def test_corrections_outlast_saving_retyping_and_relearning(note, tmp_path):
    hand = ownhand.learn(note[1])
    line, letters = hand.samples[0].key, hand.samples[0].ink.letters
    point = int(np.flatnonzero(np.diff(letters))[0]) + 1
    hand = ownhand.move_cut(ownhand.drop_letter(hand, line, 2), line, point, point + 3)
    ownhand.retype(hand, line, "Please bring the garden chair s").save(tmp_path / "a.hand")
    again = ownhand.learn(note[1], add_to=ownhand.Hand.load(tmp_path / "a.hand"))
    first = again.samples[0]
    assert len(again.samples) == 3 and first.text.endswith("chair s") and first.dropped == (2,)
    assert first.ink.letters[point + 2] == letters[point - 1] and (0, 2) not in {
        (f.line, f.letter) for f in again.model.spline.forms
    }


def test_a_draft_changes_only_the_word_asked_for_and_the_words_typed():
    hand, draft = ownhand.Hand.load("brisk"), ownhand.Draft()

    def shapes(text):
        words = words_of(ownhand.write(text, hand, draft=draft))
        return words, [(word.ink.points[:, 0] - word.ink.points[0, 0]).round(2) for word in words]

    def same(these, those):
        return [len(a) == len(b) and np.allclose(a, b, atol=0.02) for a, b in zip(these, those, strict=True)]

    words, first = shapes("one two three")
    draft.forget(words[1])
    _, second = shapes("one two three")
    _, third = shapes("now one two and three")
    assert same(first, second) == [True, False, True] and all(same(second, [*third[1:3], third[4]]))
