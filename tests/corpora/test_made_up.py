import numpy as np
import pytest
from corpus_files import save_table
from hypothesis import given, settings
from hypothesis import strategies as st

import ownhand
from ownhand import Ink
from ownhand.corpora import find_corpora
from ownhand.corpora.made_up import copybook
from ownhand.corpora.made_up.corpus import CHARACTERS, LINES, with_pen_ink
from ownhand.corpora.made_up.glyphs import glyphs_of_font, without_needless_lifts
from ownhand.corpora.made_up.writers import from_copybook, from_font
from ownhand.scripts import LATIN

FONT = """<svg xmlns="http://www.w3.org/2000/svg"><font horiz-adv-x="150">
<glyph unicode="x" d="M0 100L100 0M100 100L0 0"/><glyph unicode="r" d="M0 100L0 0M0 60L40 100L80 90"/></font></svg>"""


def test_the_copybook_has_every_plain_character_printed_and_every_letter_joined():
    printed = copybook.PRINTED_SMALL | copybook.PRINTED_CAPITALS | copybook.DIGITS | copybook.SIGNS
    assert printed.keys() == set(LATIN.plain)
    assert (copybook.JOINED_SMALL | copybook.JOINED_CAPITALS).keys() == set(filter(str.isalpha, LATIN.plain))


@settings(max_examples=30)
@given(st.integers(0, 10**6), st.lists(st.text(LATIN.plain + "éïçÅ", min_size=1, max_size=6), min_size=1, max_size=4))
def test_every_letter_has_ink_and_the_words_run_left_to_right(seed, words):
    rng = np.random.default_rng(seed)
    ink = from_copybook(rng).line(words, rng)
    assert set(ink.letters) == set(range(len("".join(words)))) and np.isfinite(ink.points).all()
    word_of_point = np.repeat(np.arange(len(words)), [len(word) for word in words])[ink.letters]
    assert (np.diff(word_of_point) >= 0).all()


def test_made_up_writing_can_be_read():
    rng = np.random.default_rng(0)
    words = "the quick brown fox jumps over the lazy dog".split()
    read = [word for _ in range(4) for word in ownhand.read(from_copybook(rng).line(words, rng)).text.split()]
    assert sum(word in words for word in read) >= 0.8 * 4 * len(words)


def test_a_pen_goes_back_up_a_fonts_stem_but_lifts_for_a_crossing(tmp_path):
    (tmp_path / "font.svg").write_text(FONT)
    font = glyphs_of_font(tmp_path / "font.svg")
    assert len(without_needless_lifts(font["r"].ink)) == 1 and len(without_needless_lifts(font["x"].ink)) == 2
    writer = from_font(font, np.random.default_rng(0))
    assert writer.can_write("xr") and not writer.can_write("xa")


def test_a_file_that_is_no_font_is_named(tmp_path):
    (tmp_path / "drawing.svg").write_text("<svg/>")
    with pytest.raises(ownhand.FileError, match=r"drawing\.svg.*no SVG font"):
        glyphs_of_font(tmp_path / "drawing.svg")


def test_made_up_ink_joins_only_data_without_pen_lines(corpora, tmp_path):
    save_table(tmp_path / "lines" / "t.parquet", [{"writer": "a", "split": "train", "text": "a b", "image": b""}])
    assert [corpus.name for corpus in with_pen_ink(find_corpora(tmp_path))] == ["lines/t", LINES, CHARACTERS]
    assert LINES not in [corpus.name for corpus in with_pen_ink(find_corpora(corpora))]


def test_held_out_writers_are_others_and_a_split_repeats():
    lines, _ = with_pen_ink([])
    train, again, dev = (Ink.chain([line.ink for line in lines.lines(split, 1)]) for split in ("train", "train", "dev"))
    assert np.array_equal(train.points, again.points) and not np.array_equal(train.points, dev.points)
