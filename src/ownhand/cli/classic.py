"""`ownhand classic`."""

import json
from pathlib import Path
from types import ModuleType
from typing import Annotated, Any

from typer import Argument, Option, Typer

from ownhand.cli.terminal import progress_bar, say
from ownhand.errors import naming, needing
from ownhand.formats import files

app = Typer(
    help="The pipeline of Shah et al., for separate characters. Needs the extra `classic`.", rich_markup_mode=None
)
Data = Annotated[list[Path], Argument(metavar="DATA...", help="MNIST, or pictures with transcripts beside them.")]
Boxes = Annotated[Path | None, Option(metavar="FILE", help="Save a .png of the page with its boxes.")]


def _classic(inputs: list[Path], pictures: list[Path | None]) -> ModuleType:
    """The library, once the names of the `pictures` to save are found to be sound."""
    for picture in filter(None, pictures):
        files.ending_of(picture, ["png"])
        files.refuse_overwriting(inputs, [picture])
    with needing("classic"):
        from ownhand.api import classic
    return classic


def _png(pixels: Any) -> bytes:
    from ownhand.formats.image import png_of

    return png_of(pixels)


@app.command()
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
    rows = [f"{'':10}{'paper':>10}" + "".join(f"{kind:>10}" for kind in classic.classifiers.FEATURES)]
    for name, paper in classic.classifiers.PAPER.items():
        rows.append(
            f"{name:10}{paper:10.1f}" + "".join(f"{s['accuracy']:10.2f}" for s in scores if s["classifier"] == name)
        )
    print(json.dumps(scores) if as_json else "\n".join(rows))
    if chart:
        files.save({chart: classic.charts.accuracies(scores)})


@app.command()
def fit(
    data: Data, output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The .npz to make.")]
) -> None:
    """Fit a classifier for `classic read`."""
    files.ending_of(output, ["npz"])
    files.refuse_overwriting(data, [output])
    with progress_bar():
        _classic(data, []).Classifier.fit(*data).save(output)


@app.command()
def read(
    page: Annotated[Path, Argument(metavar="PICTURE")],
    classifier: Annotated[Path, Option(metavar="FILE", help="From `classic fit`.")],
    boxes: Boxes = None,
) -> None:
    """Read a picture of separate, printed characters."""
    classic = _classic([page], [boxes])
    print(classic.Classifier.load(classifier).read(segmented := classic.segment(page)))
    if boxes:
        files.save({boxes: _png(segmented.picture)})


@app.command()
def segment(
    page: Annotated[Path, Argument(metavar="PICTURE")],
    out_dir: Annotated[Path, Option(metavar="DIR", help="For the characters, as line-word-number.png.")],
    boxes: Boxes = None,
) -> None:
    """Save each character of a picture at 40 x 30 pixels."""
    segmented = _classic([page], [boxes]).segment(page)
    found = enumerate(segmented.characters, 1)
    contents = {
        out_dir / f"{c.line + 1:03}-{c.word + 1:02}-{n:04}.png": _png((255 - 255 * c.image).astype("uint8"))
        for n, c in found
    }
    files.refuse_overwriting([page], contents)
    with naming(out_dir):
        out_dir.mkdir(parents=True, exist_ok=True)
    files.save(contents | ({boxes: _png(segmented.picture)} if boxes else {}))
    say(f"Saved {len(contents)} characters in {out_dir}")


@app.command()
def endpoints(
    data: Data, output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The .png to make.")]
) -> None:
    """Plot where the strokes of each character end."""
    files.save({output: _classic(data, [output]).endpoint_maps(*data)})
