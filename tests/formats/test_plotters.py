"""Plotter files are checked by models of the machines, which share no code with Ownhand."""

import math
import re
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

import ownhand
from ownhand import Document, Ink, Plotter
from ownhand.formats.plotters import PROFILES
from ownhand.ink.page import Line, Page, Word
from ownhand.ink.pens import PENS

SERVO = {"language": "gcode", "bed": (200, 200), "pen_up": "M3 S0", "pen_down": "M3 S1000"}


def page_of(*strokes, size=(150, 100)):
    return Page(*size, (Line("x", (Word("x", Ink.of(strokes)),), 0),), Ink.of([]), PENS["ballpoint"])


def axidraw(data, bed):
    """What AxiDraw's software draws by default, with y downward from its home corner.

    It turns a document that is taller than wide to (y, width - x), and clips to the document and to the bed.
    """
    root = etree.fromstring(data)
    width, height = (float(root.get(name).removesuffix("mm")) for name in ("width", "height"))
    assert [float(number) for number in root.get("viewBox").split()] == [0, 0, width, height]
    strokes = []
    for path in root.iter("{*}path"):
        points = [(float(x), float(y)) for x, y in re.findall(r"[ML](\S+) (\S+)", path.get("d"))]
        if height > width:
            points = [(y, width - x) for x, y in points]
        right, bottom = min(max(width, height), bed[0]), min(width, height, bed[1])
        strokes.append([(x, y) for x, y in points if 0 <= x <= right + 0.01 and 0 <= y <= bottom + 0.01])
    return strokes


def hp_plotter(data):
    strokes, position, has_pen = [], None, False
    for instruction in data.decode().replace("\n", "").split(";")[:-1]:
        name, numbers = re.fullmatch(r"(IN|PS|SP|PA|PU|PD)([\d,]*)", instruction).groups()
        if name == "SP":
            has_pen = numbers != "0"
        if name in ("PU", "PD") and numbers:
            points = (np.array(numbers.split(","), float).reshape(-1, 2) / 40).tolist()
            if name == "PD" and has_pen:
                strokes.append([position, *points])
            position = points[-1]
    return strokes


@dataclass
class Grbl:
    """GRBL 1.1, powered up in inches and relative mode. The pen is down while the spindle is on, or at Z0."""

    profile: Plotter
    laser_mode: bool = False
    strokes: list = field(default_factory=list)
    feeds: set = field(default_factory=set)
    seconds: float = 0

    def run(self, data):
        position, queue = (0, 0, 3), []
        motion, scale, absolute, feed, speed, output, was_down = 0, 25.4, False, None, 0, 0, False
        for line in data.decode().splitlines():
            words = [(word[0], float(word[1:])) for word in line.partition(";")[0].split()]
            values, codes = dict(words), [number for letter, number in words if letter == "G"]
            for code in codes:
                motion = code if code in (0, 1) else motion
                scale = {20: 25.4, 21: 1}.get(code, scale)
                absolute = {90: True, 91: False}.get(code, absolute)
            feed = values["F"] * scale / 60 if "F" in values else feed
            if 4 in codes or values.get("S", speed) != speed:
                self.execute(queue)
                self.seconds += values.get("P", 0)
            speed = values.get("S", speed)
            output = 0 if self.laser_mode and motion == 0 else speed
            assert not (4 in codes and output != speed), "the servo did not move during its dwell"
            target = tuple(
                values[axis] * scale + (0 if absolute else now) if axis in values else now
                for axis, now in zip("XYZ", position)
            )
            down = output > 0 or target[2] <= 0
            if down and not was_down:
                self.strokes.append([position[:2]])
            if down and ("X" in values or "Y" in values):
                assert motion == 1
                self.strokes[-1].append(target[:2])
                self.feeds.add(feed)
            if target != position:
                queue.append((np.subtract(target, position), feed if motion == 1 else math.inf))
            position, was_down = target, down
        self.execute(queue)
        assert not was_down
        return self

    def execute(self, queue):
        """Runs the queued moves one at a time, planning each backward from the end of a 15-move buffer."""
        blocks, previous = [], None
        for move, feed in queue:
            length = math.hypot(*move)
            unit = move / length
            acceleration = self.profile.acceleration / abs(unit).max()
            top = min(feed, self.profile.travel_speed / abs(unit).max())
            entry = 0
            if previous is not None:
                sine = math.sqrt(max(0.5 * (1 + previous @ unit), 0))
                entry = min(top, blocks[-1][2]) ** 2
                if sine < 0.999999:
                    change = unit - previous
                    lateral = self.profile.acceleration * math.hypot(*change) / abs(change).max()
                    entry = min(entry, lateral * self.profile.junction_deviation * sine / (1 - sine))
            blocks.append((length, acceleration, top, entry))
            previous = unit
        now = 0
        for index, (length, acceleration, top, _) in enumerate(blocks):
            leaving = 0
            for later_length, later_acceleration, _, entry in reversed(blocks[index + 1 : index + 16]):
                leaving = min(entry, leaving + 2 * later_acceleration * later_length)
            leaving = min(leaving, now + 2 * acceleration * length)
            along = np.linspace(0, length, 41)
            squares = np.minimum(now + 2 * acceleration * along, leaving + 2 * acceleration * (length - along))
            speeds = np.sqrt(np.minimum(squares, top**2))
            self.seconds += sum(length / 40 / ((before + after) / 2) for before, after in pairwise(speeds))
            now = leaving
        queue.clear()


