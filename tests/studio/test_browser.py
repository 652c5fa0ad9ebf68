"""The studio as a person uses it, in headless Chromium."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from making import likeness
from playwright.sync_api import expect, sync_playwright

import ownhand

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
expect.set_options(timeout=60_000)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="module")
def address(home):
    start = [sys.executable, "-m", "ownhand", "studio", "--port", "0", "--no-browser"]
    with subprocess.Popen(
        start, stdout=subprocess.PIPE, text=True, env=os.environ | {"OWNHAND_HOME": str(home)}
    ) as server:
        yield server.stdout.readline().strip()
        server.terminate()


@pytest.fixture
def page(address):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET).new_page()
        faults = []
        page.on("pageerror", faults.append)
        page.on(
            "request", lambda request: request.url.startswith((address, "blob:", "data:")) or faults.append(request.url)
        )
        page.goto(address + "#teach")
        yield page
        assert faults == []


def downloaded(page, button, kind=None):
    if kind:
        page.select_option("#format", kind)
    with page.expect_download() as download:
        page.click(button)
    return Path(download.value.path()).read_bytes()


def settled(page):
    expect(page.locator("#busy")).to_be_hidden()


def test_upload_correct_write_and_download(page, note, home, tmp_path, monkeypatch):
    monkeypatch.setenv("OWNHAND_HOME", str(home))
    note[1].save(tmp_path / "page.png")
    page.fill("#teach-name", "<b>Mine</b>")
    page.set_input_files("#teach-files", tmp_path / "page.png")
    expect(page.locator("#check-report")).to_contain_text("<b>Mine</b>: learned from 15 words")
    page.get_by_label("Text of line 2").fill("and seven plates on friday")
    page.keyboard.press("Enter")
    settled(page)
    page.get_by_label("Drop this e").first.click()
    expect(page.locator("#check-report")).to_contain_text("1 that you removed")
    before = ownhand.Hand.load("<b>mine</b>")
    page.get_by_role("slider").first.focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    settled(page)
    hand = ownhand.Hand.load("<b>mine</b>")
    assert (
        hand.samples[1].text.endswith("friday")
        and (hand.samples[0].ink.letters != before.samples[0].ink.letters).sum() == 2
    )

    page.click("text=Write with it")
    page.fill("#text", "Dear friend, thank you")
    expect(page.locator("#download")).to_be_enabled()
    first = downloaded(page, "#download", "inkml")
    assert (
        downloaded(page, "#download") == first
        and ownhand.read(downloaded(page, "#download", "pdf")).text == "Dear friend, thank you"
    )
    page.focus("#words")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    assert downloaded(page, "#download", "inkml") != first
    assert downloaded(page, "#download", "woff2").startswith(b"wOF2")
    page.fill("#text", "a 漢")
    expect(page.locator("#write-error")).to_contain_text("column 3")


def test_draw_learn_and_write(page):
    page.fill("#teach-name", "Drawn")
    expect(page.locator("#prompt")).to_contain_text("quick")
    page.locator("#pad").scroll_into_view_if_needed()
    box, ink = (
        page.locator("#pad").bounding_box(),
        ownhand.write(page.inner_text("#prompt"), "neat", seed=1).pages[0].ink,
    )
    for stroke in ink.split((ink.points - ink.points.min(0)) * 7 + [box["x"] + 20, box["y"] + 30]):
        page.mouse.move(*stroke[0].tolist())
        page.mouse.down()
        for point in [*stroke[::3].tolist(), stroke[-1].tolist()]:
            page.mouse.move(*point)
        page.mouse.up()
    for kind in ("pen", "touch"):  # a stray mark, which is undone, and then a palm, which is ignored
        for event in ("pointerdown", "pointerup"):
            page.dispatch_event(
                "#pad", event, {"pointerType": kind, "pointerId": 9, "clientX": box["x"] + 99, "clientY": box["y"] + 50}
            )
    page.click("#pad-undo")
    page.click("#pad-learn")
    expect(page.locator("#check-report")).to_contain_text("Drawn: learned from 9 words")
    assert len(
        page.request.get(page.url.split("#")[0] + "api/hands/" + page.input_value("#check-hand")).json()["lines"][0][
            "ends"
        ]
    ) == len(ink)
    page.click("text=Write with it")
    page.fill("#text", "the brown dog jumps")
    assert likeness(ownhand.read(downloaded(page, "#download", "png")).text, "the brown dog jumps") > 0.9


def test_a_bad_upload_is_explained_and_the_page_goes_on(page, note, tmp_path):
    page.set_input_files("#teach-files", {"name": "../notes.jpg", "mimeType": "image/jpeg", "buffer": b"not a picture"})
    expect(page.locator("#notice")).to_contain_text("notes.jpg: it is no picture")
    page.click("nav >> text=Read")
    note[1].save(tmp_path / "page.png")
    page.set_input_files("#read-file", tmp_path / "page.png")
    expect(page.locator("#read-text")).to_contain_text("garden chairs")
    assert downloaded(page, "#read-txt").decode() == note[0] + "\n" and downloaded(page, "#read-pdf").startswith(
        b"%PDF"
    )


def test_import_rename_export_delete_and_undo(page, tmp_path):
    page.click("nav >> text=Hands")
    page.set_input_files("#import", Path(__file__).parents[1] / "fixtures" / "format-1.hand")
    card = page.locator("#hand-list .card", has=page.get_by_alt_text("A line in Format 1"))
    card.get_by_label("Name").fill("Renamed")
    page.keyboard.press("Enter")
    expect(card.get_by_text("Export")).to_have_attribute("download", "Renamed.hand")
    with page.expect_download() as download:
        card.get_by_text("Export").click()
    assert ownhand.Hand.load(download.value.path()).name == "Renamed"
    card.get_by_text("Delete").click()
    expect(card).to_have_count(0)
    page.click("#notice >> text=Undo")
    expect(page.get_by_alt_text("A line in Renamed")).to_be_visible()
