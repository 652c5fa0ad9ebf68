"""A merge as the server does it."""

import pytest

from ownhand.studio.work import mailings, previews
from ownhand.studio.work.mailings import Mailing


def mailing_of(client, table, letter="Dear {Name}", envelope="", **more):
    name = client.post("/api/documents/one/files", files={"file": ("guests.csv", table.encode())}).json()
    parts = {"letter": {"text": letter, "paper": "a6"}, "envelope": {"text": envelope, "paper": "c6"}}
    return {"table": name, "hand": "neat", "parts": parts} | more


@pytest.mark.parametrize(
    "table",
    [
        "Name,Street,Town\nAda,1 Low Road,York",
        "Our guests\n\nName;Street;Town\nAda;1 Low Road;York",
        ",Name,Street,Town\n0,Ada,1 Low Road,York",
        "Name,Street,Town,\nAda,1 Low Road,York,\nBo,2 Low Road,York,a remark",
    ],
)
def test_the_headings_are_found_under_a_title_and_over_a_column_that_has_none(client, table):
    assert client.post("/api/mailings/one/headings", json=mailing_of(client, table)).json() == [
        "Name",
        "Street",
        "Town",
    ]


def test_an_address_that_cannot_fit_is_flagged_until_it_is_corrected_or_left_out(client):
    mailing = mailing_of(client, f"Name,Street\nAda,1 Low Road\nBo,{'Long ' * 50}", envelope="{Street}")

    def flagged(**changes):
        return [*client.post("/api/mailings/one/rows", json=mailing | changes).json()["problems"]]

    assert flagged() == ["3"]
    assert flagged(left_out=[3]) == flagged(fixes={3: {"street": "2 Low Road"}}) == []


def test_a_row_is_downloaded_as_it_was_previewed_whatever_is_left_out(client, monkeypatch):
    mailing = mailing_of(client, "Name\nAda\nBo")
    shown = client.post("/api/mailings/one/preview", json=mailing | {"part": "letter", "row": 3}).json()
    printed = []
    sheets_of = mailings.Stationery.sheets_of
    monkeypatch.setattr(mailings, "report", lambda *_: None)
    monkeypatch.setattr(
        mailings.Stationery, "sheets_of", lambda one, cards: printed.extend(cards) or sheets_of(one, cards)
    )
    assert mailings.write("one", Mailing(**mailing, left_out=[2]), ["letter"])["file"].startswith(b"%PDF")
    assert [previews.preview_of(card, 0, [])["layers"] for card in printed] == [shown["layers"]]
