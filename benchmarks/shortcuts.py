"""Is each hand-made numerical routine worth having?

Each is timed inside a move of the segment slider on `french-25`, and so is its plain alternative. The product keeps
those that make some wait at least `WORTH` times shorter. The others stand here so that the comparison can be repeated.
"""

import collections
import contextlib
import itertools
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from unittest import mock

import numpy as np

import stylo_core as stylo
from benchmarks import shapes
from benchmarks.excerpts import excerpt
from benchmarks.measuring import benchmark, row, timed
from stylo_core.evaluation import learnt
from stylo_core.evaluation.experiment import Experiment
from stylo_core.features import products
from stylo_core.runtime.kernels import kernel
from stylo_core.runtime.threads import one_blas_thread

WORTH = 1.3
REPEATS = 3
SETTINGS = stylo.Settings("char:3-5", sample=20_000)


@kernel
def plain_multiply(pointers, columns, values, roots, given, product):
    for segment in range(len(product)):
        for entry in range(np.uint64(pointers[segment]), np.uint64(pointers[segment + 1])):
            factor = roots[values[entry]]
            column = columns[entry]
            for lane in range(given.shape[1]):
                product[segment, lane] += factor * given[column, lane]


plain_fill_in = kernel(products._fill_in.py_func)


def plain_strip_products(left, right, strips, dense, packed, stacked):
    pointers, columns, values, roots, root, unit, mean, _ = left
    for first, start, stop in strips:
        plain_fill_in(right, first, dense)
        top = len(root) - (stop - start)
        product = products.lanes(stop - start)
        plain_multiply(pointers[top:], columns, values, roots, dense, product)
        stacked[start:stop] += (product * root[top:, None] - mean @ dense) * unit[top:, None]


def solve_by_scipy(system, targets):
    from scipy.linalg import cho_factor, cho_solve

    return cho_solve(cho_factor(system.T, overwrite_a=True, check_finite=False), targets, check_finite=False)


def inverse_by_scipy(system):
    from scipy.linalg import inv

    return np.ascontiguousarray(inv(system, assume_a="pos", lower=True, overwrite_a=True, check_finite=False))


def plain_sgd(table, labels, rows, classes, *, alpha=1e-5, epochs=(10,), seed=0):
    from sklearn.linear_model import SGDClassifier

    for count in epochs:
        model = SGDClassifier(penalty="l1", alpha=alpha, max_iter=count, tol=None, random_state=seed, n_jobs=-1)
        model.fit(table[rows], labels[rows])
        yield model.coef_.T, model.intercept_


def plane_by_subspace_iteration(design):
    gram = design.gram()
    image = np.random.default_rng(0).standard_normal((len(design), 16), np.float32)
    for _ in range(8):
        basis = np.linalg.qr(image)[0]
        image = gram @ basis
    values, vectors = np.linalg.eigh(basis.T @ image)
    return basis @ vectors[:, -2:] * np.sqrt(values[-2:])


def _move(corpus, settings):
    """The seconds for what the Feature lab computes for its n-grams."""
    experiments = [Experiment.of(corpus, settings.but(split=split)) for split in ("work", "random")]
    return sum(timed(experiment.compute)[0] for experiment in experiments)


def _move_with_map(corpus, settings):
    return _move(corpus, settings) + timed(lambda: learnt.segment_map(Experiment.of(corpus, settings)))[0]


@one_blas_thread
def _longest_move_beside_a_verdict(corpus, settings):
    """One visitor keeps moving a slider, while another waits for a first verdict on a short text."""
    # Another sample makes another model.
    sample = 50 * settings.segment - settings.sample
    with ThreadPoolExecutor(1) as pool:
        verdict = pool.submit(stylo.attribute, corpus, excerpt(corpus.works[0], 250).text, sample=sample)
        moves = [_move(corpus, settings)]
        while not verdict.done():
            moves.append(_move(corpus, settings))
        verdict.result()
    return max(moves)


def _best_seconds(corpus, settings, patches, shortcut, offsets):
    """Each repeat has segments a word longer than the last, so that it finds nothing in the cache."""
    with contextlib.ExitStack() as stack:
        for target, replacement in patches.items():
            stack.enter_context(mock.patch(target, replacement))
        moves = [settings.but(segment=settings.segment + next(offsets)) for _ in range(shortcut.repeats)]
        return min(shortcut.wait(corpus, move) for move in moves)


@dataclass(frozen=True)
class Shortcut:
    """A hand-made routine and its plain alternative, one of which the product has.

    Attributes
    ----------
    title
        The two, in words.
    is_in_product
        Whether the product has the hand-made one.
    patches
        What puts the other in its place.
    moves
        The settings of the moves that are timed.
    wait
        Makes such a move on a corpus, and gives its seconds.
    repeats
        The best of so many runs counts. The first may have to compile.
    """

    title: str
    is_in_product: bool
    patches: dict
    moves: tuple = (SETTINGS, SETTINGS.but(segment=500))
    wait: Callable = _move
    repeats: int = REPEATS


SHORTCUTS = {
    "vectors": Shortcut(
        "LLVM vectors of 16 bits; numba's loops",
        True,
        {"stylo_core.features.gram.strip_products": plain_strip_products},
    ),
    "lapack": Shortcut(
        "LAPACK by ctypes; by SciPy",
        True,
        {"stylo_core.models.cholesky.solve": solve_by_scipy, "stylo_core.models.cholesky.inverse": inverse_by_scipy},
        moves=(SETTINGS,),
        wait=_longest_move_beside_a_verdict,
    ),
    "sgd": Shortcut(
        "our SGD; scikit-learn's",
        True,
        {"stylo_core.models.sgd.fit": plain_sgd},
        moves=(SETTINGS.but(model="sgd"),),
        repeats=2,
    ),
    "pca": Shortcut(
        "subspace iteration; SciPy's eigsh",
        False,
        {"stylo_core.features.design.Design.plane": plane_by_subspace_iteration},
        wait=_move_with_map,
    ),
}


@benchmark
def shortcuts(*names):
    """Whether each hand-made routine (vectors, lapack, sgd, pca) shortens a slider's move by 1.3 times."""
    corpus = stylo.load(shapes.folder("french-25"))
    _move_with_map(corpus, SETTINGS.but(segment=2000))
    unused_offsets = collections.defaultdict(itertools.count)
    row("hand-made; plain", "segment", "hand-made, s", "plain, s", "ratio")
    for name in names or SHORTCUTS:
        shortcut = SHORTCUTS[name]
        ratios = []
        for settings in shortcut.moves:
            offsets = unused_offsets[settings.segment]
            product, other = (
                _best_seconds(corpus, settings, patches, shortcut, offsets) for patches in ({}, shortcut.patches)
            )
            hand_made, plain = (product, other) if shortcut.is_in_product else (other, product)
            ratios.append(plain / hand_made)
            row(shortcut.title, settings.segment, hand_made, plain, ratios[-1])
        is_worth_it = max(ratios) >= WORTH
        obeyed = "as the product has it" if is_worth_it == shortcut.is_in_product else "UNLIKE THE PRODUCT"
        row(name, "keep" if is_worth_it else "drop", obeyed)
