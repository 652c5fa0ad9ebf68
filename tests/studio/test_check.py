"""The Check, Hands and Bin screens, in Chromium."""

from dataclasses import replace

import numpy as np
from playwright.sync_api import expect
from studio.browsing import deafened, downloaded, go, opened, reload, saved, type_text, upload

from ownhand import Hand
from ownhand.hand.locks import locked
from ownhand.studio import keeping


def retype(page, row, text):
    page.get_by_label("What this line says").nth(row).fill(text)
    page.keyboard.press("Enter")


def dropped_in(key, row=0):
    line = keeping.hand_of(key).samples[row]
    return [(index, "".join(line.words)[index]) for index in line.dropped]


def test_two_tabs_correct_different_words_of_a_line_but_not_the_same_one(page, key):
    address = f"check?hand={key}&view=lines"
    stale, staler = (go(deafened(page.context.new_page()), address) for _ in range(2))
    retype(go(page, address), 0, "please bring the garden chairs")
    saved(page)
    retype(stale, 0, "Please bring the garden chair")
    saved(stale)
    expect(page.get_by_label("What this line says").first).to_have_value("please bring the garden chair")
    retype(staler, 0, "Pleas bring the garden chairs")
    expect(staler.locator("#errors")).to_contain_text("changed meanwhile")
    expect(staler.locator("#saved")).to_have_text("Not saved")
    expect(staler.get_by_label("What this line says").first).to_have_value("please bring the garden chair")


def test_a_tile_drops_its_own_letter_after_a_retyping_and_it_stays_dropped_through_another(page, key):
    stale = go(deafened(page.context.new_page()), f"check?hand={key}")
    retype(go(page, f"check?hand={key}&view=lines"), 0, "Pleas bring the garden chairs")
    saved(page)
    stale.get_by_label("Drop this d of “garden”").click()
    saved(stale)
    assert dropped_in(key) == [(16, "d")]
    reload(page)
    retype(page, 0, "Pleas bring the gardan chairs")
    saved(page)
    assert dropped_in(key) == [(16, "d")]


def test_dropped_letters_are_shown_restored_undone_and_redone(page, key):
    go(page, f"check?hand={key}")
    used = {(form.line, form.letter) for form in keeping.hand_of(key).model.spline.forms if form.own}
    expect(page.locator("#check-own button")).to_have_count(len(used))
    first, second = page.get_by_label("Drop this P of “Please”"), page.get_by_label("Drop this b of")
    first.click()
    second.click()
    page.keyboard.press("Control+z")
    expect(page.locator("#check-report")).to_contain_text("1 that you removed")
    expect(second).to_have_attribute("aria-pressed", "false")
    saved(page)
    assert dropped_in(key) == [(0, "P")]
    page.click("#redo")
    expect(page.locator("#check-report")).to_contain_text("2 that you removed")
    reload(page)
    first.click()
    saved(page)
    assert dropped_in(key) == [(6, "b")]


def test_a_removed_line_stays_out_when_its_page_is_learned_again_and_is_in_the_bin(page, key, photo, photo_hand):
    go(page, f"check?hand={key}&view=lines").get_by_text("Remove line").nth(1).dblclick()
    expect(page.locator("#check-report")).to_contain_text("10 words")
    version = keeping.version_of(keeping.path_of(key))
    go(page, f"teach?hand={key}").set_input_files("#teach-files", upload("page.png", photo))
    opened(page, "check")
    assert keeping.version_of(keeping.path_of(key)) != version and keeping.hand_of(key).words == 10
    go(page, "bin").get_by_label("Restore Mine: “and seven plates on Friday”").click()
    expect(page.locator("#bin-nothing")).to_be_visible()
    assert [line.text for line in keeping.hand_of(key).samples] == [line.text for line in photo_hand.samples]


