import io
from functools import cache
from itertools import pairwise, product

import ots
import pathops
import pytest
import uharfbuzz as hb
from fontTools.pens.transformPen import TransformPen
from fontTools.ttLib import TTFont
from lxml import etree

import ownhand
from ownhand.font.joining import joining_of
from ownhand.scripts import LATIN

NAME = 'Zoë\'s "best" <hand>'


@pytest.fixture(scope="module")
def font(cursive):
    return ownhand.make_font(cursive, name=NAME)


@pytest.fixture(scope="module")
def shape(font):
    """The glyph numbers of a text, and their outlines in place."""
    face = hb.Font(hb.Face(font.encode("ttf")))

    @cache
    def outline(glyph, x):
        face.draw_glyph_with_pen(glyph, TransformPen((path := pathops.Path()).getPen(), (1, 0, 0, 1, x, 0)))
        return path

    def shaped(text, **features):
        buffer, x, paths = hb.Buffer(), 0, []
        buffer.add_str(text)
        buffer.guess_segment_properties()
        hb.shape(face, buffer, features)
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions):
            paths.append(outline(info.codepoint, x))
            x += place.x_advance
        return [info.codepoint for info in buffer.glyph_infos], paths

    return shaped


def touch(first, second):
    """Whether a point on either outline lies inside the other. Skia's own intersection now and then finds nothing."""
    ends = ((other, points[-1]) for one, other in ((first, second), (second, first)) for _, points in one if points)
    return any(other.contains(point) for other, point in ends)


@pytest.mark.parametrize("kind", ["ttf", "otf", "woff2"])
def test_the_sanitizer_accepts_it(font, cursive, tmp_path, kind):
    font.save(path := tmp_path / f"a.{kind}")
    assert ots.sanitize(str(path), str(tmp_path / "out"), capture_output=True).returncode == 0
    opened = TTFont(path)
    assert path.stat().st_size < 600_000 and opened["name"].getDebugName(1) == NAME and opened["OS/2"].fsType == 0
    assert set(map(ord, cursive.characters)) <= set(opened.getBestCmap())
    assert -opened["OS/2"].usWinDescent <= opened["head"].yMin < opened["head"].yMax <= opened["OS/2"].usWinAscent


def test_every_joined_pair_has_touching_ink(shape, cursive):
    followers = joining_of(cursive.model.spline).followers
    joined = [a + b for a, b in product(LATIN.small_letters, LATIN.small_letters) if b in followers.get(a, "")]
    assert len(joined) > 550
    for before in ("", "a", "o ", "oo"):
        assert [pair for pair in [*joined, "né", "én", "üb"] if not touch(*shape(before + pair)[1][-2:])] == []


def test_doubled_letters_differ_and_no_cycle_shows(shape):
    glyphs, _ = shape("little bookkeeper " * 6)
    assert all(a != b for a, b in pairwise(glyphs))
    assert len({tuple(glyphs[at : at + 18]) for at in range(0, len(glyphs), 18)}) == 6
    assert len(set(shape("7" * 12)[0])) == 3


def test_outlines_have_no_overlaps_and_run_clockwise(shape):
    for path in shape("abdefgkx8B@&")[1]:
        assert path.clockwise and pathops.simplify(path).area == pytest.approx(path.area, rel=0.005)


def test_punctuation_keeps_its_height_and_stays_clear(shape):
    _, paths = shape('"Well, it\'s 5.30."')
    quote, comma, stop = paths[0].bounds, paths[5].bounds, paths[13].bounds
    assert quote[1] > 300 > 150 > stop[3] and comma[1] < -40 and stop[2] - stop[0] < 150
    assert not any(touch(a, b) for a, b in pairwise(paths[12:]))


def test_harfbuzz_accepts_the_rules_of_a_printed_hand():
    face = hb.Face(ownhand.make_font("neat").encode("ttf"))
    assert face.has_layout_substitution and face.has_layout_positioning
    assert set(map(ord, "½ệĐʼ\u202f")) <= set(face.unicodes)


def test_regular_and_bold_are_one_family():
    regular, bold = (TTFont(io.BytesIO(ownhand.make_font("neat", bold=on).encode("ttf"))) for on in (False, True))
    assert [[own["name"].getDebugName(at) for at in (1, 2, 6)] for own in (regular, bold)] == [
        ["neat", "Regular", "neat-Regular"],
        ["neat", "Bold", "neat-Bold"],
    ]
    assert (bold["OS/2"].usWeightClass, bold["head"].macStyle, bold["OS/2"].fsSelection & 0x60) == (700, 1, 0x20)


def test_the_single_line_font_and_the_specimens(font, tmp_path):
    font.save(tmp_path / "a.svg", specimen_path=tmp_path / "a.html")
    font.save(tmp_path / "a.svg", specimen_path=tmp_path / "a.png")
    svg = etree.parse(tmp_path / "a.svg")
    path = svg.find(".//{*}glyph[@unicode='l']").get("d")
    assert path.count("M") == 1 and "Z" not in path and svg.find(".//{*}font-face").get("font-family") == NAME
    assert etree.HTML((tmp_path / "a.html").read_text()).findtext(".//h1") == NAME
    assert "quick brown" in ownhand.read(tmp_path / "a.png").text
