"""The pages in Chromium, beside the *floor*: the time that Streamlit takes to redraw a slider and two small charts."""

import contextlib
import functools
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import shapes
from benchmarks.browser import AT_REST, CODES, appears, chromium, go, jump, megabytes, new_page, room, served
from benchmarks.measuring import benchmark, row, timed
from stylo_core.io.catalogs import BUNDLED
from stylo_core.runtime.paths import ROOT

SLIDERS = ("Segment size", "n range", "Topics")
JUMPS = (
    ("Segment size", -2),
    ("n range", 1),
    ("Topics", 2),
    ("Segment size", 4),
    ("n range", 2),
    ("Segment size", -5),
    ("Topics", -3),
    ("n range", -2),
    ("Segment size", -2),
)
"""Steps from the defaults. They visit segments of 500, 2,000, 250 and 100 words, and no setting twice."""
LONGEST_JUMP = 4
PAGES = tuple(path.stem.partition("_")[2] for path in sorted(ROOT.glob("pages/*.py")))
ONLY_PACKS = {"STYLO_DOWNLOADS": str(shapes.FOLDER / "nothing")}

_SCORE = "[data-testid=stMetric]"
# Notes, on the page's own clock, when a key is first pressed and when a provisional figure first shows.
_WATCH = """() => {
    window.watcher?.disconnect();
    window.pressedAt = window.provisionalAt = null;
    addEventListener("keydown", () => (window.pressedAt = performance.now()), {once: true, capture: true});
    window.watcher = new MutationObserver(() => {
        const boxes = Array.from(document.querySelectorAll("[data-testid=stAlert]"));
        if (boxes.some(box => box.textContent.includes("Provisional"))) window.provisionalAt ??= performance.now();
    });
    window.watcher.observe(document.body, {childList: true, subtree: true});
}"""
_SECONDS_TO_PROVISIONAL = "window.provisionalAt && (window.provisionalAt - window.pressedAt) / 1000"


def plain_streamlit(script, *options, **environment):
    """`served`, by `streamlit run`."""
    command = [sys.executable, "-m", "streamlit", "run", script]
    return served(*options, command=command, port_flag="--server.port", **environment)


def floor(browser):
    """The median seconds of a jump on a page that computes nothing."""
    options = ["--server.address=127.0.0.1", "--browser.gatherUsageStats=false"]
    with plain_streamlit(Path(__file__).with_name("floor.py"), *options) as (url, _):
        page = go(new_page(browser), url)
        seconds = statistics.median(jump(page, "Floor", 2) for _ in range(9))
        page.close()
    row("floor", f"{seconds:.3f} s")
    return seconds


def random_jump(room_of, chance):
    """One of the `SLIDERS`, and up to `LONGEST_JUMP` steps either way. `room_of` gives a slider's `room`."""
    jumps = []
    for label in SLIDERS:
        leftwards, rightwards = room_of(label)
        steps = range(-min(leftwards, LONGEST_JUMP), min(rightwards, LONGEST_JUMP) + 1)
        jumps += [(label, step) for step in steps if step]
    return chance.choice(jumps)


def wander(page, chance):
    """Make a `random_jump` in the Feature lab, and return its seconds."""
    return jump(page, *random_jump(functools.partial(room, page), chance))


@benchmark
def sliders(*corpora):
    """Jumps of the Feature lab's sliders, with no pause between them, in floors. A provisional figure's are in ( )."""
    with chromium() as browser:
        unit = floor(browser)
        row("corpus", "words a work", "first view", "median", "worst", "each jump", "peak")
        for corpus in corpora or ("french-25", "english-12", "eltec-english", "250 authors", "20,000 short texts"):
            with served(shapes.folder(corpus)) as (url, process), contextlib.closing(new_page(browser)) as page:
                first_view, _ = timed(lambda page=page, url=url: go(page, f"{url}/Feature_lab"))
                _, _, sample = page.evaluate(CODES).splitlines()[0].partition("--sample ")
                floors, cells = zip(*_jumps(page, unit), strict=True)
                summary = [f"{first_view:.1f} s", f"{statistics.median(floors):.1f}", f"{max(floors):.1f}"]
                row(corpus, sample or "all", *summary, ", ".join(cells), f"{megabytes(process):.0f} MB")


