"""Running the studio, and using it as a person does."""

import os
import re
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect

expect.set_options(timeout=60_000)
PHONE = {"width": 390, "height": 844}
LAPTOP = {"width": 1280, "height": 800}
GUESTS = (
    "Our guests;;\r\n\r\nFirst name;Street;Town\r\n"
    "Ada;12 High Street;York\r\n;4 Elm Road;Hull\r\n李;5 Oak Way;Bath\r\nZoë;3 Mill Lane;Leeds\r\n"
)


class Studio:
    """The server in a process of its own, on a port that is free."""

    def __init__(self, home):
        self.home = home
        self.start()

    def start(self, port=0):
        command = [sys.executable, "-m", "ownhand", "studio", "--port", str(port), "--no-browser"]
        environment = os.environ | {"OWNHAND_HOME": str(self.home)}
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment)
        self.address = self.process.stdout.readline().strip()
        self.port = int(self.address.strip("/").rpartition(":")[2])

    def stop(self):
        self.process.terminate()
        self.process.communicate()


def go(page, address):
    """Opens an address such as `write?id=one`, and waits until its screen takes input."""
    page.goto(f"{page.context.studio.address}#{address}")
    opened(page, address.partition("?")[0])
    return page


def opened(page, screen):
    expect(page.locator(f"main[aria-busy=false] > #{screen}")).to_be_visible()


def reload(page):
    screen = re.search(r"#(\w+)", page.url)[1]
    page.reload()
    opened(page, screen)


def second_tab(page, address):
    return go(page.context.new_page(), address)


def deafened(page):
    """Has the tab's next documents and hands go stale, as if it had missed the other tabs' word of their changes."""
    page.add_init_script("BroadcastChannel.prototype.addEventListener = () => {}")
    page.add_init_script("addEventListener('focus', (event) => event.stopImmediatePropagation())")
    return page


def saved(page):
    expect(page.locator("#saved")).to_have_text("Saved")


def downloaded(page, button, format=None):
    if format:
        page.locator("section:visible [aria-label=Format]").select_option(label=format)
    with page.expect_download() as download:
        page.click(button)
    return Path(download.value.path()).read_bytes()


def upload(name, data):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}


def type_text(page, text):
    page.locator("section:visible .text-box textarea").fill(text)


def drag(page, selector, start, end):
    """From one point of an element to another, each as shares of its size."""
    page.locator(selector).scroll_into_view_if_needed()
    box = page.locator(selector).bounding_box()
    for (across, down), press in (start, page.mouse.down), (end, page.mouse.up):
        page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"])
        press()


_STYLUS = """(pad, strokes) => {
    const { left, top } = pad.getBoundingClientRect();
    const send = (kind, [x, y], pressure) => pad.dispatchEvent(
        new PointerEvent(kind, { pointerType: "pen", pointerId: 7, clientX: left + x, clientY: top + y, pressure }));
    for (const stroke of strokes) {
        send("pointerdown", stroke[0], 0.3);
        stroke.slice(1).forEach((point, index) => send("pointermove", point, 0.5 + 0.2 * Math.sin(index / 5)));
        send("pointerup", stroke.at(-1), 0);
    }
}"""


def on_pad(ink, width=1000):
    """The strokes of `ink` in the pad's pixels."""
    points = ink.points - ink.points.min(0)
    scale = min(width / points[:, 0].max(), 230 / points[:, 1].max())
    return [stroke.tolist() for stroke in ink.split(points * scale + 20)]


def write_on_pad(page, strokes):
    page.eval_on_selector("#pad", _STYLUS, strokes)
