"""The text of a searchable PDF, as PDFium and poppler each find it."""

import shutil
import subprocess
from contextlib import closing

import numpy as np
import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import ownhand
from ownhand.formats.documents.text_layer import ReadLine, ReadPage, ReadWord
from ownhand.formats.pictures.image import Picture
from ownhand.formats.readings import searchable_pdf


def pdfium(data):
    with closing(pypdfium2.PdfDocument(data)) as document:
        return "\n".join(page.get_textpage().get_text_range() for page in document)


def poppler(data):
    return subprocess.check_output(["pdftotext", "-enc", "UTF-8", "-", "-"], input=data).decode()


needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler")
with_both_readers = pytest.mark.parametrize("reader", [pdfium, pytest.param(poppler, marks=needs_poppler)])


def lines_of(text):
    return [line for line in text.splitlines() if line]


def pdf_of(rows):
    """Each row is its words, each with the left and right of its box."""
    lines = (
        ReadLine(tuple(ReadWord(text, (left, 60 * row, right, 60 * row + 40), 1) for text, left, right in words))
        for row, words in enumerate(rows)
    )
    page = ReadPage((0, 0, 1000, 500), "pixel", 0, tuple(lines))
    return searchable_pdf.write([(page, Picture(np.zeros((5, 10, 3), np.uint8)))])


@pytest.fixture(scope="module", params=[0, 4, -12, 90, 172, 283, "pen"])
def reading(request, note):
    if request.param == "pen":
        return ownhand.read(ownhand.write(note[0], seed=1, word_spacing=3).pages[0].ink)
    return ownhand.read(note[1].rotate(request.param, Image.Resampling.BICUBIC, expand=True, fillcolor="white"))


@with_both_readers
def test_lines_come_back_whole_and_in_order_however_the_page_lies(reading, reader):
    assert lines_of(reader(reading.encode("pdf"))) == reading.text.splitlines()


def test_the_text_lies_over_the_writing(reading):
    with closing(pypdfium2.PdfDocument(reading.encode("pdf"))) as document:
        page = document[0]
        inked = np.array(page.render(2, grayscale=True).to_pil())[::-1] < 150
        covered, text = np.zeros_like(inked), page.get_textpage()
        for index in range(text.count_chars()):
            left, bottom, right, top = np.rint(2 * np.array(text.get_charbox(index))).astype(int)
            covered[bottom:top, left:right] = True
    assert covered[inked].mean() > 0.85 and covered.mean() < 0.55


@with_both_readers
@pytest.mark.parametrize("name", ["gnhk/eng_EU_229.webp", "csafe/w0016_s01_pLND_r01.webp"])
def test_real_pages(data, name, reader):
    reading = ownhand.read(data / "pages" / name)
    assert lines_of(reader(reading.encode("pdf"))) == reading.text.splitlines()


@with_both_readers
def test_any_character_is_kept(reader):
    words = ["Łódź", "Việt", "Ωμέγα", "5µg≤½", "漢字", "𝒜", "(a\\b)"]
    data = pdf_of([[(word, 140 * index, 140 * index + 110) for index, word in enumerate(words)]])
    assert lines_of(reader(data)) == [" ".join(words)]


@with_both_readers
@given(
    st.lists(
        st.lists(st.tuples(st.text("ale1", min_size=1, max_size=9), st.integers(0, 150)), min_size=1, max_size=4),
        min_size=1,
        max_size=5,
    )
)
def test_words_stay_apart_and_in_order_whatever_their_gaps(reader, rows):
    placed = []
    for row in rows:
        lefts = np.cumsum([0, *(12 * len(text) + gap for text, gap in row)]).tolist()
        placed.append([(text, left, left + 12 * len(text)) for (text, _), left in zip(row, lefts)])
    assert lines_of(reader(pdf_of(placed))) == [" ".join(text for text, _ in row) for row in rows]


def test_the_same_reading_gives_the_same_bytes():
    assert pdf_of([[("a", 0, 20)]]) == pdf_of([[("a", 0, 20)]])
