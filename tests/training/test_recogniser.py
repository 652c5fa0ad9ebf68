import shutil
from pathlib import Path
from xml.sax.saxutils import quoteattr

import numpy as np
import pytest
import reportlab
import torch
from hypothesis import given
from hypothesis import strategies as st
from making import likeness

import ownhand
from ownhand.corpora import find_corpora
from ownhand.corpora.normalising import placed_characters
from ownhand.evaluation.reading import read_line
from ownhand.reading.ctc import ALPHABET, BULLET, CROSSED_OUT
from ownhand.reading.recogniser import HEIGHT
from ownhand.training.recogniser.examples import augment, example_of
from ownhand.training.recogniser.lettering import lettering_of_font, letterings_of_writers
from ownhand.training.recogniser.marks import add_marks
from ownhand.training.recogniser.network import SIGNATURE, Recogniser, load_earlier
from ownhand.training.recogniser.synthetic import synthetic_lines
from ownhand.training.weights import export


@pytest.fixture(scope="module")
def singles(corpora):
    [corpus] = [corpus for corpus in find_corpora(corpora) if corpus.name == "ink/singles"]
    return placed_characters(corpus.lines("train"))


def svg_glyph(character):
    paths = ["M" + " ".join(f"{300 * x:.0f},{-300 * y:.0f}" for x, y in stroke) for stroke in character.ink.strokes]
    advance = 300 * character.ink.points[:, 0].max() + 90
    return f'<glyph unicode={quoteattr(character.text)} horiz-adv-x="{advance}" d="{" ".join(paths)}"/>'


@pytest.fixture(scope="module")
def fonts(singles, tmp_path_factory):
    folder = tmp_path_factory.mktemp("data") / "fonts" / "ours"
    folder.mkdir(parents=True)
    shutil.copy(Path(reportlab.__file__).with_name("fonts") / "Vera.ttf", folder)
    glyphs = "".join(svg_glyph(character) for character in singles if character.origin.writer == "neat")
    (folder / "neat.svg").write_text(f'<svg xmlns="http://www.w3.org/2000/svg"><font>{glyphs}</font></svg>')
    return folder


@pytest.fixture(scope="module")
def letterings(fonts, singles):
    of_fonts = {path.suffix: lettering_of_font(path) for path in fonts.iterdir()}
    return of_fonts | {"print": letterings_of_writers(singles)[0]}


@pytest.mark.parametrize("kind", [".ttf", ".svg", "print"])
def test_a_synthetic_line_says_what_its_label_does(letterings, kind):
    lines = synthetic_lines([letterings[kind]], 10, np.random.default_rng(0))
    assert len(lines) >= 8
    assert np.mean([likeness(read_line(line).lower(), line.text.lower()) for line in lines]) > 0.8


@given(st.integers(0, 2**32))
def test_an_augmented_line_can_be_spelt_in_its_frames(letterings, seed):
    rng = np.random.default_rng(seed)
    for example in filter(None, map(example_of, synthetic_lines([letterings["print"]], 1, rng))):
        strip, text = augment(example, 1, rng)
        assert len(strip) == HEIGHT and strip.shape[1] / 8 > len(text) and np.isfinite(strip).all()
        assert set(text) <= set(ALPHABET)


def test_the_word_that_is_struck_through_is_the_one_that_leaves_the_label():
    strip = np.zeros((HEIGHT, 300), np.float32)
    for left in (10, 110, 210):
        strip[18:30, left : left + 60 : 4] = 1
    struck = set()
    for seed in range(200):
        marked, text = add_marks(strip, "one two three", np.random.default_rng(seed))
        if CROSSED_OUT in text and BULLET not in text:
            index = text.split().index(CROSSED_OUT)
            assert np.flatnonzero((marked - strip).reshape(HEIGHT, 3, 100)[:, :, 15:65].sum((0, 2))).tolist() == [index]
            struck.add(index)
    assert struck == {0, 1, 2}


def test_a_folder_of_fonts_is_a_corpus_beside_the_writing(fonts, note):
    data = fonts.parents[1]
    with pytest.raises(ownhand.FileError, match="no Parquet tables"):
        find_corpora(data)
    text, picture = note
    picture.save(data / "note.png")
    (data / "note.txt").write_text(text)
    assert [(corpus.name, len(corpus.files)) for corpus in find_corpora(data)] == [("samples", 2), ("fonts/ours", 2)]


@pytest.mark.parametrize(("name", "content"), [("a.ttf", b"no font"), ("a.otf", b""), ("a.svg", b"<svg/>")])
def test_a_file_that_is_no_font_is_named(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ownhand.FileError, match=name):
        lettering_of_font(tmp_path / name)


def test_a_recogniser_goes_on_from_one_with_fewer_classes():
    alphabet = ALPHABET.replace("ř", "")
    earlier, network = Recogniser(alphabet), Recogniser()
    load_earlier(network, [export(earlier, SIGNATURE)], alphabet)
    with torch.no_grad():
        before, after = (model(torch.ones(1, 1, HEIGHT, 64))[0] for model in (earlier, network))
    assert torch.allclose(after[:, [ALPHABET.index(char) for char in alphabet]], before, atol=0.02)
    assert (after[:, ALPHABET.index("ř")] < after[:, ALPHABET.index("r")] - 3).all()
