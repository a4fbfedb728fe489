"""The dual system of ridge regression, and its solution or inverse by Cholesky's method.

`scipy.linalg` holds the interpreter's lock while LAPACK runs, which would stop every other fold, and every other
visitor of a server. So the same routines are called through ctypes, from SciPy's public `cython_lapack`.
"""

import ctypes
from typing import Any

import numpy as np
from numba.extending import get_cython_function_address

from stylo_core.features.gram import mirror
from stylo_core.runtime.kernels import kernel

_PREFIXES = {np.dtype(np.float32): "s", np.dtype(np.float64): "d"}


def system_of(gram: np.ndarray, rows: np.ndarray, constant: float, penalty: float) -> np.ndarray:
    """`gram[rows][:, rows] + constant + penalty I`, as far as the diagonal. The rest is zero."""
    system = np.zeros((len(rows), len(rows)), gram.dtype)
    return _fill_lower(gram, rows, constant, penalty, system)


def solve(system: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The solution for a positive definite system, of which the lower triangle is read and overwritten."""
    solution = np.array(targets, system.dtype, order="F")
    size, columns = solution.shape
    _lapack("posv", n=size, nrhs=columns, a=system, lda=size, b=solution, ldb=size)
    return solution


def inverse(system: np.ndarray) -> np.ndarray:
    """The inverse of a positive definite system, of which the lower triangle is read. It takes the system's place."""
    size = len(system)
    _lapack("potrf", n=size, a=system, lda=size)
    _lapack("potri", n=size, a=system, lda=size)
    mirror(system, 0, size)
    return system


def _lapack(routine: str, **arguments: Any) -> None:
    """Call a routine for the type of `a`. The arguments are those between its `uplo` and its `info`, in its order."""
    system = arguments["a"]
    if not system.flags.c_contiguous or not system.flags.writeable:
        raise ValueError("the system must be a contiguous array that may be overwritten")
    address = get_cython_function_address("scipy.linalg.cython_lapack", _PREFIXES[system.dtype] + routine)
    pointers = [_pointer(argument) for argument in arguments.values()]
    info = ctypes.c_int()
    function = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * (len(pointers) + 2))(address)
    # LAPACK reads a matrix by columns, so our lower triangle is its upper one.
    function(b"U", *pointers, ctypes.byref(info))
    if info.value:
        raise np.linalg.LinAlgError(f"{routine} failed at {info.value}: the system is not positive definite")


def _pointer(argument: np.ndarray | int) -> Any:
    return argument.ctypes if isinstance(argument, np.ndarray) else ctypes.byref(ctypes.c_int(argument))


@kernel
def _fill_lower(gram: np.ndarray, rows: np.ndarray, constant: float, penalty: float, system: np.ndarray) -> np.ndarray:
    for place, row in enumerate(rows):
        target = system[place]
        source = gram[row]
        for other in range(place + 1):
            target[np.uint64(other)] = source[np.uint64(rows[other])] + constant
        target[place] += penalty
    return system
