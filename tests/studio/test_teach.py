"""The Teach screen, in Chromium."""

import numpy as np
import pillow_heif
import pytest
from making import likeness
from making import saved as encoded
from playwright.sync_api import expect
from studio.browsing import (
    downloaded,
    drag,
    go,
    on_pad,
    opened,
    reload,
    saved,
    second_tab,
    type_text,
    upload,
    write_on_pad,
)

import ownhand
from ownhand import Hand, Ink
from ownhand.hand import store
from ownhand.hand.locks import locked
from ownhand.studio import keeping

OTHER_TEXT = "the garden gate is open and the plates are clean"


def inkml(text, hand="neat"):
    return upload("page.inkml", ownhand.write(text, hand, seed=3).encode("inkml")[0])


def copy_prompt(page):
    ink = ownhand.write(page.inner_text("#prompt"), "neat", seed=1).pages[0].ink
    write_on_pad(page, on_pad(ink))
    return ink


def test_a_new_user_starts_by_teaching(page, studio):
    page.goto(studio.address)
    opened(page, "teach")
    expect(page.locator("#teach-choice")).to_be_hidden()


def test_a_heic_with_a_transcript_of_another_name_is_learned_from_a_drop_on_the_sheet_card(page, note):
    pillow_heif.register_heif_opener()
    files = {"IMG_0001.HEIC": encoded(note[1], "HEIF"), "transcript.txt": note[0].replace("Friday", "friday").encode()}
    go(page, "teach").fill("#teach-name", "<b>Mine</b>")
    dropped = page.evaluate_handle("new DataTransfer()")
    for name, data in files.items():
        dropped.evaluate(
            "(all, [name, data]) => all.items.add(new File([new Uint8Array(data)], name))", [name, [*data]]
        )
    page.dispatch_event("text=No page to hand?", "drop", {"dataTransfer": dropped})
    expect(page.locator("#check-report")).to_contain_text("15 words from 1 sample")
    expect(page.locator("#check-hand")).to_have_text("<b>Mine</b>")
    assert Hand.load("<b>mine</b>").samples[1].text.endswith("friday")


def test_the_transcript_of_a_failed_upload_does_not_go_with_the_next_page(page):
    go(page, "teach").click("#teach-transcript summary")
    page.fill("#teach-text", "what another page says")
    page.set_input_files("#teach-files", upload("../notes.jpg", b"not a picture"))
    expect(page.locator("#errors")).to_contain_text("notes.jpg: it is no picture")
    expect(page.locator("#teach-text")).to_have_value("")
    expect(page.locator("#teach-reuse")).to_be_visible()
    page.set_input_files("#teach-files", inkml(OTHER_TEXT))
    expect(page.locator("#check-report")).to_contain_text("10 words")


def test_advice_names_no_command(page):
    advice = "page.jpg: take a sharper photo, or copy out `ownhand sheet`"
    page.route("**/api/learn", lambda route: route.fulfill(status=400, json={"error": advice}))
    go(page, "teach").set_input_files("#teach-files", upload("page.jpg", b""))
    expect(page.locator("#errors")).to_contain_text("copy out the sheet on the Teach screen")


def test_sentences_are_kept_revisited_and_learned_despite_a_stray_dot(page):
    ink = copy_prompt(go(page, "teach"))
    page.click("#pad-next")
    drag(page, "#pad", (0.5, 0.5), (0.5, 0.5))
    page.click("#pad-next")
    saved(page)
    reload(page)
    expect(page.locator("#pad-lines li")).to_have_count(2)
    expect(page.locator("#pad-lines li").last).to_contain_text("stray mark")
    page.click("#pad-lines li >> nth=0 >> text=Remove")
    expect(page.locator("#pad-lines li")).to_have_count(1)
    go(page, "bin").click("#bin-list button")
    expect(page.locator("#bin-nothing")).to_be_visible()
    go(page, "teach").click("#pad-lines .sentence >> text=quick brown")
    expect(page.locator("#prompt-count")).to_contain_text("1 of")
    drag(page, "#pad", (0.1, 0.8), (0.3, 0.8))
    page.click("#pad-undo")
    page.dispatch_event("#pad", "pointerdown", {"pointerType": "touch", "pointerId": 9, "width": 80})  # a palm
    page.dispatch_event("#pad", "pointerup", {"pointerType": "touch", "pointerId": 9})
    page.click("#pad-learn")
    expect(page.locator("#check-report")).to_contain_text("9 words")
    (line,) = Hand.load("My hand").samples
    assert len(line.ink) == len(ink) and line.ink.width is not None


def test_undo_takes_back_ink_and_not_what_was_typed(page):
    go(page, "teach").locator("#teach-name").press_sequentially("!")
    name = page.input_value("#teach-name")
    drag(page, "#pad", (0.1, 0.2), (0.3, 0.2))
    page.click("#pad-clear")
    for keys, sentences in ("Control+z", 1), ("Control+z", 0), ("Control+z", 0), ("Control+Shift+z", 1):
        page.keyboard.press(keys)
        expect(page.locator("#pad-lines li")).to_have_count(sentences)
    expect(page.locator("#teach-name")).to_have_value(name)


