"""Where the ink of tables, tabs, formulas and the other blocks goes."""

import gzip
from itertools import combinations, pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

import ownhand
from ownhand import OptionError, TextError
from ownhand.layout.fields import placeholder

EXAMPLES = Path(__file__).parents[3] / "examples"
FRACTION = r"$\dfrac{a_1^2}{\dfrac{b}{c}}$"


def pages(text, hand="neat", **options):
    return ownhand.write(text, hand, **{"seed": 1, "markup": True, "engine": "spline", **options}).pages


def words(page):
    return [word for line in page.lines for word in line.words]


def word(page, text):
    return next(word for word in words(page) if word.text == text)


def bounds(word):
    """Left, top, right and bottom."""
    return np.concatenate([word.pen_ink.points.min(0), word.pen_ink.points.max(0)])


CELLS = st.sampled_from(["", "a", "jiffy", "Wy gqj Thl " * 3, "one<br>==two==", "Extraordinarily", "$x^2$", FRACTION])


@given(
    st.lists(st.lists(CELLS, min_size=1, max_size=3), min_size=1, max_size=4),
    st.sampled_from([":-", ":-:", "-:"]),
    st.sampled_from(list(ownhand.built_in_hands())),
    st.sampled_from(["none", "lined"]),
    st.sampled_from([70, 120]),
)
def test_each_word_of_a_table_lies_in_one_cell_and_all_ink_in_the_box(rows, delimiter, hand, ruling, width):
    text = "\n".join("| " + " | ".join(row) + " |" for row in [["h"], [delimiter] * 3, *rows])
    for page in pages(text, hand, box=(10, 10, width, 70), fit=False, ruling=ruling):
        assert (page.ink.points >= 10).all() and (page.ink.points <= [10 + width, 80]).all()
        *written, rules = words(page)
        assert len(rules.ink) >= 4
        boxes = np.array([bounds(word) for word in written]).reshape(-1, 4)
        for rule in rules.ink.boxes:
            assert not ((boxes[:, :2] < rule[2:]) & (boxes[:, 2:] > rule[:2])).all(1).any()


BLOCKS = ["# Jiffy", "- [x] gy", "> Thy\n>\n> > fig", "---", "~~off~~ *up* ==lit==", "```\n  j = f\n```", "word " * 15]


@given(
    st.lists(st.sampled_from([*BLOCKS, f"${FRACTION}$", f"so {FRACTION}", "\\newpage"]), max_size=6),
    st.sampled_from(list(ownhand.built_in_hands())),
    st.sampled_from(["none", "lined"]),
    st.sampled_from(["left", "center", "right"]),
)
def test_no_block_leaves_the_margins(blocks, hand, ruling, align):
    for page in pages("\n\n".join([*blocks, "end"]), hand, paper="80x70mm", margin=10, ruling=ruling, align=align):
        assert (page.ink.points >= 10).all() and (page.ink.points <= [70, 60]).all()


@given(st.lists(st.lists(st.sampled_from(["a", "jiffy", "W" * 9]), min_size=2, max_size=3), min_size=2, max_size=4))
def test_tabs_line_up(rows):
    (page,) = pages("\n".join("\t".join(row) for row in rows), markup=False)
    columns = [[bounds(line.words[n]) for line in page.lines if n < len(line.words)] for n in range(3)]
    columns = [np.array(column) for column in columns if column]
    assert all(np.ptp(column[:, 0]) < 2.5 for column in columns)
    assert all(before[:, 2].max() + 5 < after[:, 0].min() for before, after in pairwise(columns))


@pytest.mark.parametrize("text", ["a\t\t\tb\nlong words\tc", "a\tb\n\nlong words\tc", "long words\tb\n\tc"])
def test_tabs_as_people_type_them(text):
    (page,) = pages(text, markup=False)
    assert bounds(word(page, "b"))[0] == pytest.approx(bounds(word(page, "c"))[0], abs=2)


