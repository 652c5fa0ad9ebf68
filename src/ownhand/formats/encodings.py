"""Turning the bytes of a text file into text."""

import codecs
import re

from ownhand.errors import FileError, OptionError

_MARKS = {  # UTF-32 comes first, since its little-endian mark starts with that of UTF-16
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
_ADVICE = "save it as UTF-8, or name its encoding, as in --encoding windows-1250"

_ACCENTED_CAPITAL = "À-ÖØ-ÞŠŒŽŸ"
_ACCENTED_SMALL = "ß-öø-ÿšœž"
_ACCENTED = f"[{_ACCENTED_CAPITAL}{_ACCENTED_SMALL}]"
_SMALL = f"[a-z{_ACCENTED_SMALL}]"
_LETTER = f"[A-Za-z{_ACCENTED_CAPITAL}{_ACCENTED_SMALL}]"
_ALPHABET_END = f"[äöüßåæøÄÖÜÅÆØ]+(?!{_LETTER})"  # as people recite it: äöü, æøå
_SIGNS_OF_ANOTHER_ENCODING = (
    f"{_LETTER}[‚ƒ„†‡ˆ‰‹“”˜›¡-¥§¨©¬¯±³¶¸¹¼-¿÷]{_LETTER}",  # a symbol inside a word: Wa³êsa
    f"{_LETTER}{{2}}(?<![cdkm]m)(?<!ft|in|yd)[³¹]",  # at its end, unless the word is a unit: Micha³, but not cm³
    f"{_LETTER}{{2}}[‚ƒ„ˆ˜¯±¶¾£](?![\\s0-9]*[0-9])",  # likewise, unless a number follows: MICHA£, but not GB£5
    f"[£¥¦¯³¹¼¾ƒˆ˜]{_LETTER}{{3}}",  # at its start: £ódŸ, but not £bn
    f"{_SMALL}º{_SMALL}{{2}}",  # Romanian: Bucureºti
    f"{_SMALL}[{_ACCENTED_CAPITAL}]|{_LETTER}[{_ACCENTED_CAPITAL}]{_SMALL}",  # Mac Roman: cafŽ, MŸller
    f"(?<!{_LETTER})(?!{_ALPHABET_END}){_ACCENTED}[À-ÿ]{{2,}}(?!{_LETTER})",  # Cyrillic, Greek or Hebrew: Èâàí
    "[‚ƒ][^\0-\x7f][‚ƒ]",  # Japanese: ‚³‚ñ
    "Ã[\xa0-¿‚-›€ŒœŠšŽžŸƒ]|Â[\xa0-¿]|â€|â‚¬",  # UTF-8 in part of the file: Ã©
)
_GARBLED = re.compile("|".join(_SIGNS_OF_ANOTHER_ENCODING))
_SHOWN = 12  # characters on each side of a garbled place: about a word


def text_of(data: bytes, encoding: str | None = None) -> str:
    """The text in `data`, without any byte order mark.

    A file in UTF-8, or with a byte order mark, needs no `encoding` and ignores it, so that one option serves a
    command that reads several files. Any other file is in `encoding`. Without that it is taken as Windows-1252,
    and is refused if its words then look garbled.
    """
    check_encoding(encoding)
    known = _evident_encoding(data) or encoding
    if not known and b"\0" in data:
        raise FileError("it is not plain text; save it as UTF-8 text")
    try:
        text = data.decode(known or "windows-1252")
    except UnicodeError as error:
        raise FileError(f"it is not plain text in {known or 'UTF-8 or Windows-1252'}; {_ADVICE}") from error
    if "\0" in text:
        raise FileError("it is not plain text; save it as UTF-8 text")
    if not known and not text.isascii():
        _refuse_garbled(text)
    return text.removeprefix("\ufeff")


def check_encoding(encoding: str | None) -> None:
    """Refuses a name that is no text encoding."""
    try:
        if encoding is not None:
            "a".encode(encoding)
    except (LookupError, TypeError, ValueError) as error:
        raise OptionError(f"there is no encoding “{encoding}”; give one such as windows-1250 or mac-roman") from error


def _evident_encoding(data: bytes) -> str | None:
    """The encoding that the bytes themselves show, if they do. Plain ASCII shows none."""
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding
    if data.isascii() or b"\0" in data:
        return None
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        return None
    return "utf-8"


def _refuse_garbled(text: str) -> None:
    if found := _GARBLED.search(text):
        line = text.count("\n", 0, found.start()) + 1
        before = re.split(r"[ \t\r\n,;]", text[max(found.start() - _SHOWN, 0) : found.start()])[-1]
        after = re.split(r"[ \t\r\n,;]", text[found.end() : found.end() + _SHOWN])[0]
        word = before + found[0][: 2 * _SHOWN] + after
        raise FileError(f"it is not UTF-8, and as Windows-1252 its line {line} reads “{word}”; {_ADVICE}")