def test_learning_shows_everywhere_outlasts_a_reload_and_spares_new_ink(page):
    copy_prompt(go(page, "teach"))
    store.folder().mkdir()
    with locked(store.folder()):  # the hand cannot be saved, so the work goes on
        page.click("#pad-learn")
        expect(page.locator("#busy")).to_contain_text("Learning")
        drag(page, "#pad", (0.1, 0.2), (0.3, 0.2))
        saved(page)
        other = second_tab(page, "read")
        expect(other.locator("#busy")).to_contain_text("Learning")
        other.close()
        page.click("nav >> text=Hands")
        reload(page)
        expect(page.locator("#busy")).to_contain_text("Learning")
    expect(page.locator("#notice")).to_contain_text("Learned My hand")
    expect(page.get_by_label("Name", exact=True)).to_have_value("My hand")
    page.click("nav >> text=Teach")
    expect(page.locator("#pad-lines li")).to_have_count(1)
    expect(page.locator("#pad-lines li")).not_to_contain_text("quick brown")


def test_adding_is_chosen_and_each_sample_can_be_removed(page, key):
    go(page, f"check?hand={key}").click("#check-more")
    expect(page.locator("#teach-title")).to_have_text("Add to Mine")
    page.set_input_files("#teach-files", inkml(OTHER_TEXT))
    expect(page.locator("#check-report, .question").locator("visible=true")).to_be_visible()
    if page.is_visible(".question"):  # a pen recording may look unlike a photo of the same writing
        page.click("text=Yes, add it to Mine")
    expect(page.locator("#check-report")).to_contain_text("25 words from 2 samples")
    page.click("nav >> text=Hands")
    page.click("text=Teach a new hand")
    expect(page.locator("#teach-into")).to_have_value("")
    page.select_option("#teach-into", label="Add to Mine")
    page.click("#teach-sample-list button >> nth=1")
    expect(page.locator("#teach-sample-list li")).to_have_count(1)
    assert keeping.hand_of(key).words == 15
    page.click("nav >> text=Bin")
    page.click("#bin-list button")
    expect(page.locator("#bin-nothing")).to_be_visible()
    assert keeping.hand_of(key).words == 25


def test_another_persons_page_is_queried_and_can_become_its_own_hand(page, key):
    go(page, f"teach?hand={key}").set_input_files("#teach-files", inkml(OTHER_TEXT, "flowing"))
    expect(page.locator(".question")).to_contain_text("joins more letters")
    reload(page)
    page.get_by_label("Name for the new hand").fill("Guest")
    page.click("text=No, make a new hand")
    expect(page.locator("#check-report")).to_contain_text("10 words")
    assert (Hand.load("Mine").words, Hand.load("Guest").words) == (15, 10)


def test_a_character_that_cannot_be_written_is_taught_on_the_pad(page, key):
    type_text(go(page, "write"), "see 十")
    page.click("#write >> text=Teach them")
    expect(page.locator("#prompt")).to_contain_text("Write 十")
    cross = np.array([[[25, 80], [85, 80]], [[55, 50], [55, 110]]])
    write_on_pad(page, [(stroke + np.array([110 * box, 0])).tolist() for box in range(3) for stroke in cross])
    page.click("#pad-learn")
    page.click("#check-write")
    expect(page.locator("#write-hint")).to_be_visible()
    expect(page.locator("#write .warning")).to_be_hidden()
    assert [len(form.ink) for form in keeping.hand_of(key).model.spline.forms_of("十")] == [2, 2, 2]


@pytest.mark.parametrize("corpus", ["iam_ondb", "imadoc"])
def test_real_pen_recordings_replayed_as_a_stylus_give_a_legible_hand(page, data, corpus):
    from pyarrow import parquet

    table = parquet.read_table(data / "ink" / f"{corpus}.parquet", filters=[("split", "=", "dev")])
    rows = [row for row in table.slice(0, 30).to_pylist() if "#" not in row["text"]]
    rows = list({row["text"]: row for row in rows if row["writer"] == rows[0]["writer"]}.values())[:4]
    page.route("**/api/prompts?*", lambda route: route.fulfill(json=[row["text"] for row in rows]))
    go(page, "teach")
    for row in rows:
        strokes = on_pad(Ink.of(np.split(np.c_[row["x"], row["y"]], row["stroke_ends"][:-1])))
        write_with_browsers_stylus(page, strokes[0])
        write_on_pad(page, strokes[1:])
        page.click("#pad-next")
    page.click("#pad-learn")
    page.click("#check-write")
    assert [line.text for line in Hand.load("My hand").samples] == [row["text"] for row in rows]
    opened(page, "write")
    type_text(page, "there is a letter on the table")
    assert likeness(ownhand.read(downloaded(page, "#download", "InkML")).text, "there is a letter on the table") > 0.85


def write_with_browsers_stylus(page, stroke):
    """Through Chromium's own input, as from a device. It takes a frame for each point, so it is for short strokes."""
    page.locator("#pad").scroll_into_view_if_needed()
    box = page.locator("#pad").bounding_box()
    session = page.context.new_cdp_session(page)
    kinds = ["mousePressed", *["mouseMoved"] * (len(stroke) - 1), "mouseReleased"]
    for kind, (x, y) in zip(kinds, [*stroke, stroke[-1]]):
        pen = {"pointerType": "pen", "force": 0.5, "button": "left", "buttons": int(kind != "mouseReleased")}
        session.send("Input.dispatchMouseEvent", {"type": kind, "x": box["x"] + x, "y": box["y"] + y, **pen})
