"""The studio as a person uses it, in headless Chromium."""

import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from making import likeness
from playwright.sync_api import expect, sync_playwright

import ownhand
from ownhand.studio import keeping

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


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)


@pytest.fixture
def page(browser, address):
    with browser.new_context() as context:
        faults = []
        context.on("weberror", lambda fault: faults.append(fault.error))
        context.on(
            "request", lambda request: request.url.startswith((address, "blob:", "data:")) or faults.append(request.url)
        )
        page = context.new_page()
        page.goto(address + "#teach")
        expect(page.locator("#prompt")).not_to_be_empty()
        yield page
        assert faults == []


def downloaded(page, button, kind=None):
    if kind:
        page.select_option("#format", kind)
    with page.expect_download(timeout=120_000) as download:
        page.click(button)
    return Path(download.value.path()).read_bytes()


def settled(page):
    expect(page.locator("#busy")).to_be_hidden()


def write(page, text):
    """Types on the Write screen, once its letter is open."""
    expect(page.locator("#write:not([inert]) #hand-choice input:checked")).to_have_count(1)
    page.fill("#text", text)


def scribble(page, length):
    page.locator("#pad").scroll_into_view_if_needed()
    box = page.locator("#pad").bounding_box()
    page.mouse.move(box["x"] + 50, box["y"] + 50)
    page.mouse.down()
    page.mouse.move(box["x"] + 50 + length, box["y"] + 50)
    page.mouse.up()


def test_a_new_user_starts_by_teaching(page, address):
    page.route("**/api/hands", lambda route: route.fulfill(json=[]))
    page.route("**/api/documents?*", lambda route: route.fulfill(json=[]))
    page.goto(address)
    expect(page.locator("#teach")).to_be_visible()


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

    page.route("**/correct/*", lambda route: route.fulfill(status=400, json={"error": "the disk is full"}))
    tile = page.get_by_label("Drop this a").first
    tile.click()
    expect(page.locator("#saved")).to_have_text("Not saved")
    expect(tile).to_have_attribute("aria-pressed", "false")

    page.click("text=Write a little more")
    expect(page.locator("#teach-into")).not_to_have_value("")
    page.click("nav >> text=Hands")
    page.click("text=Teach a new hand")
    expect(page.locator("#teach-into")).to_have_value("")
    page.click("nav >> text=Check")

    page.click("text=Write with it")
    write(page, "Dear friend, thank you")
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
    page.select_option("#format", "woff2")
    with page.expect_download(timeout=120_000) as font:
        page.click("#download")
        page.locator("#hand-choice label", has_text="flowing").click()
    assert "Mine" in font.value.suggested_filename
    assert Path(font.value.path()).read_bytes().startswith(b"wOF2")
    page.fill("#text", "a 漢")
    expect(page.locator("#write-error")).to_contain_text("column 3")
    page.get_by_label("Skip unknown signs").check()
    expect(page.locator("#download")).to_be_enabled()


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
    write(page, "the brown dog jumps")
    assert likeness(ownhand.read(downloaded(page, "#download", "png")).text, "the brown dog jumps") > 0.9


def test_a_bad_upload_is_explained_and_the_page_goes_on(page, note, tmp_path):
    page.evaluate("document.getElementById('teach-text').value = 'folded away'")
    page.set_input_files("#teach-files", {"name": "../notes.jpg", "mimeType": "image/jpeg", "buffer": b"not a picture"})
    expect(page.locator("#notice")).to_contain_text("notes.jpg: it is no picture")
    expect(page.locator("#teach-text")).to_be_visible()
    page.click("nav >> text=Read")
    note[1].save(tmp_path / "page.png")
    ownhand.write("thank you", "neat", seed=1).save(tmp_path / "second.inkml")
    page.set_input_files("#read-file", [tmp_path / "page.png", tmp_path / "second.inkml"])
    expect(page.locator("#notice")).to_contain_text("Read 2 files")
    page.reload()
    expect(page.locator("#readings option")).to_have_count(2)
    page.select_option("#readings", label="page.png")
    expect(page.locator("#read-text")).to_contain_text("garden chairs")
    assert downloaded(page, "#read-txt").decode() == note[0] + "\n" and downloaded(page, "#read-pdf").startswith(
        b"%PDF"
    )


def test_import_rename_export_delete_and_undo(page, tmp_path):
    page.click("nav >> text=Hands")
    page.set_input_files("#import", Path(__file__).parents[1] / "fixtures" / "format-1.hand")
    card = page.locator("#hand-list .card", has=page.get_by_alt_text("A line in Format 1"))
    card.get_by_label("Name").fill("Renamed")
    with page.expect_download(timeout=120_000) as download:
        card.get_by_text("Export").click()
    assert download.value.suggested_filename == "Renamed.hand"
    assert ownhand.Hand.load(download.value.path()).name == "Renamed"
    card.get_by_label("Name").fill("")
    page.keyboard.press("Enter")
    expect(card.get_by_label("Name")).to_have_value("Renamed")

    page.set_input_files("#import", Path(__file__).parents[1] / "fixtures" / "format-1.hand")
    expect(page.get_by_alt_text("A line in Renamed")).to_be_visible()
    card.get_by_text("Delete").click()
    expect(card).to_have_count(0)
    renamed = page.locator("#hand-list .card", has=page.get_by_alt_text("A line in Renamed"))
    renamed.get_by_text("Delete").dispatch_event("click", {"detail": 2})  # the second half of a double click
    page.click("#notice >> text=Undo")
    expect(card).to_have_count(1)
    expect(renamed).to_have_count(1)
    renamed.get_by_text("Delete").click()
    expect(renamed).to_have_count(0)
    page.reload()
    page.click("text=Restore")
    expect(renamed).to_have_count(1)


