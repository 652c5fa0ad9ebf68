"""The Merge screen, in Chromium."""

import io
import zipfile

from making import likeness
from playwright.sync_api import expect
from studio.browsing import GUESTS, downloaded, go, reload, saved, type_text, upload

import ownhand


def says(pdf, texts):
    return all(likeness(page.text, text) > 0.8 for page, text in zip(ownhand.read(pdf).pages, texts, strict=True))


def test_fields_are_inserted_problem_rows_flagged_and_mended_and_all_downloaded(page):
    go(page, "merge").set_input_files("#merge-file", upload("guests.csv", GUESTS.encode("utf-8-sig")))
    type_text(page, "Dear ")
    page.click(".chip >> text=First name")
    page.select_option("#merge [name=hand]", "neat")
    page.click("#merge-envelope")
    for heading in "Street", "Town":
        page.click(f".chip >> text={heading}")
        page.keyboard.press("Enter")
    expect(page.locator("#merge .paper > svg")).to_have_attribute("viewBox", "0 0 162 114")
    expect(page.locator("#merge-row option")).to_have_text(
        ["Row 4: Ada", "⚠ Row 5: 4 Elm Road", "⚠ Row 6: 李", "Row 7: Zoë"]
    )

    page.click("#merge-next-problem")
    expect(page.locator("#merge-row-problem")).to_have_text("“First name” is empty")
    expect(page.locator("#merge-cells [name=town]")).to_have_value("Hull")
    page.fill("#merge-cells [name=firstname]", "Robert")
    expect(page.locator("#merge-problem-count")).to_have_text("1 row with a problem")
    page.click("#merge-download")
    expect(page.locator("#errors")).to_contain_text("Row 6")
    with zipfile.ZipFile(io.BytesIO(downloaded(page, "text=Download the rest"))) as both:
        assert says(both.read("letters.pdf"), ["Dear Ada", "Dear Robert", "Dear Zoë"])
        assert says(both.read("envelopes.pdf"), ["12 High Street York", "4 Elm Road Hull", "3 Mill Lane Leeds"])
    page.click("#undo")
    expect(page.locator("#merge-problem-count")).to_be_visible()


def test_a_long_merge_shows_its_progress_after_a_reload_and_can_be_cancelled(page):
    rows = "Name\n" + "Ada\n" * 5000
    go(page, "merge").set_input_files("#merge-file", upload("many.csv", rows.encode()))
    type_text(page, "Dear {Name}")
    saved(page)
    page.click("#merge-download")
    expect(page.locator("#busy progress[value]")).to_be_visible()
    reload(page)
    page.click("#busy >> text=Cancel")
    expect(page.locator("#notice")).to_contain_text("Writing was cancelled")
    expect(page.locator("#busy")).to_be_empty()
