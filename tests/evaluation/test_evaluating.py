import json

import pytest
from corpus_files import pen_row, save_table
from hypothesis import given
from hypothesis import strategies as st

import ownhand
from ownhand.evaluation.reading import character_error_rate, edit_distance

TEXTS = st.text("abc", max_size=6)


def by_definition(first, second):
    if not first or not second:
        return len(first + second)
    replaced = by_definition(first[1:], second[1:]) + (first[0] != second[0])
    return min(replaced, by_definition(first[1:], second) + 1, by_definition(first, second[1:]) + 1)


@given(TEXTS, TEXTS)
def test_edit_distance_is_levenshteins(first, second):
    assert edit_distance(first, second) == by_definition(first, second)


def test_the_error_rate_ignores_only_how_punctuation_is_set():
    assert character_error_rate(["it ’s so ,\nyes", "abcdefghi"], ["it's so, yes", "abcdefghI"]) == 5


def test_it_measures_reading_tracing_cuts_and_likeness(command, corpora):
    status, printed, _ = command("evaluate", "--data", corpora, "--lines", 12, "--json")
    results = json.loads(printed)
    assert status == 0 and results["reading"]["lines"]["ink/prose"]["CER, %"] < 5
    assert results["tracing"]["pen lines drawn as photos"]["ink/prose"]["true line found, %"] > 85
    assert results["cuts"]["rows of single characters"]["ink/singles"]["points in the right letter, %"] > 85
    likeness = results["likeness"]["ink/prose"]
    assert likeness["real"]["writers"] == 2 and likeness["written"]["identified, %"] > 80


def test_wrong_labels_show(tmp_path):
    ink = ownhand.write("the harbour every morning", seed=1).pages[0].ink
    save_table(tmp_path / "ink" / "t.parquet", [pen_row("a", "dev", "six quick jugs of black wax", ink)])
    results = ownhand.evaluate(tmp_path, ["reading", "cuts"])
    assert results["reading"]["lines"]["ink/t"]["CER, %"] > 60
    assert results["cuts"]["lines"]["ink/t"]["letters sure, %"] < 30


def test_data_with_no_held_out_writer_is_refused(tmp_path):
    save_table(tmp_path / "ink" / "t.parquet", [pen_row("a", "train", "a line", ownhand.write("a line").pages[0].ink)])
    with pytest.raises(ownhand.FileError, match="no held-out writers"):
        ownhand.evaluate(tmp_path)
