from dataclasses import replace

import numpy as np
import pytest
from corpus_files import DEV, TRAIN, pen_row, save_table
from hypothesis import given
from hypothesis import strategies as st

import ownhand
from ownhand import Ink
from ownhand.corpora import Unit, find_corpora
from ownhand.corpora.corpus import has_editor_marks, subset
from ownhand.corpora.samples import held_out_writers
from ownhand.corpora.typewriting import is_typewritten
from ownhand.letters.line import LabelledLine, Medium, Origin

STROKE = Ink.of([[(0, 0), (1, 1)]])
TEXT = "the harbour every morning"


def writers_in(corpus, split):
    return {line.origin.writer for line in corpus.lines(split)}


def test_dev_writers_are_never_trained_on(corpora):
    for corpus in find_corpora(corpora):
        assert writers_in(corpus, "train") == set(TRAIN) and writers_in(corpus, "dev") == set(DEV)


def test_a_writer_with_any_dev_row_is_held_out_whole(tmp_path):
    rows = [("a", "train"), ("a", "dev"), ("b", "train")]
    save_table(tmp_path / "ink" / "t.parquet", [pen_row(writer, split, TEXT, STROKE) for writer, split in rows])
    assert writers_in(find_corpora(tmp_path)[0], "train") == {"b"}


@pytest.mark.parametrize(("text", "unit"), [("a", Unit.CHARACTER), ("word", Unit.WORD), (TEXT, Unit.LINE)])
def test_a_tables_unit_is_told_by_its_texts_and_not_its_name(tmp_path, text, unit):
    save_table(tmp_path / "more" / "ink" / "chars_words.parquet", [pen_row("a", "train", text, STROKE)])
    assert [(corpus.name, corpus.unit) for corpus in find_corpora(tmp_path)] == [("more/ink/chars_words", unit)]


def test_a_table_without_its_columns_is_refused(tmp_path):
    save_table(tmp_path / "ink" / "t.parquet", [{"text": TEXT}])
    with pytest.raises(ownhand.FileError, match="stroke_ends"):
        find_corpora(tmp_path)[0].lines("train")


@pytest.mark.parametrize(("widths", "is_typed"), [([1, 1, 1], True), ([0.5, 1, 1.6], False)])
def test_a_typewriter_is_known_by_its_even_pitch(widths, is_typed):
    text = "unmistakably illuminated"
    edges = np.cumsum([0, *np.resize(widths, len(text))])
    strokes = [[(edges[at], 0), (edges[at + 1] - 0.2, 1)] for at, char in enumerate(text) if char != " "]
    ink = replace(Ink.of(strokes), letters=np.repeat(np.arange(len(strokes)), 2))
    assert is_typewritten([LabelledLine(text, Origin(Medium.PHOTO), ink)] * 3) == is_typed


def test_marks_that_are_not_on_the_page_are_known():
    assert all(map(has_editor_marks, ["q@u@i@c@k@", "mine@", "a # word"]))
    assert not any(map(has_editor_marks, ["@", "#", "ada@example.org", "3 @ $5"]))


@given(st.lists(st.tuples(st.integers(0, 5), st.integers()), unique=True), st.integers(1, 50))
def test_a_subset_keeps_to_its_limit_and_invents_nothing(items, most):
    chosen = subset(items, lambda item: item[0], most)
    assert len(set(chosen)) == len(chosen) <= most and set(chosen) <= set(items) and bool(chosen) == bool(items)


@given(st.sets(st.text(min_size=1, max_size=5), min_size=2, max_size=40))
def test_some_writers_are_held_out_and_some_are_not(writers):
    held_out = held_out_writers(writers)
    assert set() < held_out < writers and held_out == held_out_writers(sorted(writers, reverse=True))


def test_a_folder_of_samples_is_split_by_its_true_writers(tmp_path, note):
    for folder in ("first/2025", "first/2026", "second/2025"):
        (tmp_path / folder).mkdir(parents=True)
        note[1].save(tmp_path / folder / "page.png")
        (tmp_path / folder / "page.txt").write_text(note[0].replace("\n", " "))
    (corpus,) = find_corpora(tmp_path)
    train, dev = corpus.lines("train"), corpus.lines("dev")
    assert sorted(line.text for line in train + dev) == sorted(3 * note[0].splitlines())
    writers = [{line.origin.writer for line in lines} for lines in (train, dev)]
    assert sorted(writers, key=min) == [{"first"}, {"second"}]


def test_the_iam_ondb_download_names_its_writers_apart_from_its_folders(tmp_path):
    strokes = ownhand.write(TEXT, seed=1).pages[0].ink.strokes
    xml = "".join("<Stroke>" + "".join(f'<Point x="{x}" y="{y}"/>' for x, y in s) + "</Stroke>" for s in strokes)
    recording = f"<WhiteboardCaptureSession>{xml}</WhiteboardCaptureSession>"
    for copy, writer in (("u", 10027), ("x", 10031)):
        files = {
            f"lineStrokes/a01/a01-000/a01-000{copy}-02.xml": recording,
            f"ascii/a01/a01-000/a01-000{copy}.txt": f"OCR:\n\nprinted\n\nCSR:\n\nfirst line\n{TEXT}\n",
            f"original/a01/a01-000/strokes{copy}.xml": f'<General><Form writerID="{writer}"/></General>',
        }
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(content)
    (corpus,) = find_corpora(tmp_path)
    (train,), (dev,) = corpus.lines("train"), corpus.lines("dev")
    assert train.text == dev.text == TEXT and {train.origin.writer, dev.origin.writer} == {"10027", "10031"}
