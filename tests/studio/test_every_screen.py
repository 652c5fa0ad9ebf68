"""What holds on every screen: work lasts, nothing is out of a keyboard's reach, and axe-core finds nothing serious."""

from dataclasses import replace

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from studio.browsing import (
    GUESTS,
    LAPTOP,
    PHONE,
    downloaded,
    drag,
    go,
    opened,
    reload,
    saved,
    second_tab,
    type_text,
    upload,
)

from ownhand.hand import store
from ownhand.hand.locks import locked
from ownhand.studio import documents, keeping

# What each screen shows of the `work`.
SIGNS = {
    "teach": "#pad-lines li",
    "check": "#check-own [aria-pressed=true]",
    "write": "#write .text-box mark",
    "merge": "#merge-problems",
    "read": ".corrected",
    "hands": "img[alt='A line in Renamed']",
    "bin": "#bin-list li",
}


@pytest.fixture
def work(page, key, photo_hand, photo):
    """Does some work on every screen, and gives the address of each."""
    keeping.delete(keeping.add(replace(photo_hand, name="Old")))
    actions = {
        "teach": lambda: drag(page, "#pad", (0.1, 0.2), (0.3, 0.3)),
        "check": lambda: page.get_by_label("Drop this P of “Please”").click(),
        "write": lambda: type_text(page, "Dear Ada 😀"),
        "merge": lambda: (
            page.set_input_files("#merge-file", upload("guests.csv", GUESTS.encode())),
            type_text(page, "Dear {First name}"),
        ),
        "read": lambda: (
            page.set_input_files("#read-file", upload("page.png", photo)),
            page.get_by_label("Word read as “garden”").fill("green"),
        ),
        "hands": lambda: (page.get_by_label("Name", exact=True).fill("Renamed"), page.keyboard.press("Enter")),
        "bin": lambda: None,
    }
    addresses = {}
    for screen, act in actions.items():
        go(page, screen)
        act()
        expect(page.locator(SIGNS[screen])).to_be_visible()
        saved(page)
        addresses[screen] = page.url.partition("#")[2]
    return addresses


def test_work_outlasts_a_reload_a_second_tab_and_a_restart_on_another_port(page, studio, work):
    for screen, address in work.items():
        reload(go(page, address))
        other = second_tab(page, address)
        for tab in page, other:
            expect(tab.locator(SIGNS[screen])).to_be_visible()
        other.close()
    go(page, work["write"]).click("#write >> text=Leave gaps")
    letter = downloaded(page, "#download", "SVG")

    studio.stop()
    studio.start()
    for screen in work:
        expect(go(page, screen).locator(SIGNS[screen])).to_be_visible()
    assert downloaded(go(page, "write"), "#download", "SVG") == letter


def test_the_chosen_models_write_the_letter_and_last_through_a_restart(page, studio):
    type_text(go(page, "write"), "Thank you for your order")
    saved(page)
    by_research = downloaded(page, "#download", "SVG")
    try:
        go(page, "hands").select_option("#model-set", "open")
        expect(page.locator("#notice")).to_contain_text("the open models")
        studio.stop()
        studio.start()
        expect(go(page, "hands").locator("#model-set")).to_have_value("open")
        assert downloaded(go(page, "write"), "#download", "SVG") != by_research
    finally:
        page.request.post(f"{studio.address}api/models", data={"name": "research"})
    assert downloaded(go(page, "write"), "#download", "SVG") == by_research


def test_an_open_tab_goes_on_after_a_restart_and_tells_of_work_that_was_cut_short(page, studio, key):
    hand_file = keeping.path_of(key).read_bytes()
    with locked(store.folder()):
        go(page, "hands").set_input_files("#import", upload("copy.hand", hand_file))
        expect(page.locator("#busy")).to_contain_text("Importing")
        go(page, "write")
        studio.stop()
    type_text(page, "Typed meanwhile")
    expect(page.locator("#saved")).to_have_text("Not saved")
    studio.start(studio.port)
    expect(page.locator("#errors")).to_contain_text("Importing was cut short")
    saved(page)
    expect(page.locator("#write-hint")).to_be_visible()
    assert b"Typed meanwhile" in downloaded(page, "#download", "SVG")


