"""`ownhand learn`, `show`, `sheet` and `compare`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import ownhand
from ownhand.cli.terminal import progress_bar, say
from ownhand.errors import OptionError
from ownhand.formats import saving
from ownhand.formats.files import ending_of, load_text, refuse_overwriting, save


def learn(
    samples: Annotated[list[str], Argument(metavar="SAMPLE...", help="Photos, PDFs or pen recordings.")],
    output: Annotated[Path, Option("--output", "-o", metavar="HAND", help="The .hand file to make.")],
    text: Annotated[
        str | None, Option(metavar="FILE", help="The transcript. Default: page.txt beside page.jpg.")
    ] = None,
    add: Annotated[bool, Option("--add", help="Add the samples to the hand that is there.")] = False,
    force: Annotated[bool, Option("--force", help="Replace the hand that is there.")] = False,
) -> None:
    """Learn a hand from samples of a person's writing."""
    from ownhand.formats.samples import transcript_beside

    saving.check([output], inputs=[*samples, text, *map(transcript_beside, samples)], hand=True)
    if add and force:
        raise OptionError("--add keeps a hand and --force replaces it; give only one")
    if output.exists() and not (add or force):
        raise OptionError(f"{output}: it exists; use --add to add to it, or --force to replace it")
    if add and not output.is_file():
        raise OptionError(f"{output}: there is no such hand to add to; leave out --add to start one")
    earlier = ownhand.Hand.load(output) if add else None
    transcript = None if text is None else load_text(text)
    with progress_bar() as progress:
        hand = ownhand.learn(
            *samples, text=transcript, add_to=earlier, name=None if add else output.stem, progress=progress
        )
    hand.save(output)
    print(ownhand.describe(hand))


def show(
    hand: Annotated[str | None, Argument(metavar="[HAND]", help="A .hand file or a built-in hand.")] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Save a specimen: .png, .pdf, .svg.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print the measurements as JSON.")] = False,
) -> None:
    """Tell what a hand has learned and what it borrows. Alone, list the built-in hands."""
    if hand is None:
        if output or as_json:
            raise OptionError("that needs a hand; name one, as in: ownhand show flowing -o specimen.png")
        for name, description in ownhand.built_in_hands().items():
            print(f"{name:10}{description}")
        for name in ownhand.saved_hands():
            print(f"{name:9} yours, from the studio")
        return
    loaded = ownhand.Hand.load(hand)
    if output:
        refuse_overwriting([hand], [output])
        ownhand.specimen(loaded).save(output)
        say(f"Saved {output}")
    print(json.dumps(ownhand.measure(loaded)) if as_json else ownhand.describe(loaded))


def sheet(
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The .pdf to make.")],
    paper: Annotated[str, Option(metavar="a4|letter")] = "a4",
) -> None:
    """Make a page to print, copy out and photograph."""
    ending_of(output, ["pdf"])
    save({output: ownhand.sheet(paper)})


def compare(
    sample: Annotated[str, Argument(metavar="SAMPLE", help="A hand, photo, PDF or pen recording.")],
    candidates: Annotated[list[str], Argument(metavar="CANDIDATE...", help="Hands or samples.")],
) -> None:
    """Rank hands or samples by how alike they are to one, the likest first. It is no forensic evidence."""
    with progress_bar() as progress:
        ranked = ownhand.compare(sample, candidates, progress=progress)
    for likeness in ranked:
        print(f"{likeness.name}\t{likeness.distance:.3f}\t{'; '.join(likeness.differences)}")
