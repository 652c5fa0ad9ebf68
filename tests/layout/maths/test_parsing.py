"""What a formula is read as, and what is refused."""

import re
from contextlib import suppress
from dataclasses import astuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from latex2mathml.symbols_parser import SYMBOLS

from ownhand import Hand, TextError
from ownhand.layout.maths import parse_formula, vocabulary
from ownhand.layout.maths.tree import Bracket, Drawn, Fraction, Marked, Root, Row, Scripts, Space, Table, Written

CHARACTERS = Hand.load("neat").characters


def parsed(latex):
    return parse_formula(latex, True, CHARACTERS)


def outline(node):
    """The tree in short, so that a test can state its meaning as a literal."""
    match node:
        case None | Space():
            return ""
        case Written():
            return node.text
        case Drawn():
            return node.sign
        case Bracket():
            return node.sign if node.height else f"tall{node.sign}"
        case Row():
            return " ".join(filter(None, map(outline, node.items)))
        case Fraction():
            return f"frac<{outline(node.numerator)}; {outline(node.denominator)}>"
        case Root():
            return f"root<{outline(node.index)}; {outline(node.body)}>"
        case Scripts():
            return f"scripts<{outline(node.base)}; {outline(node.below)}; {outline(node.above)}>"
        case Marked():
            return f"{node.mark[1:]}<{outline(node.body)}>"
        case Table():
            return "table<" + " / ".join("; ".join(map(outline, row)) for row in node.rows) + ">"


@pytest.mark.parametrize(
    ("latex", "meaning"),
    [
        (r"\frac123", "frac<1; 2> 3"),
        (r"\frac x23", "frac<x; 2> 3"),
        (r"\sqrt23", "root<; 2> 3"),
        (r"\sqrt[3]{27}", "root<3; 2 7>"),
        ("x^ 23", "scripts<x; ; 2> 3"),
        ("x^-2cm", "scripts<x; ; −> 2 c m"),
        ("2mm^2", "2 m scripts<m; ; 2>"),
        ("x_1''^2", "scripts<x; 1; ′ ′ 2>"),
        ("f’(a)", "scripts<f; ; ′> ( a )"),
        (r"\text{a {b} 5\% c}d", "a b 5% c d"),
        (r"\mathrm{kg\,m}", "kg m"),
        (r"a \not= b \nleq c", "a cancel<=> b cancel<≤> c"),
        (r"\mathbb R \|v\|", "ℝ ‖ v ‖"),
        (r"\tag{1} a", "a (1)"),
        (r"\begin{matrix} {c} & b \\[2pt] [1] & ^2 \\ \end{matrix}", "table<c; b / [ 1 ]; scripts<; ; 2>>"),
        (r"\begin{matrix} [c] \end{matrix}", "table<[ c ]>"),
        (r"\begin{array}[t]{c|r} a & b \end{array}", "table<a; b>"),
        (r"a &= b \\ &= c", "table<a; = b / ; = c>"),
        (r"(\frac ab)^2 (c)", "scripts<tall( frac<a; b> tall); ; 2> ( c )"),
        (r"P(a|\frac bc)", "P tall( a | frac<b; c> tall)"),
        (r"\left. a \right|_0", "scripts<a tall|; 0; >"),
        ("π r²", "π r ²"),
    ],
)
def test_latex_is_read_as_tex_reads_it(latex, meaning):
    assert outline(parsed(latex).row) == meaning


def test_variables_and_digits_are_written_singly_so_that_they_cannot_join():
    assert parsed(r"mgh \sin 30 \text{so on}").texts == ("m", "g", "h", "sin", "3", "0", "so", "on")


def test_lookalikes_take_distinct_forms():
    assert outline(parsed("1l x").row) == "1 ℓ x"
    assert outline(parsed(r"x \times y").row) == f"{vocabulary.CURLY_X} × y"


@pytest.mark.parametrize(
    ("latex", "cause"),
    [
        (r"a + \foo b", r"the command \foo;"),
        (r"\color{red} a", r"the command \color;"),
        (r"\def\a{\a\a}\a", r"the command \def;"),
        (r"a \over b", r"the command \over;"),
        (r"\phantom{a}b", r"the command \phantom;"),
        (r"\mathbb{RR}", r"the command \mathbb{RR};"),
        (r"\begin{tikzcd} a \end{tikzcd}", "the environment tikzcd;"),
        ("a 漢", "“漢” (U+6F22)"),
        (r"\text{漢}", "“漢” (U+6F22)"),
        (r"\text{at \alpha}", r"\alpha inside \text"),
        ("50% of a", r"type \%"),
        ("{a", "a } is missing"),
        ("a}", "} closes nothing"),
        (r"\left( a", r"a \right is missing"),
        (r"\left a \right)", "a bracket must follow"),
        (r"\begin{pmatrix} a \end{bmatrix}", r"a \end{pmatrix} is missing"),
        (r"\frac{a}", r"\frac lacks an argument"),
        (r"{\frac{a}} b", "lacks its argument"),
        ("a^", "lacks its argument"),
        ("a^b^c", "two powers"),
        ("a^b_c^d", "two powers"),
        ("a & b", "& stands outside"),
        (r"\begin{array}{c} a & b \end{array}", "2 cells in a row"),
        (r"\quad {}", "nothing in it"),
        ("a" * 4001, "over 4,000 characters"),
        ("{" * 21 + "a" + "}" * 21, "over 20 deep"),
        (r"\hat" * 21 + " a", "over 20 deep"),
        (r"\hat" * 990 + " a", "over 20 deep"),
        (r"a\\" * 61, "over 60 rows"),
    ],
    ids=lambda value: value[:30],
)
def test_a_refusal_names_its_cause(latex, cause):
    with pytest.raises(TextError, match=re.escape(cause)):
        parsed(latex)


def test_no_command_in_the_symbol_table_swallows_what_follows():
    accepted = 0
    for command in filter(re.compile(r"\\[A-Za-z]+").fullmatch, SYMBOLS):
        with suppress(TextError):
            formula = parsed(f"a {command} b c")
            assert formula.texts[-2:] == ("b", "c"), command
            assert astuple(formula.row) != astuple(parsed("a b c").row), command
            accepted += 1
    assert accepted > 300


SCRAPS = [
    *sorted(vocabulary.STRUCTURES),
    *"{{{}}}^^__'&[]()|.% ",
    *r"\text{ \begin{cases} \end{cases} \begin{array}{c} \end{array} \not \tag \sum \{".split(),
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(SCRAPS) | st.sampled_from("{}^_") | st.just("7"), max_size=10).map(" ".join))
def test_any_tokens_are_refused_in_one_line_or_lose_no_digit(latex):
    try:
        formula = parsed(latex)
    except TextError as error:
        assert str(error).isprintable()
    else:
        assert outline(formula.row).count("7") == latex.count("7")
