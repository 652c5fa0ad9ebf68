"""Ink darkens what is under it, and looks alike in each format."""

import io
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import picture_of
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

import ownhand
from ownhand import Saving
from ownhand.formats.documents.paths import path_data

SMALL = {"seed": 1, "paper": "60x20mm", "margin": 2, "size": 4, "engine": "spline"}


def grey(image):
    return np.asarray(image.convert("L"), float)


def rendered(document, viewer, folder):
    """The page at 300 dpi."""
    if viewer == "png":
        return Image.open(io.BytesIO(document.encode("png", Saving(dpi=300))[0]))
    if not shutil.which(viewer):
        pytest.skip(f"needs {viewer}")
    if viewer == "pdftoppm":
        command = ["-r", "300", "-png", "-singlefile", *document.save(folder / "a.pdf"), folder / "a"]
    else:
        flags = ["--headless", "--no-sandbox", "--force-device-scale-factor=3.125", "--window-size=500,300"]
        command = [
            *flags,
            f"--user-data-dir={folder}",
            f"--screenshot={folder}/a.png",
            *document.save(folder / "a.svg"),
        ]
    subprocess.run([viewer, *command], check=True, capture_output=True)
    return Image.open(folder / "a.png").crop((0, 0, 700, 230))


@pytest.mark.parametrize("viewer", ["png", "pdftoppm", "chromium"])
def test_pencil_darkens_a_shadow_as_it_does_white_paper(viewer, tmp_path):
    paper = np.full((200, 600, 3), 250, np.uint8)
    paper[:, 150:] = 90  # darker than the pencil
    on_white = ownhand.write("shadows", pen="pencil", **SMALL)
    in_shadow = ownhand.write("shadows", pen="pencil", background=paper, **SMALL)
    expected = 1 - grey(rendered(on_white, "png", tmp_path))[10:220, 200:690] / 255
    absorbed = 1 - grey(rendered(in_shadow, viewer, tmp_path))[10:220, 200:690] / 90
    assert absorbed.min() > -0.05
    assert absorbed.sum() == pytest.approx(expected.sum(), rel=0.15)


@pytest.mark.parametrize(("colour", "paper"), [("white", 150), ("red", 20)])
def test_ink_that_could_not_darken_its_paper_covers_it(colour, paper):
    document = ownhand.write("card", color=colour, background=np.full((200, 600, 3), paper, np.uint8), **SMALL)
    assert np.asarray(picture_of(document))[..., 0].max() > 240


def test_a_transparent_picture_is_the_same_on_white_and_darkens_grey():
    document = ownhand.write("clear", pen="pencil", **SMALL)
    ink = Image.open(io.BytesIO(document.encode("png", Saving(transparent=True))[0]))
    on_white, on_grey = (Image.alpha_composite(Image.new("RGBA", ink.size, paper), ink) for paper in ("white", "#444"))
    assert np.abs(grey(on_white) - grey(picture_of(document))).max() <= 2
    assert grey(on_grey).max() <= 0x44 + 1 and grey(on_grey).min() < 0x22


def test_the_grain_takes_no_more_ink_from_a_small_picture():
    document = ownhand.write("graphite", pen="pencil", **SMALL)
    small, large = (grey(Image.open(io.BytesIO(document.encode("png", Saving(dpi=dpi))[0]))) for dpi in (72, 600))
    assert (255 - small).mean() == pytest.approx((255 - large).mean(), rel=0.15)


def test_the_pen_width_is_that_of_the_line_and_plotters_ignore_it():
    fine, broad = (ownhand.write("l l l l", pen="gel", pen_width=width, **SMALL) for width in ("0.3mm", 0.6))
    for document, width in (fine, 0.3), (broad, 0.6):
        inked = (grey(rendered(document, "png", None)) < 140).sum() * (25.4 / 300) ** 2
        assert inked / document.pages[0].ink.steps.sum() == pytest.approx(width, rel=0.25)
    assert fine.encode("gcode") == broad.encode("gcode")


numbers = st.integers(-(2**31) + 1, 2**31 - 1) | st.integers(-10_001, 10_001)


@given(st.lists(st.tuples(st.booleans(), st.lists(numbers, min_size=4, max_size=4)), min_size=1, max_size=6))
def test_path_data_is_what_plain_formatting_gives(rows):
    moves, values = map(np.array, zip(*rows))
    expected = "".join((f"M{a},{b} L " if move else "") + f"{c} {d};" for move, (a, b, c, d) in rows)
    assert path_data(values.astype(np.int32), moves, ("M", ",", " L ", " ", ";")).decode() == expected


def a_form(rotation):
    """A PDF with print, a corner mark and a filled field, cropped to part of its page."""
    canvas = Canvas(out := io.BytesIO(), (400, 300), cropBox=(20, 30, 320, 230))
    canvas.drawString(40, 200, "Letterhead")
    canvas.rect(30, 40, 30, 20, fill=True)
    canvas.acroForm.textfield(value="answer", x=150, y=60, height=24)
    canvas.showPage()
    canvas.save()
    document = pypdfium2.PdfDocument(out.getvalue())
    document[0].set_rotation(rotation)
    document.save(turned := io.BytesIO())
    return turned.getvalue()


@pytest.mark.parametrize("rotation", [0, 90])
def test_a_pdf_background_stays_vector_and_looks_the_same(rotation):
    document = ownhand.write("Dear Jo,\fand more", background=a_form(rotation), seed=1, engine="spline")
    (data,) = document.encode("pdf")
    assert data == document.encode("pdf")[0] and b"DCTDecode" not in data
    for page in pypdfium2.PdfDocument(data):
        assert {"Letterhead", "answer"} <= set(page.get_textpage().get_text_range().split())
    as_picture = ownhand.Document((replace(document.pages[0], background_pdf=None),))
    assert np.abs(grey(picture_of(document)) - grey(picture_of(as_picture))).mean() < 1.5


def test_a_scan_has_toned_grainy_paper_and_is_still_read():
    document = ownhand.write("seven garden chairs", seed=1, paper="90x30mm", engine="spline")
    (picture,), (data,) = (document.encode(kind, Saving(scanned=True)) for kind in ("png", "pdf"))
    paper = grey(Image.open(io.BytesIO(picture)))[-60:-20, 20:-20]
    assert 235 < paper.mean() < 250 and 1 < paper.std() < 6
    assert picture == document.encode("png", Saving(scanned=True))[0]
    assert ownhand.read(data).text == "seven garden chairs"
    with pytest.raises(ownhand.OptionError, match="scanned"):
        document.encode("svg", Saving(scanned=True))
