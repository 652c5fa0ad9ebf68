import pytest

from ownhand import TextError, write
from ownhand.layout.blocks.markdown.blocks import paragraphs_of
from ownhand.layout.fields import filled, placeholder

FIELD = placeholder(0)


@pytest.mark.parametrize(
    "value", ["AB-12", "*a* _b_ `c`", "&amp; &#65;", "1. one", "# x", "a\\-b", "é ](x)", "-> a <-"]
)
@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("@", "@"),
        ("`@`", "@"),
        ("    @", "@"),
        ("# @", "@"),
        ("**@**", "@"),
        ("[see](http://a.b/@)", "see (http://a.b/@)"),
    ],
)
def test_a_value_is_plain_text_wherever_it_stands(template, expected, value):
    (paragraph,) = paragraphs_of(template.replace("@", FIELD))
    assert [line.text for line in filled(paragraph, [value])] == [expected.replace("@", value)]


def test_a_value_of_several_lines_keeps_its_style_and_one_marker():
    (paragraph,) = paragraphs_of(f"- to *{FIELD}* now")
    first, second = filled(paragraph, ["Al\r\n- Bo"])
    assert (first.marker, first.text, second.marker, second.text) == ("–", "to Al", "", "- Bo now")
    assert [run.text for run in first.runs + second.runs if run.style.underlined] == ["Al", "- Bo"]


@pytest.mark.parametrize("markup", [False, True])
def test_write_fills_fields_and_checks_their_characters(markup):
    assert write(f"Dear {FIELD}", markup=markup, fields=["*Jo*"], engine="spline").text == "Dear *Jo*"
    with pytest.raises(TextError, match=r"漢.*😀"):
        write(f"Dear {FIELD}", markup=markup, fields=["漢 😀"])
