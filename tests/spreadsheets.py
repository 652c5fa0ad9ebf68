"""Making workbooks, and asking LibreOffice what they show."""

import csv
import os
import shutil
import subprocess

import openpyxl
import pytest

needs_libreoffice = pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")


def workbook_of_formats(path, pairs):
    """Saves a row for each pair of a value and a number format."""
    book = openpyxl.Workbook()
    for row, (value, code) in enumerate(pairs, 1):
        book.active.cell(row, 1, value).number_format = code
        book.active.cell(row, 2, row)  # so that a cell which shows nothing keeps its row
    book.save(path)
    return path


def converted_by_libreoffice(path, kind, locale="en_US.UTF-8"):
    """The workbook at `path` as LibreOffice saves it. `kind` is an ending, then perhaps a filter."""
    folder = path.parent / "libreoffice"
    profile = (folder / f"profile-{locale}").as_uri()
    command = ["soffice", f"-env:UserInstallation={profile}", "--headless", "--convert-to", kind, "--outdir", folder]
    subprocess.run([*command, path], env=os.environ | {"LC_ALL": locale}, check=True, capture_output=True, timeout=180)
    return folder / f"{path.stem}.{kind.partition(':')[0]}"


def shown_by_libreoffice(path, locale="en_US.UTF-8"):
    """The rows of the first sheet, with each cell as it is shown and without its padding."""
    as_shown_in_utf8 = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,true"
    with converted_by_libreoffice(path, as_shown_in_utf8, locale).open(encoding="utf-8", newline="") as file:
        return [[" ".join(cell.split()) for cell in row] for row in csv.reader(file)]
