"""`ownhand classic`."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from ownhand.cli.options import EncodingOption
from ownhand.cli.terminal import print_result, progress_bar, say
from ownhand.cli.wildcards import expanded
from ownhand.errors import OptionError, naming, needing
from ownhand.formats import files, saving

if TYPE_CHECKING:
    from ownhand.formats.page_sets import Saved

Data = Annotated[list[str], Argument(metavar="DATA...", help="MNIST, or pictures with transcripts beside them.")]
Boxes = Annotated[Path | None, Option(metavar="FILE", help="Save a .png of the page with its boxes.")]
_CHARACTER_FILE = re.compile(r"[0-9]{3,}-[0-9]{2,}-([0-9]{4,})\.png")


def _classic(inputs: Sequence[str | Path], pictures: list[Path | None]) -> ModuleType:
    """The library, once the names of the `pictures` to save are found to be sound."""
    for picture in filter(None, pictures):
        files.ending_of(picture, ["png"])
        saving.check([picture], inputs=inputs)
    with needing("classic"):
        from ownhand.api import classic
    return classic


def _png(pixels: Any) -> bytes:
    from ownhand.formats.pictures.image import png_of

    return png_of(pixels)


def _table_of(scores: list[dict[str, Any]], classifiers: ModuleType) -> str:
    """A row for each classifier: the paper's accuracy, and ours with each kind of features."""
    rows = [f"{'':10}{'paper':>10}" + "".join(f"{kind:>10}" for kind in classifiers.FEATURES)]
    for name, published in classifiers.PAPER.items():
        accuracies = [score["accuracy"] for score in scores if score["classifier"] == name]
        rows.append(f"{name:10}{published:10.1f}" + "".join(f"{accuracy:10.2f}" for accuracy in accuracies))
    return "\n".join(rows)


def evaluate(
    mnist: Annotated[Path, Argument(metavar="MNIST", help="mnist.npz, or the folder of its IDX files.")],
    chart: Annotated[
        Path | None, Option("--chart", "-o", metavar="FILE", help="Save a .png chart beside the paper's figures.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print a list of classifier, features and accuracy.")] = False,
) -> None:
    """Fit the paper's four classifiers to 60% of MNIST, and test them on the rest."""
    classic = _classic([mnist], [chart])
    with progress_bar() as progress:
        scores = classic.evaluate(mnist, progress)
    print_result(json.dumps(scores) if as_json else _table_of(scores, classic.classifiers))
    if chart:
        saving.save({chart: classic.charts.accuracies(scores)})


def fit(
    data: Data,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The .npz to make.")],
    encoding: EncodingOption = None,
) -> None:
    """Fit a classifier for `classic read`."""
    files.ending_of(output, ["npz"])
    data = expanded(data)
    saving.check([output], inputs=data)
    with progress_bar():
        _classic(data, []).Classifier.fit(*data, encoding=encoding).save(output)


def read(
    page: Annotated[Path, Argument(metavar="PICTURE")],
    classifier: Annotated[Path, Option(metavar="FILE", help="From `classic fit`.")],
    boxes: Boxes = None,
) -> None:
    """Read a picture of separate, printed characters."""
    classic = _classic([page, classifier], [boxes])
    fitted = classic.Classifier.load(classifier)
    segmented = classic.segment(page)
    print_result(fitted.read(segmented))
    if boxes:
        saving.save({boxes: _png(segmented.picture)})


def segment(
    page: Annotated[Path, Argument(metavar="PICTURE")],
    out_dir: Annotated[Path, Option(metavar="DIR", help="For the characters, as line-word-number.png.")],
    boxes: Boxes = None,
) -> None:
    """Save each character of a picture at 40 x 30 pixels."""
    segmented = _classic([page], [boxes]).segment(page)
    also = {boxes: _png(segmented.picture)} if boxes else {}
    saved = _save_characters(segmented.characters, out_dir, also, page)
    for notice in filter(None, [saved.removal_notice, saved.mix_notice]):
        say(notice)
    say(f"Saved {len(saved.paths)} characters in {out_dir}")


def _numbered_files(folder: Path) -> dict[Path, int]:
    """The files that are named as characters, each with the number in its name."""
    matches = {path: _CHARACTER_FILE.fullmatch(path.name) for path in folder.iterdir()}
    return {path: int(match[1]) for path, match in matches.items() if match}


def _is_stamped(path: Path, number: int) -> bool:
    from ownhand.formats.page_sets import stamp_of

    stamp = stamp_of(path)
    return stamp is not None and stamp.number == number


def _save_characters(characters: list[Any], folder: Path, also: dict[Path, bytes], page: Path) -> "Saved":
    """Saves a picture of each character in `folder`, in place of those of an earlier run, and with them `also`."""
    from ownhand.formats.page_sets import Saved, stamped

    paths = [
        folder / f"{character.line + 1:03}-{character.word + 1:02}-{number:04}.png"
        for number, character in enumerate(characters, 1)
    ]
    pictures = stamped([_png((255 - 255 * character.image).astype("uint8")) for character in characters], "png")
    with naming(folder):
        folder.mkdir(parents=True, exist_ok=True)
        found = _numbered_files(folder)
    earlier = {path for path, number in found.items() if _is_stamped(path, number)}
    for path in paths:
        if path in found and path not in earlier:
            raise OptionError(f"{path}: it is no unchanged character of an earlier run; move it, or use another folder")
    others = sorted(found.keys() - set(paths))
    stale = [path for path in others if path in earlier and saving.may_remove(path, [page])]
    saving.check([*paths, *also], inputs=[page])
    saving.save(dict(zip(paths, pictures)) | also, inputs=[page], remove=stale)
    return Saved(paths, stale, sorted(set(others) - set(stale)))


def endpoints(
    data: Data,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The .png to make.")],
    encoding: EncodingOption = None,
) -> None:
    """Plot where the strokes of each character end."""
    data = expanded(data)
    saving.save({output: _classic(data, [output]).endpoint_maps(*data, encoding=encoding)})