def test_a_cut_is_moved_over_the_photo_but_not_past_the_next_and_can_be_undone(page, key, photo_hand):
    before = photo_hand.samples[0]
    go(page, f"check?hand={key}&view=lines").get_by_label("Cuts of “garden”").click()
    handles = page.get_by_role("slider")
    assert handles.first.bounding_box()["width"] >= 24
    line = page.request.get(f"{page.context.studio.address}api/hands/{key}").json()["lines"][0]
    x, y = np.rint(line["points"]).astype(int).T
    assert before.crop[y, x].mean() > 150  # the ink lies on the dark of the photo
    expect(page.locator(".cuts image")).to_have_attribute("height", str(len(before.crop)))

    handles.first.drag_to(handles.nth(2), force=True)
    saved(page)
    letters = keeping.hand_of(key).samples[0].ink.letters
    assert (letters != before.ink.letters).any() and set(letters) == set(before.ink.letters)
    handles.nth(3).focus()
    with page.expect_response(f"**/hands/{key}"):
        page.keyboard.press("ArrowRight")
    expect(handles.nth(3)).to_be_focused()
    for _ in range(2):
        with page.expect_response("**/correct"):
            page.click("#undo")
    after = keeping.hand_of(key).samples[0]
    assert (after.ink.letters == before.ink.letters).all() and (after.confidence == before.confidence).all()


def test_a_kind_of_a_borrowed_character_is_picked_and_outlasts_a_retyping(page, key):
    go(page, f"check?hand={key}").get_by_label("Choose a kind of 7").click()
    page.locator(".kind[aria-pressed=false]").last.click()
    expect(page.get_by_text("Let Ownhand choose")).to_be_visible()
    page.click("#to-lines")
    with page.expect_response("**/correct"):
        retype(page, 0, "please bring the garden chairs")
    assert set(keeping.hand_of(key).picks) == {"7"}


def test_a_failed_save_says_so_and_shows_the_hand_as_it_is(page, key):
    page.route("**/correct", lambda route: route.fulfill(status=400, json={"error": "the disk is full"}))
    tile = go(page, f"check?hand={key}").get_by_label("Drop this P of “Please”")
    tile.click()
    expect(page.locator("#saved")).to_have_text("Not saved")
    expect(page.locator("#errors")).to_contain_text("The disk is full")
    expect(tile).to_have_attribute("aria-pressed", "false")
    expect(page.locator("#undo")).to_be_disabled()


def test_a_word_leads_to_its_letters_and_write_waits_for_one_to_be_dropped(page, key):
    go(page, "write")
    with page.expect_response(lambda response: "/desks/" in response.url and "Pat" in response.text()) as first:
        type_text(page, "Pat sat")
    page.focus(".words")
    page.keyboard.press("ArrowRight")
    page.click("text=Its letters")
    expect(page.locator("#check-word-tiles button")).to_have_count(3)
    with page.expect_response("**/desks/*") as second, locked(keeping.path_of(key)):
        page.locator("#check-word-tiles").get_by_label("Drop this P").click()
        page.click("text=Back to the letter")
        opened(page, "write")
        expect(page.locator("#saved")).to_have_text("Saving…")
    before, after = (response.value.json()["words"] for response in (first, second))
    assert before[0]["letters"][0] not in after[0]["letters"]
    assert after[1]["letters"] == before[1]["letters"]


def test_a_double_click_deletes_one_hand_and_every_deletion_can_be_undone(page, key, photo_hand):
    keeping.add(replace(photo_hand, name="Yours"))
    cards = go(page, "hands").locator(".hand")
    cards.first.get_by_text("Delete").click()
    expect(cards).to_have_count(1)
    cards.get_by_text("Delete").dispatch_event("click", {"detail": 2})  # the second half of a double click
    reload(page)
    cards.get_by_text("Delete").click()
    expect(cards).to_have_count(0)
    page.click("#undo")
    expect(cards).to_have_count(1)
    page.click("#redo")
    expect(cards).to_have_count(0)
    page.click("nav >> text=Bin")
    page.get_by_label("Restore Mine").click()
    expect(page.locator("#bin-list li")).to_have_count(1)
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("#bin-empty")
    expect(page.locator("#bin-nothing")).to_be_visible()
    assert [path.name for path in keeping.path_of(key).parent.iterdir()] == [f"{key}.hand"]


def test_a_hand_is_imported_renamed_and_at_once_exported_and_keeps_a_cleared_name(page, photo_hand, tmp_path):
    photo_hand.save(tmp_path / "mine.hand")
    go(page, "hands").set_input_files("#import", tmp_path / "mine.hand")
    name = page.get_by_label("Name", exact=True)
    name.fill("Renamed")
    (tmp_path / "exported.hand").write_bytes(downloaded(page, "text=Export"))
    assert Hand.load(tmp_path / "exported.hand").name == "Renamed"
    name.fill("")
    page.keyboard.press("Enter")
    expect(page.locator("#errors")).to_contain_text("needs a name")
    expect(name).to_have_value("Renamed")
    page.click("#undo")
    expect(name).to_have_value("Mine")
