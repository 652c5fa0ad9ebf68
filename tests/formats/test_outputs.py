import io
import re

import numpy as np
import pytest
from lxml import etree
from making import picture_of, saved
from PIL import Image, ImageSequence
from scipy import ndimage

import ownhand
from ownhand import Document, Ink, Plotter, Saving
from ownhand.formats.samples import pages_of
from ownhand.ink.page import Line, Page, Word
from ownhand.ink.pens import PENS


def drawing(*strokes, size=(150, 100)):
    return Document((Page(*size, (Line("x", (Word("x", Ink.of(strokes)),), 0),), Ink.of([]), PENS["ballpoint"]),))


def plotted(document, profile):
    """The strokes that a plotter would draw, in millimetres, with y as the machine has it."""
    plotter = Plotter.load(profile)
    (data,) = document.encode(plotter.language, Saving(plotter=plotter))
    if plotter.language == "svg":
        return next(pages_of(data)).strokes
    strokes, down, at = [], False, None
    if plotter.language == "hpgl":
        for pen, numbers in re.findall(r"P([UD])([\d,]*);", data.decode()):
            points = np.array(re.findall(r"\d+", numbers), float).reshape(-1, 2) / 40
            down = pen == "D"
            strokes += [np.vstack([at, points])] if down else []
            at = points[-1] if len(points) else at
    for line in data.decode().splitlines() if plotter.language == "gcode" else []:
        if line in ("M3 S1000", "G1 Z0 F1000"):
            down = True
            strokes.append([at])
        down = down and line not in ("M3 S0", "G0 Z3")
        if move := re.fullmatch(r"G([01]) X(\S+) Y(\S+)", line):
            at = float(move[2]), float(move[3])
            assert down == (move[1] == "1")
            strokes[-1].append(at) if down else None
    assert not down
    return [np.array(stroke) for stroke in strokes]


PROFILES = ["axidraw", "grbl-servo", "grbl-z", "hp7475a"]


@pytest.mark.parametrize("profile", PROFILES)
def test_a_plot_has_true_size_order_direction_and_dots(profile):
    line, stem, dot = plotted(drawing([(120, 20), (20, 20)], [(30, 30), (30, 60)], [(50, 50)]), profile)
    assert line[-1] - line[0] == pytest.approx([-100, 0], abs=0.03)
    assert stem[-1] - stem[0] == pytest.approx([0, 30 if profile == "axidraw" else -30], abs=0.03)
    assert 0 < np.ptp(dot, axis=0).max() < 0.2


@pytest.mark.parametrize("profile", PROFILES)
def test_a4_fits_every_plotter_and_a3_is_refused(profile):
    document = ownhand.write("l", "neat", seed=1)
    assert len(plotted(document, profile)) == 1
    with pytest.raises(ownhand.OptionError, match="bed"):
        plotted(drawing([(20, 20), (400, 20)], size=(420, 297)), profile)


def test_a_turned_page_is_not_mirrored():
    a, b, c = plotted(drawing([(20, 20), (60, 20), (60, 50)], size=(210, 297)), "grbl-z")[0]
    assert (b - a)[0] * (c - b)[1] - (b - a)[1] * (c - b)[0] == pytest.approx(-1200)


def test_a_plain_stem_is_plotted_as_one_open_path():
    (data,) = ownhand.write("l", "neat", seed=1).encode("svg", ownhand.Saving(plotter=Plotter.load("axidraw")))
    assert data.count(b"<path") == data.count(b'd="M') == 1 and b"Z" not in data


def test_vpype_measures_the_plotter_svg(tmp_path):
    import vpype

    drawing([(20, 20), (120, 20)]).save(tmp_path / "a.svg", plotter="axidraw")
    lines, width, _ = vpype.read_svg(str(tmp_path / "a.svg"), quantization=0.1)
    assert (len(lines), lines.length() * 25.4 / 96, width * 25.4 / 96) == pytest.approx((1, 100, 150), abs=0.01)


