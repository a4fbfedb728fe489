"""Serving the app on loopback and driving it in Chromium. The browser tests use this too."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

from playwright.sync_api import sync_playwright

LAB = [sys.executable, "-m", "stylo_core"]
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
OFFLINE += ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
AT_REST = "[data-testid=stApp][data-test-script-state=notRunning]"
CODES = "Array.from(document.querySelectorAll('[data-testid=stCode]'), code => code.textContent).join('\\n')"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(url, process):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(3000):
        assert process.poll() is None, "the server stopped"
        with contextlib.suppress(OSError), direct.open(url, timeout=2):
            return
        time.sleep(0.1)
    raise TimeoutError(url)


@contextlib.contextmanager
def served(*arguments, command=(*LAB, "app"), port_flag="--port", base="", **environment):
    """Yield the address and the process of a server with an empty cache, started outside the checkout."""
    port = free_port()
    with tempfile.TemporaryDirectory() as scratch:
        environment = os.environ | {"STYLO_CACHE": scratch, "STREAMLIT_SERVER_HEADLESS": "true"} | environment
        line = [*command, *map(str, arguments), port_flag, str(port)]
        process = subprocess.Popen(
            line, env=environment, cwd=scratch, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL
        )
        try:
            wait_for(f"http://127.0.0.1:{port}{base}/_stcore/health", process)
            yield f"http://127.0.0.1:{port}{base}", process
        finally:
            process.kill()
            process.wait()


@contextlib.contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)


def new_page(browser, **options):
    """A visitor with cookies of their own."""
    page = browser.new_page(**{"viewport": {"width": 1440, "height": 1000}} | options)
    page.set_default_timeout(240_000)
    return page


def appears(page, selector):
    """Looks at every frame, where Playwright's wait for a selector looks ever less often."""
    page.wait_for_function("selector => document.querySelector(selector)", arg=selector)


def go(page, url):
    page.goto(url)
    page.wait_for_selector("[data-testid=stMain] [data-testid=stElementContainer]", state="attached")
    page.wait_for_selector(AT_REST)
    page.wait_for_function("!document.querySelector('[data-testid=stSkeleton]')")
    return page


def thumb(page, label):
    return page.get_by_test_id("stSlider").filter(has=page.get_by_text(label, exact=True)).get_by_role("slider").last


def room(page, label):
    """How many steps a slider can go: to the left, and to the right."""
    return thumb(page, label).evaluate("own => own.disabled ? [0, 0] : [own.value - own.min, own.max - own.value]")


def jump(page, label, steps):
    """Press an arrow key on a slider so many times, without a pause. Negative steps go left.

    Returns
    -------
    float
        The seconds from the first press until the page shows other commands and is at rest.
    """
    page.wait_for_selector(AT_REST)
    thumb(page, label).focus()
    before = page.evaluate(CODES)
    started = time.perf_counter()
    for _ in range(abs(steps)):
        page.keyboard.press("ArrowRight" if steps > 0 else "ArrowLeft")
    is_redrawn = f"before => document.querySelector('{AT_REST}') && ({CODES}) !== before"
    # On a timer, since looking at every frame makes the browser draw frames, on the cores that are being timed.
    page.wait_for_function(is_redrawn, arg=before, polling=15)
    return time.perf_counter() - started


def move(page, label, key):
    """`jump` by one press of "ArrowRight" or "ArrowLeft"."""
    return jump(page, label, 1 if key == "ArrowRight" else -1)


def hand_in(page, url, files):
    """Choose files on the Corpus page, and press the button that reads them."""
    go(page, f"{url}/Corpus")
    page.get_by_text("Bring your own corpus").click()
    with page.expect_response("**/_stcore/upload_file/**"):
        page.locator("input[type=file]").set_input_files(files)
    # The button is disabled only a moment after a file has started on its way, and a click in that moment is lost.
    page.wait_for_selector("[data-testid=stFileChipIconSpinner]", state="detached")
    page.get_by_role("button", name="Read the files").click()


def upload(page, url, path):
    hand_in(page, url, path)
    page.wait_for_url("**corpus=my-upload**")
    page.wait_for_selector(AT_REST)


def megabytes(process, field="VmHWM"):
    """A running process's peak memory, or with "VmRSS" its present. Linux only."""
    lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1024
