"""Every sample in these tests is written by Ownhand itself. Corpus tests also need OWNHAND_DATA."""

import os
from pathlib import Path

import pytest
from hypothesis import settings
from making import PROSE, picture_of

import ownhand
from ownhand.cli import run

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def _private_folders(tmp_path_factory):
    """Nothing is put in the real cache or data folder, and the choice of models that is saved there does not count."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("OWNHAND_HOME", str(tmp_path_factory.mktemp("home")))
        patch.delenv("OWNHAND_MODELS", raising=False)
        yield


@pytest.fixture(scope="session")
def data():
    if "OWNHAND_DATA" not in os.environ:
        pytest.skip("OWNHAND_DATA is not set")
    return Path(os.environ["OWNHAND_DATA"])


@pytest.fixture(scope="session")
def cursive_page():
    return ownhand.write(PROSE, "school", seed=1, paper="a5")


@pytest.fixture(scope="session")
def cursive(cursive_page):
    return ownhand.learn(cursive_page.pages[0].ink, text=PROSE)


@pytest.fixture(scope="session")
def note():
    """A short printed note, and a picture of it."""
    text = "Please bring the garden chairs\nand seven plates on Friday\nwhen you visit our mother"
    return text, picture_of(ownhand.write(text, "neat", seed=2, paper="110x60mm", margin=10))


@pytest.fixture
def command(tmp_path, tmp_path_factory, monkeypatch, capfd):
    """Runs `ownhand` in an empty folder, with no studio hands, and gives its status, output and errors."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OWNHAND_HOME", str(tmp_path_factory.mktemp("home")))
    return lambda *words: (run([str(word) for word in words]), *capfd.readouterr())


@pytest.fixture(scope="session")
def corpora(tmp_path_factory):
    """A data folder for training and evaluation."""
    from corpus_files import make_tables

    return make_tables(tmp_path_factory.mktemp("corpora"))
