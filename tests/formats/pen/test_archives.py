"""reMarkable notebooks, Office files and other archives, built here from their parts."""

import gzip
import io
import json
import lzma
import tarfile
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ownhand
from ownhand.formats.samples import pages_of

EMU = 36_000  # in a millimetre
SPACES = " ".join(f'xmlns:{prefix}="urn:{prefix}"' for prefix in ("a", "mc", "p", "p14", "r", "w", "w14", "wp"))
HOOK = [(0, 0), (10, 0), (10, 5)]


def zipped(members):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def strokes(data):
    """Of each page."""
    return [[stroke.astype(float).round(1).tolist() for stroke in page.strokes] for page in pages_of(data)]


def rm_page(millimetres):
    """A page with one dot, that far across."""
    import rmscene
    from rmscene import scene_items as items
    from rmscene.crdt_sequence import CrdtSequenceItem

    point = items.Point(x=millimetres * 226 / 25.4, y=0, speed=0, direction=0, width=8, pressure=99)
    line = items.Line(items.PenColor.BLACK, items.Pen.BALLPOINT_2, [point], 1.0, 0.0)
    nothing, layer = rmscene.CrdtId(0, 0), rmscene.CrdtId(0, 11)
    block = rmscene.SceneLineItemBlock(layer, CrdtSequenceItem(rmscene.CrdtId(1, 99), nothing, nothing, 0, line))
    return rm_typed("", block)


def rm_typed(text, *blocks):
    import rmscene

    rmscene.write_blocks(out := io.BytesIO(), [*rmscene.simple_text_document(text), *blocks])
    return out.getvalue()


def rmdoc(listing, pages, **others):
    members = {f"doc/{name}.rm": page for name, page in pages.items()}
    return zipped(members | {"doc.content": json.dumps(listing), "doc.metadata": "{}"} | others)


def test_a_notebook_has_its_own_order_and_no_deleted_pages():
    entries = [
        {"id": "a", "idx": {"value": "bc"}},
        {"id": "b", "idx": {"value": "bb"}, "deleted": {"value": 1}},
        {"id": "blank", "idx": {"value": "bd"}},
        {"id": "typed", "idx": {"value": "be"}},
        {"id": "c", "idx": {"value": "ba"}, "deleted": {"value": 0}},
    ]
    pages = {"a": rm_page(1), "b": rm_page(2), "c": rm_page(3), "unlisted": rm_page(4), "typed": rm_typed("Hi")}
    assert strokes(rmdoc({"cPages": {"pages": entries}}, pages)) == [[[[3, 0]]], [[[1, 0]]]]
    assert strokes(rmdoc({"pages": ["c", "b"]}, pages, **{"doc.pdf": "%PDF-"})) == [[[[3, 0]]], [[[2, 0]]]]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: rm_typed("Hi"), "only typed text"),
        (lambda: rmdoc({"pages": ["a"]}, {"a": rm_typed("Hi")}), "only typed text"),
        (lambda: rmdoc({"pages": ["a"]}, {}, **{"doc.pdf": "%PDF-"}), "on its PDF"),
        (lambda: rmdoc({"pages": ["a"]}, {"a": rm_typed("")}), "no writing"),
        (lambda: rmdoc({"pages": ["a"]}, {"a": b"reMarkable .lines file, version=5"}), "page 1: .* before version 3"),
        (lambda: rmdoc({"pages": ["a", "b"]}, {"b": b"junk"}), "page 2: .* damaged"),
        (lambda: rmdoc([], {}), "list of pages is damaged"),
        (lambda: zipped({"a.content": "{}", "b.content": "{}"}), "several"),
    ],
)
def test_a_notebook_with_nothing_to_read_says_why(make, cause):
    with pytest.raises(ownhand.OwnhandError, match=cause):
        ownhand.read(make())


def ink_part(points=HOOK, more=""):
    """As Office saves it: in hundredths of a millimetre, from an origin of its own."""
    trace = ", ".join(f"{100 * x + 700:.0f} {100 * y + 24:.0f}" for x, y in points)
    return f"""<ink><traceFormat><channel name="X" units="himetric"/><channel name="Y" units="himetric"/></traceFormat>
        <definitions><brush xml:id="h"><brushProperty name="rasterOp" value="maskPen"/></brush></definitions>
        <trace>{trace}</trace>{more}</ink>"""


def relationships(**targets):
    entries = "".join(f'<Relationship Id="{name}" Target="{target}"/>' for name, target in targets.items())
    return f"<Relationships>{entries}</Relationships>"


def box(x, y, width=10, height=5, kind=("off", "ext")):
    corner = f'<a:{kind[0]} x="{x * EMU:.0f}" y="{y * EMU:.0f}"/>'
    return f'{corner}<a:{kind[1]} cx="{width * EMU:.0f}" cy="{height * EMU:.0f}"/>'


