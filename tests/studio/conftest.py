import shutil
import sqlite3
from contextlib import closing

import pytest
from fastapi.testclient import TestClient
from making import saved
from playwright.sync_api import sync_playwright
from studio.browsing import LAPTOP, Studio

import ownhand
from ownhand.studio import documents, keeping
from ownhand.studio.server import application

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture
def client(tmp_path, monkeypatch):
    monkeypatch.setenv("OWNHAND_HOME", str(tmp_path))
    with TestClient(application(), "http://127.0.0.1:8471") as client:
        yield client


@pytest.fixture(scope="session")
def photo(note):
    return saved(note[1], "PNG")


@pytest.fixture(scope="session")
def photo_hand(note, photo):
    return ownhand.learn(photo, text=note[0], name="Mine")


@pytest.fixture
def key(photo_hand):
    """The key of a hand on the shelf. Ask for it after `client` or `page`, which set the home."""
    return keeping.add(photo_hand)


@pytest.fixture(scope="session")
def studio(tmp_path_factory):
    studio = Studio(tmp_path_factory.mktemp("home"))
    yield studio
    studio.stop()


@pytest.fixture(scope="package")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)


@pytest.fixture
def page(browser, studio, monkeypatch):
    """A tab of a new user's studio. The test fails on any script error, or any request that goes elsewhere."""
    monkeypatch.setenv("OWNHAND_HOME", str(studio.home))
    documents.empty_bin(0)  # makes the database, if this is the first test
    with closing(sqlite3.connect(studio.home / "studio.sqlite")) as database:
        database.executescript("DELETE FROM documents; DELETE FROM attachments")
    shutil.rmtree(studio.home / "hands", ignore_errors=True)
    faults = []

    def check_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "blob:", "data:")):
            faults.append(request.url)

    with browser.new_context(viewport=LAPTOP) as context:
        context.studio = studio
        context.set_default_timeout(60_000)
        context.on("weberror", lambda fault: faults.append(fault.error))
        context.on("request", check_request)
        yield context.new_page()
    assert [fault for fault in faults if not _is_refusal(fault)] == []


def _is_refusal(fault):
    """A refusal is thrown as a plain Error, and the page shows it."""
    return getattr(fault, "name", "") == "Error"
