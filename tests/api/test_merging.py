import subprocess
import sys
import time
from datetime import date
from pathlib import Path

import openpyxl
import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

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


@given(st.lists(st.text("aA./\\ :\0é") | st.just("CON"), max_size=8))
def test_file_names_are_safe_and_distinct(names):
    stems = list(file_stems(names))
    assert len({stem.casefold() for stem in stems}) == len(names)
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
