import pytest

from ownhand.reading.alphabets import alphabets_in

TEXTS = ["2023", "rest", "Hi Jo", "first", "stuck", "deft", "1235", "12.34", "2345 6780", "Abode", "nope", "Hi Kim"]


@pytest.mark.parametrize("text", TEXTS)
def test_a_word_or_number_is_left_alone(text):
    assert alphabets_in([text]) == [None]
    assert alphabets_in(["Dear Ann", text, "with love"]) == [None] * 3


@pytest.mark.parametrize("text", ["2023", "rest", "Hi Jo"])
def test_even_under_an_alphabet(text):
    assert alphabets_in(["nopqrstuvwxyz", text]) == ["nopqrstuvwxyz", None]


@pytest.mark.parametrize(
    ("readings", "expected"),
    [
        (["a b c d e f g h i j k 1 m", "n 0 p q r S t u v w x y z"], ["abcdefghijklm", "nopqrstuvwxyz"]),
        (["ABCDEFGHIJKLM", "0123456739"], ["ABCDEFGHIJKLM", "0123456789"]),
        (["Aa Bb Cc Dd Ee Ff"], ["AaBbCcDdEeFf"]),
        (["a b c d e", "f g h l j", "k 1 m n o"], ["abcde", "fghij", "klmno"]),
        (["1 2 3 4 5"], ["12345"]),
    ],
)
def test_a_misread_alphabet_is_known(readings, expected):
    assert alphabets_in(readings) == expected
