import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ownhand import FileError
from ownhand.formats.tables import separated
from ownhand.mailing.records import records_of


@pytest.fixture
def read(tmp_path):
    def records(text):
        (tmp_path / "t.csv").write_bytes(text.encode())
        return list(records_of(tmp_path / "t.csv", {"a": "A", "b": "B"}))

    return records


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ('A,B\n="0123","=""007"""', ["0123", "007"]),
        ('A,B\n="1,2",=1+1', ["1,2", "=1+1"]),
        ("sep=;\r\nA;B\r\n1,5;x", ["1,5", "x"]),
        ('"SEP=:"\nA:B\n1,5:x', ["1,5", "x"]),
        ('"A";"B"\n"x;y";"say ""hi"""', ["x;y", 'say "hi"']),
        ('A, B\n"x" , "y"', ["x", "y"]),
        ('A,B\n"Bo" Smith,a 5" nail', ['"Bo" Smith', 'a 5" nail']),
        ('A,B\nAda,"1 High St\r\nLondon, UK"', ["Ada", "1 High St\nLondon, UK"]),
        ("```csv\nA,B\n1,2\n```\n", ["1", "2"]),
        ('Guests,2027\nA,B,C\n1,"x\ny",3', ["1", "x\ny"]),
        ("A,B\n1,2,\n", ["1", "2"]),
        ("A,B,C\n1,2,#N/A", ["1", "2"]),
    ],
)
def test_cells_as_people_type_and_export_them(read, text, cells):
    assert [list(record.cells.values()) for record in read(text)] == [cells]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ('A,B\n1,2\n3,"4\n5,6\n', 3),
        ('"A,B\n1,2', 1),
        ('sep=;\nA;B\n"1;2', 3),
        ('A,B\n"1\n1",2\n3,"4\n5,"6"\n7,8', 4),
        ('"A","B"\n"1","2\n"3","4"\n', 2),
        ('A,B\n1,"2\n3,4\n5,6"\n7,8', 2),
        ('A;B\n"1;2\n3";4\n', 2),
        ('A,B,C\n1,"2,"3"', 2),
        ('A,B\n1,"say \\"hi\\""', 2),
        ('A,B\n1,"2\n' + "3,4\n" * 50_000, 2),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_an_unclosed_quote_is_refused_with_its_line(read, text, line):
    with pytest.raises(FileError, match=f"line {line} has a quotation mark"):
        read(text)


def test_a_comma_in_a_name_is_noticed_when_the_last_cell_is_empty(read):
    with pytest.raises(FileError, match="row 2 has more cells"):
        read("A,B,Note\nSmith, John,London,\n")


def test_an_exported_error_refuses_its_row(read):
    [record] = read("sep=,\nA,B\n\n1,#DIV/0!")
    assert (record.row, record.faults) == (3, {"b": "holds the error #DIV/0!"})


CELLS = st.lists(st.sampled_from(["a", "é", '"', ", ", "; ", " ", "\n"]), max_size=5).map(
    lambda parts: "x" + "".join(parts)
)


@settings(max_examples=200)
@given(
    st.lists(st.lists(CELLS, min_size=3, max_size=3), max_size=4), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
)
def test_what_the_csv_module_writes_is_read_back(rows, quoting):
    csv.writer(out := io.StringIO(), quoting=quoting).writerows(rows)
    by_commas = separated.grids_of(out.getvalue())[0]
    assert [[cell.text() for cell in row.cells.values()] for row in by_commas.rows()] == rows
