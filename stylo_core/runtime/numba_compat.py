"""All that reaches into the internals of numba and llvmlite: a vector of `LANES` floats that kernels keep in registers.

The inner loop of every fit adds up rows of a narrow matrix. Written plainly, numba sends each partial sum through
memory. `benchmarks/shortcuts.py` has that form, and measures the difference. `tests/core/test_compat.py` fails if
either library changes under this module.

Vectors can be added, subtracted, multiplied and divided, lane by lane, with each other and with numbers. They exist
only inside kernels. A `matrix` here is a contiguous float32 array, `LANES` wide. No index is checked.

A *packed* matrix holds each vector in half the memory, as `LANES / 2` words of int32, in 16-bit fixed point. The upper
half of word i is lane i, and its lower half is lane i + `LANES / 2`. Values must lie within `PACKED_RANGE`, and are
rounded to steps of 2¹⁶.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, overload, register_model

# Callers do not pass an intrinsic's first parameter, which a type checker cannot know.
intrinsic: Any = extending.intrinsic

LANES = 32
PACKED_RANGE = 2**31 - 2**17
_HALF = LANES // 2
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INTEGERS = ir.VectorType(ir.IntType(32), LANES)
_WORDS = ir.VectorType(ir.IntType(32), _HALF)


class _VectorType(types.Type):
    def __init__(self) -> None:
        super().__init__("Vector")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector_type: Any) -> None:
        super().__init__(manager, vector_type, _FLOATS)


_VECTOR = _VectorType()


@intrinsic
def splat(typing: Any, number: Any) -> Any:
    """`splat(number)`: the vector with that number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _as_vector(context, builder, number, arguments[0])

    return _VECTOR(number), emit


@intrinsic
def load(typing: Any, matrix: Any, row: Any) -> Any:
    """`load(matrix, row)`: the vector `matrix[row]`, of a plain or a packed matrix."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        stored = builder.load(_address(context, builder, signature, arguments), align=4)
        return _unpack(builder, stored) if stored.type == _WORDS else stored

    return (_VECTOR(matrix, row), emit) if _row_type(matrix) else None


@intrinsic
def store(typing: Any, matrix: Any, row: Any, vector: Any) -> Any:
    """`store(matrix, row, vector)`: `matrix[row] = vector`, of a plain or a packed matrix."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        stored = _pack(builder, arguments[2]) if _row_type(matrix) == _WORDS else arguments[2]
        builder.store(stored, _address(context, builder, signature, arguments), align=4)

    return (types.void(matrix, row, _VECTOR), emit) if _row_type(matrix) else None


@intrinsic
def larger(typing: Any, left: Any, right: Any) -> Any:
    """`larger(left, right)`: the larger of two vectors in each lane."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *arguments), *arguments)

    return _VECTOR(_VECTOR, _VECTOR), emit


@intrinsic
def total(typing: Any, vector: Any) -> Any:
    """`total(vector)`: the sum of its lanes."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(ir.FloatType(), [ir.FloatType(), _FLOATS])
        add_up = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.fadd.v{LANES}f32")
        return builder.call(add_up, [ir.FloatType()(-0.0), arguments[0]], fastmath=["reassoc"])

    return types.float32(_VECTOR), emit


def _row_type(kind: Any) -> Any:
    """How a row of a matrix is stored; or None, if `kind` is no matrix."""
    if isinstance(kind, types.Array) and (kind.ndim, kind.layout) == (2, "C"):
        return {types.float32: _FLOATS, types.int32: _WORDS}.get(kind.dtype)
    return None


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Where the row lies that the first two arguments name."""
    row_type = _row_type(signature.args[0])
    matrix = context.make_array(signature.args[0])(context, builder, arguments[0])
    row = context.cast(builder, arguments[1], signature.args[1], types.intp)
    first = builder.gep(matrix.data, [builder.mul(row, row.type(row_type.count))])
    return builder.bitcast(first, row_type.as_pointer())


def _unpack(builder: Any, words: Any) -> Any:
    """A word, read whole, is the value of its first lane. Shifted left by 16 bits, it is that of its second."""
    moved_up = builder.shl(words, _WORDS([16] * _HALF))
    return builder.sitofp(builder.shuffle_vector(words, moved_up, _INTEGERS(list(range(LANES)))), _FLOATS)


def _pack(builder: Any, vector: Any) -> Any:
    """The inverse of `_unpack`. That reads a word whole, so the upper half is rounded after the lower is subtracted."""
    half_a_step = _WORDS([2**15] * _HALF)
    whole = builder.fptosi(vector, _INTEGERS)
    first = builder.shuffle_vector(whole, whole, _WORDS(list(range(_HALF))))
    second = builder.shuffle_vector(whole, whole, _WORDS(list(range(_HALF, LANES))))
    low_bits = builder.lshr(builder.add(second, half_a_step), _WORDS([16] * _HALF))
    rounded = builder.add(builder.sub(first, low_bits), half_a_step)
    high_bits = builder.and_(rounded, _WORDS([-(2**16)] * _HALF))
    return builder.or_(high_bits, low_bits)


def _as_vector(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if kind == _VECTOR:
        return value
    number = context.cast(builder, value, kind, types.float32)
    first_lane = builder.insert_element(_FLOATS(None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first_lane, first_lane, _INTEGERS(None))


def _teach(instruction: str, *operators: Any) -> None:
    """Let these Python operators stand for an LLVM instruction, where either side is a vector."""

    @intrinsic
    def lane_by_lane(typing: Any, left: Any, right: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            sides = [_as_vector(context, builder, *side) for side in zip(signature.args, arguments, strict=True)]
            return getattr(builder, instruction)(*sides, flags=["contract"])

        return _VECTOR(left, right), emit

    # numba wants both functions to have the same signature, annotations included.
    def choose(left, right):  # type: ignore[no-untyped-def]
        return (lambda left, right: lane_by_lane(left, right)) if _VECTOR in (left, right) else None

    for python_operator in operators:
        overload(python_operator)(choose)


_teach("fadd", operator.add, operator.iadd)
_teach("fsub", operator.sub, operator.isub)
_teach("fmul", operator.mul, operator.imul)
_teach("fdiv", operator.truediv)