def plotted(page, profile):
    """The strokes that the machine draws, in its own coordinates."""
    plotter = Plotter.load(profile)
    data = plotter.encode(page)
    if plotter.language == "svg":
        strokes = axidraw(data, plotter.bed)
    else:
        strokes = hp_plotter(data) if plotter.language == "hpgl" else Grbl(plotter).run(data).strokes
    return [np.array(stroke) for stroke in strokes]


@pytest.mark.parametrize("profile", PROFILES)
def test_a_plot_has_true_size_order_direction_and_dots(profile):
    line, stem, dot = plotted(page_of([(120, 20), (20, 20)], [(30, 30), (30, 60)], [(50, 50)]), profile)
    assert line[-1] - line[0] == pytest.approx([-100, 0], abs=0.03)
    assert stem[-1] - stem[0] == pytest.approx([0, 30 if "axidraw" in profile else -30], abs=0.03)
    assert 0 < np.ptp(dot, axis=0).max() < 0.2


@pytest.mark.parametrize(
    ("profile", "size", "turned"),
    [
        ("axidraw", (105, 148), False),
        ("axidraw", (148, 210), False),
        ("axidraw", (210, 297), True),
        ("axidraw", (215.9, 279.4), True),
        ("axidraw", (297, 210), False),
        ("axidraw", (150, 150), False),
        ("axidraw-a3", (210, 297), False),
        ("axidraw-a3", (297, 420), True),
        ("axidraw-a3", (420, 297), False),
        ("axidraw-a2", (420, 594), True),
        (Plotter("svg", (218, 300)), (297, 210), True),
        (Plotter("svg", (218, 300)), (210, 297), False),
    ],
)
def test_axidraw_draws_the_page_as_it_is_laid(profile, size, turned):
    width, height = size
    corners = [(10, 10), (width - 10, 10), (width - 10, height - 10)]
    (stroke,) = plotted(page_of(corners, size=size), profile)
    assert np.allclose(stroke, [(y, width - x) for x, y in corners] if turned else corners, atol=0.01)


def test_axidraw_refuses_a3_whose_writing_is_off_the_bed():
    with pytest.raises(ownhand.OptionError, match=r"bed of 300 x 218 mm by 59\.0 mm"):
        plotted(page_of([(20, 20), (60, 20)], size=(297, 420)), "axidraw")


@pytest.mark.parametrize("size", [(105, 148), (210, 297)])
def test_an_svg_profile_honours_its_paper_corner(size):
    page = page_of([(20, 20), (100, 140)], size=size)
    (moved,) = plotted(page, Plotter("svg", (300, 218), paper_corner=(3, 7)))
    assert np.allclose(moved, plotted(page, "axidraw")[0] + [3, 7], atol=0.01)


@pytest.mark.parametrize("profile", ["axidraw", "grbl-servo", "grbl-z", "hp7475a"])
@given(st.integers(60, 450), st.integers(60, 450), st.floats(0, 1), st.floats(0, 1))
def test_any_page_is_refused_or_drawn_whole_on_the_bed_and_never_mirrored(profile, width, height, across, down):
    corner = [across * (width - 40), down * (height - 30)]
    page = page_of(np.add([(0, 0), (40, 0), (40, 30)], corner), size=(width, height))
    try:
        (stroke,) = plotted(page, profile)
    except ownhand.OptionError as error:
        assert "bed" in str(error)
        assert profile == "hp7475a" or min(width, height) >= 218 or max(width, height) >= 300
        return
    first, second = np.diff(stroke, axis=0)
    clockwise = 1200 if profile == "axidraw" else -1200
    assert first[0] * second[1] - first[1] * second[0] == pytest.approx(clockwise, abs=3)
    assert (stroke >= 0).all() and (stroke <= Plotter.load(profile).bed).all()


def test_gcode_turns_a4_with_its_top_to_the_left():
    (stroke,) = plotted(page_of([(20, 30), (60, 30)], size=(210, 297)), "grbl-z")
    assert stroke.tolist() == [[30, 20], [30, 60]]


@pytest.mark.parametrize("profile", PROFILES)
def test_a_written_a4_page_fits_and_a_blank_one_draws_nothing(profile):
    assert len(plotted(ownhand.write("l", "neat", seed=1).pages[0], profile)) == 1
    assert plotted(page_of(), profile) == []
    assert Plotter.load(profile).seconds(page_of()) == 0


