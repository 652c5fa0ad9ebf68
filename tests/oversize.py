"""Files just past each stated limit, by name: how to make one, the command that gets it, and what that should say."""

import gzip
import io
import struct
import zipfile
import zlib

import pypdfium2
from PIL import Image

POINTS = 2_000_001


def _png(side):
    header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0)
    chunks = [header, b"IDAT" + zlib.compress(bytes(side)), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )


def _pdf(pages):
    document = pypdfium2.PdfDocument.new()
    for _ in range(pages):
        document.new_page(595, 842)
    document.save(out := io.BytesIO())
    return out.getvalue()


def _tiff(pages):
    page = Image.new("L", (8, 8))
    page.save(out := io.BytesIO(), "TIFF", save_all=True, append_images=[page] * (pages - 1))
    return out.getvalue()


def _zip(name, part, times):
    archive = zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, archive.open(name, "w") as member:
        for _ in range(times):
            member.write(part)
    return out.getvalue()


def _strokes(opening, stroke, closing):
    return (opening + stroke * (POINTS // 1000 + 1) + closing).encode()


READ, LEARN, WRITE = "read {}", "learn {} -o a.hand", "write --file {} -o a.pdf"
MERGE = "merge letter.txt {} --out-dir out"
OVERSIZE = {
    "pixels": (lambda: _png(11_000), READ, "120 megapixels"),
    "far more pixels": (lambda: _png(90_000), READ, "120 megapixels"),
    "pages of PDF": (lambda: _pdf(1001), READ, "1,000 pages"),
    "pages of TIFF": (lambda: _tiff(61), LEARN, "60 pages"),
    "pages to fix": (lambda: _pdf(31), "fix {} --spelling -o a.pdf", "30 pages"),
    "points of InkML": (lambda: _strokes("<ink>", f"<trace>{'1 2,' * 999}3 4</trace>", "</ink>"), READ, "points"),
    "points of SVG": (
        lambda: _strokes("<svg>", f'<path stroke="red" d="M{"1 2 " * 1000}"/>', "</svg>"),
        READ,
        "points",
    ),
    "points of Xournal++": (
        lambda: gzip.compress(_strokes("<xournal><page>", f"<stroke>{'1 2 ' * 1000}</stroke>", "</page></xournal>")),
        READ,
        "points",
    ),
    "points of IAM-OnDB": (
        lambda: _strokes("<WhiteboardCaptureSession>", '<Point x="1" y="2"/>' * 1000, "</WhiteboardCaptureSession>"),
        READ,
        "points",
    ),
    "depth of XML": (lambda: b"<ink>" + b"<traceGroup>" * 300 + b"</traceGroup>" * 300 + b"</ink>", READ, "256"),
    "characters": (lambda: b"a " * 250_001, WRITE, "500,000 characters"),
    "bytes of text": (lambda: b"a " * 6_000_000, WRITE, "10 MB"),
    "rows of CSV": (lambda: b"Name\n" + b"Ada\n" * 200_000, MERGE, "200,000 rows"),
    "rows of XLSX": (lambda: _zip("xl/worksheets/a.xml", b"<row><c><v>1</v></c></row>" * 1000, 201), MERGE, "rows"),
    "unpacked notebook": (lambda: _zip("content.xml", bytes(10**6), 101), READ, "100 MB when unpacked"),
    "unpacked workbook": (lambda: _zip("a.xml", bytes(10**6), 301), MERGE, "300 MB when unpacked"),
    "unpacked hand": (lambda: _zip("a.npy", bytes(10**6), 601), "write a --hand {} -o a.pdf", "600 MB when unpacked"),
}
