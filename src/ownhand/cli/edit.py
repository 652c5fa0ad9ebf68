"""`ownhand edit`."""

import re
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import ownhand
from ownhand.cli.terminal import print_result, say
from ownhand.errors import OptionError
from ownhand.formats import saving

_NUMBER = re.compile(r"[0-9]{1,9}")


def edit(
    hand: Annotated[str, Argument(metavar="HAND", help="A .hand file or a hand in the studio.")],
    character: Annotated[str | None, Argument(metavar="[CHARACTER]", help="One letter, digit or sign.")] = None,
    drop: Annotated[list[str] | None, Option(metavar="N,...", help="Stop using these samples.")] = None,
    restore: Annotated[list[str] | None, Option(metavar="N,...", help="Allow these samples again.")] = None,
    pick: Annotated[str | None, Option(metavar="N|auto", help="Borrow this kind.")] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Draw the samples and kinds: .png, .pdf, .svg.")
    ] = None,
) -> None:
    """List or draw a character's samples, drop or restore some, or pick the kind that is borrowed."""
    is_change = bool(drop or restore) or pick is not None
    if character is None:
        if is_change or output:
            raise OptionError("that needs a character; name one, as in: ownhand edit me.hand g -o g.png")
        print_result(ownhand.describe(hand))
        say("Name a character to see its samples and kinds, as in: ownhand edit me.hand g -o g.png")
        return
    to_drop, to_restore = _numbers("--drop", drop), _numbers("--restore", restore)
    if both := set(to_drop) & set(to_restore):
        raise OptionError(f"sample {min(both)} is both dropped and restored; give it to only one")
    if pick not in (None, "auto") and not _NUMBER.fullmatch(pick or ""):
        raise OptionError("--pick takes the number of one kind, or auto")
    if output:
        saving.check([output], inputs=[hand])

    def draw(shown: ownhand.Hand) -> ownhand.Hand:
        if output:
            paths = ownhand.chart(shown, character).save(output, notify=say)
            say(f"Saved {', '.join(map(str, paths))}")
        return shown

    def change(edited: ownhand.Hand) -> ownhand.Hand:
        for numbers, dropped in (to_drop, True), (to_restore, False):
            if numbers:
                edited = ownhand.drop_samples(edited, character, numbers, dropped)
        if pick is not None:
            edited = ownhand.pick_kind(edited, character, None if pick == "auto" else int(pick))
        return draw(edited)  # before the hand is saved, so that a command that fails has changed nothing

    result = ownhand.Hand.change(hand, change) if is_change else draw(ownhand.Hand.load(hand))
    print_result(_listing(result, character))


def _numbers(option: str, values: list[str] | None) -> list[int]:
    parts = [part.strip() for value in values or [] for part in value.split(",")]
    if not all(map(_NUMBER.fullmatch, parts)):
        raise OptionError(f"{option} takes the numbers of samples, as in {option} 2,5")
    return [int(part) for part in parts]


def _listing(hand: "ownhand.Hand", character: str) -> str:
    samples, kinds = ownhand.samples_of(hand, character), ownhand.kinds_of(hand, character)
    lines = [f"Samples of {character}:" + ("" if samples else " none")]
    lines += [f"{sample.number:4}  {sample.status:8} {sample.word}" for sample in samples]
    if kinds:
        when = ", only where your own cannot be read" if hand.owns(character) else ""
        lines.append(f"Kinds to borrow{when}:")
        lines += [f"{kind.number:4}  {kind.status}" for kind in kinds]
    return "\n".join(lines)