def test_a_table_is_closed_on_each_page_and_its_rows_stay_whole():
    written = pages("| a | b |\n|-|-|\n" + "| top<br>foot | x |\n" * 8, paper="a6", fit=False)
    assert len(written) > 1
    assert all(page.lines[-1].text == "foot" and len(words(page)[-1].ink) >= 5 for page in written)


def test_a_table_that_cannot_fit_is_refused():
    with pytest.raises(OptionError, match=r"a table is \d+ mm too wide"):
        pages("| word " * 30 + "|\n" + "|-" * 30 + "|")


@pytest.mark.parametrize("count", range(5, 11))
def test_a_heading_stays_with_its_text(count):
    written = pages("line\\\n" * count + "end\n\n## Head\n\n### Sub\n\ntext", paper="100x110mm", margin=10)
    assert written[-1].text.endswith("Head\nSub\ntext")


@pytest.mark.parametrize(
    ("text", "markup"),
    [
        ("a\fb", False),
        ("\fa\n\f\n\fb\f", False),
        ("a\n\f\nb", True),
        ("a\n\\newpage\nb", True),
        ('a\n\n<div style="page-break-after: always;"></div>\n\nb', True),
    ],
)
def test_page_breaks(text, markup):
    first, second = pages(text, markup=markup)
    assert (first.text, second.text, first.lines[0].baseline) == ("a", "b", second.lines[0].baseline)


def test_a_tall_formula_opens_the_lines_by_whole_rules():
    (page,) = pages(f"gjpqy gjpqy\\\n{FRACTION}\\\nThklf Thklf", ruling="lined", line_spacing=8)
    steps = np.diff([line.baseline for line in page.lines]) / 8
    assert steps == pytest.approx(steps.round()) and steps.sum() > 2.5
    for upper, lower in combinations([line.words[0].ink.points for line in page.lines], 2):
        assert np.hypot(*(upper[:, None] - lower).T).min() > 0.2


def test_a_long_formula_breaks_after_a_sign_or_is_refused():
    assert len(pages("$" + " + ".join("abcdefghkmn") + "$", paper="60x200mm")[0].lines) > 1
    with pytest.raises(OptionError, match="a formula is"):
        pages(r"$\frac{1}{" + "abc" * 20 + "}$", paper="60x200mm")


def test_an_unknown_command_is_refused_by_name():
    with pytest.raises(TextError, match=r"\\nonsense"):
        pages(r"so $\nonsense x$")


def test_a_crossing_out_runs_through_the_word_and_back():
    (page,) = pages("~~noon~~")
    stroke = word(page, "noon").ink.strokes[-1]
    assert np.ptp(stroke[:, 0]) > 8 and abs(stroke[0, 0] - stroke[-1, 0]) < 2
    assert np.abs(page.lines[0].baseline - 1.25 - stroke[:, 1]).max() < 1.6


def test_only_the_coloured_words_change_pen():
    (page,) = pages("a <font color=red>b</font>, c")
    assert page.text == "a b, c"
    assert [word.text for word in words(page) if word.pen and word.pen.colour == (255, 0, 0)] == ["b"]


def test_a_quotation_has_a_bar_beside_all_its_paragraphs():
    (page,) = pages("> one\n>\n> two")
    one, two, bar = map(bounds, words(page))
    assert bar[2] < min(one[0], two[0]) and bar[1] < one[3] and bar[3] > two[1]


@pytest.mark.parametrize(
    "number",
    ["+44 20 7946 0958", "(212) 555-1234", "06 12 34 56 78", "SW1A 0AA", "K1A 0B1", "NY 10001-1234", "1 250,50 €"],
)
def test_a_number_never_breaks(number):
    for lead in range(0, 12, 2):
        assert number in pages(f"{'a ' * lead}{number} ok", paper="75x200mm", margin=5, markup=False)[0].text


@pytest.mark.parametrize("amount", ["£ 5", "EUR 20.50", "$2 million", "1 1/2 cups", "250 g"])
def test_an_amount_is_written_smaller_before_it_breaks(amount):
    width = np.ptp(pages(amount)[0].ink.points[:, 0])
    assert pages(amount, paper=(max(0.8 * width, 8) + 10, 100), margin=5)[0].text == amount


