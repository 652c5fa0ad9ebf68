"""`ownhand learn`, `show`, `sheet` and `compare`."""

import json
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import ownhand
from ownhand.cli.options import EncodingOption
from ownhand.cli.terminal import print_result, progress_bar, say
from ownhand.cli.wildcards import expanded
from ownhand.errors import OptionError
from ownhand.formats import saving
from ownhand.formats.files import ending_of, load_text
from ownhand.formats.transcripts import transcript_beside


def learn(
    samples: Annotated[list[str], Argument(metavar="SAMPLE...", help="Photos, PDFs or pen recordings.")],
    output: Annotated[Path, Option("--output", "-o", metavar="HAND", help="The .hand file to make.")],
    text: Annotated[
        str | None, Option(metavar="FILE", help="The transcript. Default: page.txt beside page.jpg.")
    ] = None,
    encoding: EncodingOption = None,
    add: Annotated[bool, Option("--add", help="Add the samples to the hand that is there.")] = False,
    force: Annotated[bool, Option("--force", help="Replace the hand that is there.")] = False,
) -> None:
    """Learn a hand from samples of a person's writing."""
    from ownhand.hand.hand import Hand, check_hand_output

    if add and force:
        raise OptionError("--add keeps a hand and --force replaces it; give only one")
    samples = expanded(samples)
    check_hand_output(output, overwrite=add or force, inputs=[*samples, text, *map(transcript_beside, samples)])
    if add and not output.is_file():
        raise OptionError(f"{output}: there is no such hand to add to; leave out --add to start one")
    transcript = None if text is None else load_text(text, encoding)
    with progress_bar() as progress:
        learn_from_samples = partial(ownhand.learn, *samples, text=transcript, encoding=encoding, progress=progress)
        if add:
            hand = Hand.change(output, lambda earlier: learn_from_samples(add_to=earlier))
        else:
            hand = learn_from_samples(name=output.stem)
            hand.save(output, overwrite=force)
    print_result(ownhand.describe(hand))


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
            print_result(f"{name:10}{description}")
        for name in ownhand.saved_hands():
            print_result(f"{name:9} yours, from the studio")
        return
    loaded = ownhand.Hand.load(hand)
    if output:
        saving.check([output], inputs=[hand])
        paths = ownhand.specimen(loaded).save(output, notify=say)
        say(f"Saved {', '.join(map(str, paths))}")
    print_result(json.dumps(ownhand.measure(loaded)) if as_json else ownhand.describe(loaded))


def sheet(
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The .pdf to make.")],
    paper: Annotated[str, Option(metavar="a4|letter")] = "a4",
    characters: Annotated[
        str | None, Option(metavar="TEXT", help="Boxes for these characters, in place of the sentences.")
    ] = None,
) -> None:
    """Make a page to print, copy out and photograph."""
    ending_of(output, ["pdf"])
    saving.save({output: ownhand.sheet(paper, characters=characters)})


def compare(
    sample: Annotated[str, Argument(metavar="SAMPLE", help="A hand, photo, PDF or pen recording.")],
    candidates: Annotated[list[str], Argument(metavar="CANDIDATE...", help="Hands or samples.")],
    encoding: EncodingOption = None,
) -> None:
    """Rank hands or samples by how alike they are to one, the likest first. It is no forensic evidence."""
    with progress_bar() as progress:
        ranked = ownhand.compare(sample, expanded(candidates), encoding=encoding, progress=progress)
    for likeness in ranked:
        print_result(f"{likeness.name}\t{likeness.distance:.3f}\t{'; '.join(likeness.differences)}")
