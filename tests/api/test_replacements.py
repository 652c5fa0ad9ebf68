import pytest

from ownhand.fixing.changes import replacement


@pytest.mark.parametrize(
    ("word", "new", "expected"),
    [
        ("Friday,", "monday", "Monday,"),
        ("FRIDAY", "Monday", "MONDAY"),
        ("OZ", "mL", "mL"),
        ("Phone", "iPhone", "iPhone"),
        ("10MG", "5mg", "5mg"),
        ("MM", "µm", "µm"),
        ("B2", "lobby", "Lobby"),
        ("(Jo)", "jo@a.b", "(jo@a.b)"),
    ],
)
def test_a_replacement_takes_the_old_capitals_unless_its_own_case_has_a_meaning(word, new, expected):
    assert replacement(word, {word.strip("(),").lower(): new}, None) == expected
