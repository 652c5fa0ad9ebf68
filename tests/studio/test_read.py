"""The Read screen, in Chromium."""

import io
import json
import zipfile

import pypdfium2
import pytest
from making import saved as encoded
from playwright.sync_api import expect
from studio.browsing import downloaded, go, reload, saved, upload

import ownhand
from ownhand.studio.work import readings


def word(page, text):
    return page.get_by_label(f"Word read as “{text}”")


def test_several_files_are_read_and_every_download_has_the_corrections(page, note):
    sideways = upload("photo.png", encoded(note[1].rotate(90, expand=True), "PNG"))
    ink = upload("note.inkml", ownhand.write("thank you", "neat", seed=1).encode("inkml")[0])
    go(page, "read").set_input_files("#read-file", [sideways, ink])
    expect(page.locator("#notice")).to_contain_text("Read 2 files")
    expect(page.locator("#readings option")).to_have_count(2)

    word(page, "Please").click()
    picture, mark = (page.locator(selector).bounding_box() for selector in (".picture", ".picture .marker"))
    corner = [(mark[side] - picture[side]) / picture[length] for side, length in (("x", "width"), ("y", "height"))]
    assert corner == pytest.approx([10 / 110, 10 / 60], abs=0.06)  # the margins of the upright page
    word(page, "garden").fill("green <wooden>")
    word(page, "our").fill("")
    word(page, "seven").fill("ten")
    page.keyboard.press("Control+z")
    expect(word(page, "seven")).to_have_text("seven")
    saved(page)
    reload(page)
    expect(word(page, "garden")).to_have_text("green <wooden>")

    text = note[0].replace("garden", "green <wooden>").replace("our ", "")
    assert downloaded(page, "#read-download", "Text").decode() == text + "\n"
    assert json.loads(downloaded(page, "#read-download", "JSON"))["text"] == text
    pdf = pypdfium2.PdfDocument(downloaded(page, "#read-download", "Searchable PDF"))
    assert "<wooden>" in pdf[0].get_textpage().get_text_range()
    assert b"&lt;wooden&gt;" in downloaded(page, "#read-download", "ALTO XML")
    assert b"wooden" in downloaded(page, "#read-download", "Markdown")
    with zipfile.ZipFile(io.BytesIO(downloaded(page, "#read-download", "Word"))) as docx:
        assert b"&lt;wooden&gt;" in docx.read("word/document.xml")


def test_all_pages_lie_beside_their_text_and_a_key_goes_through_the_doubtful_words(page, monkeypatch):
    monkeypatch.setattr(readings, "report", lambda *_: None)
    (ink,) = ownhand.Document(ownhand.write("one two", "neat", seed=1).pages * 22).encode("inkml")
    document = readings.read(readings.Upload("notes.inkml", ink), "en", as_scan=False)["reading"]

    def with_doubts(route):
        pages = route.fetch().json()
        for number, shown in enumerate(pages):
            one, two = shown["blocks"][0]["lines"][0]
            one["doubtful"], two["doubtful"] = False, number in (1, 21)
        route.fulfill(json=pages)

    page.route(f"**/api/readings/{document}", with_doubts)
    expect(go(page, "read").locator(".page")).to_have_count(22)
    page.keyboard.press("F8")
    expect(word(page, "two").nth(1)).to_be_focused()
    page.keyboard.type("too")
    page.keyboard.press("Enter")
    expect(word(page, "two").nth(21)).to_be_focused()
    expect(page.locator(".page").last.locator(".marker")).to_be_in_viewport()
    page.keyboard.press("Enter")
    expect(page.locator("#read-count")).to_have_text("No doubtful words are left.")
    expect(word(page, "two").nth(1)).to_have_text("too")