def test_vpype_measures_the_plotter_svg(tmp_path):
    import vpype

    Document((page_of([(20, 20), (120, 20)]),)).save(tmp_path / "a.svg", plotter="axidraw")
    lines, width, _ = vpype.read_svg(str(tmp_path / "a.svg"), quantization=0.1)
    assert (len(lines), lines.length() * 25.4 / 96, width * 25.4 / 96) == pytest.approx((1, 100, 150), abs=0.01)


@pytest.mark.parametrize("laser_mode", [False, True])
@pytest.mark.parametrize("profile", ["grbl-servo", "grbl-z"])
def test_grbl_lowers_the_pen_and_draws_at_the_drawing_speed(profile, laser_mode):
    plotter = Plotter.load(profile)
    machine = Grbl(plotter, laser_mode).run(plotter.encode(page_of([(1, 99), (2, 99)], [(5, 90), (5, 80)])))
    assert machine.strokes == [[(1, 1), (2, 1)], [(5, 10), (5, 20)]]
    assert machine.feeds == {35}


@pytest.mark.parametrize("start", ["", "G17", "G91\nG0 Z5", "G20"])
def test_gcode_is_in_absolute_millimetres_whatever_the_start(start):
    (stroke,) = plotted(page_of([(1, 99), (2, 99)]), Plotter(**SERVO, start=start))
    assert stroke.tolist() == [[1, 1], [2, 1]]


def test_hpgl_with_no_start_takes_a_pen_and_names_its_producer():
    data = Plotter("hpgl", (200, 200)).encode(page_of([(1, 99), (2, 99)]))
    assert hp_plotter(data) == [[[1, 1], [2, 1]]]
    assert bytes(map(int, re.search(rb"PU([\d,]+);", data)[1].split(b","))) == b"Ownhand\0"


@pytest.fixture(scope="module", params=[("neat", 3), ("flowing", 6)])
def written(request):
    hand, size = request.param
    return ownhand.write("Dear Ada, thank you!", hand, size=size, paper="a5", seed=1).pages[0]


@pytest.mark.parametrize("profile", ["grbl-servo", "grbl-z"])
@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"acceleration": 30},
        {"acceleration": 3000, "junction_deviation": 0.05, "drawing_speed": 80},
        {"pen_up": "G0 Z10", "pen_down": "G1 Z0 F300\nG4 P0.5"},
    ],
)
def test_the_time_is_that_of_grbls_planner(written, profile, changes):
    plotter = replace(Plotter.load(profile), **changes)
    assert plotter.seconds(written) == pytest.approx(Grbl(plotter).run(plotter.encode(written)).seconds, rel=0.1)


@pytest.mark.parametrize(
    ("changes", "lift"),
    [
        ({"pen_down": "m3 s90 (down)\ng04 p.2 ; G4 P9", "pen_up": "M5\nG4P0.1"}, 0.3),
        ({"pen_down": "M280 P0 S90\nG4 P150"}, 0.15),
        ({"pen_down": "G91 G1 Z-5 F300\nG90", "pen_up": "G91 G1 Z5\nG90"}, 2 * (5 / 5 + 5 / 200)),
        ({"pen_down": "G4 P1", "lift_seconds": 0.4}, 0.4),
    ],
)
def test_a_lift_takes_as_long_as_its_commands(changes, lift):
    page = page_of([(1, 99), (2, 99)])
    assert Plotter(**SERVO | changes).seconds(page) - Plotter(**SERVO).seconds(page) == pytest.approx(lift)


def test_a_users_profile(tmp_path):
    (tmp_path / "mine.toml").write_text('Language = "GCode"\nbed = [200, 200]\npen_up = "M3 S0"\npen_down = "M3 S1000"')
    assert Plotter.load(tmp_path / "mine.toml") == Plotter(**SERVO)


@pytest.mark.parametrize(
    "line", ['bed = "large"', "bed = [true, true]", "bed = [nan, 1]", "bed = [1, 1]\nacceleration = 0", "beds = 1", "["]
)
def test_a_bad_profile_is_refused_by_name(tmp_path, line):
    (tmp_path / "mine.toml").write_text(f'language = "hpgl"\n{line}')
    with pytest.raises(ownhand.FileError, match=r"mine\.toml"):
        Plotter.load(tmp_path / "mine.toml")


@pytest.mark.parametrize("profile", [3, None, b"axidraw", ["axidraw"], {"bed": 1}, "", ".", "a\0", "axi"])
def test_what_is_no_profile_is_an_option_error(profile):
    with pytest.raises(ownhand.OptionError, match="axidraw"):
        Plotter.load(profile)


@pytest.mark.parametrize("changes", [{"language": "dxf"}, {"bed": 200}, {"drawing_speed": 0}, {"pen_up": ""}])
def test_a_plotter_made_in_python_is_checked_too(changes):
    with pytest.raises(ownhand.OptionError):
        Plotter(**SERVO | changes)
