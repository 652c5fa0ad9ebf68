"""Makes the demo's page and the pictures in the docs. No real person's writing is in any of them."""

import io
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image, ImageFilter
from playwright.sync_api import sync_playwright

import ownhand
from ownhand.engines.model import HandModel
from ownhand.engines.spline.forms.form import End
from ownhand.ink.pens import PENS

HERE = Path(__file__).parent
PICTURES = HERE.parent / "docs" / "pictures"


def picture(text: str, hand: ownhand.Hand | str, paper: str, dpi: int = 150, **options: object) -> Image.Image:
    document = ownhand.write(text, hand, paper=paper, **{"seed": 4, "margin": 3} | options)
    return Image.open(io.BytesIO(document.encode("png", ownhand.Saving(dpi))[0])).convert("RGB")


def save(name: str, images: list[Image.Image], across: bool = False) -> None:
    Image.fromarray((np.hstack if across else np.vstack)(images)).quantize(64).save(PICTURES / name, optimize=True)


def photographed(page: Image.Image) -> Image.Image:
    pixels = np.asarray(
        page.rotate(1.2, Image.Resampling.BICUBIC, fillcolor="white").filter(ImageFilter.GaussianBlur(0.6))
    )
    light = np.linspace(1, 0.8, page.width)[:, None] * [0.97, 0.95, 0.9]
    noise = np.random.default_rng(0).normal(0, 2, pixels.shape)
    return Image.fromarray((pixels * light + noise).clip(0, 255).astype(np.uint8))


def unjoined(hand: ownhand.Hand) -> ownhand.Hand:
    """The same letters merely set in a row."""
    forms = [replace(form, head=End.CLOSED, tail=End.CLOSED) for form in hand.model.spline.forms]
    return replace(hand, model=HandModel(replace(hand.model.spline, forms=forms), hand.model.neural))


def pens() -> None:
    rows = [picture(f"{pen}, quickly", "neat", "58x11mm", dpi=400, pen=pen, margin=1, ruling="lined") for pen in PENS]
    save("pens.png", [np.hstack(rows[at : at + 2]) for at in range(0, len(rows), 2)])


def studio(hand: ownhand.Hand) -> None:
    """The Write screen with the demo's letter, in a studio that has only this hand. It needs Chromium."""
    with TemporaryDirectory() as home:
        Path(home, "hands").mkdir()
        hand.save(Path(home, "hands", "demo.hand"))
        start = [sys.executable, "-m", "ownhand", "studio", "--port", "0", "--no-browser"]
        server = subprocess.Popen(start, stdout=subprocess.PIPE, text=True, env=os.environ | {"OWNHAND_HOME": home})
        try:
            save("studio.png", [write_screen(server.stdout.readline().strip())])
        finally:
            server.terminate()
            server.wait()


def write_screen(address: str) -> Image.Image:
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.goto(f"{address}#write")
        page.wait_for_selector("#write-hint")
        page.fill("#write textarea", (HERE / "letter.txt").read_text("utf-8").strip())
        page.select_option("#write [name=pen]", "fountain")
        page.fill("#write [name=size]", "2")
        page.click("#write >> text=Zoom")
        page.mouse.move(0, 0)
        page.wait_for_timeout(5000)  # for the letter to be written and saved
        page.focus(".words")
        for _ in range(8):
            page.keyboard.press("ArrowRight")
        return Image.open(io.BytesIO(page.screenshot(style=".words { outline: 0 }"))).convert("RGB")


def main() -> None:
    pens()
    page = photographed(
        picture((HERE / "page.txt").read_text(), "flowing", "200x130mm", 200, ruling="lined", margin=10)
    )
    page.save(HERE / "page.jpg", quality=80)
    hand = ownhand.learn(HERE / "page.jpg")
    studio(hand)
    letter = picture((HERE / "letter.txt").read_text("utf-8"), hand, "200x130mm", 120, margin=7, pen="fountain")
    save("demo.png", [page.resize(letter.size, Image.Resampling.LANCZOS), letter], across=True)
    sentence = "The quick brown fox jumps over 12 lazy dogs."
    save(
        "hands.png",
        [picture(f"{name}: {sentence}", name, "230x17mm", 120, margin=1) for name in ownhand.built_in_hands()],
    )
    cursive = ownhand.learn(ownhand.write((HERE / "page.txt").read_text(), "school", seed=1).pages[0].ink)
    words = "silver moonlight"
    save(
        "joining.png",
        [picture(words, own, "130x28mm", size=4.5, engine="spline") for own in (unjoined(cursive), cursive)],
    )


if __name__ == "__main__":
    main()
