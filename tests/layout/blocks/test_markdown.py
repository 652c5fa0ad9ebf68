import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ownhand import TextError, write
from ownhand.layout.blocks.markdown.blocks import paragraphs_of


def lines(text):
    return [f"{line.marker} {line.text}".strip() for line in paragraphs_of(text) if line.marker or line.text]


def nested_list(depth):
    return "".join(f"{'  ' * level}- item{level}\n" for level in range(depth)) + "\nend"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2023. Paris\n2027. Rome", None),
        ("3) c\n2) b\n007) a", None),
        ("1. a\n1. b\n1. c", "1. a\n2. b\n3. c"),
        ("1. - a", "1.\n– a"),
        ("+ 5 degrees\n* 2 eggs", "+ 5 degrees\n• 2 eggs"),
        ("2*3*4 and 2**3**4 and x*2*y", None),
        ("**5**kg un*real*ly *2027*", "5kg unreally 2027"),
        ("[map](http://bücher.de/é?q=a%20b)", "map (http://bücher.de/é?q=a%20b)"),
        ("<http://a.b/c%20d> <jo@a.b> [a.b](a.b)", "http://a.b/c%20d jo@a.b a.b"),
        ('[map](a.b "by car")', 'map (a.b "by car")'),
        ("![our *house*](h.png) ![](g.png)", "our house (h.png) (g.png)"),
        ("see [map][1]\n\n[1]: a.b", "see map (a.b)"),
        ("-> [map] <-\n\n[map]: a.b", "map (a.b)"),
        ("[Note]: urgent", None),
        ("~~~ Happy birthday ~~~\nJo", None),
        ("```python\nx = 1\n```", "x = 1"),
        ("2&frac12; &amp; <b>", "2½ & <b>"),
    ],
)
def test_markdown_keeps_the_meaning(text, expected):
    assert lines(text) == (expected or text).split("\n")


@settings(max_examples=400)
@given(
    st.lists(
        st.sampled_from(
            ["W", "W", "\n", "\n\n", " ", "    ", "- ", "> ", "# ", "](", "]: ", "![", "->", "<-", *'*_`[]()"<>']
        )
    )
)
def test_no_word_is_lost(parts):
    text = "".join(f"w{number}w" if part == "W" else part for number, part in enumerate(parts)).replace("```", "`")
    assert set(re.findall(r"w\d+w", text)) == set(re.findall(r"w\d+w", " ".join(lines(text))))


def test_the_deepest_list_is_whole():
    assert lines(nested_list(99))[-2:] == ["– item98", "end"]


@pytest.mark.parametrize("text", [nested_list(100), nested_list(110), "> " * 300 + "a", "> 1. " * 60 + "a"], ids=len)
def test_a_deeper_one_is_refused(text):
    with pytest.raises(TextError, match="nested over 99"):
        write(text, markup=True)


@pytest.mark.parametrize("text", ["[" * 300 + "a" + "](b)" * 300, "![" * 300 + "a" + "](b)" * 300], ids=len)
def test_deep_links_keep_their_text(text):
    assert "a" in lines(text)[0]


@pytest.mark.parametrize("text", ["a&#x202E;b", "e`\u0301`", "e<http://a>\u0301", "&#x6F22;"])
def test_a_character_that_parsing_brings_out_is_refused(text):
    with pytest.raises(TextError, match="cannot write"):
        write(text, markup=True)


def styled(text, style):
    return [run.text for line in paragraphs_of(text) for run in line.runs if getattr(run.style, style)]


def cells(text):
    return [(line.cell.row, line.cell.column, line.text) for line in paragraphs_of(text) if line.cell]


@pytest.mark.parametrize(
    ("text", "style", "expected"),
    [
        ("a ~~b *c*~~ d", "struck", ["b ", "c"]),
        ("==a== and (==b==), <mark>c</mark>", "highlighted", ["a", "b", "c"]),
        ("a == b == c, x==1 or y==2, ==open, === a ===", "highlighted", []),
        ("<span style='color: #c00'>a</span> b <font color=green>c</font>", "colour", ["a", "c"]),
        ('<span style="background-color: red">a</span> <font color=red>b', "colour", []),
        ("$x$, $2y$ and $a_1 * b_2 * c$; $[0, 1)$", "maths", ["$x$", "$2y$", "$a_1 * b_2 * c$", "$[0, 1)$"]),
        ("$5 and $10", "maths", []),
        ("$5-$10, $5/$6 (or $7)", "maths", []),
        ("5$ and 10$", "maths", []),
        ("$5 ($US)", "maths", []),
        ("**$5** or **$10**", "maths", []),
        ("$5 or so in US$", "maths", []),
        ("$5 buys $x$ of them", "maths", ["$x$"]),
        ("price: $$ or $$$", "maths", []),
        (r"\$x\$ `$y$` $HOME and $PATH", "maths", []),
        ("so\n$$\na\n+ b\n=\nc\n$$\nthen", "maths", ["$$\na\n+ b\n=\nc\n$$"]),
    ],
)
def test_what_takes_a_style(text, style, expected):
    assert styled(text, style) == expected


@pytest.mark.parametrize("text", ["a == b", "==open", "<span>a</span> </mark> <u>b", "$5 and $10", "|x| = |y|"])
def test_what_is_no_markup_is_written_as_typed(text):
    assert lines(text) == [text]


def test_an_unknown_colour_is_refused():
    with pytest.raises(TextError, match="glitter"):
        paragraphs_of("<font color=glitter>a</font>")


def test_a_display_formula_has_a_line_of_its_own_and_keeps_its_stop():
    assert lines("- so $$x=1$$. Then more") == ["– so", "$$x=1$$.", "Then more"]
    assert lines("1. $$x$$") == ["1. $$x$$"]


def test_tasks():
    assert lines("- [ ] a\n- [x] b\n- [link](c)\n\n1. [X] d") == ["☐ a", "☑ b", "– link (c)", "1. ☑ d"]


@pytest.mark.parametrize(
    "text",
    [
        "| a | b |\n|---|---|\n| c | d |",
        "a | b\n:-|-:\nc | d\nprose",
        "prose\n| a | b |\n|—|—|\n| c | d",
        "| a | b |\n| c | d |",
        "| a | b |\n|---|\n| c | d |",
        "> | a | b |\n> |-|-|\n> | c | d |",
        "- item\n\n  | a | b |\n  |-|-|\n  | c | d |\n- next | one",
        "| | |\n|-|-|\n| a | b |\n| c | d |",
    ],
)
def test_tables_as_people_type_them(text):
    assert cells(text) == [(0, 0, "a"), (0, 1, "b"), (1, 0, "c"), (1, 1, "d")]


def test_no_cell_is_dropped_or_cut():
    found = cells("| a |\n|-|\n| $|x|$ | `p|q` | r\\|s | t<br>u |\n| $5|$6 |")
    assert [text for _, _, text in found] == ["a", "$|x|$", "p|q", "r|s", "t", "u", "$5", "$6"]
