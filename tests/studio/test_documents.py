"""Letters are saved with their words as written, and no save undoes another."""

import time

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ownhand import Hand
from ownhand.studio import documents, page_routes

TEXT = "Dear Ada, thank you for the tulips"


def save(client, text, seen, as_copy=False):
    edit = {"kind": "letter", "title": text, "content": {"text": text}, "seen": seen, "as_copy": as_copy}
    return client.post("/api/documents/one", json=edit).json()


def preview(client, letter="one", **request):
    response = client.post(f"/api/desks/{letter}", json={"text": TEXT, "hand": "neat"} | request)
    assert response.status_code == 200, response.text
    return response.json()


def pdf_of(client, **request):
    return client.post("/api/desks/one/pdf", json={"text": TEXT, "hand": "neat"} | request).content


def ids_in(shown):
    return [word["ids"] for word in shown["words"]]


def test_an_edit_of_an_outdated_version_is_refused_and_can_be_kept_as_a_copy_with_the_same_words(client):
    save(client, "start", 0)
    shown = preview(client)
    assert save(client, "first tab", 1) == {"id": "one", "version": 2}
    assert save(client, "second tab", 1) == {"latest": {"content": {"text": "first tab"}, "version": 2}}
    copy = save(client, "second tab", 1, as_copy=True)["id"]
    assert client.get("/api/documents/one").json()["content"] == {"text": "first tab"}
    assert client.get(f"/api/documents/{copy}").json()["content"] == {"text": "second tab"}
    assert preview(client, copy)["layers"] == shown["layers"]


def test_redone_words_outlast_another_hand_another_neatness_and_a_restart(client):
    takes = dict.fromkeys(ids_in(preview(client))[1], "second")
    shown = preview(client, takes=takes)
    download = pdf_of(client, takes=takes)
    assert preview(client, hand="flowing")["layers"] != shown["layers"]
    assert preview(client, neatness=0.9)["layers"] != shown["layers"]
    page_routes._desk_of.cache_clear()
    assert preview(client, takes=takes) == shown
    assert pdf_of(client, takes=takes) == download


def test_the_word_that_was_clicked_is_redone_wherever_it_has_moved(client):
    takes = dict.fromkeys(ids_in(preview(client))[1], "second")
    before, after = (preview(client, text=f"Oh {TEXT}", takes=wanted)["words"] for wanted in ({}, takes))
    assert [old["box"] == new["box"] for old, new in zip(before[:3], after)] == [True, True, False]


@given(st.lists(st.lists(st.sampled_from(["a", "to", "the"]), min_size=1, max_size=6), min_size=1, max_size=4))
@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_no_two_words_share_their_ink_and_taking_an_edit_back_restores_the_page(client, edits):
    for words in edits:
        ids = ids_in(preview(client, text=" ".join(words), engine="spline"))
        assert len({piece for word in ids for piece in word}) == len(words)
    shown = preview(client, text=TEXT, engine="spline")
    preview(client, text=" ".join(edits[0]), engine="spline")
    assert preview(client, text=TEXT, engine="spline") == shown


def test_the_preview_shows_the_page_of_the_caret(client):
    text = "a word or two\n" * 12
    options = {"text": text, "paper": "60x50mm"}
    last = preview(client, before_caret=text, **options)
    assert last["page"] == last["pages"] - 1 > 0
    assert preview(client, before_caret="a word", page=1, **options)["page"] == 0


@pytest.mark.parametrize(
    "options",
    [
        {"text": TEXT * 5, "paper": "place-card"},
        {"text": "Ada\n1 High Street\nLondon", "paper": "dl"},
        {"text": "| a | b |\n|---|---|\n| ==c== | ~~d~~ |", "markup": True},
        {"text": "a 😀 漢 b", "skip_unknown": True},
        {"text": "Ada", "paper": "place-card", "impose": "a4", "size": 3},
        {"text": "Ada\nLondon", "paper": "dl", "return_address": "Bo"},
        {"pen": "broad-nib", "ruling": "college"},
    ],
)
def test_cards_envelopes_tables_and_pens_are_previewed_alike_twice_and_downloaded(client, options):
    shown = preview(client, **options)
    assert all(word["text"] for word in shown["words"])
    assert bool(shown["shrunk_to"]) == (options.get("text") == TEXT * 5)
    page_routes._desk_of.cache_clear()
    assert preview(client, **options) == shown
    assert pdf_of(client, **options).startswith(b"%PDF")


def test_a_layout_may_name_a_hand_but_not_a_file(client, tmp_path):
    def written_by(hand):
        layout = f"[[box]]\nbox = [10, 10, 80, 40]\ntext = 'Supper'\nhand = '{hand}'"
        name = client.post("/api/documents/one/files", files={"file": ("card.toml", layout.encode())}).json()
        return client.post("/api/desks/one/svg", json={"text": "", "hand": "neat", "layout_file": name}).text

    Hand.load("neat").save(tmp_path / "private.hand")
    assert "Supper" in written_by("Elegant")
    assert "no hand called" in written_by(tmp_path / "private.hand")


def test_the_bin_is_emptied_of_old_documents_and_their_attachments_only(client):
    for name in ("kept", "binned"):
        documents.save("reading", name, name, {})
        documents.attach(name, {"file": b"data"})
    client.post("/api/documents/binned/bin", json={"deleted": True})
    documents.empty_bin(time.time() - 60)
    assert documents.attachment("binned", "file") == b"data"
    documents.empty_bin(time.time() + 60)
    assert [one["id"] for one in documents.listed("reading")] == ["kept"]
    assert (documents.attachment("kept", "file"), documents.attachment("binned", "file")) == (b"data", None)
