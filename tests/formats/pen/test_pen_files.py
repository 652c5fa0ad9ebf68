import gzip
import io
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ownhand
from ownhand.formats.pen import inkml, xournal
from ownhand.formats.pen.inkml_trace import values_of
from ownhand.formats.samples import name_of, pages_of
from ownhand.ink import Ink
from ownhand.ink.lines import lines_of
from ownhand.ink.page import Line, Page, Word
from ownhand.ink.pens import PENS


def strokes(xml):
    return [stroke.tolist() for page in pages_of(xml.encode()) for stroke in page.strokes]


@pytest.mark.parametrize(
    ("trace", "points"),
    [
        ("10 10,'2'3,\"1\"-1,0 0", [[10, 10], [12, 13], [15, 15], [18, 17]]),
        ("10 10,'2!50,2 60", [[10, 10], [12, 50], [14, 60]]),
        ("3-5, #1F .5e1", [[3, -5], [31, 5]]),
        ("1 2 T, * 3 F, '1 *, * *", [[1, 2], [1, 3], [2, 3], [3, 3]]),
    ],
)
def test_trace_values(trace, points):
    assert values_of(trace, [0, 1]).tolist() == points


def test_channels_are_found_through_a_context():
    assert strokes("""<i:ink xmlns:i="http://www.w3.org/2003/InkML"><i:definitions>
        <i:traceFormat xml:id="f"><i:channel name="T"/><i:channel name="Y" orientation="-ve"/><i:channel name="X"/>
        </i:traceFormat><i:context xml:id="a" traceFormatRef="#f"/><i:context xml:id="b" contextRef="#a"/>
        <i:trace xml:id="unseen">9 9</i:trace></i:definitions>
        <i:traceGroup xml:id="1" contextRef="#b"><i:trace>0 1 2, 1 ? 3, 2 4 5</i:trace></i:traceGroup>
        <i:trace type="penUp">7 7</i:trace><i:trace>8 9</i:trace></i:ink>""") == [[[2, -1], [5, -4]], [[8, 9]]]


def test_resolution_highlighters_and_continued_traces():
    assert strokes("""<ink><context><inkSource><channelProperties>
        <channelProperty channel="X" name="resolution" value="100" units="1/cm"/>
        <channelProperty channel="Y" name="resolution" value="20" units="1/mm"/>
        </channelProperties></inkSource></context>
        <definitions><brush id="h"><brushProperty name="rasterOp" value="maskPen"/></brush></definitions>
        <trace brushRef="#h">0 0, 5 5</trace><trace continuation="begin">10 20</trace>
        <trace continuation="end">20 40</trace></ink>""") == [[[1, 1], [2, 2]]]


def test_iam_ondb():
    points = '<Point x="1" y="2" time="0"/><Point x="3" y="4" time="1"/>'
    xml = f"<WhiteboardCaptureSession><StrokeSet><Stroke>{points}</Stroke></StrokeSet></WhiteboardCaptureSession>"
    assert strokes(xml) == [[[1, 2], [3, 4]]]


def test_svg_strokes_are_transformed_and_fills_ignored():
    found = strokes("""<svg xmlns="http://www.w3.org/2000/svg" width="10mm" height="10mm" viewBox="0 0 10 10">
        <rect width="9" height="9"/><g stroke="red" transform="translate(1)"><path d="M0 0L2 2m1 0h3"/></g></svg>""")
    assert np.allclose(found, [[[1, 0], [3, 2]], [[4, 2], [7, 2]]], atol=1e-3)


def test_xournal_keeps_only_the_pen():
    page = '<stroke tool="pen" width="1 -1 0">0 0 72 72</stroke><stroke tool="highlighter">1 1 2 2</stroke>'
    (ink,) = pages_of(gzip.compress(f"<xournal><page><layer>{page}</layer></page></xournal>".encode()))
    assert np.allclose(ink.points, [[0, 0], [25.4, 25.4]])


def test_an_entity_is_never_fetched(tmp_path):
    (tmp_path / "secret").write_text("5 5, 6 6")
    assert strokes(f'<!DOCTYPE ink [<!ENTITY e SYSTEM "{tmp_path}/secret">]><ink><trace>&e;</trace></ink>') == []


