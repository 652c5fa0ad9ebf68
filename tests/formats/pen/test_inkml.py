import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

import ownhand
from ownhand.formats.samples import pages_of

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
SWAPPED = '<traceFormat><channel name="Y"/><channel name="X"/></traceFormat>'


def strokes(content):
    pages = pages_of(f"<ink>{content}</ink>".encode())
    return [stroke.astype(float).round(3).tolist() for page in pages for stroke in page.strokes]


def tags(elements):
    return [etree.QName(element).localname for element in elements]


@pytest.fixture(scope="module")
def written():
    return etree.fromstring(ownhand.write("Dear Ada,\n\nthank you", seed=1, paper="60x20mm").encode("inkml")[0])


def test_our_ink_has_the_structure_that_the_schema_demands(written):
    assert written.tag == "{http://www.w3.org/2003/InkML}ink"
    assert set(tags(written)) == {"annotation", "definitions", "traceGroup"}
    (context,) = written.find("{*}definitions")
    (source,) = context
    assert tags([context, source, *source]) == ["context", "inkSource", "traceFormat", "channelProperties"]
    assert source.get(XML_ID)
    assert [(channel.get("name"), channel.get("units")) for channel in source[0]] == [("X", "mm"), ("Y", "mm")]
    assert {trace.get("contextRef") for trace in written.iter("{*}trace")} == {f"#{context.get(XML_ID)}"}


def test_our_groups_nest_page_line_and_word(written):
    for trace in written.iter("{*}trace"):
        groups = list(trace.iterancestors("{*}traceGroup"))
        assert [group.findtext("{*}annotation[@type='type']") for group in groups] == ["word", "line", "page"]
        word, line, page = (group.findtext("{*}annotation[@type='truth']") for group in groups)
        assert word and word in line and line in page


def test_our_ink_is_valid_by_w3cs_schema(written):
    schema = Path(os.environ.get("OWNHAND_DATA", ""), "schemas", "inkml.xsd")
    if not schema.is_file():
        pytest.skip("OWNHAND_DATA holds no schemas/inkml.xsd, with its imports beside it")
    etree.XMLSchema(file=str(schema)).assertValid(written)


def test_a_trace_continues_the_one_that_it_names():
    assert strokes("""<trace xml:id="a" continuation="begin">0 0</trace><trace xml:id="b">9 9</trace>
        <trace xml:id="c" continuation="middle" priorRef="#a">1 1</trace>
        <trace continuation="end" priorRef="#b">8 8</trace><trace continuation="end" priorRef="#c">2 2</trace>
        <trace continuation="end" priorRef="#lost">5 5</trace>""") == [
        [[0, 0], [1, 1], [2, 2]],
        [[9, 9], [8, 8]],
        [[5, 5]],
    ]


@pytest.mark.parametrize(
    ("units", "resolution", "millimetres"),
    [
        ("in", "", 254),
        ("himetric", "", 0.1),
        ("dev", "", 10),
        ("cm", 'value="1000" units="1/cm"', 0.1),
        ("dev", 'value="100" units="1/in"', 2.54),
        ("mm", 'value="0.1" units="mm"', 1),
        ("cm", 'value="20"', 5),
        ("cm", 'value="0" units="1/cm"', 100),
    ],
)
def test_each_channel_has_its_own_units(units, resolution, millimetres):
    entry = f'<channelProperty channel="Y" name="resolution" {resolution}/>' if resolution else ""
    assert strokes(f"""<context><inkSource><traceFormat><channel name="X" units="mm"/>
        <channel name="Y" units="{units}"/></traceFormat><channelProperties>{entry}</channelProperties></inkSource>
        </context><trace>10 10</trace>""") == [[[10, millimetres]]]


