"""Eight visitors at once, jumping the sliders: with browsers that share the server's cores, and without."""

import itertools
import random
import statistics
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np

import stylo_core as stylo
from benchmarks import shapes
from benchmarks.browser import chromium, go, megabytes, new_page, served, upload
from benchmarks.measuring import benchmark, row
from benchmarks.pages import ONLY_PACKS, random_jump, wander
from benchmarks.wire import tab_at

VISITORS = 8
PAUSE = (2, 6)
"""The seconds for which a visitor looks at a result."""
MOVES_IN_A_TURN = 8
_ERRORS = "[data-testid=stAlertContentError], [data-testid=stAlertContentWarning], [data-testid=stException]"


def _own_corpus(number):
    """A zip of three authors named for this visitor alone, and the words that the Feature lab must first show."""
    path = shapes.FOLDER / f"visitor{number}.zip"
    path.parent.mkdir(parents=True, exist_ok=True)
    random = np.random.default_rng(number)
    with zipfile.ZipFile(path, "w") as archive:
        for author, works in list(shapes.novels().items())[number : number + 3]:
            for title, words in zip("abc", works, strict=True):
                text = shapes.shuffled(words, 8000 + 100 * number, random)
                archive.writestr(f"Guest{number}{author}_{title}.txt", text)
    return path, stylo.evaluate(stylo.load(path), features="char:3-5").coverage()


def _visit(url, number, path, coverage, seconds, pause=PAUSE):
    """Turn between the default corpus and an upload. Return each move's seconds, and the number of faults seen."""
    chance = random.Random(number)
    moves = []
    faults = 0
    with chromium() as browser:
        page = new_page(browser)
        end = time.monotonic() + seconds
        for turn in itertools.count(number):
            is_own = turn % 2 == 1
            # An upload is kept, so a visitor makes it only once.
            if is_own and turn - number < 2:
                upload(page, url, path)
            go(page, f"{url}/Feature_lab" + "?corpus=my-upload" * is_own)
            faults += is_own and coverage not in page.inner_text("body")
            strangers = [f"Guest{other}" for other in range(VISITORS) if other != number or not is_own]
            for _ in range(MOVES_IN_A_TURN):
                time.sleep(chance.uniform(*pause))
                moves.append(wander(page, chance))
                text = page.inner_text("body")
                faults += any(name in text for name in strangers) + page.locator(_ERRORS).count()
                if time.monotonic() > end:
                    return moves, faults


def _visit_without_browser(url, number, path, _coverage, seconds, pause=PAUSE):
    """As `_visit`, but the visitor's own corpus was named when the server started."""
    chance = random.Random(number)
    moves = []
    faults = 0
    end = time.monotonic() + seconds
    for turn in itertools.count(number):
        with tab_at(url, "Feature_lab", corpus=path.stem if turn % 2 else "english-12") as tab:
            for _ in range(MOVES_IN_A_TURN):
                time.sleep(chance.uniform(*pause))
                moves.append(tab.jump(*random_jump(tab.room, chance)))
                if time.monotonic() > end:
                    return moves, faults + tab.faults
            faults += tab.faults


def _eight_against_one(visit, seconds, *, are_uploads):
    own = [_own_corpus(number) for number in range(VISITORS)]
    corpora = [] if are_uploads else [path for path, _ in own]
    medians = []
    # Alone, a pause changes nothing but the number of moves, so it is short.
    for visitors, duration, pause in ((1, seconds / 2, (0.5, 0.5)), (VISITORS, seconds, PAUSE)):
        with served(*corpora, **ONLY_PACKS) as (url, process), ThreadPoolExecutor(visitors) as pool:
            visits = []
            for number in range(visitors):
                time.sleep(2)
                visits.append(pool.submit(visit, url, number, *own[number], duration, pause))
            moves = [move for one in visits for move in one.result()[0]]
            faults = sum(one.result()[1] for one in visits)
            peak = megabytes(process)
        medians.append(statistics.median(moves))
        spread = f"median {medians[-1]:.2f} s, nine in ten within {np.quantile(moves, 0.9):.2f} s"
        row(visitors, f"{len(moves)} moves", spread, f"{faults} faults", f"{peak:.0f} MB")
    row("eight against one", f"{medians[1] / medians[0]:.1f}x")


@benchmark
def crowd(seconds="300"):
    """The median jump with eight visitors for so many seconds, beside that of a lone visitor for half as long."""
    _eight_against_one(_visit, int(seconds), are_uploads=True)


@benchmark
def crowd_without_browsers(seconds="300"):
    """The same for the server alone, from a move's arrival until the page is sent: as when browsers run elsewhere."""
    _eight_against_one(_visit_without_browser, int(seconds), are_uploads=False)
