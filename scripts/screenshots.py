"""Photographs the pages for the docs, in Chromium."""

import shutil
import socket
import threading
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from shutbox.settings.model import Match, Settings
from shutbox.sim.page import LiveSimulator

DOCS = Path(__file__).parent.parent / "docs"


def simulator(browser: Browser) -> None:
    listener = socket.create_server(("127.0.0.1", 0))
    live = LiveSimulator(Settings(match=Match(players=("Maya", "Sam"))), listener)
    threading.Thread(target=live.run, daemon=True).start()
    page = browser.new_page(viewport={"width": 960, "height": 720})
    page.goto(f"http://127.0.0.1:{listener.getsockname()[1]}/")
    for roll, tiles in [((6, 2), "8"), ((5, 4), "6")]:
        live.simulator.loaded_roll = roll
        for key in ["Space", *tiles]:
            page.wait_for_timeout(400)
            page.keyboard.press(key)
        page.wait_for_timeout(400)
    page.screenshot(path=DOCS / "simulator.jpg", quality=88)
    live.loop.stop()


def main() -> None:
    with sync_playwright() as playwright:
        simulator(playwright.chromium.launch(executable_path=shutil.which("chromium")))


if __name__ == "__main__":
    main()
