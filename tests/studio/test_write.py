"""The Write screen, in Chromium."""

import io
import re

import numpy as np
import pypdfium2
import pytest
from making import saved as encoded
from PIL import Image
from playwright.sync_api import expect
from studio.browsing import (
    LAPTOP,
    PHONE,
    deafened,
    downloaded,
    drag,
    go,
    reload,
    saved,
    second_tab,
    type_text,
    upload,
)

from ownhand.layout.options import WRITE_OPTIONS

TEXT = "#write .text-box textarea"


def field(page, name):
    return page.locator(f"#write [name={name}]")


def svg_of(page):
    return downloaded(page, "#download", "SVG")


def write_first_word_again(page):
    page.focus(".words")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")


def test_settings_and_redone_words_outlast_a_reload_and_other_styles_and_can_be_undone(page):
    type_text(go(page, "write"), "Dear Ada, thank you")
    field(page, "paper").select_option("a6")
    field(page, "color").fill("#aa0000")
    first = svg_of(page)
    write_first_word_again(page)
    redone = svg_of(page)
    assert redone != first
    page.click("#undo")
    assert svg_of(page) == first
    page.click("#redo")
    type_text(page, "Dear")
    assert svg_of(page) != redone
    page.keyboard.press("Control+z")
    expect(page.locator(TEXT)).to_have_value("Dear Ada, thank you")
    field(page, "hand").select_option("school")
    field(page, "neatness").fill("0.9")
    expect(page.locator("#write [data-shows=neatness]")).to_have_text("0.9")
    assert svg_of(page) != redone
    saved(page)
    reload(page)
    field(page, "hand").select_option("everyday")
    field(page, "neatness").fill("0.5")
    expect(field(page, "color")).to_have_value("#aa0000")
    assert svg_of(page) == redone


def test_a_second_tab_starts_its_own_letter_and_edits_of_one_letter_are_merged_or_both_kept(page):
    type_text(go(page, "write?id=one"), "Dear Ada")
    saved(page)
    other = second_tab(page, "write")
    type_text(other, "Dear Bo")
    field(other, "hand").select_option("school")
    saved(other)
    expect(page.locator("#letters option")).to_have_count(2)
    expect(field(page, "hand")).to_have_value("everyday")

    stale = go(deafened(page.context.new_page()), "write?id=one")
    with page.expect_response("**/documents/one"):
        type_text(page, "Dear Ada, hello")
    field(stale, "paper").select_option("a6")
    expect(stale.locator(TEXT)).to_have_value("Dear Ada, hello")
    expect(field(page, "paper")).to_have_value("a6")
    with page.expect_response("**/documents/one"):
        type_text(page, "Dear Ada, farewell")
    type_text(stale, "Dear Cy")
    expect(stale.locator("#notice")).to_contain_text("Both are kept")
    expect(page.locator("#letters option")).to_have_text(["Dear Cy", "Dear Ada, farewell", "Dear Bo"])


def test_a_failed_save_is_shown_and_tried_again_and_a_deleted_letter_comes_back(page):
    go(page, "write?id=one").route("**/api/documents/one", lambda route: route.abort())
    type_text(page, "Dear Ada")
    expect(page.locator("#saved")).to_have_text("Not saved")
    page.unroute("**/api/documents/one")
    saved(page)
    page.get_by_label("Delete this letter").click()
    expect(page.locator(TEXT)).to_have_value("")
    expect(second_tab(page, "bin").locator("#bin-list")).to_contain_text("Dear Ada")
    page.click("#undo")
    expect(page.locator(TEXT)).to_have_value("Dear Ada")


def test_all_unwritable_characters_are_marked_and_can_be_skipped_or_removed(page):
    type_text(go(page, "write"), "Hi 👩‍🔬, λόγος 漢字 and 😀")
    expect(page.locator("#write .text-box mark")).to_have_text(["👩‍🔬", "漢字", "😀"])
    page.click("#download")
    assert downloaded(page, "text=Download with gaps").startswith(b"%PDF")
    page.click("#write >> text=Remove them")
    expect(page.locator(TEXT)).to_have_value("Hi , λόγος  and ")
    expect(page.locator("#write .warning")).to_be_hidden()


