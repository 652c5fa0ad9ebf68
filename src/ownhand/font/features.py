"""The OpenType rules that vary, join and kern the glyphs."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import product

import numpy as np

from ownhand.engines.spline.synthesis.advances import lifted_advances
from ownhand.font.glyphs import ALTERNATES, Glyph, Joining, name_of
from ownhand.scripts import LATIN

_LEAST_KERN = 0.04  # x-heights


def _group(names: Iterable[str]) -> str:
    return f"[{' '.join(names)}]"


def features(glyphs: list[Glyph], joining: Joining, x_height: float) -> str:
    """Feature file text. `x_height` is in font units."""
    systems = "languagesystem DFLT dflt;\nlanguagesystem latn dflt;"
    varied = dict.fromkeys(glyph.char for glyph in glyphs if glyph.alternate)
    variation, joins = _variation([" ", *varied]), _joins(glyphs, joining)
    used = "lookup vary;" + " lookup leave; lookup enter;" * bool(joins)
    return "\n".join([systems, *variation, *joins, f"feature calt {{ {used} }} calt;", *_kerning(glyphs, x_height)])


def _variation(chars: list[str]) -> list[str]:
    """Each glyph steps one or two alternates on from the glyph before it, so doubled letters always differ.

    The steps come from a shift register over the last five, which takes 31 glyphs to repeat, so that no cycle shows.
    """
    lines = [f"@a{own} = {_group(name_of(char, own) for char in chars)};" for own in range(ALTERNATES)]
    lines += [f"lookup to{to} {{ sub @a0 by @a{to}; }} to{to};" for to in range(ALTERNATES)]
    lines.append("lookup vary {")
    for steps, first in product([*product((1, 2), repeat=5), ()], range(ALTERNATES)):
        step = 1 + (steps[0] != steps[2]) if steps else 2  # the register starts full
        *context, to = np.cumsum([first, *steps, step]) % ALTERNATES
        lines.append(f"sub {' '.join(f'@a{own}' for own in context)} @a0' lookup to{to};")
    return [*lines, "} vary;"]


def _joins(glyphs: list[Glyph], joining: Joining) -> list[str]:
    """First a letter gets its tail if the next may follow it, then the next gets the head that meets that tail."""
    leaving = [glyph for glyph in glyphs if glyph.exit and not glyph.entry]
    if not leaving:
        return []
    plain = _group(name_of(glyph.char, glyph.alternate) for glyph in leaving)
    lines, entered = [f"lookup tail {{ sub {plain} by {_group(glyph.name for glyph in leaving)}; }} tail;"], []
    for level in sorted({glyph.exit for glyph in leaving}):
        own = [glyph for glyph in glyphs if glyph.entry == level]
        headless = _group(name_of(glyph.char, glyph.alternate, 0, glyph.exit) for glyph in own)
        lines.append(f"lookup head{level} {{ sub {headless} by {_group(glyph.name for glyph in own)}; }} head{level};")
        entered.append(
            f"sub {_group(glyph.name for glyph in glyphs if glyph.exit == level)} {headless}' lookup head{level};"
        )
    of_base = defaultdict(list)
    for char, alternate in dict.fromkeys(
        (glyph.char, glyph.alternate) for glyph in glyphs if glyph.entry or glyph.exit
    ):
        of_base[LATIN.base_of(char)].append(name_of(char, alternate))
    left = [
        f"sub {_group(of_base[first])}' lookup tail {_group(name for char in followers for name in of_base[char])};"
        for first, followers in joining.followers.items()
        if followers
    ]
    return [*lines, "lookup leave {", *left, "} leave;", "lookup enter {", *entered, "} enter;"]


def _kerning(glyphs: list[Glyph], x_height: float) -> list[str]:
    """Unjoined pairs are set as the engine would set them. An accented letter is kerned as its plain one."""
    plain = [glyph for glyph in glyphs if glyph.char in LATIN.plain and not glyph.entry and not glyph.exit]
    forms, index = [glyph.form for glyph in plain], np.arange(len(plain))
    wanted = lifted_advances(forms, np.array([form.sides for form in forms]), index[:, None], index[None], 0.0)
    kerns = (wanted - [[glyph.advance] for glyph in plain]).reshape(
        len(LATIN.plain), ALTERNATES, len(LATIN.plain), ALTERNATES
    )
    kerns = np.percentile(kerns, 75, axis=(1, 3))
    firsts: dict[str | None, list[str]] = defaultdict(list)
    seconds: dict[str | None, list[str]] = defaultdict(list)
    for glyph in glyphs:
        base = LATIN.base_of(glyph.char)
        firsts[base] += [glyph.name] * (not glyph.exit)
        seconds[base] += [glyph.name] * (not glyph.entry)
    lines = [
        f"@l{at} = {_group(firsts[char])}; @r{at} = {_group(seconds[char])};" for at, char in enumerate(LATIN.plain)
    ]
    pairs = [f"pos @l{a} @r{b} {round(kerns[a, b] * x_height)};" for a, b in np.argwhere(np.abs(kerns) > _LEAST_KERN)]
    return [*lines, "feature kern {", *pairs, "} kern;"]
