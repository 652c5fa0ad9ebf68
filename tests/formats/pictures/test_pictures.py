import numpy as np
import pillow_heif
import pytest
from making import likeness, saved
from PIL import Image, ImageOps

import ownhand
from ownhand.formats import files, saving


def turned(image):
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(image.rotate(90, expand=True), "JPEG", exif=exif, quality=92)


def transparent(image):
    clear = Image.new("RGBA", image.size, "black")
    clear.putalpha(ImageOps.invert(image.convert("L")))
    return saved(clear, "PNG")


def heic(image):
    pillow_heif.register_heif_opener()
    return saved(image, "HEIF", quality=80)


WAYS = {
    "exif": turned,
    "alpha": transparent,
    "heic": heic,
    "webp": lambda image: saved(image, "WEBP"),
    "cmyk": lambda image: saved(image.convert("CMYK"), "JPEG"),
    "palette": lambda image: saved(image.quantize(16), "PNG"),
    "16-bit": lambda image: saved(Image.fromarray(np.asarray(image.convert("L"), np.uint16) * 257), "TIFF"),
    "light on dark": lambda image: saved(ImageOps.invert(image), "PNG"),
    "pdf": lambda image: saved(image, "PDF", resolution=200),
}


@pytest.mark.parametrize("way", WAYS)
def test_a_picture_reads_the_same_however_it_is_saved(note, way):
    text, image = note
    assert ownhand.read(WAYS[way](image)).text == text


@pytest.mark.parametrize("kind", ["TIFF", "PDF"])
def test_every_page_is_read(note, kind):
    text, image = note
    assert (
        likeness(ownhand.read(saved(image, kind, save_all=True, append_images=[image])).text, f"{text} {text}") > 0.99
    )


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "PDF"])
def test_a_file_cut_short_is_refused(note, kind):
    data = saved(note[1], kind)
    with pytest.raises(ownhand.FileError, match="cut short"):
        ownhand.read(data[: len(data) // 2])


def test_a_locked_pdf_says_so(tmp_path):
    from reportlab.pdfgen.canvas import Canvas

    canvas = Canvas(str(tmp_path / "a.pdf"), encrypt="word")
    canvas.showPage()
    canvas.save()
    with pytest.raises(ownhand.FileError, match="locked"):
        ownhand.read(tmp_path / "a.pdf")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_in_any_usual_encoding(encoding):
    assert files.text_of("£5 – “olé”".encode(encoding)) == "£5 – “olé”"


def test_a_failed_save_leaves_every_file_as_it_was(tmp_path):
    (tmp_path / "a").write_text("old")
    with pytest.raises(ownhand.FileError):
        saving.save({tmp_path / "a": b"new", tmp_path / "missing" / "b": b"new"})
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a", "old")]