def test_a_font_has_the_name_of_the_hand_that_it_was_made_from(page):
    go(page, "write").select_option("#format", label="WOFF2 font")
    with page.expect_download() as font:
        page.click("#download")
        field(page, "hand").select_option("flowing")
    assert font.value.suggested_filename == "everyday.woff2"


def test_the_preview_follows_the_caret_and_every_page_prints_at_true_size(page):
    field(go(page, "write"), "paper").select_option("a6")
    type_text(page, "one\n" * 30 + "end")
    number = page.locator("#write [data-part=number]")
    expect(number).to_have_text(re.compile(r"^([3-9]) of \1$"))
    count = int(number.inner_text()[0])
    page.keyboard.press("Control+Home")
    expect(number).to_have_text(f"1 of {count}")

    def ink_box(pdf):
        assert len(pdf) == count and np.array(pdf[1].get_size()) * 25.4 / 72 == pytest.approx([105, 148], abs=0.4)
        rows, columns = np.nonzero(np.asarray(pdf[1].render(254 / 72).to_pil().convert("L")) < 160)
        return np.array([columns.min(), rows.min(), columns.max(), rows.max()]) / 10  # mm

    printed = pypdfium2.PdfDocument(page.pdf(prefer_css_page_size=True))
    assert ink_box(printed) == pytest.approx(ink_box(pypdfium2.PdfDocument(downloaded(page, "#download"))), abs=0.4)


@pytest.mark.parametrize("screen", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_the_page_and_the_main_controls_are_in_view_together(page, screen):
    page.set_viewport_size(screen)
    go(page, "write")
    expect(page.locator("#write [data-shows=size]")).to_contain_text(" mm")
    for name in "hand", "paper", "pen", "color", "size", "neatness":
        expect(field(page, name)).to_be_in_viewport(ratio=1)
    for selector in TEXT, "#download", "#write .view":
        expect(page.locator(selector)).to_be_in_viewport(ratio=0.99)
    field(page, "landscape").scroll_into_view_if_needed()
    expect(page.locator("#write .view")).to_be_in_viewport(ratio=0.99)


def test_every_option_of_write_has_a_control(page):
    script = "import('./write/options.js').then(({ MAIN, GROUPS }) => [MAIN, ...Object.values(GROUPS)].flat())"
    offered = {option["name"].removesuffix("_file") for option in go(page, "write").evaluate(script)}
    assert offered >= {option.name for option in WRITE_OPTIONS}


def test_text_goes_into_a_box_that_is_dragged_on_a_photo_of_paper(page):
    type_text(go(page, "write"), "Happy birthday, dear Ada")
    page.click("#write >> text=Your own paper")
    card = encoded(Image.new("RGB", (600, 400), "#ffe0a0"), "JPEG")
    field(page, "background_file").set_input_files(upload("card.jpg", card))
    expect(page.locator("#write .paper image")).to_be_visible()
    page.click("#write >> text=Draw a box")
    drag(page, "#write .paper", (0.9, 0.8), (0.5, 0.4))
    expect(page.locator("#write .box")).to_be_visible()
    saved(page)
    reload(page)
    pixels = np.asarray(Image.open(io.BytesIO(downloaded(page, "#download", "PNG"))).convert("RGB"))
    shares = np.argwhere(pixels[..., 0] < 150) / pixels.shape[:2]
    assert pixels[0, 0] == pytest.approx([255, 224, 160], abs=4)
    assert (shares.min(0) > [0.39, 0.49]).all() and (shares.max(0) < [0.81, 0.91]).all()


def test_an_envelope_has_a_return_address_that_a_letter_does_not(page):
    type_text(go(page, "write"), "Ada Brown\n12 High Street")
    field(page, "paper").select_option("dl")
    field(page, "return_address").fill("Bo Green")
    envelope = svg_of(page)
    assert b"Bo Green" in envelope and svg_of(page) == envelope
    field(page, "paper").select_option("postcard")
    assert b"Bo Green" not in svg_of(page)
