"""The main flow in Firefox: teach, check, write, download, merge and read."""

import json
import shutil
import socket
import subprocess

import pytest
from studio.browsing import GUESTS, Studio

import ownhand

marionette = pytest.importorskip("marionette_driver")  # it cannot be imported on some Pythons
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
pytestmark = pytest.mark.skipif(not FIREFOX, reason="needs Firefox")
QUIET = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}


@pytest.fixture
def firefox(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # Marionette leaves its log in the working folder
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    settings = {"marionette.port": port, "browser.download.folderList": 2, "browser.download.dir": str(tmp_path)}
    profile = tmp_path / "profile"
    profile.mkdir()
    lines = [f'user_pref("{name}", {json.dumps(value)});' for name, value in (QUIET | settings).items()]
    (profile / "user.js").write_text("\n".join(lines))
    studio = Studio(tmp_path / "home")
    with subprocess.Popen([FIREFOX, "--headless", "--marionette", "--no-remote", "--profile", profile]) as process:
        try:
            browser = marionette.marionette.Marionette(port=port)
            browser.start_session()
            browser.set_window_rect(width=1280, height=900)
            browser.navigate(studio.address)
            yield browser
            browser.delete_session()
        finally:
            process.terminate()
            studio.stop()


def test_teach_check_write_merge_and_read(firefox, photo, tmp_path):
    def until(condition):
        passing = (marionette.errors.NoSuchElementException, marionette.errors.StaleElementException)
        return marionette.Wait(firefox, 90, ignored_exceptions=passing).until(lambda _: condition())

    def find(selector, text=""):
        """The element, once it is there and has that text, and its screen takes input."""

        def found():
            element = firefox.find_element("css selector", f"body:has(main[aria-busy=false]) {selector}")
            return text in element.text and element

        return until(found)

    def downloaded(name):
        path = tmp_path / name
        until(lambda: path.exists() and path.stat().st_size and not list(tmp_path.glob("*.part")))
        return path

    (tmp_path / "page.png").write_bytes(photo)
    (tmp_path / "guests.csv").write_text(GUESTS, "utf-8")
    find("#teach-files").send_keys(str(tmp_path / "page.png"))
    find("#check-own button").click()
    find("#check-report", "1 that you removed")
    find("#check-write").click()
    text = find("#write:not([hidden]) textarea")
    text.clear()
    text.send_keys("see you in the garden")
    find("#letters option", "see you in the garden")
    firefox.refresh()
    find("#write-hint", "Click a word")
    find("#format").send_keys("InkML")
    find("#download").click()
    assert ownhand.read(downloaded("see you in the garden.inkml")).text == "see you in the garden"

    find("a[href='#merge']").click()
    find("#merge:not([hidden]) #merge-file").send_keys(str(tmp_path / "guests.csv"))
    find(".chip", "First name").click()
    find("#merge-problem-count", "2 rows")

    find("a[href='#read']").click()
    find("#read:not([hidden]) #read-file").send_keys(str(tmp_path / "page.png"))
    find(".page [contenteditable]", "Please").send_keys("d")
    find("#read-download").click()
    assert downloaded("page (read).txt").read_text().startswith("Pleased bring the garden chairs")