@pytest.mark.parametrize(
    "xml",
    [
        "<ink><trace>1 2, 3",
        "<ink><trace>1 2, 3</trace></ink>",
        "<ink><trace>1 two</trace></ink>",
        "<ink><trace>1e99 2</trace></ink>",
        '<ink><context id="a" contextRef="#a"/><trace>1 2</trace></ink>',
        "<ink><trace>1e999 2, 3 4</trace></ink>",
        "<html/>",
    ],
)
@pytest.mark.filterwarnings("error")
def test_bad_ink_is_refused(xml):
    with pytest.raises(ownhand.FileError):
        strokes(xml)


def test_a_stroke_far_beyond_the_rest_is_survived():
    near, far = "<trace>10 10, 12 13, 15 15</trace>" * 9, "<trace>11e10 10, 11e10 15</trace>"
    assert sum(map(len, lines_of(*pages_of(f"<ink>{near}{far}{near}</ink>".encode())))) == 19


@pytest.mark.parametrize("write", [inkml.write, xournal.write])
@given(st.lists(st.lists(st.tuples(*[st.floats(0, 200)] * 2), min_size=2, max_size=6), min_size=1, max_size=4))
def test_what_is_written_reads_back(write, points):
    ink = Ink.of(points)
    page = Page(200, 200, (Line("<&>", (Word("<&>", ink),), 0),), Ink.of([]), PENS["pencil"])
    first, second = pages_of(write([page, page]))
    assert first.ends.tolist() == second.ends.tolist() == ink.ends.tolist()
    assert np.allclose(first.points, ink.points, atol=0.001)


def test_every_file_from_a_real_app_opens_or_says_that_it_has_no_writing(data):
    results = {}
    for path in (path for path in (data / "files").glob("*/*") if path.suffix != ".txt"):
        try:
            results[path.name] = ownhand.read(path).text
        except ownhand.SampleError as error:
            assert "no writing" in str(error)
    assert "Readability counts" in results["The_Zen_of_Python.svg"]
    assert "encouragement" in results["a08-512z-03.xml"]
    assert "green" in results["Color_and_tool_v3.14.4.rm"]
    assert len(results["imadoc-three-lines.inkml"].splitlines()) == 3


def svg_strokes(content):
    head = 'xmlns:xlink="http://www.w3.org/1999/xlink" width="10mm" height="10mm" viewBox="0 0 10 10" stroke="red"'
    return np.round(strokes(f"<svg {head}>{content}</svg>"), 2).tolist()


@pytest.mark.parametrize("holder", ['<defs><g id="a">{}</g></defs>', '<symbol id="a">{}</symbol>'])
def test_an_svg_stroke_is_read_wherever_it_is_used(holder):
    uses = '<use href="#a" x="2"/><use xlink:href="#a" y="3"/>'
    assert svg_strokes(holder.format('<path d="M0 0L1 1"/>') + uses) == [[[2, 0], [3, 1]], [[0, 3], [1, 4]]]


@pytest.mark.parametrize(
    "holder",
    [
        '<g visibility="hidden">{}</g>',
        '<g style="display:none">{}</g>',
        '<g stroke-width="0">{}</g>',
        '<g opacity="30%">{}</g>',
        "<mask>{}</mask>",
        "<marker>{}</marker>",
    ],
)
def test_an_svg_stroke_that_cannot_be_seen_is_not_read(holder):
    assert svg_strokes(holder.format('<path d="M5 5L6 6"/>') + '<path d="M0 0L1 1"/>') == [[[0, 0], [1, 1]]]


def test_svg_copies_without_end_are_refused():
    doubling = "".join(f'<g id="g{n + 1}"><use href="#g{n}"/><use href="#g{n}"/></g>' for n in range(40))
    with pytest.raises(ownhand.FileError, match="points"):
        svg_strokes(f'<path id="g0" d="M0 0L1 1"/>{doubling}')
    with pytest.raises(ownhand.FileError, match="malformed"):
        svg_strokes('<g id="a"><use href="#a"/></g>')


def test_an_array_and_a_document_are_samples(note):
    text, picture = note
    assert ownhand.read(np.asarray(picture)).text == ownhand.read(picture).text
    assert ownhand.read(ownhand.write(text, "neat", seed=2)).text == text


@pytest.mark.parametrize("source", [None, 3, {"a": 1}, [[0, 1]], io.StringIO(), SimpleNamespace(pages=["a"])])
def test_any_other_type_is_an_option_error(source):
    assert name_of(source) == "the sample"
    with pytest.raises(ownhand.OptionError, match=type(source).__name__):
        pages_of(source)
