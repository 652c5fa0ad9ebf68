import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ownhand import TextError, write
from ownhand.layout.markup import paragraphs_of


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
