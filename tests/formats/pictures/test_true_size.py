"""The size and shape of the paper, as pictures and PDFs state them."""

import io

import numpy as np
import pypdfium2
import pytest
from making import saved
from PIL import Image
from PIL.ExifTags import IFD, Base

import ownhand
from ownhand.formats.pictures import image as pictures
from ownhand.formats.pictures.background import backgrounds_of
from ownhand.formats.samples import pages_of


def exif_of(dpi=None, exposure=False, **tags):
    exif = Image.Exif()
    if dpi:
        exif.update({Base.XResolution: dpi, Base.YResolution: dpi, Base.ResolutionUnit: 2})
    exif.update({Base[name]: value for name, value in tags.items()})
    if exposure:
        exif.get_ifd(IFD.Exif)[Base.ExposureTime] = 0.01
    return exif.tobytes()


def blank(kind, size=(900, 600), **options):
    return saved(Image.new("L", size, "white"), kind, **options)


def millimetres(source):
    first = backgrounds_of(source, 297)[0]
    return pytest.approx((first.width, first.height), abs=0.5)


PHOTOS = {
    "EXIF alone": lambda dpi: blank("JPEG", exif=exif_of(dpi)),
    "a camera's name": lambda dpi: blank("JPEG", dpi=(dpi, dpi), exif=exif_of(dpi, Make="SONY", Model="ILCE-6000")),
    "an exposure": lambda dpi: blank("JPEG", dpi=(dpi, dpi), exif=exif_of(dpi, exposure=True)),
    "exported as PNG": lambda dpi: blank("PNG", dpi=(dpi, dpi), exif=exif_of(dpi, exposure=True)),
    "stripped of EXIF": lambda dpi: blank("JPEG", (4500, 3000), dpi=(dpi, dpi)),
}
SCANS = {
    "JPEG": lambda: blank("JPEG", dpi=(150, 150)),
    "PNG": lambda: blank("PNG", dpi=(150, 150)),
    "TIFF": lambda: blank("TIFF", exif=exif_of(150, Make="Canon", Model="MF4700")),
    "a scanner's name": lambda: blank("JPEG", exif=exif_of(150, Make="Canon", Model="CanoScan LiDE 400")),
}


@pytest.mark.parametrize("dpi", [180, 300, 350])
@pytest.mark.parametrize("photo", PHOTOS)
def test_a_cameras_dpi_means_nothing(photo, dpi):
    assert next(pages_of(PHOTOS[photo](dpi))).dpi is None


def test_a_photo_as_a_background_is_as_long_as_the_paper():
    page = ownhand.write("Hello", background=PHOTOS["EXIF alone"](180), paper="a5").pages[0]
    assert (page.width, page.height) == (210, 140)


@pytest.mark.parametrize("scan", SCANS)
def test_a_scanners_dpi_counts(scan):
    assert millimetres(SCANS[scan]()) == (152.4, 101.6)


def test_a_scan_the_size_of_a_sheet_counts_whatever_made_it():
    assert millimetres(blank("JPEG", (874, 1240), exif=exif_of(150, Make="Canon", Model="MG3600"))) == (148, 210)


@pytest.mark.parametrize("dpi", [72, 300])
def test_our_own_png_keeps_its_size(tmp_path, dpi):
    ownhand.write("Hello", paper="150x100mm").save(tmp_path / "a.png", dpi=dpi)
    assert millimetres(tmp_path / "a.png") == (150, 100)


@pytest.mark.parametrize("kind", ["TIFF", "PNG", "JPEG"])
@pytest.mark.parametrize("turned", [False, True])
def test_a_fax_has_its_true_shape(note, kind, turned):
    text, image = note
    fax = image.resize((round(image.width * 204 / 200), round(image.height * 98 / 200)), Image.Resampling.LANCZOS)
    if turned:
        data = saved(fax.rotate(90, expand=True), kind, dpi=(98, 204), exif=exif_of(Orientation=6))
    else:
        data = saved(fax, kind, dpi=(204, 98))
    reading = ownhand.read(data)
    assert millimetres(data) == (110, 60) and reading.text == text
    assert millimetres(reading.encode("pdf")) == (110, 60)
    assert reading.pages[0].box == (0, 0, *fax.size)


def test_a_tiffs_thumbnail_is_no_page():
    thumbnail = Image.new("L", (9, 6))
    thumbnail.encoderinfo = {"tiffinfo": {Base.NewSubfileType: 1}}
    assert len(list(pages_of(blank("TIFF", save_all=True, append_images=[thumbnail])))) == 1


def pdf_with_unit(entry):
    return (
        b"%%PDF-1.7\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 144 72]%b>>endobj\n4 0 obj 2.5 endobj\n"
        b"trailer<</Root 1 0 R>>\n" % entry
    )


@pytest.mark.parametrize("entry", [b"/UserUnit 2.5", b"/UserUnit 4 0 R"])
def test_a_pdfs_user_unit_scales_its_page(entry):
    assert millimetres(pdf_with_unit(entry)) == (127, 63.5)


def test_a_later_page_of_another_shape_is_not_squashed():
    wide, square = Image.new("RGB", (400, 200), "white"), Image.new("RGB", (200, 200), "black")
    first, second = backgrounds_of(saved(wide, "TIFF", save_all=True, append_images=[square]), 200)
    rows, columns = np.nonzero(np.asarray(Image.open(io.BytesIO(second.jpeg)).convert("L")) < 128)
    assert (second.width, second.height) == (first.width, first.height) and np.ptp(rows) == np.ptp(columns)


def test_every_page_of_a_long_background_is_used():
    first, *others = (Image.new("L", (60, 40), 10 * number) for number in range(23))
    data = saved(first, "TIFF", save_all=True, append_images=others)
    document = ownhand.write("a\n" * 60, background=data, paper="60x40mm", line_spacing=20, engine="spline")
    greys = [Image.open(io.BytesIO(page.background)).getpixel((0, 0))[0] for page in document.pages]
    assert greys[:24] == [*range(0, 230, 10), 220]


def test_a_background_past_the_limit_is_refused():
    document = pypdfium2.PdfDocument.new()
    for _ in range(201):
        document.new_page(595, 842)
    document.save(out := io.BytesIO())
    document.close()
    with pytest.raises(ownhand.FileError, match="200 pages"):
        ownhand.write("Hello", background=out.getvalue())


@pytest.mark.parametrize("mode", ["1", "P", "RGBA", "I;16"])
@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
def test_a_picture_too_large_to_keep_is_halved_and_keeps_its_size(monkeypatch, mode, kind):
    monkeypatch.setattr(pictures, "MOST_KEPT_PIXELS", 100_000)
    image = Image.new("L", (300, 1200), "white")
    image.paste(0, (0, 1100, 300, 1200))
    (picture,) = pages_of(saved(image.convert(mode), kind, dpi=(150, 150), exif=exif_of(Orientation=6)))
    assert picture.pixels.shape == (150, 600, 3) and picture.scale == 2 and round(picture.dpi) == 150
    assert picture.pixels[:, :50].max() == 0 and picture.pixels[:, 50:].min() == 255
