"""Letters are saved with their words as written, and no save undoes another."""

import time

import pytest

from ownhand.studio import documents, page_routes

TEXT = "Dear Ada, thank you for the tulips"


def save(client, text, seen):
    edit = {"kind": "letter", "title": text, "content": {"text": text}, "seen": seen}
    return client.post("/api/documents/one", json=edit).json()


def preview(client, letter="one", **request):
    response = client.post(f"/api/desks/{letter}", json={"text": TEXT, "hand": "neat"} | request)
    assert response.status_code == 200, response.text
    return response.json()


def ids_in(shown):
    return [word["ids"] for word in shown["words"]]


def test_an_edit_of_an_outdated_version_is_kept_as_a_copy_with_the_same_words(client):
    save(client, "start", 0)
    shown = preview(client)
    assert save(client, "first tab", 1) == {"id": "one", "version": 2}
    copy = save(client, "second tab", 1)["id"]
    assert client.get("/api/documents/one").json()["content"] == {"text": "first tab"}
    assert client.get(f"/api/documents/{copy}").json()["content"] == {"text": "second tab"}
    assert preview(client, copy)["layers"] == shown["layers"]


def test_redone_words_outlast_another_hand_another_neatness_and_a_restart(client):
    shown = preview(client, again=ids_in(preview(client))[1])
    download = client.get("/api/desks/one/pdf").content
    assert preview(client, hand="flowing")["layers"] != shown["layers"]
    assert preview(client, neatness=0.9)["layers"] != shown["layers"]
    page_routes._desk_of.cache_clear()
    assert preview(client) == shown
    assert client.get("/api/desks/one/pdf").content == download


def test_the_word_that_was_clicked_is_redone_wherever_it_has_moved(client):
    before = ids_in(preview(client))
    preview(client, text=f"Oh {TEXT}")
    after = ids_in(preview(client, text=f"Oh {TEXT}", again=before[1]))[1:]
    assert [index for index in range(len(before)) if before[index] != after[index]] == [1]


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
        {"pen": "broad-nib", "ruling": "college"},
    ],
)
def test_cards_envelopes_tables_and_pens_are_previewed_alike_twice_and_downloaded(client, options):
    shown = preview(client, **options)
    assert all(word["text"] for word in shown["words"])
    assert bool(shown["shrunk_to"]) == (options.get("paper") == "place-card")
    page_routes._desk_of.cache_clear()
    assert preview(client, **options) == shown
    assert client.get("/api/desks/one/pdf").content.startswith(b"%PDF")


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