def content_part(place, turn="", name="ink"):
    return f'<p14:contentPart r:id="{name}"><p14:xfrm {turn}>{place}</p14:xfrm></p14:contentPart>'


def pptx(*slides, **inks):
    """The slides' files are numbered in the opposite order."""
    inks = inks or {"ink": ink_part()}
    numbers = range(len(slides), 0, -1)
    listed = "".join(f'<p:sldId id="256" r:id="s{number}"/>' for number in numbers)
    members = {
        "_rels/.rels": relationships(main="ppt/presentation.xml"),
        "ppt/presentation.xml": f"<p:presentation {SPACES}><p:sldIdLst>{listed}</p:sldIdLst></p:presentation>",
        "ppt/_rels/presentation.xml.rels": relationships(**{f"s{n}": f"/ppt/slides/Slide{n}.xml" for n in numbers}),
    }
    for number, shapes in zip(numbers, slides):
        members[f"ppt/slides/slide{number}.xml"] = f"<p:sld {SPACES}><p:spTree>{shapes}</p:spTree></p:sld>"
        members[f"ppt/slides/_rels/slide{number}.xml.rels"] = relationships(**{n: f"../ink/{n}.xml" for n in inks})
    return zipped(members | {f"ppt/ink/{name}.xml": part for name, part in inks.items()})


def hook_at(x, y):
    return np.add(HOOK, [x, y]).round(1).tolist()


def test_slides_come_in_their_order_with_each_part_in_its_place():
    first, second = content_part(box(20, 30)), content_part(box(50, 30))
    choice = f"<mc:Choice>{first}</mc:Choice><mc:Fallback>{first}</mc:Fallback>"
    deck = pptx(f"<mc:AlternateContent>{choice}</mc:AlternateContent>{second}", "", content_part(box(1, 2)))
    assert strokes(deck) == [[hook_at(20, 30), hook_at(50, 30)], [hook_at(1, 2)]]


@pytest.mark.parametrize(
    ("shape", "stroke"),
    [
        (content_part(box(0, 0, 20, 20)), [[0, 0], [20, 0], [20, 20]]),
        (content_part(box(0, 0), 'flipH="1"'), [[10, 0], [0, 0], [0, 5]]),
        (content_part(box(0, 0), 'rot="5400000"'), [[7.5, -2.5], [7.5, 7.5], [2.5, 7.5]]),
        (
            f"""<p:grpSp><p:grpSpPr><a:xfrm>{box(100, 100, 40, 20)}{box(10, 10, 20, 10, ("chOff", "chExt"))}</a:xfrm>
            </p:grpSpPr>{content_part(box(20, 15))}</p:grpSp>""",
            [[120, 110], [140, 110], [140, 120]],
        ),
    ],
)
def test_ink_follows_its_box_and_its_group(shape, stroke):
    assert strokes(pptx(shape)) == [[stroke]]


def test_a_highlighter_fills_its_share_of_the_box_but_is_not_read():
    part = ink_part(more='<trace brushRef="#h">700 24, 2700 1024</trace>')
    assert strokes(pptx(content_part(box(5, 5, 20, 10)), ink=part)) == [[hook_at(5, 5)]]


def test_a_slide_of_separate_strokes_is_read():
    ink = ownhand.write("Please bring seven plates", "neat", seed=2).pages[0].ink
    parts = {f"ink{number}": ink_part(stroke - stroke[0]) for number, stroke in enumerate(ink.strokes)}
    boxes = (box(left, top, right - left, bottom - top) for left, top, right, bottom in ink.boxes)
    slide = "".join(content_part(place, name=name) for place, name in zip(boxes, parts))
    assert ownhand.read(pptx(slide, **parts)).text == "Please bring seven plates"


def anchored(x, y, across="column", down="paragraph"):
    positions = "".join(
        f'<wp:position{axis} relativeFrom="{origin}"><wp:posOffset>{offset * EMU}</wp:posOffset></wp:position{axis}>'
        for axis, origin, offset in (("H", across, x), ("V", down, y))
    )
    return f"<w:r><w:drawing><wp:anchor>{positions}{content_part(box(3, 3))}</wp:anchor></w:drawing></w:r>"


