"""The studio's actions: typing in a real browser, and the rest by the requests that its page makes."""

import os
import shutil
import statistics
import subprocess
import time
from pathlib import Path

import httpx2
from inputs import PAGE, prose
from measuring import OWNHAND, heading, row, seconds_of
from playwright.sync_api import sync_playwright

import ownhand

TYPED = "Wonderful,unhurried"  # a key at a time, into the first line, so that the lines below may wrap afresh
KEYSTROKE = """async ([key, place]) => {
    const [text, preview] = ["#write textarea", "#write .paper > svg"].map((part) => document.querySelector(part));
    const start = performance.now();
    const loaded = new Promise((done) => new MutationObserver(done).observe(preview, { childList: true }));
    text.setRangeText(key, place, place, "end");
    text.dispatchEvent(new Event("input"));
    await loaded;
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return (performance.now() - start) / 1000;
}"""


def studio() -> None:
    start, home = [*OWNHAND, "studio", "--port", "0", "--no-browser"], {"OWNHAND_HOME": str(Path.cwd())}
    with subprocess.Popen(start, stdout=subprocess.PIPE, text=True, env=os.environ | home) as server:
        try:
            address = server.stdout.readline().strip()
            heading("studio", "small, s", "large, s")
            with httpx2.Client(base_url=f"{address}api", timeout=300, trust_env=False) as client:
                _requests(client)
            _typing(address)
        finally:
            server.terminate()
        row("peak MB of its largest process", "", os.wait4(server.pid, 0)[2].ru_maxrss / 2**10)


def _requests(client: httpx2.Client) -> None:
    def ask(path: str, post: bool = True, **options):
        answer = client.request("POST" if post else "GET", path, **options).raise_for_status()
        state = answer.json() if "json" in answer.headers["content-type"] else None
        if not (isinstance(state, dict) and "job" in state):
            return state
        while (job := ask("jobs", False)[-1])["state"] in ("waiting", "running"):
            time.sleep(0.02)
        ask(f"jobs/{job['id']}/dismiss")
        return job["result"]

    def upload(path: str, name: str, field: str = "file"):
        return ask(path, files={field: (name, Path(name).read_bytes())})

    def both(what: str, work, inputs) -> None:
        row(what, *(seconds_of(lambda given=given: work(given)) for given in inputs))

    def drop_letter(key: str) -> None:
        edit = {"kind": "drop_letter", "line": lines[key]["key"], "letter": lines[key]["ids"][0], "dropped": True}
        ask(f"hands/{key}/correct", json=[edit])

    def letter(pages: int) -> dict:
        return {"text": prose(pages * PAGE), "hand": hands[1]}

    def mailing(rows: int) -> dict:
        parts = {"letter": {"text": Path("letter10.txt").read_text()}, "envelope": {"text": "{Name}", "paper": "c6"}}
        return {"table": upload("documents/mailing/files", f"{rows}.csv"), "hand": hands[1], "parts": parts}

    hands = [upload("import", name)["hand"] for name in ("small.hand", "me.hand")]
    lines = {key: ask(f"hands/{key}", False)["lines"][0] for key in hands}
    written = ownhand.write(prose(500), seed=1).pages[0].lines
    drawn = [(line.text, [stroke.tolist() for word in line.words for stroke in word.ink.strokes]) for line in written]
    both("list the hands; the sheet", lambda path: ask(path, False), ["hands", "sheet.pdf"])
    both("learn a pen page; a photo", lambda name: upload("learn", name, "files"), ["note1.inkml", "photo.jpg"])
    both("learn 1 drawn line; 7", lambda count: ask("draw", json={"sentences": dict(drawn[:count])}), [1, 7])
    both("read 1 page; 10", lambda name: upload("readings", name), ["note1.pdf", "note10.pdf"])
    both("import a hand of 20 words; 240", lambda name: upload("import", name), ["small.hand", "me.hand"])
    for what, path in (("check", ""), ("preview", "/preview.svg"), ("export", "/file")):
        both(f"{what} it", lambda key, path=path: ask(f"hands/{key}{path}", False), hands)
    both("drop a letter", drop_letter, hands)
    names = {hand["key"]: hand["name"] for hand in ask("hands", False)}
    both("rename it", lambda key: ask(f"hands/{key}/rename", json={"name": key, "seen": names[key]}), hands)
    both("delete it and undo that", lambda key: (ask(f"hands/{key}/delete"), ask(f"hands/{key}/undelete")), hands)
    both("its font", lambda key: ask(f"hands/{key}/font/ttf"), hands)
    both("paste 1 page; 10", lambda pages: ask(f"desks/{pages}", json=letter(pages)), [1, 10])
    both("download them as PDF", lambda pages: ask(f"desks/{pages}/pdf", json=letter(pages)), [1, 10])
    both("check 100 rows; 10,000", lambda rows: ask("mailings/mailing/rows", json=mailing(rows)), [100, 10_000])
    merged = mailing(100)
    wanted = [["envelope"], ["letter", "envelope"]]
    both(
        "100 envelopes; with letters",
        lambda parts: ask("mailings/mailing/write", json=merged | {"wanted": parts}),
        wanted,
    )


def _typing(address: str) -> None:
    def keystroke(characters: int) -> float:
        page.fill("#write textarea", f"Oh,  {prose(characters)}")
        page.wait_for_timeout(1500)
        times = []
        for place, key in enumerate(TYPED, len("Oh, ")):
            times.append(page.evaluate(KEYSTROKE, [key, place]))
            page.wait_for_timeout(150)
        return statistics.median(times)

    with sync_playwright() as tools:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        page = tools.chromium.launch(executable_path=shutil.which("chromium"), args=quiet).new_page()
        page.goto(f"{address}#write")
        page.select_option("main[aria-busy=false] #write [name=paper]", "a4")
        row("a keystroke's preview in a line; in a full A4 page", keystroke(60), keystroke(PAGE))
        page.goto(f"{address}#teach")
        page.set_input_files("main[aria-busy=false] #teach:not([hidden]) #teach-files", ["photo.jpg"] * 6)
        page.goto(f"{address}#write")
        page.wait_for_selector("main[aria-busy=false] #write")
        row("the same while learning", keystroke(60), keystroke(PAGE))
        assert page.is_visible("#busy progress")
