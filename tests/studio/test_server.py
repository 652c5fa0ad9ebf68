import mimetypes
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

import ownhand
from ownhand.studio import keeping


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"origin": "http://127.0.0.1:8471"}, 200),
        ({"host": "elsewhere.example:8471"}, 403),
        ({"origin": "http://elsewhere.example"}, 403),
        ({"origin": "http://127.0.0.1:9999"}, 403),
        ({"origin": "null"}, 403),
        ({"sec-fetch-site": "cross-site"}, 403),
        ({"content-length": "999999999"}, 413),
    ],
)
def test_only_its_own_page_is_answered(client, headers, status):
    assert client.get("/api/hands", headers=headers).status_code == status


def test_a_hand_on_the_shelf_keeps_a_name_that_a_built_in_hand_has(tmp_path, monkeypatch, cursive):
    monkeypatch.setenv("OWNHAND_HOME", str(tmp_path))
    (tmp_path / "hands").mkdir()
    replace(cursive, name="Notes").save(tmp_path / "hands" / "a.hand")
    keeping.change("a", lambda hand: hand)
    assert ownhand.Hand.load("notes").words == cursive.words and not keeping.hand_of("notes").samples


def test_a_key_is_never_a_path(client, tmp_path):
    ownhand.Hand.load("neat").save(tmp_path / "private.hand")
    for key in ("../private", str(tmp_path / "private.hand")):
        assert client.post("/api/desks/1", json={"text": "a", "hand": key}).status_code == 400


def test_two_tabs_changing_one_hand_lose_nothing(client):
    key = keeping.add(ownhand.Hand.load(Path(__file__).parents[1] / "fixtures" / "format-1.hand"))
    line = keeping.hand_of(key).samples[0].key
    with ThreadPoolExecutor(2) as tabs:
        list(
            tabs.map(
                lambda letter: keeping.change(key, lambda hand: ownhand.drop_letter(hand, line, letter)), (1, 2, 3)
            )
        )
    assert keeping.hand_of(key).samples[0].dropped == (1, 2, 3)


def test_scripts_are_served_as_scripts_whatever_the_system_calls_them(client, monkeypatch):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, ".js", "text/plain")
    served = {name: client.get(f"/{name}").headers["content-type"] for name in ("", "app.js", "styles/base.css")}
    assert [kind.partition(";")[0] for kind in served.values()] == ["text/html", "text/javascript", "text/css"]
    assert client.get("/server.py").status_code == 404
