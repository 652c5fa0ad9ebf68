import subprocess
import sys
import time
import warnings
from datetime import date
from decimal import Decimal
from pathlib import Path

import numpy as np
import openpyxl
import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from spreadsheets import converted_by_libreoffice, needs_libreoffice, shown_by_libreoffice

import ownhand
from ownhand.mailing.names import file_stems
from ownhand.mailing.records import records_of
from ownhand.mailing.template import Template

LETTER = "Dear {First name}, {Code}"
NAMES = Template(LETTER).names


@pytest.fixture
def table(tmp_path):
    (path := tmp_path / "people.csv").write_text("First name,Code\n" + "".join(f"Ada,{n % 2}\n" for n in range(20)))
    return path


def texts(paths):
    return [etree.parse(path).findtext("{*}desc") for path in paths]


@pytest.mark.parametrize(
    "content",
    [
        "First name,Code\nZoë,01234\n".encode(),
        "\ufeffFIRST NAME;code\r\n\r\nZoë;01234\r\n;\r\n".encode(),
        'Guests, 2027;;\n\nNote;first_name;Code \n"a;b";Zoë;01234'.encode("cp1252"),
        "Code\tFirst name\r01234\t Zoë \r".encode("utf-16"),
        "sep=|\nFirst name|Code\nZoë|01234".encode(),
    ],
)
def test_tables_as_people_save_them(tmp_path, content):
    (tmp_path / "t.csv").write_bytes(content)
    assert [record.cells for record in records_of(tmp_path / "t.csv", NAMES)] == [{"firstname": "Zoë", "code": "01234"}]


