"""Every way in takes its options from the one declaration."""

import inspect
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ownhand
from ownhand import OptionError, Saving
from ownhand.layout.draft import matching_runs
from ownhand.layout.options import SAVING_OPTIONS, WRITE_OPTIONS, WriteOptions
from ownhand.studio.page_routes import PreviewRequest

BOTH = (*WRITE_OPTIONS, *SAVING_OPTIONS)


@pytest.mark.parametrize(
    ("function", "options"),
    [(ownhand.write, WRITE_OPTIONS), (ownhand.merge, BOTH), (ownhand.Document.save, SAVING_OPTIONS)],
)
def test_a_function_shows_each_option_with_its_default(function, options):
    parameters = inspect.signature(function).parameters
    for option in options:
        assert parameters[option.name].default == option.default
        assert option.help in function.__doc__


@pytest.mark.parametrize("name", ["write", "merge"])
def test_a_command_shows_each_option(command, name):
    shown = command(name, "--help")[1]
    assert all(f"--{option.name.replace('_', '-')} " in shown for option in BOTH)


def test_the_studio_takes_every_option_but_a_path():
    assert {option.name for option in WRITE_OPTIONS} - set(PreviewRequest.model_fields) == {"background", "layout"}


def test_an_unknown_option_is_refused_with_the_nearest():
    with pytest.raises(OptionError, match=r"no option “colour”.*“color”"):
        ownhand.write("Ada", colour="red")


def test_help_imports_no_numpy():
    program = "import sys; from ownhand.cli import run; run(['write', '--help']); sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True).returncode == 0


def test_merge_takes_a_saving_or_its_keywords_but_not_both(tmp_path):
    def letter(**options):
        small = {"seed": 1, "engine": "spline", "paper": "40x20mm", "format": "png"}
        return ownhand.merge("{Name}", [{"Name": "Ada"}], out_dir=tmp_path, **small, **options)[0].read_bytes()

    assert letter(saving=Saving(50, True)) == letter(dpi=50, transparent=True) != letter()
    with pytest.raises(OptionError, match="both"):
        letter(saving=Saving(), dpi=50)


@given(st.integers(1, 10))
def test_a_length_is_the_same_in_any_unit(centimetres):
    assert WriteOptions.checked({"size": f"{centimetres}cm"}) == WriteOptions.checked({"size": 10 * centimetres})


@given(st.lists(st.sampled_from("abc")), st.lists(st.sampled_from("abc")))
def test_a_draft_keeps_only_equal_words_and_each_once(old, new):
    runs = matching_runs(old, new)
    pairs = [(was + step, now + step) for was, now, count in runs for step in range(count)]
    assert all(old[was] == new[now] for was, now in pairs)
    assert len({was for was, _ in pairs}) == len({now for _, now in pairs}) == len(pairs)
