import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

import ownhand
from ownhand.formats.samples import pages_of

THREADS = """
import gc
from concurrent.futures import ThreadPoolExecutor

import ownhand
from ownhand.formats.documents import pdf, png

page = ownhand.write("Hello", paper="60x40mm", engine="spline").pages[0]
data, picture = pdf.write([page, page]), png.write(page, 50, False)
pdf._LONGEST_SIDE = 200
gc.freeze()

def work(number):
    abandoned = [pdf.read(data, 9)]
    abandoned.append(abandoned)  # a cycle, so that the collector ends the reader, in any thread
    next(abandoned[0])
    del abandoned
    gc.collect()
    joined = pdf.joined(pdf.joined([data]) for _ in range(2))
    return len(list(pdf.read(joined, 9))) == 4 and png.write(page, 50, False) == picture

with ThreadPoolExecutor(4) as pool:
    print(all(pool.map(work, range(200))))
"""


def test_four_threads_may_use_pdfs_at_once():
    assert subprocess.check_output([sys.executable, "-c", THREADS], text=True, timeout=120) == "True\n"


def test_only_one_module_uses_pdfium():
    users = [path.name for path in Path(ownhand.__file__).parent.rglob("*.py") if b"pypdfium2" in path.read_bytes()]
    assert users == ["pdfium.py"]


def form_with(add):
    canvas = Canvas(out := io.BytesIO(), pagesize=(300, 200))
    add(canvas)
    canvas.showPage()
    canvas.save()
    return out.getvalue()


def bare_form(entries=b""):
    """A field with an answer but no drawing of it, as scripts fill forms."""
    return (
        b"%%PDF-1.7\n1 0 obj<</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[4 0 R]/NeedAppearances true%b>>>>endobj\n"
        b"2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 200]/Annots[4 0 R]>>endobj\n"
        b"4 0 obj<</Subtype/Widget/FT/Tx/T(name)/V(Lovelace)/F 4/DA(/Helv 20 Tf 0 g)/Rect[20 20 220 60]>>endobj\n"
        b"trailer<</Root 1 0 R>>\n" % entries
    )


FORMS = {
    "answer": lambda: form_with(lambda canvas: canvas.acroForm.textfield(value="Lovelace", x=20, y=20, borderWidth=0)),
    "tick": lambda: form_with(lambda canvas: canvas.acroForm.checkbox(checked=True, x=20, y=20)),
    "undrawn answer": bare_form,
    "answer beside XFA": lambda: bare_form(b"/XFA[]"),
    "annotation": lambda: bare_form().replace(b"/Widget", b"/Ink/C[0 0 0]/BS<</W 3>>/InkList[[30 30 200 50]]"),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_background_keeps_its_answers_and_annotations(form, capfd):
    background = ownhand.write("Hello", background=FORMS[form]()).pages[0].background
    assert (np.asarray(Image.open(io.BytesIO(background)).convert("L")) < 100).sum() > 1000
    assert not capfd.readouterr().err


def test_an_answer_is_read_and_its_field_is_not_tinted():
    pixels = next(pages_of(bare_form())).pixels
    assert (pixels[..., 0] == pixels[..., 2]).all()
    assert ownhand.read(bare_form()).text == "Lovelace"


def test_a_form_that_is_only_xfa_is_refused():
    with pytest.raises(ownhand.FileError, match="XFA"):
        ownhand.read(bare_form(b"/XFA[]").replace(b"/Catalog", b"/Catalog/NeedsRendering true"))


@pytest.mark.parametrize("ending", ["gif", "png"])
@pytest.mark.parametrize("dpi", [float("nan"), float("inf"), 0, -5])
def test_a_senseless_dpi_is_refused(tmp_path, ending, dpi):
    with pytest.raises(ownhand.OptionError, match="dpi"):
        ownhand.write("a", engine="spline").save(tmp_path / f"a.{ending}", dpi=dpi)