def test_a_workbook_appears_as_the_sheet_shows_it(tmp_path):
    book = openpyxl.Workbook()
    sheet = book.create_sheet()
    for row in (["Guests"], [], ["First name", "Code"], ["Ada", 1234, "a note"], ["Bo", date(2027, 3, 4)]):
        sheet.append(row)
    sheet["B4"].number_format, sheet["B5"].number_format = "00000", "d mmmm yyyy"
    book.save(tmp_path / "t.xlsx")
    made = ownhand.merge(LETTER, tmp_path / "t.xlsx", out_dir=tmp_path, format="svg")
    assert texts(made) == ["Dear Ada, 01234", "Dear Bo, 4 March 2027"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("First name,Code\nAda,1\n,2\n漢,3", "row 3: “First name” is empty; row 4.*漢"),
        ("Name,Code\nAda,1", "no column is called “First name”"),
        ("First name,Code,CODE\nAda,1,2", "two columns"),
        ("First name,Code\nAda, Bo,1", "row 2 has more cells"),
        ("First name,Code\n", "no row"),
    ],
)
def test_every_row_is_checked_before_any_is_written(tmp_path, content, message):
    (tmp_path / "t.csv").write_text(content, "utf-8")
    with pytest.raises(ownhand.OwnhandError, match=message):
        ownhand.merge(LETTER, tmp_path / "t.csv", out_dir=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_cell_is_only_ever_text(tmp_path):
    (tmp_path / "t.csv").write_text("First name,Code\n../../{Code},*=1+1*\n")
    made = ownhand.merge(
        LETTER, tmp_path / "t.csv", out_dir=tmp_path / "out", format="svg", name="{First name}", markup=True
    )
    assert made[0].parent == tmp_path / "out" and texts(made) == ["Dear ../../{Code}, *=1+1*"]


def test_an_optional_field_takes_its_line_with_it(tmp_path):
    made = ownhand.merge("{A} {{x}}\n{B?}\nend", [{"A": 1, "B": None}], out_dir=tmp_path, format="svg")
    assert texts(made) == ["1 {x}\nend"]


@given(st.lists(st.text("aA./\\ :\0é") | st.sampled_from(["CON", "a page 2", "A (2)", "a (2) page 2"]), max_size=8))
def test_file_names_are_safe_and_distinct(names):
    stems = list(file_stems(names))
    assert len({stem.casefold() for stem in stems}) == len(names)
    pages = {f"{stem} page 2".casefold() for stem in stems}
    assert pages.isdisjoint(stem.casefold() for stem in stems)
    assert all(stem and Path(stem).name == stem and stem[0] != "." and stem != "CON" for stem in stems)


def test_letters_all_differ_and_a_seed_repeats_them_on_any_workers(table, tmp_path):
    one, two = (ownhand.merge(LETTER, table, out_dir=tmp_path / str(n), seed=5, workers=n) for n in (1, 2))
    assert one[0].name == "0001.pdf" and len({path.read_bytes() for path in one}) == 20
    assert [path.read_bytes() for path in one] == [path.read_bytes() for path in two]


def test_a_run_resumes(table, tmp_path):
    made = ownhand.merge(LETTER, table, out_dir=tmp_path / "out", seed=5)
    lost = made[7].read_bytes()
    made[7].unlink()
    assert ownhand.merge(LETTER, table, out_dir=tmp_path / "out", seed=5, resume=True) == [made[7]]
    assert made[7].read_bytes() == lost


def test_one_pdf(table, tmp_path):
    first, again = (ownhand.merge(LETTER, table, output=tmp_path / f"{n}.pdf", seed=5)[0].read_bytes() for n in (1, 2))
    assert first == again and len(pypdfium2.PdfDocument(first)) == 20


def test_a_cluster_that_loses_a_worker_still_delivers_every_letter_once(table, tmp_path):
    from distributed import LocalCluster

    table.write_text("First name,Code\n" + "Ada,1\n" * 120)
    with LocalCluster(
        n_workers=0, host="127.0.0.1", protocol="tcp", dashboard_address="127.0.0.1:0", processes=False
    ) as cluster:
        start = [
            sys.executable,
            "-m",
            "distributed.cli.dask_worker",
            cluster.scheduler_address,
            "--no-nanny",
            "--no-dashboard",
        ]
        workers = [
            subprocess.Popen([*start, "--nthreads=1", "--host=127.0.0.1"], stderr=subprocess.DEVNULL) for _ in range(2)
        ]
        try:
            cluster.wait_for_workers(2, timeout=60)

            def kill_midway(step, done, total):
                if done == 20:
                    workers[0].kill()
                    time.sleep(0.2)

            made = ownhand.merge(
                LETTER, table, out_dir=tmp_path / "far", seed=1, cluster=cluster.scheduler_address, progress=kill_midway
            )
            assert workers[0].poll() is not None
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    here = ownhand.merge(LETTER, table, out_dir=tmp_path / "here", seed=1)
    assert [path.read_bytes() for path in made] == [path.read_bytes() for path in here] and len(made) == 120


def test_a_list_of_dicts_is_a_table(tmp_path):
    values = ["0123", 7, 3.0, 0.1 + 0.2, np.int64(4), np.float32(0.1), Decimal("1.50"), date(2027, 3, 5), float("nan")]
    rows = [{"first_name": "Ada", "Code": value, "unused": object()} for value in values]
    made = ownhand.merge("{First name} {Code?}", rows, out_dir=tmp_path, format="svg")
    written = [text.removeprefix("Ada").strip() for text in texts(made)]
    assert written == ["0123", "7", "3", "0.3", "4", "0.1", "1.50", "2027-03-05", ""]


@pytest.mark.parametrize(
    "wrong",
    [
        *({"table": table} for table in (None, 5, b"A\n1", {"A": [1]}, [], [["A"], [1]], [{1: 2}], [{"A": [1]}])),
        *({"template": template} for template in (None, Path("letter.txt"))),
        *({"workers": workers} for workers in (0, "2")),
        *({key: 5} for key in ("out_dir", "format", "name", "plotter", "encoding", "cluster", "notify", "protect")),
        {"colour": "red"},
        {"seed": -1},
        {"seed": "1"},
        {"dpi": "high"},
        {"plotter": "axidraw", "format": "pdf"},
    ],
    ids=str,
)
def test_a_wrong_argument_is_an_option_error(tmp_path, wrong):
    with pytest.raises(ownhand.OptionError):
        ownhand.merge(**{"template": "{A}", "table": [{"A": 1}], "out_dir": tmp_path / "out"} | wrong)
    assert not (tmp_path / "out").exists()


def test_saving_options_are_keywords(tmp_path):
    [made] = ownhand.merge("{A}", [{"A": "Ada"}], out_dir=tmp_path, format="svg", plotter="axidraw", seed=1)
    [plain] = ownhand.merge("{A}", [{"A": "Ada"}], out_dir=tmp_path / "plain", format="svg", seed=1)
    assert made.read_bytes() != plain.read_bytes()


def test_the_encoding_of_a_table_can_be_named(tmp_path):
    (path := tmp_path / "t.csv").write_bytes("Name,Town\nMichał,Łódź\n".encode("cp1250"))
    with pytest.raises(ownhand.FileError, match="--encoding"):
        ownhand.merge("{Name}, {Town}", path, out_dir=tmp_path / "out")
    made = ownhand.merge("{Name}, {Town}", path, out_dir=tmp_path / "out", format="svg", encoding="windows-1250")
    assert texts(made) == ["Michał, Łódź"]


@pytest.mark.parametrize("template", ["`{A}`", "    {A}", "```\n{A}\n```", "**{A}**", "{A}"])
def test_fields_are_filled_after_markdown_is_parsed(tmp_path, template):
    made = ownhand.merge(template, [{"A": "1. AB-12 *`x`* &amp;"}], out_dir=tmp_path, format="svg", markup=True)
    assert texts(made)[0].strip() == "1. AB-12 *`x`* &amp;"


@pytest.mark.parametrize("markup", [False, True])
@pytest.mark.parametrize(("template", "value"), [("{A}½ cups", "2"), ("2{A} cups", "½"), ("{A} cups", "2½")])
def test_a_fraction_beside_a_field_keeps_its_meaning(tmp_path, template, value, markup):
    made = ownhand.merge(template, [{"A": value}], out_dir=tmp_path, format="svg", markup=markup)
    assert texts(made)[0].replace("\u00a0", " ") in ("2½ cups", "2 1/2 cups")


def test_all_unwritable_characters_are_named_at_once(tmp_path):
    rows = [{"A": f"Ada {char}", "B": "鬼"} for char in "a漢字b中文书写好"]
    with pytest.raises(ownhand.TextError, match=r"the template and rows 2, 3, 5, 6, 7, 8, 9: cannot write") as refusal:
        ownhand.merge("😀 {A}", rows, out_dir=tmp_path)
    assert all(char in str(refusal.value) for char in "😀漢字中文书写好") and "鬼" not in str(refusal.value)


@pytest.mark.parametrize("value", ["", "漢"])
def test_a_letter_with_nothing_to_write_is_refused_before_any_is_written(tmp_path, value):
    with pytest.raises(ownhand.TextError, match="row 2: there is nothing to write"):
        ownhand.merge("{A?}", [{"A": "Ada"}, {"A": value}], out_dir=tmp_path / "out", skip_unknown=True)
    assert not (tmp_path / "out").exists()


def test_skipped_characters_are_told_once_with_their_rows(tmp_path):
    with warnings.catch_warnings(record=True, action="always") as caught:
        ownhand.merge("Dear {A}", [{"A": "Ada"}, {"A": "Bo 漢"}], out_dir=tmp_path, skip_unknown=True)
    assert [str(warning.message) for warning in caught] == ["Skipped “漢” (U+6F22) in row 2"]


@needs_libreoffice
def test_a_learned_hand_writes_what_libreoffice_shows(data, command, monkeypatch):
    monkeypatch.setenv("LC_ALL", "en_US.UTF-8")
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.append(["Name", "Phone", "Owed", "Day", "Time", "Share", "RSVP"])
    sheet.append(["Ada", 612345678, 1234.565, date(2027, 3, 5), 847 / 1440, "=1/8", "yes"])
    sheet.append(["Bo", 700000001, 3, date(2027, 3, 6), 0.25, "=1/0", "no"])
    sheet.append(["Cy", 123456789, -0.5, date(2027, 8, 15), 0, "=2/3", "yes"])
    codes = ['0#" "##" "##" "##" "##', '"$"#,##0.00_);("$"#,##0.00)', r"[$-40C]d\ mmmm\ yyyy", "h:mm AM/PM", "0.0%"]
    for row in sheet["B2:F4"]:
        for cell, code in zip(row, codes):
            cell.number_format = code
    sheet.auto_filter.ref = "A1:G4"
    sheet.auto_filter.add_filter_column(6, ["yes"])
    sheet.row_dimensions[3].hidden = True
    book.save("guests.xlsx")
    workbook = converted_by_libreoffice(Path("guests.xlsx").resolve(), "xlsx")
    Path("letter.txt").write_text("{Name}\n{Phone}\n{Owed}\n{Day}\n{Time}\n{Share}\n{RSVP}")
    page = min(data.glob("pages/csafe/*.webp"))

    assert command("learn", page, "-o", "me.hand")[0] == 0
    status, _, said = command("merge", "letter.txt", workbook, "--hand=me.hand", "--out-dir=out", "--format=inkml")

    assert status == 0 and "Left out 1 hidden or filtered row" in said
    line_truths = "//*[*[@type='type']='line']/*[@type='truth']/text()"
    written = [etree.parse(path).xpath(line_truths) for path in sorted(Path("out").glob("*.inkml"))]
    assert written == [row for row in shown_by_libreoffice(workbook) if row[-1] == "yes"] and len(written) == 2