def _jumps(page, unit):
    """Make each of the `JUMPS` that the corpus has room for. Yield its floors, as a number and in words."""
    for label, steps in JUMPS:
        leftwards, rightwards = room(page, label)
        if not -leftwards <= steps <= rightwards:
            continue
        page.evaluate(_WATCH)
        floors = jump(page, label, steps) / unit
        if page.locator("[data-testid=stException], [data-testid=stAlertContentError]").count():
            sys.exit(f"Moving {label} showed an error.")
        provisional = page.evaluate(_SECONDS_TO_PROVISIONAL)
        yield floors, f"{label} {floors:.1f}" + (f" ({provisional / unit:.1f})" if provisional else "")


@benchmark
def first_start(reading="10"):
    """After an install, with nothing compiled: the first Feature lab, for a visitor who first reads Home a while."""
    launchers = {"stylo-lab app": served, "streamlit run app.py": functools.partial(plain_streamlit, ROOT / "app.py")}
    row("started by", "Home", "read for", "then the Feature lab", "says why")
    with chromium() as browser:
        for name, launch in launchers.items():
            for pause in (0, float(reading)):
                started = time.perf_counter()
                with tempfile.TemporaryDirectory() as empty, launch(NUMBA_CACHE_DIR=empty, **ONLY_PACKS) as (url, _):
                    page = go(new_page(browser), url)
                    home = time.perf_counter() - started
                    time.sleep(pause)
                    seconds, says_why = timed(lambda page=page: _open_feature_lab(page))
                    page.close()
                row(name, f"{home:.1f} s", f"{pause:.0f} s", f"{seconds:.1f} s", "yes" if says_why else "no")


def _open_feature_lab(page):
    """Follow the link, and wait for both scores. Return whether the page said that it was compiling."""
    page.get_by_test_id("stSidebar").get_by_role("link", name="Feature lab").click()
    appears(page, "[data-testid=stSlider]")
    says_why = page.get_by_text("warming up").count() > 0
    appears(page, _SCORE)
    appears(page, AT_REST)
    return says_why


@benchmark
def first_views(*packs):
    """Each page of a pack, on a server that has computed nothing, from its address to the last result, in floors."""
    with chromium() as browser:
        unit = floor(browser)
        row("pack", "Home", *PAGES)
        for pack in packs or BUNDLED:
            row(pack, *(f"{_first_view(browser, pack, path) / unit:.0f}" for path in ("", *PAGES)))


def _first_view(browser, pack, path):
    with served(pack, **ONLY_PACKS) as (url, _), contextlib.closing(new_page(browser)) as page:
        seconds, _ = timed(lambda: go(page, f"{url}/{path}"))
    return seconds


@benchmark
def memory(moves="300"):
    """The server's memory through random jumps of the sliders, with a change of page and corpus every 15."""
    chance = random.Random(0)
    corpora = ("french-25 (yours)", "english-12", "federalist", "eltec-english")
    others = ("Corpus", "Attribute", "Federalist", "Gender", "")
    marks = []
    with chromium() as browser, served(shapes.folder("french-25"), **ONLY_PACKS) as (url, process):
        page = new_page(browser)
        for turn in range(int(moves) // 15):
            corpus = corpora[turn % len(corpora)]
            go(page, f"{url}/{others[turn % len(others)]}?corpus={corpus}")
            go(page, f"{url}/Feature_lab?corpus={corpus}")
            for _ in range(15):
                wander(page, chance)
            marks.append(f"{megabytes(process, 'VmRSS'):.0f}")
        row("MB after each 15 moves", ", ".join(marks), f"peak {megabytes(process):.0f}")
