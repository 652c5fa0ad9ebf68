"""A reading as a Word document, with Word's own headings, lists and tables."""

import io
import re
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import NamedTuple

import docx
from docx.document import Document
from docx.enum.text import WD_COLOR_INDEX
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Pt, Twips
from docx.text.paragraph import Paragraph

from ownhand.formats.documents.text_layer import BULLET, DONE_TASK, OPEN_TASK, ReadBlock, ReadPage, ReadWord
from ownhand.formats.readings.alto import fit_for_xml

_INDENT = 360  # twentieths of a point for each level, as in Word's own lists
_SYMBOLS = {BULLET: "•", OPEN_TASK: "☐", DONE_TASK: "☑"}
_NUMBERED = re.compile(r"(\(?)(\d{1,9}|[a-zA-Z])([.)]?)")
_PROPERTIES = (
    b'<Properties xmlns="http://schemas.openxmlformats.org/officeDocument/2006/extended-properties">'
    b"<Application>Ownhand</Application></Properties>"
)


class _Counter(NamedTuple):
    """A marker in Word's terms: a number format, a pattern in which `%1` is the number, and the number."""

    format: str
    pattern: str
    number: int


def write(pages: Iterable[ReadPage], mark_doubtful: bool = False) -> bytes:
    """Each page starts a new one. Doubtful words are marked with a highlighter."""
    document = docx.Document()
    _name_the_producer(document)
    lists = _Lists(document)
    for number, page in enumerate(page for page in pages if page.text):
        is_page_start = number > 0
        for block in page.blocks:
            if not page.unwrapped(block):
                continue
            if block.kind == "table":
                first = _add_table(document, page, block, mark_doubtful)
            else:
                first = _add_paragraph(document, page, block, mark_doubtful)
            if block.kind == "item":
                lists.add(first, block)
            if is_page_start:
                first.paragraph_format.page_break_before = True
                is_page_start = False
    document.save(out := io.BytesIO())
    return out.getvalue()


def _name_the_producer(document: Document) -> None:
    """The library's template names itself and Word, and has a thumbnail of another document."""
    properties = document.core_properties
    properties.author, properties.last_modified_by, properties.comments = "", "Ownhand", "Made with Ownhand"
    properties.created = properties.modified = datetime.now(UTC)
    relations = document.part.package.rels
    for key, relation in list(relations.items()):
        if relation.reltype.endswith("/thumbnail"):
            del relations[key]
        elif relation.reltype.endswith("/extended-properties"):
            relation.target_part._blob = _PROPERTIES


def _add_words(paragraph: Paragraph, words: list[ReadWord], mark_doubtful: bool) -> None:
    """As few runs as the highlights allow, so that the text is easy to edit."""
    plain = ""
    for index, word in enumerate(words):
        plain += " " * bool(index)
        if mark_doubtful and word.is_doubtful:
            if plain:
                paragraph.add_run(plain)
            paragraph.add_run(fit_for_xml(word.text)).font.highlight_color = WD_COLOR_INDEX.YELLOW
            plain = ""
        else:
            plain += fit_for_xml(word.text)
    if plain:
        paragraph.add_run(plain)


def _add_paragraph(document: Document, page: ReadPage, block: ReadBlock, mark_doubtful: bool) -> Paragraph:
    styles = {"heading": f"Heading {block.level + 1}", "item": "List Paragraph", "note": "Quote"}
    paragraph = document.add_paragraph(style=styles.get(block.kind))
    if block.kind in ("paragraph", "note"):
        paragraph.paragraph_format.left_indent = Twips(_INDENT * (block.level + (block.kind == "note")))
    for index, words in enumerate(page.unwrapped(block)):
        if index:
            paragraph.add_run().add_break()
        _add_words(paragraph, words, mark_doubtful)
    return paragraph


def _add_table(document: Document, page: ReadPage, block: ReadBlock, mark_doubtful: bool) -> Paragraph:
    """Returns the first paragraph in it."""
    rows = page.cells(block)
    table = document.add_table(0, len(rows[0]), "Table Grid")
    for row in rows:
        for cell, words in zip(table.add_row().cells, row):
            _add_words(cell.paragraphs[0], words, mark_doubtful)
    first_row = [cell.paragraphs[0] for cell in table.rows[0].cells]
    if page.has_header(block):
        for run in (run for paragraph in first_row for run in paragraph.runs):
            run.bold = True
    document.add_paragraph().paragraph_format.space_after = Pt(0)  # or Word would join it to a table that follows
    return first_row[0]


def _counter_of(marker: str) -> _Counter:
    """A marker that Word cannot count, such as `iv.`, is a bullet of that text."""
    match = _NUMBERED.fullmatch(marker)
    if not match:
        return _Counter("bullet", _SYMBOLS.get(marker, fit_for_xml(marker)), 1)
    before, value, after = match.groups()
    if value.isdigit():
        return _Counter("decimal", f"{before}%1{after}", int(value))
    case = "upperLetter" if value.isupper() else "lowerLetter"
    return _Counter(case, f"{before}%1{after}", ord(value.lower()) - ord("a") + 1)


class _Lists:
    """Word's numbering. An item joins the list at its level if it counts on from it, so each shows what was written."""

    def __init__(self, document: Document) -> None:
        self._numbering = document.part.numbering_part.element
        self._next_id = 1 + max(map(int, self._numbering.xpath("w:abstractNum/@w:abstractNumId")))
        self._expected: dict[int, tuple[_Counter, int]] = {}  # at each level, the next item's counter and its list

    def add(self, paragraph: Paragraph, item: ReadBlock) -> None:
        counter = _counter_of(item.marker)
        expected, list_id = self._expected.get(item.level, (None, 0))
        if counter != expected:
            list_id = self._new_list(counter, item.level)
        self._expected[item.level] = counter._replace(number=counter.number + (counter.format != "bullet")), list_id
        numbered = paragraph._p.get_or_add_pPr().get_or_add_numPr()
        numbered.get_or_add_ilvl().val = item.level
        numbered.get_or_add_numId().val = list_id

    def _new_list(self, counter: _Counter, level: int) -> int:
        definition = parse_xml(
            f'<w:abstractNum {nsdecls("w")} w:abstractNumId="{self._next_id}"><w:lvl w:ilvl="{level}">'
            f'<w:start w:val="{counter.number}"/><w:numFmt w:val="{counter.format}"/><w:lvlText/>'
            f'<w:pPr><w:ind w:left="{_INDENT * (level + 2)}" w:hanging="{_INDENT}"/></w:pPr></w:lvl></w:abstractNum>'
        )
        pattern = definition.find(".//{*}lvlText")
        pattern.set(pattern.tag.replace("lvlText", "val"), counter.pattern.replace("%1", f"%{level + 1}"))
        self._numbering.insert(0, definition)
        self._next_id += 1
        return self._numbering.add_num(self._next_id - 1).numId
