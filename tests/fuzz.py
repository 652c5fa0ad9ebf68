"""Fuzzes one of our own parsers with atheris, which is not among the `dev` tools: pip install atheris.

    python tests/fuzz.py inkml|xournal|hand|template -max_total_time=600

Any input may be refused with an OwnhandError. Anything else that is raised is a fault, and becomes a test.
"""

import contextlib
import gzip
import io
import random
import re
import sys
import tempfile
import warnings
import zipfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["ownhand"]):
    import numpy as np

    import ownhand
    from ownhand.engines.mixes import by_network, by_spline
    from ownhand.engines.model import HandModel
    from ownhand.engines.words import WordOptions
    from ownhand.formats.encodings import text_of
    from ownhand.formats.samples import pages_of
    from ownhand.hand import file
    from ownhand.ink.geometry import despike
    from ownhand.ink.lines import lines_of
    from ownhand.layout.blocks.markdown.blocks import paragraphs_of
    from ownhand.layout.blocks.pieces import pieces_of
    from ownhand.mailing.names import file_stems
    from ownhand.mailing.template import Template

INKML = b"""<ink><definitions><context xml:id="c" brushRef="#b"><inkSource><traceFormat xml:id="f"><channel name="X"/>
<channel name="Y" orientation="-ve"/></traceFormat><channelProperties><channelProperty channel="X" name="resolution"
value="10" units="1/cm"/></channelProperties></inkSource><canvasTransform>
<mapping><affine>1 0 0, 0 1 0</affine></mapping></canvasTransform></context>
<brush xml:id="b"><brushProperty name="tip" value="rectangle"/></brush><trace id="t">1 1</trace>
</definitions><traceGroup contextRef="#c"><annotation type="type">page</annotation>
<trace>10 10,'2'3,"1"-1,* ?,!#A T</trace>
<trace continuation="end" type="penDown">1e1 2, 3 40</trace><traceView traceDataRef="#t"/></traceGroup></ink>"""
XOURNAL = b"""<xournal><page width="9"><layer><stroke tool="pen" width="1 -1">1 2 3.5 40 5e1 6</stroke>
<stroke tool="highlighter">1 2 3 4</stroke><stroke>9 9 9 30</stroke></layer></page><page/></xournal>"""
NUMBERS = b"nan 1e38 1e-38 1e999 -0 0 1e11 1e-7 1e-44".split()
TEMPLATE = "# Dear {First name},\n\n{Line 2?}\n{{x}} *é* (see) a-b\n- one\n1. two\n> q\n<center>c</center>".encode()


def pen_file(data):
    for page in pages_of(data):
        if isinstance(page, ownhand.Ink):
            assert np.isfinite(page.points).all() and page.ends[-1] == len(page.points)
            lines_of(despike(page))


def xournal(data):
    pen_file(gzip.compress(data, 0) if data.startswith(b"<") else data)


def inside_xml(data, most, seed):
    """Most changes go inside one text or value, or repeat an element, so that the XML still parses."""
    rng = random.Random(seed)
    spans = [*re.finditer(rb'(?<=>)[^<]+|(?<==")[^"<]*|<(\w+)[^<>]*(/>|>[^<]*</\1>)', data)]
    if not spans or rng.random() < 0.2:
        return atheris.Mutate(data, most)
    span = rng.choice(spans)
    if span[1]:
        new = span[0] * rng.choice([0, 2, 5])
    elif rng.random() < 0.5:
        new = re.sub(rb"\d+", lambda old: rng.choice([old[0], b"%d" % rng.randrange(99), rng.choice(NUMBERS)]), span[0])
    else:
        new = atheris.Mutate(span[0], len(span[0]) + 20)
    return (data[: span.start()] + new + data[span.end() :])[:most]


def members_of_a_hand():
    hand = ownhand.learn(ownhand.write("a little green bird", seed=1).pages[0].ink, text="a little green bird")
    archive = zipfile.ZipFile(
        io.BytesIO(file.encode(file.HandFile(hand.name, hand.samples, hand.model, hand.fitted_with)))
    )
    return {name: archive.read(name) for name in archive.namelist()}


def hand(data):
    """The first bytes pick a member and a place in it for the rest, since a checksum stops blind damage."""
    chosen = list(MEMBERS)[int.from_bytes(data[:1]) % len(MEMBERS)]
    offset = int.from_bytes(data[1:3]) % len(MEMBERS[chosen])
    patch = data[3:]
    damaged = MEMBERS[chosen][:offset] + patch + MEMBERS[chosen][offset + len(patch) :]
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in (MEMBERS | {chosen: damaged}).items():
            archive.writestr(name, content)
    saved = file.decode(out.getvalue())
    model = saved.model
    if model is None or chosen.startswith("lines/"):
        model = HandModel.fit(list(saved.lines))
    engines = [by_spline, by_network] if chosen.startswith("model/neural/") else [by_spline]  # the network is slow
    for engine in engines:
        for word in engine(model, ["little", "agé"], WordOptions(np.random.default_rng(0), neatness=0.5)):
            assert np.isfinite(word.ink.points).all()


def template(data):
    text = text_of(data)
    letter = Template(text)
    filled = letter.filled(dict.fromkeys(letter.names, text[-9:])).joined()
    for paragraph in paragraphs_of(filled):
        written = "".join(piece.text for piece in pieces_of(paragraph))
        assert written.replace(" ", "") == "".join((paragraph.marker + paragraph.text).split())
    assert all(Path(stem).name == stem for stem in file_stems([filled, text]))


if __name__ == "__main__":
    MEMBERS = members_of_a_hand() if sys.argv[1] == "hand" else {}
    target, seeds = {
        "inkml": (pen_file, [INKML]),
        "xournal": (xournal, [XOURNAL, gzip.compress(XOURNAL)[:-9], b"PK\3\4"]),
        "hand": (hand, [bytes([index, 0, 130, 127, 127]) for index in range(len(MEMBERS))]),
        "template": (template, [TEMPLATE]),
    }[sys.argv[1]]

    def try_one(data):
        with (
            contextlib.suppress(ownhand.OwnhandError),
            warnings.catch_warnings(action="error", category=RuntimeWarning),
        ):
            target(data)

    with tempfile.TemporaryDirectory() as folder:
        (corpus := Path(folder, "corpus")).mkdir()
        for number, seed in enumerate(seeds):
            (corpus / str(number)).write_bytes(seed)
        tokens = [*re.findall(rb"<[^<>]{1,60}>|[-\w#]{2,30}", seeds[0]), *NUMBERS]
        Path(folder, "tokens").write_text(
            "".join('"\\x' + token.hex(" ").replace(" ", "\\x") + '"\n' for token in tokens)
        )
        options = "-timeout=10", "-reduce_inputs=0", f"-dict={folder}/tokens"
        mutator = {"custom_mutator": inside_xml} if seeds[0].startswith(b"<") else {}
        atheris.Setup([sys.argv[0], str(corpus), *options, *sys.argv[2:]], try_one, **mutator)
        atheris.Fuzz()
