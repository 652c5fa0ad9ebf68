"""No page of an earlier run stays among the new ones without a word, and nothing else is ever removed."""

import io
import shutil
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from PIL import Image

import ownhand
from ownhand import Document, OptionError


@pytest.fixture(scope="module")
def pages():
    """Makes a document of so many pages."""
    page = ownhand.write("Hi", engine="spline", paper="50x50mm", margin=15, seed=1).pages[0]
    return lambda count: Document((page,) * count)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def names():
    return sorted(path.name for path in Path().iterdir())


@given(st.lists(st.sampled_from([1, 2, 3, 10, 11]), min_size=2, max_size=4))
def test_a_folder_holds_just_the_last_run(pages, counts):
    with TemporaryDirectory() as folder:
        for count in counts:
            paths = pages(count).save(Path(folder, "note.svg"))
            assert sorted(Path(folder).iterdir()) == paths


@pytest.mark.parametrize("kind", ["png", "svg", "gif", "gcode", "hpgl"])
def test_stale_pages_go_in_every_format_and_it_says_so(pages, kind):
    notices = []
    for count in (1, 3, 2):
        pages(count).save(f"note.{kind}", notify=notices.append)
    assert names() == [f"note-1.{kind}", f"note-2.{kind}"]
    assert notices == [f"Removed {name}.{kind}, from an earlier run" for name in ("note", "note-3")]


def test_a_stamp_leaves_the_page_as_it_was(pages):
    for kind in ("png", "gif"):
        alone, in_a_set = (Image.open(io.BytesIO(pages(count).encode(kind)[0])) for count in (1, 2))
        assert alone.tobytes() == in_a_set.tobytes() and alone.n_frames == in_a_set.n_frames
    Image.open(io.BytesIO(pages(2).encode("png")[0])).verify()
    assert etree.fromstring(pages(2).encode("svg")[0]).tag.endswith("svg")


def test_a_stamp_moves_a_plotter_only_with_its_pen_up_and_near_the_origin(pages):
    alone, in_a_set = (pages(count).encode("hpgl")[0].decode().splitlines() for count in (1, 2))
    (added,) = set(in_a_set) - set(alone)
    coordinates = [int(number) for number in added.removeprefix("PU").removesuffix(";").split(",")]
    assert len(coordinates) % 2 == 0 and max(coordinates) < 128


def saved_on_purpose(pages):
    pages(1).save("note-3.svg")


def edited(pages):
    pages(3).save("note.svg")
    Path("note-3.svg").write_text(Path("note-3.svg").read_text().replace("#fff", "#ffe"))


def copied_from_another_set(pages):
    pages(2).save("note.svg")
    shutil.move(pages(3).save("other.svg")[2], "note-3.svg")


def made_elsewhere(pages):
    Path("note-3.svg").write_text("<svg/>")


@pytest.mark.parametrize("make", [saved_on_purpose, edited, copied_from_another_set, made_elsewhere])
def test_a_file_that_only_looks_like_a_page_is_kept_and_named(pages, make):
    make(pages)
    before = Path("note-3.svg").read_bytes()
    with pytest.raises(OptionError, match=r"note-3\.svg"):
        pages(3).save("note.svg")
    with pytest.warns(UserWarning, match=r"note-3\.svg"):
        pages(2).save("note.svg")
    assert Path("note-3.svg").read_bytes() == before


def test_a_stale_page_that_is_an_input_stays(pages):
    pages(3).save("note.png")
    with pytest.warns(UserWarning, match=r"note-3\.png"):
        replace(pages(1), inputs=("note-3.png",)).save("note.png")
    assert names() == ["note-3.png", "note.png"]


def test_the_users_own_file_of_the_plain_name_stays(pages):
    Image.new("L", (5, 5)).save("note.png")
    with pytest.warns(UserWarning, match=r"note\.png"):
        pages(2).save("note.png")
    assert names() == ["note-1.png", "note-2.png", "note.png"]
