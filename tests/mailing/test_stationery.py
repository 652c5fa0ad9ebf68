"""Merges of cards and envelopes."""

import re
import warnings
from pathlib import Path

import pypdfium2
import pytest
from lxml import etree

import ownhand
from ownhand import OptionError, TextError
from ownhand.api.merging import orders

SHORT, LONG, TOO_LONG = "Thanks", "Thank you all. " * 5, "Thank you all. " * 20
CARD = {"paper": "70x40mm", "engine": "spline", "seed": 1}


def rows(*notes):
    return [{"Note": note} for note in notes]


def text_of(path):
    return etree.parse(path).findtext("{*}desc")


def test_each_row_is_fitted_alone_and_the_proof_shows_it(tmp_path):
    told = []
    cards, proof = ownhand.merge(
        "{Note}",
        rows(SHORT, LONG, SHORT),
        output=tmp_path / "a.pdf",
        proof=tmp_path / "b.pdf",
        fit=True,
        notify=told.append,
        **CARD,
    )
    assert len(pypdfium2.PdfDocument(cards)) == 3
    assert len(told) == 1 and told[0].startswith("Shrank the writing of row 2 to")
    captions = pypdfium2.PdfDocument(proof)[0].get_textpage().get_text_bounded()
    assert re.fullmatch(r"Row 1\s+Row 2, shrunk to \d\.\d mm\s+Row 3", captions)


def test_shrinking_gives_no_warning_and_a_proof_may_be_all(tmp_path):
    with warnings.catch_warnings(action="error"):
        assert ownhand.merge("{Note}", rows(LONG), proof=tmp_path / "p.pdf", fit=True, **CARD) == [tmp_path / "p.pdf"]


def test_rows_that_run_to_more_pages_are_named(tmp_path):
    with pytest.warns(UserWarning, match=r"Row 2 ran to \d pages, where the rest have 1 page"):
        ownhand.merge("{Note}", rows(SHORT, LONG, SHORT), output=tmp_path / "a.pdf", **CARD)


def test_rows_that_cannot_fit_are_all_named_before_any_is_saved(tmp_path):
    with pytest.raises(TextError, match=r"^row 2: .*mm too high.*; row 4: .*--min-size$"):
        ownhand.merge("{Note}", rows(SHORT, TOO_LONG, SHORT, TOO_LONG), out_dir=tmp_path / "out", fit=True, **CARD)
    assert not list(tmp_path.iterdir())


def test_a_row_that_fails_only_later_is_named_and_resume_mends_it(tmp_path, monkeypatch):
    monkeypatch.setattr(orders.Orders, "_try_longest", lambda *_: None)
    options = {"out_dir": tmp_path, "fit": True, "resume": True, **CARD}
    with pytest.raises(TextError, match="row 2"):
        ownhand.merge("{Note}", rows(SHORT, TOO_LONG, SHORT), **options)
    assert ownhand.merge("{Note}", rows(SHORT, SHORT, SHORT), **options) == [tmp_path / "0002.pdf"]


def test_imposed_rows_share_sheets_and_resume_redoes_one_sheet(tmp_path):
    options = {**CARD, "paper": "postcard", "impose": "a4", "out_dir": tmp_path, "format": "svg", "resume": True}
    sheets = ownhand.merge("{Note}", rows(*"abcde"), **options)
    assert [text_of(sheet).split() for sheet in sheets] == [list("abcd"), ["e"]]
    assert ownhand.merge("{Note}", rows(*"abcdf"), **options) == sheets[1:]
    with pytest.raises(OptionError, match="--name"):
        ownhand.merge("{Note}", rows("a"), name="{Note}", **options)


def test_a_return_address_has_fields_and_is_written_afresh(tmp_path):
    guests = [{"To": "Jo", "From": "Ada"}] * 2
    options = {**CARD, "paper": "c6", "return_address": "{From}\\nLeeds", "out_dir": tmp_path, "plotter": "axidraw"}
    first, second = ownhand.merge("{To}", guests, **options)
    assert text_of(first) == text_of(second) == "Jo\nAda\nLeeds"
    assert first.read_text().splitlines()[-3] != second.read_text().splitlines()[-3]


def test_a_return_address_that_cannot_fit_is_no_fault_of_a_row(tmp_path):
    with pytest.raises(TextError, match=r"^the return address: the text does not fit"):
        ownhand.merge("{Note}", rows("Jo"), out_dir=tmp_path, paper="c6", return_address="a\n" * 15, engine="spline")


def test_a_plotter_picks_the_format_and_the_times_add_up(command):
    Path("card.toml").write_text(
        "[[box]]\ntext = '{Note}'\nbox = [5, 5, 60, 30]\n[[box]]\ntext = '{P?}'\nbox = [5, 40, 60, 30]"
    )
    Path("t.csv").write_text("Note,P\n" + "Thank you,\n" * 3)
    options = ["--layout", "card.toml", "--engine", "spline", "--plotter", "grbl-z", "--workers", 1, "--seed", 1]
    status, output, _ = command("merge", "t.csv", *options, "--out-dir", "out")
    assert status == 0 and sorted(path.name for path in Path("out").glob("0*")) == [f"000{n}.gcode" for n in (1, 2, 3)]
    minutes, seconds = map(int, re.fullmatch(r"Plotting time: about (\d+) min (\d+) s in all\n", output).groups())
    (one,) = ownhand.write("Thank you", box=(5, 5, 60, 30), engine="spline", seed=1).pages
    assert 60 * minutes + seconds == pytest.approx(3 * ownhand.Plotter.load("grbl-z").seconds(one), rel=0.25)
    assert "--out-dir" in command("merge", "t.csv", *options, "-o", "all.pdf")[2]
