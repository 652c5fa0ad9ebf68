import pytest
from fastapi.testclient import TestClient

from ownhand.studio.server import application


@pytest.fixture
def client(tmp_path, monkeypatch):
    monkeypatch.setenv("OWNHAND_HOME", str(tmp_path))
    with TestClient(application(), "http://127.0.0.1:8471") as client:
        yield client