@pytest.mark.parametrize(
    ("content", "point"),
    [
        (f"<context>{SWAPPED}</context><context/><trace>1 2</trace>", [2, 1]),
        (f"<definitions><context>{SWAPPED}</context></definitions><trace>1 2</trace>", [1, 2]),
        (f'<context>{SWAPPED}</context><trace contextRef="#DefaultContext">1 2</trace>', [1, 2]),
        (f'<context>{SWAPPED}</context><context traceFormatRef="#DefaultTraceFormat"/><trace>1 2</trace>', [1, 2]),
        (f'<context xml:id="a"/><context>{SWAPPED}</context><trace contextRef="#a">1 2</trace>', [1, 2]),
        (f'<context>{SWAPPED}</context><context xml:id="a"/><trace contextRef="#a">1 2</trace>', [2, 1]),
        (
            f"""<definitions><context xml:id="a"/></definitions><context>{SWAPPED}</context>
            <trace contextRef="#a">1 2</trace>""",
            [1, 2],
        ),
        (
            f"""<context>{SWAPPED}<inkSource><traceFormat><channel name="X"/><channel name="Y"/></traceFormat>
            </inkSource></context><trace>1 2</trace>""",
            [2, 1],
        ),
        (
            """<definitions><mapping xml:id="m" type="affine"><affine>2 0 5, 0 -1 0</affine></mapping></definitions>
            <context><canvasTransform><mapping mappingRef="#m"/></canvasTransform></context><trace>1 2</trace>""",
            [7, -2],
        ),
    ],
)
def test_the_right_context_applies(content, point):
    assert strokes(content) == [[point]]


def test_a_highlighter_is_inherited():
    assert strokes("""<definitions><brush xml:id="a"><brushProperty name="rasterOp" value="maskPen"/></brush>
        <brush xml:id="b" brushRef="#a"/><context xml:id="c"/></definitions><traceGroup brushRef="#b">
        <trace contextRef="#c">1 1</trace><trace brushRef="#DefaultBrush">2 2</trace></traceGroup>""") == [[[2, 2]]]


def test_an_intermittent_tip_switch_lifts_the_pen():
    assert strokes("""<traceFormat><channel name="X"/><channel name="Y"/><intermittentChannels>
        <channel name="S" type="boolean"/><channel name="F"/></intermittentChannels></traceFormat>
        <trace type="indeterminate">0 0, 1 1 T, 2 2 * 50, 3 3 F, 4 4, 5 5 T 9, 6 6</trace>
        <trace type="indeterminate">7 7 F</trace><trace>8 8</trace>""") == [
        [[1, 1], [2, 2]],
        [[5, 5], [6, 6]],
        [[8, 8]],
    ]


@given(st.integers(1, 9), st.integers(1, 9))
def test_a_view_shows_its_range_of_a_nested_group(first, last):
    first, last = sorted([first, last])
    traces = "".join(f"<trace>{start} 0, '1 0, 1 0</trace>" for start in (1, 4, 7))
    begin, end = (f"1:{(number - 1) // 3 + 1}:{(number - 1) % 3 + 1}" for number in (first, last))
    found = strokes(f"""<definitions><traceGroup xml:id="g"><traceGroup>{traces}</traceGroup></traceGroup>
        </definitions><traceView traceDataRef="#g" from="{begin}" to="{end}"/>""")
    assert np.concatenate(found)[:, 0].tolist() == list(range(first, last + 1))


def test_views_draw_nothing_twice_and_nothing_that_is_only_defined():
    assert strokes("""<definitions><trace xml:id="a">1 1, 2 2, 3 3</trace><trace xml:id="b">7 7</trace>
        <traceView xml:id="v" traceDataRef="#a" from="2"/><traceView traceDataRef="#b"/></definitions>
        <trace xml:id="c">4 4, 5 5</trace><traceView traceDataRef="#c" to="1"/>
        <traceView traceDataRef="#v" to="1"/><traceView traceDataRef="#v" to="1"/>""") == [[[4, 4], [5, 5]], [[2, 2]]]


@pytest.mark.parametrize("view", ['traceDataRef="#v"', 'traceDataRef="#a" from="0"', 'traceDataRef="#a" to="x"'])
def test_a_bad_view_is_refused(view):
    with pytest.raises(ownhand.FileError, match="views"):
        strokes(f'<definitions><trace xml:id="a">1 1</trace></definitions><traceView xml:id="v" {view}/>')