def test_a_split_word_gets_a_hyphen_and_an_address_none():
    (page,) = pages("Donaudampfschifffahrtsgesellschaft", paper="50x200mm", margin=5)
    assert page.text.replace("-\n", "") == "Donaudampfschifffahrtsgesellschaft" and len(page.lines) > 1
    assert page.lines[0].words[0].ink.letters[-1] == len(page.lines[0].text) - 1
    for whole in ["firstname.averylongsurname@example.org", "`averylongnameofavariable`", "1234567890" * 3]:
        assert "-" not in pages(whole, paper="40x200mm", margin=5)[0].text


@pytest.mark.parametrize("value", ["a | b", "$x$", "==a== ~~b~~", "\\newpage", "a\tb\fc", "<br>", "[x] a"])
@pytest.mark.parametrize(("template", "markup"), [("| @ |\n|-|", True), ("- @", True), ("@\n@", False)])
def test_a_value_never_becomes_markup(template, markup, value):
    (page,) = pages(template.replace("@", placeholder(0)), fields=[value], markup=markup)
    assert " ".join(value.split()) in " ".join(page.text.split())


def test_a_value_is_an_amount_after_a_dollar_and_text_in_a_formula():
    field = placeholder(0)
    assert pages(f"${field}-${field}", fields=["x"])[0].text == "$x-$x"
    assert pages(f"$y = {field}$", fields=["a_1}"])[0].text == r"$y = {\text{a\_1\}}}$"


def test_a_merge_breaks_pages_where_the_template_does_and_not_where_a_cell_does(tmp_path):
    made = ownhand.merge("a {Name}\fb", [{"Name": "c\fd"}], hand="neat", out_dir=tmp_path, format="svg")
    assert len(made) == 2


@pytest.mark.parametrize("hand", ["neat", "school"])
def test_the_examples_take_one_card_and_three_pages(hand):
    (card,) = pages((EXAMPLES / "recipe.md").read_text("utf-8"), hand, paper="index-card")
    assert "250 g flour 1 egg" in card.text
    notes = pages((EXAMPLES / "physics.md").read_text("utf-8"), hand, ruling="lined", size=2.2, line_spacing=9)
    assert len(notes) == 3


def test_a_highlight_lies_under_the_writing_and_a_plotter_underlines_instead():
    document = ownhand.write("==noon noon==", "neat", markup=True, seed=1)
    (page,) = document.pages
    first_pen = next(iter(page.inks))
    assert first_pen.width > 5 and first_pen.colour[2] < 150 < first_pen.colour[0]
    wave = page.ink.strokes[-1]
    assert wave[:, 1].min() > page.lines[0].baseline and np.ptp(wave[:, 0]) > 0.9 * np.ptp(page.ink.points[:, 0])
    assert gzip.decompress(document.encode("xopp")[0]).count(b'tool="highlighter"') == 1


def test_a_plotter_gets_a_layer_for_each_colour(tmp_path):
    document = ownhand.write("a <font color=red>b</font> ==c==", "neat", markup=True, seed=1)
    (path,) = document.save(tmp_path / "plot.svg", plotter="axidraw")
    layers = etree.parse(path).findall("{*}g")
    labels = [layer.get("{http://www.inkscape.org/namespaces/inkscape}label") for layer in layers]
    assert labels[0].startswith("1 ") and labels[1:] == ["2 #ff0000"]
    assert len(layers[1]) == len(word(document.pages[0], "b").ink)


@pytest.mark.parametrize("kind", ["pdf", "svg", "inkml", "gcode", "hpgl", "xopp", "gif"])
def test_a_page_with_only_a_rule_can_be_saved(kind):
    assert all(ownhand.write("---", markup=True, paper="80x60mm", margin=20).encode(kind))


def test_a_low_formula_leaves_the_line_spacing_alone():
    (page,) = pages("gjpqy $x = a$ gjpqy\\\nThklf Thklf Thklf", "school", ruling="lined", line_spacing=7)
    assert page.lines[1].baseline - page.lines[0].baseline == pytest.approx(7)