def test_a_users_profile(tmp_path):
    (tmp_path / "mine.toml").write_text('language = "gcode"\nbed = [200, 200]\npen_up = "UP"\npen_down = "DOWN"\n')
    drawing([(1, 99), (2, 99)]).save(tmp_path / "a.gcode", plotter=tmp_path / "mine.toml")
    assert "G0 X1.000 Y1.000\nDOWN\nG1 F2100\nG1 X2.000 Y1.000\nUP" in (tmp_path / "a.gcode").read_text()
    (tmp_path / "mine.toml").write_text('language = "gcode"\nbed = "large"')
    with pytest.raises(ownhand.FileError):
        Plotter.load(tmp_path / "mine.toml")


@pytest.mark.parametrize("hand", ownhand.built_in_hands())
def test_dots_survive_in_every_format(hand):
    document = ownhand.write("i.j!", hand, seed=1, size=6, paper="120x50mm", letter_spacing=2)
    ink = document.pages[0].ink
    assert ndimage.label(np.asarray(picture_of(document).convert("L")) < 200, np.ones((3, 3)))[1] == 7
    assert len(ink) == len(next(pages_of(document.encode("inkml")[0]))) == len(plotted(document, "grbl-z")) == 7
    drawn = next(pages_of(document.encode("svg")[0])).points
    assert np.linalg.norm(ink.points[:, None] - drawn, axis=2).min(1).max() < 0.3


def test_svg_has_its_size_and_text_stays_text():
    text = '<script>&amp;"]]>'
    document = ownhand.write(text, seed=1, paper="100x50mm")
    svg = etree.fromstring(document.encode("svg")[0])
    assert (svg.get("width"), svg.get("viewBox"), svg.findtext("{*}desc")) == ("100mm", "0 0 100 50", text)
    assert etree.fromstring(document.encode("inkml")[0]).findtext(".//{*}annotation[@type='truth']") == text
    assert b"script" not in document.encode("gcode")[0]


@pytest.mark.parametrize("kind", ["pdf", "svg", "png", "inkml", "gcode", "hpgl", "xopp", "gif"])
def test_a_seed_gives_the_same_bytes(kind):
    first, again, other = (ownhand.write("Dear Ada", seed=seed, paper="a6").encode(kind) for seed in (1, 1, 2))
    assert first == again != other


def test_a_gif_adds_ink_at_a_human_pace():
    frames = ImageSequence.Iterator(
        Image.open(io.BytesIO(ownhand.write("Dear Ada, thank you", seed=1).encode("gif")[0]))
    )
    inks, times = zip(*(((np.asarray(frame.convert("L")) < 200).sum(), frame.info["duration"]) for frame in frames))
    assert inks[0] == 0 and list(inks) == sorted(inks) and inks[-2] > 0.98 * inks[-1]
    assert 4000 < sum(times[:-1]) < 12000


def test_an_animated_svg_starts_each_stroke_in_turn():
    document = ownhand.write("Dear Ada", seed=1)
    delays = re.findall(rb"animation-delay:([\d.]+)s", document.encode("svg", Saving(animate=True))[0])
    assert len(delays) == len(document.pages[0].ink) and (np.diff(np.array(delays, float)) > 0).all()


def test_writing_goes_into_its_box_on_a_background():
    card = saved(Image.new("RGB", (1200, 800), (250, 220, 200)), "PNG", dpi=(254, 254))
    pixels = np.asarray(picture_of(ownhand.write("Happy birthday to you", background=card, box="60,30,40,30", seed=1)))
    rows, columns = np.nonzero(pixels[..., 0] < 150)
    assert pixels.shape[1] == pytest.approx(120 * 200 / 25.4, abs=2) and np.allclose(
        pixels[9, 9], (250, 220, 200), atol=3
    )
    assert (
        59 < columns.min() * 0.127 < columns.max() * 0.127 < 101 and 29 < rows.min() * 0.127 < rows.max() * 0.127 < 61
    )