_UNREACHABLE = """() => {
    const isShown = (element) => element.checkVisibility() && !element.disabled;
    const controls = [...document.querySelectorAll("button, a[href], input, select, textarea, summary, [role=slider]")];
    const isReached = (control) => control.tabIndex >= 0 || control.parentElement.querySelector("[tabindex='0']");
    return controls.filter((control) => isShown(control) && !isReached(control)).map((control) => control.outerHTML);
}"""


def test_axe_finds_nothing_serious_and_nothing_is_too_wide_or_beyond_the_keyboard(page, work):
    def faults_in(name):
        page.evaluate("document.querySelectorAll('details').forEach((group) => (group.open = true))")
        faults = page.evaluate(_UNREACHABLE)
        for size, scheme in (LAPTOP, "light"), (PHONE, "dark"):
            page.set_viewport_size(size)
            page.emulate_media(color_scheme=scheme)
            for found in Axe().run(page).response["violations"]:
                if found["impact"] in ("serious", "critical"):
                    faults.append((scheme, found["id"], [node["html"][:100] for node in found["nodes"][:3]]))
            if page.evaluate("document.documentElement.scrollWidth") > size["width"]:
                faults.append("too wide")
        return [(name, fault) for fault in faults]

    faults = []
    for screen, address in work.items():
        expect(go(page, address).locator(SIGNS[screen])).to_be_visible()
        faults += faults_in(screen)
    go(page, work["check"] + "&view=lines").click(".word >> nth=1")
    assert faults + faults_in("cuts") == []


def tab_to(page, selector):
    """Presses Tab until the focus is on that element."""
    for _ in range(80):
        if page.evaluate("(selector) => document.activeElement.matches(selector)", selector):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab never reaches {selector}")


def test_the_main_flow_needs_only_a_keyboard(page, photo):
    with page.expect_file_chooser() as chooser:
        tab_to(go(page, "teach"), "#teach-files")
        page.keyboard.press("Space")
    chooser.value.set_files(upload("page.png", photo))
    opened(page, "check")
    tab_to(page, "#check-own button")
    for key in "ArrowRight", "Space":
        page.keyboard.press(key)
    expect(page.locator("#check-report")).to_contain_text("1 that you removed")
    expect(page.locator("#check-own button").nth(1)).to_be_focused()
    tab_to(page, "#to-write")
    page.keyboard.press("Enter")
    opened(page, "write")
    tab_to(page, "#write textarea")
    page.keyboard.press("Control+a")
    page.keyboard.type("hello")
    tab_to(page, "#download")
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    assert download.value.suggested_filename == "hello.pdf"
    tab_to(page, ".words")
    for key in "ArrowRight", "Tab", "Enter":
        page.keyboard.press(key)
    expect(page.locator("#check-word-title")).to_have_text("The letters of “hello”")


def test_what_an_earlier_release_saved_still_opens(page, photo):
    settings = {"paper": "a6", "ruling": "none", "pen": None, "color": None, "size": "3.1", "neatness": "0.7"}
    documents.save("letter", "letter", "Dear Ada", {"text": "Dear Ada", "hand": "neat", "settings": settings})
    stroke = [[10, 10, 0.5], [90, 40, 0.5]]
    documents.save("pad", "pad", "Unfinished", {"lines": [["One", [stroke]]], "strokes": [stroke], "prompt": "Two"})
    documents.save("reading", "reading", "page.png", {"name": "page.png", "text": "Please bring", "pages": []})
    documents.attach("reading", {"searchable.pdf": photo})
    assert b"Dear Ada" in downloaded(go(page, "write"), "#download", "SVG")
    expect(go(page, "teach").locator("#pad-lines small")).to_have_text(["One", "Two"])
    go(page, "read").click("text=Read it again")
    expect(page.get_by_label("Word read as “garden”")).to_be_visible()
