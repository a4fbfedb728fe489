"""What relies on the internals of numba and llvmlite. These fail when a new version changes them."""

import numba
import numpy as np
import pytest

from stylo_core.features import products
from stylo_core.features.counting import Counts
from stylo_core.runtime.numba_compat import PACKED_RANGE, larger, load, store


@pytest.fixture(scope="module")
def multiply():
    """Compiled now, since code from numba's cache would hide a change."""
    return numba.njit(products.multiply.py_func)


@pytest.mark.parametrize("largest", [9, 100_000])
@pytest.mark.parametrize("transposed", [False, True])
def test_the_vector_loops_compile_and_equal_numpy(multiply, transposed, largest):
    random = np.random.default_rng(0)
    table = random.integers(largest, size=(7, 11)) * (random.random((7, 11)) < 0.5)
    table[2] = 0
    counts = Counts.of(table, table.sum(1))
    roots = np.sqrt(table.T if transposed else table)
    given = random.normal(size=(roots.shape[1], products.LANES)).astype(np.float32)
    product = products.lanes(len(roots))
    multiply(counts.pointers, counts.columns, counts.values, counts.roots, given, product, transposed)
    assert np.allclose(product, roots @ given, atol=1e-3)


def test_a_packed_vector_comes_back_within_half_a_step_in_every_lane():
    @numba.njit
    def there_and_back(given, packed, result):
        for row in range(len(given)):
            store(packed, row, load(given, row))
            store(result, row, larger(load(packed, row), -1 * load(packed, row)) / 2)

    given = np.random.default_rng(0).uniform(-PACKED_RANGE, PACKED_RANGE, (1001, products.LANES)).astype(np.float32)
    given[:4] = [[PACKED_RANGE], [-PACKED_RANGE], [0], [-1]]
    given[4, ::3] = PACKED_RANGE
    result = np.empty_like(given)
    there_and_back(given, products.packed_lanes(len(given)), result)
    # A float32 of this size is itself rounded to 128.
    assert np.abs(2 * result - np.abs(given)).max() <= 2**15 + 256
