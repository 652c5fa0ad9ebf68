"""LaTeX maths, set in a person's hand. docs/maths.md lists what can be written.

A formula is set in three steps, so that one call to an engine can write the symbols of a whole document:

    formula = parse_formula(latex, display, hand.characters)  # raises TextError
    words = write(list(formula.texts))  # a WrittenWord for each
    box = set_formula(formula, words, rng, slant, looseness)

The box is in x-heights and already has its slant. `Box.split_at_breaks` divides one that is too wide for a row.
"""

from ownhand.layout.maths.boxes import Box
from ownhand.layout.maths.parsing import parse_formula
from ownhand.layout.maths.setting import set_formula
from ownhand.layout.maths.tree import Formula

__all__ = ["Box", "Formula", "parse_formula", "set_formula"]