def docx(*paragraphs):
    """With Word's usual 11-point text, whose empty paragraphs are 7.93 mm apart, and margins of 25.4 mm."""
    body = "".join(f"<w:p>{paragraph}</w:p>" for paragraph in paragraphs)
    styles = f"""<w:styles {SPACES}><w:docDefaults><w:rPrDefault><w:rPr><w:sz w:val="22"/></w:rPr></w:rPrDefault>
        <w:pPrDefault><w:pPr><w:spacing w:after="160" w:line="259" w:lineRule="auto"/></w:pPr></w:pPrDefault>
        </w:docDefaults></w:styles>"""
    return zipped(
        {
            "word/document.xml": f"<w:document {SPACES}><w:body>{body}</w:body></w:document>",
            "word/styles.xml": styles,
            "word/_rels/document.xml.rels": relationships(ink="ink/ink1.xml"),
            "word/ink/ink1.xml": ink_part(),
        }
    )


def test_word_ink_hangs_from_its_paragraph_or_its_page():
    found = strokes(docx(anchored(0, 0), "", anchored(10, -2) + anchored(7, 8, "page", "page")))
    assert found == [[hook_at(25.4, 25.4), hook_at(35.4, 25.4 + 2 * 7.93 - 2), hook_at(7, 8)]]


@pytest.mark.parametrize(
    "between",
    [
        ['<w:r><w:br w:type="page"/></w:r>'],
        ['<w:r><w:br w:type="page"/></w:r>', "<w:r><w:lastRenderedPageBreak/></w:r>"],
        ["<w:pPr><w:pageBreakBefore/></w:pPr>"],
        ["<w:pPr><w:sectPr/></w:pPr>"],
        [""] * 35,
    ],
)
def test_word_pages_are_kept_apart(between):
    ink = anchored(7, 8, "page", "page")
    assert strokes(docx(ink, *between, ink)) == [[hook_at(7, 8)]] * 2


def test_inline_ink_stands_side_by_side_and_deleted_ink_is_gone():
    inline = (
        f'<w:r><wp:inline><wp:extent cx="{10 * EMU}" cy="{5 * EMU}"/><w14:contentPart r:id="ink"/></wp:inline></w:r>'
    )
    assert strokes(docx(f"{inline}<w:del>{inline}</w:del>{inline}")) == [[hook_at(25.4, 25.4), hook_at(35.4, 25.4)]]


@pytest.mark.parametrize("folder", ["ppt", "word"])
def test_ink_outside_the_body_is_read_when_there_is_no_other(folder):
    assert strokes(zipped({f"{folder}/ink/ink1.xml": ink_part()})) == [[hook_at(7, 0.24)]]


def tarred():
    with tarfile.open(fileobj=(out := io.BytesIO()), mode="w") as archive:
        member = tarfile.TarInfo("page.pdf")
        member.size = 8
        archive.addfile(member, io.BytesIO(b"%PDF-1.4"))
    return out.getvalue()


def locked():
    data = bytearray(zipped({"content.xml": "<xournal/>"}))
    data[data.rindex(b"PK\1\2") + 8] |= 1
    return bytes(data)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (zipped({"word/document.xml": "<document/>"}), "no writing in it as pen ink"),
        (pptx(content_part(box(0, 0), name="lost")), "ink is missing"),
        (pptx(content_part(box(0, 0), 'rot="x"')), "malformed"),
        (zipped({"xl/workbook.xml": ""}), "Excel workbook"),
        (zipped({"content.xml": "<office/>", "META-INF/manifest.xml": ""}), "OpenDocument"),
        (zipped({"manifest.json": "", "samples/0/points.npy": ""}), "learned hand"),
        (zipped({"page.jpg": ""}), "unpack it"),
        (zipped({}), "unpack it"),
        (tarred(), "unpack it"),
        (gzip.compress(tarred()), "unpack it"),
        (lzma.compress(b""), "unpack it"),
        (locked(), "password"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "old Office file"),
        (pptx("")[:-30], "damaged"),
        (gzip.compress(b"<xournal/>")[:-9], "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_archive_is_refused_for_the_true_cause(data, cause):
    with pytest.raises(ownhand.OwnhandError, match=cause) as refusal:
        pages_of(data)
    assert ("damaged" in str(refusal.value)) == (cause == "damaged")


@given(st.integers(0, 2000), st.binary(min_size=1, max_size=4))
def test_a_corrupted_archive_is_read_or_refused(place, patch):
    data = bytearray(docx(anchored(0, 0)))
    place %= len(data)
    data[place : place + len(patch)] = patch
    try:
        assert len(strokes(data)) <= 1
    except ownhand.OwnhandError as error:
        assert "\n" not in str(error)


def test_gzipped_inkml_and_zipped_xournal_are_read():
    assert strokes(gzip.compress(b"<ink><trace>1 2</trace></ink>")) == [[[[1, 2]]]]
    notebook = zipped({"content.xml": "<xournal><page><stroke>72 0</stroke></page></xournal>"})
    assert strokes(notebook) == [[[[25.4, 0]]]]