def test_a_letter_outlasts_a_reload_a_second_tab_and_a_failed_save(page, address):
    page.goto(address + "#write?id=first")
    write(page, "Dear Ada")
    page.select_option("[name=paper]", "a6")
    page.fill("[name=color]", "#aa0000")
    page.locator("#hand-choice label", has_text="school").click()
    expect(page.locator("#preview")).to_be_in_viewport()
    expect(page.locator("#neatness-shown")).to_have_text("0.5")
    before = downloaded(page, "#download", "svg")
    page.reload()
    expect(page.locator("[name=paper]")).to_have_value("a6")
    expect(page.locator("[name=color]")).to_have_value("#aa0000")
    assert downloaded(page, "#download", "svg") == before

    second = page.context.new_page()
    second.goto(address + "#write")
    write(second, "Dear Bo")
    expect(second.locator("#saved")).to_have_text("Saved")
    assert downloaded(page, "#download", "svg") == before

    page.route("**/api/documents/first", lambda route: route.abort())
    page.fill("#text", "Dear Ada, hello")
    expect(page.locator("#saved")).to_contain_text("Not saved")
    page.unroute("**/api/documents/first")
    expect(page.locator("#saved")).to_have_text("Saved")
    page.click("#letter-delete")
    expect(page.locator("#text")).to_have_value("")
    page.select_option("#letters", label="Dear Ada, hello")
    expect(page.locator("#text")).to_have_value("Dear Ada, hello")


def test_the_pad_keeps_sentences_through_a_reload_and_ink_written_while_it_learns(page, address):
    page.goto(address + "#teach?id=pad")
    page.reload()
    page.locator("#teach-name").press_sequentially("!")
    name = page.input_value("#teach-name")
    scribble(page, 100)
    page.keyboard.press("Control+z")
    expect(page.locator("#pad-undo")).to_be_disabled()
    expect(page.locator("#teach-name")).to_have_value(name)
    for length in (100, 1):  # a sentence, and a stray dot
        scribble(page, length)
        page.click("#pad-next")
    expect(page.locator("#saved")).to_have_text("Saved")
    page.reload()
    expect(page.locator("#pad-lines .row")).to_have_count(1)

    page.route("**/api/draw", lambda route: route.fulfill(json={"job": "slow"}))
    page.route("**/api/jobs/slow", lambda route: route.fulfill(json={"progress": ["Cutting", 1, 2]}))
    page.click("#pad-learn")
    scribble(page, 100)
    page.route("**/api/jobs/slow", lambda route: route.fulfill(json={"result": {"hand": "neat"}}))
    expect(page.locator("#notice")).to_contain_text("Learned")
    expect(page.locator("#pad-lines .row")).to_have_count(0)
    expect(page.locator("#pad-undo")).to_be_enabled()


def test_a_download_waits_for_a_correction_that_is_being_saved(page, address, home, monkeypatch):
    monkeypatch.setenv("OWNHAND_HOME", str(home))
    key = keeping.add(replace(ownhand.Hand.load(Path(__file__).parents[1] / "fixtures" / "format-1.hand"), name="Slow"))
    page.route("**/correct/*", lambda route: route.fulfill(json={"job": "slow"}))
    page.route("**/api/jobs/slow", lambda route: route.fulfill(json={"progress": ["Fitting", 1, 2]}))
    page.goto(f"{address}#check?hand={key}")
    page.locator("#check-letters button").first.click()
    page.click("text=Write with it")
    write(page, "Dear Ada")
    steps = []
    page.on("download", lambda _: steps.append("downloaded"))
    with page.expect_download(timeout=120_000):
        page.click("#download")
        for _ in range(4):
            page.wait_for_event("response", lambda response: response.url.endswith("jobs/slow"))
        steps.append("saved")
        page.route("**/api/jobs/slow", lambda route: route.fulfill(json={"result": {"hand": key}}))
    assert steps[0] == "saved"


def test_a_page_dropped_on_the_sheet_card_is_learned_and_followed_after_a_reload(page):
    page.route("**/api/learn", lambda route: route.fulfill(json={"job": "slow"}))
    page.route("**/api/jobs/slow", lambda route: route.fulfill(json={"progress": ["Cutting", 1, 2]}))
    files = page.evaluate_handle("new DataTransfer()")
    files.evaluate("files => files.items.add(new File(['unread'], 'page.jpg'))")
    page.dispatch_event("text=No page to hand?", "drop", {"dataTransfer": files})
    expect(page.locator("#busy")).to_contain_text("cutting")
    page.click("nav >> text=Hands")
    page.reload()
    expect(page.locator("#busy")).to_contain_text("Learning: cutting")
    page.route("**/api/jobs/slow", lambda route: route.fulfill(json={"result": {"hand": "neat"}}))
    expect(page.locator("#notice")).to_contain_text("Learned neat")
