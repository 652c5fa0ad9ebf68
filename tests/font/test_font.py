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
from ownhand.font.line_box import line_box_of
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


def test_the_metrics_are_those_of_a_text_font(font):
    opened = TTFont(io.BytesIO(font.encode("ttf")))
    os2, hhea = opened["OS/2"], opened["hhea"]
    line = os2.usWinAscent + os2.usWinDescent
    assert 1200 <= line <= 1500
    assert line == hhea.ascent - hhea.descent + hhea.lineGap == os2.sTypoAscender - os2.sTypoDescender
    assert 250 <= opened["hmtx"][opened.getBestCmap()[ord(" ")]][0] <= 450
    assert 0 < os2.ySubscriptYOffset < os2.ySuperscriptYOffset < os2.ySuperscriptYSize < 1000
    assert os2.usMaxContext == 2
    latin_1, latin_2, cyrillic, greek, hebrew, vietnamese = 0, 1, 2, 3, 5, 8
    assert {latin_1, latin_2, cyrillic, greek, vietnamese} <= os2.getCodePageRanges()
    assert hebrew not in os2.getCodePageRanges()
    assert {*range(0x100, 0x180), *map(ord, "ﬁ℃\N{OHM SIGN}")} <= set(opened.getBestCmap())


@pytest.mark.parametrize("name", ownhand.built_in_hands())
def test_every_hand_fits_a_usual_line(name):
    box = line_box_of(ownhand.Hand.load(name).model.spline, size=1, weight=1)
    assert 1200 <= box.ascent + box.descent <= 1500


def test_size_weight_and_spacing(font, cursive):
    options = {"size": 1.2, "weight": 1.5, "letter_spacing": 1.4, "word_spacing": 2, "line_spacing": 1.25}
    changed = ownhand.make_font(cursive, **options)
    before, after = (TTFont(io.BytesIO(made.encode("ttf"))) for made in (font, changed))
    x_height = after["OS/2"].sxHeight
    assert x_height == pytest.approx(1.2 * before["OS/2"].sxHeight, rel=0.06)
    assert after["OS/2"].yStrikeoutSize == pytest.approx(1.5 * 0.125 * x_height, abs=1)
    assert after["hhea"].lineGap == pytest.approx((after["hhea"].ascent - after["hhea"].descent) / 4, abs=1)
    assert after["hmtx"]["space"][0] == pytest.approx(2 * 1.2 * before["hmtx"]["space"][0], rel=0.06)
    advance_before = before["hmtx"]["H"][0] / before["OS/2"].sxHeight
    assert after["hmtx"]["H"][0] / x_height == pytest.approx(advance_before + 0.4, abs=0.02)
    assert -after["OS/2"].usWinDescent <= after["head"].yMin < after["head"].yMax <= after["OS/2"].usWinAscent


@pytest.mark.parametrize("option", ["size", "weight", "letter_spacing", "word_spacing", "line_spacing"])
@pytest.mark.parametrize("value", [0, 12, float("nan"), "1"])
def test_an_option_out_of_range_is_refused(option, value):
    with pytest.raises(ownhand.OptionError, match=option.replace("_", " ")):
        ownhand.make_font("neat", **{option: value})


def test_a_font_shows_itself_in_jupyter(font):
    assert font._repr_png_().startswith(b"\x89PNG") and "best" in repr(font)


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
