"""The OpenType rules that vary, join and kern the glyphs."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import product

import numpy as np

from ownhand.engines.spline.synthesis.advances import lifted_advances
from ownhand.font.glyphs import ALTERNATES, Glyph, name_of
from ownhand.font.joining import Joining, Level
from ownhand.ink import Array
from ownhand.scripts import LATIN

_LEAST_KERN = 0.04  # x-heights: a smaller one would not show
_KERN_PERCENTILE = 75  # of what the alternates of a pair ask for: high, since a collision is worse than a gap
_REGISTER = 5  # steps that decide the next


def _group(names: Iterable[str]) -> str:
    return f"[{' '.join(names)}]"


def features(glyphs: list[Glyph], joining: Joining, x_height: float, tracking: float) -> str:
    """Feature file text. `x_height` is in font units, and `tracking` in x-heights."""
    varied = dict.fromkeys(glyph.char for glyph in glyphs if glyph.alternate)
    joins = _joins(glyphs, joining)
    lookups = "lookup vary; lookup leave; lookup enter;" if joins else "lookup vary;"
    lines = [
        *(f"languagesystem {script} dflt;" for script in ("DFLT", "latn", "grek", "cyrl")),
        *_variation([" ", *varied]),
        *joins,
        f"feature calt {{ {lookups} }} calt;",
        *_kerning(glyphs, x_height, tracking),
    ]
    return "\n".join(lines)


def _variation(chars: list[str]) -> list[str]:
    """Each glyph steps one or two alternates on from the glyph before it, so doubled letters always differ.

    The steps come from a shift register over the last five, which takes 31 glyphs to repeat, so that no cycle shows.
    """
    alternates = range(ALTERNATES)
    classes = [f"@a{number} = {_group(name_of(char, number) for char in chars)};" for number in alternates]
    lookups = [f"lookup to{number} {{ sub @a0 by @a{number}; }} to{number};" for number in alternates]
    histories = [*product((1, 2), repeat=_REGISTER), ()]  # the empty one serves the first glyphs of a text
    rules = []
    for steps, first in product(histories, alternates):
        *context, target = np.cumsum([first, *steps, _next_step(steps)]) % ALTERNATES
        backtrack = " ".join(f"@a{number}" for number in context)
        rules.append(f"sub {backtrack} @a0' lookup to{target};")
    return [*classes, *lookups, "lookup vary {", *rules, "} vary;"]


def _next_step(steps: tuple[int, ...]) -> int:
    """The exclusive or of two taps, with steps of 1 and 2 as the bits. The register starts full."""
    return 2 if not steps or steps[0] != steps[2] else 1


def _joins(glyphs: list[Glyph], joining: Joining) -> list[str]:
    """First a letter gets its tail if the next may follow it, then the next gets the head that meets that tail."""
    with_tail = [glyph for glyph in glyphs if glyph.exit != Level.LIFTED and glyph.entry == Level.LIFTED]
    if not with_tail:
        return []
    tailless = _group(name_of(glyph.char, glyph.alternate) for glyph in with_tail)
    lookups = [f"lookup tail {{ sub {tailless} by {_group(glyph.name for glyph in with_tail)}; }} tail;"]
    entering = []
    for level in sorted({glyph.exit for glyph in with_tail}):
        lookup = f"head{level:d}"
        with_head = [glyph for glyph in glyphs if glyph.entry == level]
        headless = _group(name_of(glyph.char, glyph.alternate, exit=glyph.exit) for glyph in with_head)
        left_here = _group(glyph.name for glyph in glyphs if glyph.exit == level)
        lookups.append(
            f"lookup {lookup} {{ sub {headless} by {_group(glyph.name for glyph in with_head)}; }} {lookup};"
        )
        entering.append(f"sub {left_here} {headless}' lookup {lookup};")
    leaving = _leaving_rules(glyphs, joining)
    return [*lookups, "lookup leave {", *leaving, "} leave;", "lookup enter {", *entering, "} enter;"]


def _leaving_rules(glyphs: list[Glyph], joining: Joining) -> list[str]:
    """A rule for each letter, which gives it a tail before any of its followers. Accented letters go with theirs."""
    joinable = dict.fromkeys((glyph.char, glyph.alternate) for glyph in glyphs if glyph.is_joined)
    of_base = defaultdict(list)
    for char, alternate in joinable:
        of_base[LATIN.base_of(char)].append(name_of(char, alternate))
    rules = []
    for first, followers in joining.followers.items():
        if followers:
            lookahead = _group(name for char in followers for name in of_base[char])
            rules.append(f"sub {_group(of_base[first])}' lookup tail {lookahead};")
    return rules


def _kerning(glyphs: list[Glyph], x_height: float, tracking: float) -> list[str]:
    """Unjoined pairs are set as the engine would set them. An accented letter is kerned as its plain one."""
    firsts = defaultdict(list)
    seconds = defaultdict(list)
    for glyph in glyphs:
        base = LATIN.base_of(glyph.char)
        if glyph.exit == Level.LIFTED:
            firsts[base].append(glyph.name)
        if glyph.entry == Level.LIFTED:
            seconds[base].append(glyph.name)
    classes = [
        f"@l{index} = {_group(firsts[char])}; @r{index} = {_group(seconds[char])};"
        for index, char in enumerate(LATIN.plain)
    ]
    kerns = _kerns(glyphs) + tracking
    pairs = [
        f"pos @l{first} @r{second} {round(kerns[first, second] * x_height)};"
        for first, second in np.argwhere(np.abs(kerns) > _LEAST_KERN)
    ]
    return [*classes, "feature kern {", *pairs, "} kern;"]


def _kerns(glyphs: list[Glyph]) -> Array:
    """What to add to the advance between each two plain characters, in x-heights."""
    plain = [glyph for glyph in glyphs if glyph.char in LATIN.plain and not glyph.is_joined]
    forms = [glyph.form for glyph in plain]
    sides = np.array([form.sides for form in forms])
    indices = np.arange(len(plain))
    wanted = lifted_advances(forms, sides, first=indices[:, None], second=indices[None], nudges=0.0)
    of_glyphs = wanted - [[glyph.advance] for glyph in plain]
    by_char = of_glyphs.reshape(len(LATIN.plain), ALTERNATES, len(LATIN.plain), ALTERNATES)
    return np.percentile(by_char, _KERN_PERCENTILE, axis=(1, 3))
