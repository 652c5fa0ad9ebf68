import pytest
from hypothesis import given
from hypothesis import strategies as st

from ownhand import FileError, OptionError
from ownhand.formats.files import text_of

WESTERN = [
    "£5", "20 m², 3 cm³, 4 ft³, x³", "l’eau", "Zoë",
    "n°5, N°de, 20°C", "£m and £bn", "GB£5", "¿Qué? ¡Sí!", "«\xa0café\xa0»",
    "„Grüße“", "well—then…yes", "col·legi",
    "Mª José, nº 3, 1ª", "5µg", "½ cup, 2¼lb", "Acme®, Acme™ ©2027", "ÉCOLE, L’Été",
    "Þórður þýðir", "Hääyö", "São João, ações", "it´s", "2×3 ±1", "Œuvre, cœur", "Ångström", "“Élan”", "çà et là",
    "äöü ÄÖÜ ß", "æøå",
]  # fmt: skip
OTHERS = [
    ("Michał", "cp1250"), ("Łukasz", "cp1250"), ("Łódź", "cp1250"), ("Wałęsa", "cp1250"), ("może", "cp1250"),
    ("PAWEŁ", "cp1250"), ("Żaneta", "cp1250"), ("Bucureşti", "cp1250"), ("Šťastný", "cp1250"), ("Dąbek", "iso-8859-2"),
    ("Иван", "cp1251"), ("Иван", "koi8-r"), ("Νίκος", "cp1253"), ("שלום", "cp1255"), ("café", "mac-roman"),
    ("Müller", "mac-roman"), ("l’eau", "mac-roman"), ("José", "cp850"), ("Jürgen", "cp850"), ("田中さん", "shift-jis"),
    ("Zoë", "utf-16-le"),
]  # fmt: skip


@pytest.mark.parametrize("text", WESTERN)
def test_honest_windows_1252_needs_no_option(text):
    assert text_of(text.encode("cp1252")) == text


@pytest.mark.parametrize(("text", "encoding"), OTHERS)
def test_another_encoding_is_refused_until_it_is_named(text, encoding):
    data = f"Name\n{text}\n".encode(encoding)
    with pytest.raises(FileError, match="UTF-8"):
        text_of(data)
    assert text_of(data, encoding) == f"Name\n{text}\n"


def test_the_refusal_shows_the_word_and_the_way_out():
    with pytest.raises(FileError, match=r"line 2 reads “Micha³”.*--encoding"):
        text_of("Name,Town\nMichał,Łódź".encode("cp1250"))


@pytest.mark.parametrize("part", ["Zoë", "à", "it’s", "£5", "5 €"])
def test_a_file_that_is_partly_utf_8_is_refused(part):
    with pytest.raises(FileError):
        text_of(f"{part}\n".encode() + "José".encode("cp1252"))


@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
    st.sampled_from([None, "cp1250"]),
)
def test_unicode_is_read_as_itself_whatever_is_named(text, saved_as, named):
    assert text_of(text.encode(saved_as), named) == text


@pytest.mark.parametrize("encoding", ["klingon", "hex", "", "a\0", 5])
def test_an_unknown_encoding_is_a_bad_option(encoding):
    with pytest.raises(OptionError):
        text_of(b"plain", encoding)
