import io
import re
import shutil
import subprocess
import zipfile

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import ownhand
from ownhand.formats.documents.text_layer import ReadBlock, ReadLine, ReadPage, ReadWord

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def reading_of(lines, *blocks):
    """A word that ends in `?` is doubtful."""
    words = [[ReadWord(word, (0, 0, 9, 9), 0.3 if word[-1] == "?" else 1) for word in line.split()] for line in lines]
    return ownhand.Reading((ReadPage((0, 0, 99, 99), "pixel", 0, tuple(map(ReadLine, map(tuple, words))), blocks),), ())


NOTES = reading_of(
    [
        "Plans",
        "3) buy the well-",
        "made chairs",
        "- oak?",
        "4) pay",
        "call Jo",
        "item cost",
        "red wine 12",
        "ask first",
    ],
    ReadBlock("heading", (0,)),
    ReadBlock("item", (1, 2), marker="3)", has_marker_word=True, wrapped=(2,)),
    ReadBlock("item", (3,), level=1, marker="-", has_marker_word=True),
    ReadBlock("item", (4,), marker="4)", has_marker_word=True),
    ReadBlock("item", (5,), marker="[x]"),
    ReadBlock("table", (6, 7), columns=((0, 1), (0, 0, 1))),
    ReadBlock("note", (8,)),
)


def test_markdown_has_the_structure():
    assert NOTES.encode("md").decode() == (
        "# Plans\n\n3) buy the well-made chairs\n   - oak?\n4) pay\n- [x] call Jo\n\n"
        "| item | cost |\n| --- | --- |\n| red wine | 12 |\n\n> ask first\n"
    )


@given(
    st.lists(
        st.lists(st.text("a1.)#*_-+=>|`[]<&;!~\\:($", min_size=1, max_size=4), min_size=1, max_size=3), min_size=1
    ),
    st.sampled_from(["paragraph", "heading", "item", "note"]),
)
def test_what_was_written_stays_text_in_markdown(rows, kind):
    lines = [" ".join(words) for words in rows]
    markdown = reading_of(lines, ReadBlock(kind, tuple(range(len(lines))), marker="-")).encode("md").decode()
    (inline,) = (token for token in PARSER.parse(markdown) if token.type == "inline")
    assert {token.type for token in inline.children} <= {"text", "hardbreak"}
    assert "".join(token.content or " " for token in inline.children) == " ".join(lines)


def test_doubtful_words_are_marked_only_on_request():
    for kind in ("txt", "md"):
        assert NOTES.encode(kind, mark_doubtful=True) == NOTES.encode(kind).replace(b"oak?", b"oak?[?]")
    for is_marked in (False, True):
        document = docx.Document(io.BytesIO(NOTES.encode("docx", mark_doubtful=is_marked)))
        runs = [run.text for paragraph in document.paragraphs for run in paragraph.runs if run.font.highlight_color]
        assert runs == ["oak?"] * is_marked
    with pytest.raises(ownhand.OptionError, match="cannot be marked in alto"):
        NOTES.encode("alto", mark_doubtful=True)


def test_word_has_its_own_styles_and_names_only_ownhand():
    data = NOTES.encode("docx")
    document = docx.Document(io.BytesIO(data))
    styles = [paragraph.style.name for paragraph in document.paragraphs if paragraph.text]
    assert styles == ["Heading 1", *["List Paragraph"] * 4, "Quote"]
    assert [[cell.text for cell in row.cells] for row in document.tables[0].rows] == [
        ["item", "cost"],
        ["red wine", "12"],
    ]
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        properties = b"".join(archive.read(name) for name in archive.namelist() if name.startswith("docProps"))
    assert b"<Application>Ownhand<" in properties and b"python-docx" not in properties


@pytest.mark.skipif(not shutil.which("lowriter"), reason="LibreOffice Writer is not installed")
def test_libreoffice_shows_the_numbers_that_were_written(tmp_path):
    NOTES.save(tmp_path / "a.docx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--convert-to", "txt:Text (encoded):UTF8", "a.docx"], cwd=tmp_path, check=True)
    shown = " ".join((tmp_path / "a.txt").read_text("utf-8-sig").split())
    assert re.match(r"Plans 3\) buy the well-made chairs \S oak\? 4\) pay \S call Jo", shown)


def test_json_holds_the_whole_reading():
    assert ownhand.Reading.from_json(NOTES.encode("json")).pages == NOTES.pages
    for wrong in (b"", b"[]", b'{"pages": [{}]}', NOTES.encode("json").replace(b'"lines": [8]', b'"lines": [80]')):
        with pytest.raises(ownhand.FileError, match="not a reading"):
            ownhand.Reading.from_json(wrong)


def test_a_correction_keeps_the_structure():
    corrected = NOTES.corrected(0, 3, 1, "pine or ash").corrected(0, 4, 0, "5)").corrected(0, 7, 0, "")
    expected = NOTES.encode("md").replace(b"oak?", b"pine or ash").replace(b"4)", b"5)").replace(b"red ", b"")
    assert corrected.encode("md", mark_doubtful=True) == expected
    assert corrected.text.splitlines()[7] == "wine 12"
    with pytest.raises(ownhand.OptionError):
        NOTES.corrected(0, 99, 0, "a")
