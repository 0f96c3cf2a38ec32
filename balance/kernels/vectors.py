"""Arithmetic on whole rows of float32 matrices, for kernels.

Every operation has a fixed order and none is fused, so any processor gives the same bits.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

WIDTH = 128  # of every matrix, which must be C-contiguous
HALF = WIDTH // 2
_LANE = ir.IntType(32)


@intrinsic  # type: ignore[untyped-decorator]
def add_row(_: Any, onto: Any, at: Any, source: Any, row: Any, times: Any) -> Any:
    """onto[at] += times * source[row]"""
    return types.void(onto, types.intp, source, types.intp, types.float32), _adding(WIDTH)


@intrinsic  # type: ignore[untyped-decorator]
def add_half(_: Any, onto: Any, at: Any, source: Any, row: Any, times: Any) -> Any:
    """onto[at, :HALF] += times * source[row, :HALF]"""
    return types.void(onto, types.intp, source, types.intp, types.float32), _adding(HALF)


@intrinsic  # type: ignore[untyped-decorator]
def dot_halves(_: Any, one: Any, at: Any, other: Any, row: Any) -> Any:
    """one[at, :HALF] @ other[row, :HALF], summed in pairs."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        rows = _rows(context, builder, signature, arguments, HALF)
        terms = builder.fmul(*(builder.load(each, align=4) for each in rows))
        while half := terms.type.count // 2:
            halves = (_lanes(builder, terms, [*range(at, at + half)]) for at in (0, half))
            terms = builder.fadd(*halves)
        return builder.extract_element(terms, _LANE(0))

    return types.float32(one, types.intp, other, types.intp), generate


def _adding(width: int) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        first, second = _rows(context, builder, signature, arguments, width)
        one = builder.insert_element(ir.Constant(first.type.pointee, None), arguments[4], _LANE(0))
        scaled = builder.fmul(builder.load(second, align=4), _lanes(builder, one, [0] * width))
        builder.store(builder.fadd(builder.load(first, align=4), scaled), first, align=4)

    return generate


def _rows(context: Any, builder: Any, signature: Any, arguments: Any, width: int) -> list[Any]:
    """Pointers to the starts of the two rows that the first four arguments name."""
    pointers = []
    for at in (0, 2):
        matrix = context.make_array(signature.args[at])(context, builder, arguments[at])
        row = arguments[at + 1]
        start = builder.gep(matrix.data, [builder.mul(row, row.type(WIDTH))])
        pointers.append(builder.bitcast(start, ir.VectorType(ir.FloatType(), width).as_pointer()))
    return pointers


def _lanes(builder: Any, vector: Any, lanes: list[int]) -> Any:
    mask = ir.Constant(ir.VectorType(_LANE, len(lanes)), lanes)
    return builder.shuffle_vector(vector, vector, mask)
