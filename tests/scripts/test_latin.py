from ownhand import Hand
from ownhand.scripts import LATIN


def test_every_construction_can_be_built():
    model = Hand.load("neat").model.spline
    for char in LATIN.composed:
        assert char not in LATIN.plain
        assert {form.char for form in model.forms_of(char)} == {char}


def test_latvian_cedillas_are_commas_and_only_marks_above_replace_a_dot():
    assert LATIN.marks_of("ç") == "\N{COMBINING CEDILLA}"
    assert LATIN.marks_of("ķ") == "\N{COMBINING COMMA BELOW}"
    assert LATIN.loses_its_dot("i", LATIN.marks_of("í"))
    assert not LATIN.loses_its_dot("i", LATIN.marks_of("į"))


def test_the_prompts_show_every_letter():
    assert set(LATIN.small_letters) <= set("".join(LATIN.prompts.sentences))
    assert "".join(place[0] for place in LATIN.prompts.places) == LATIN.small_letters.upper()
