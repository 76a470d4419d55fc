"""A short row of floats that a kernel keeps in SIMD registers.

numba vectorises only long loops over memory, and the inner loops of Held-Karp and of the HSMM are
short, with each pass waiting for the last. `Lanes` is LLVM's own vector type, which compiles for
any processor. These functions work only inside kernels, and do not check bounds.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

Typed = tuple[Any, Callable[..., Any]]  # a signature, and what writes its code

# numba passes the first argument itself, which a type checker cannot follow.
intrinsic: Any = extending.intrinsic


class Lanes(types.Type):
    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(name=f"Lanes({width})")


@extending.register_model(Lanes)
class _Model(extending.models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, ir.VectorType(ir.DoubleType(), lanes.width))


def _row(context: Any, builder: Any, table: Any, values: Any, lanes: Lanes) -> Any:
    array = context.make_array(table)(context, builder, values[0])
    pointer = cgutils.get_item_pointer(
        context, builder, table, array, [values[1], values[1].type(0)]
    )
    return builder.bitcast(pointer, context.get_value_type(lanes).as_pointer())


def _pick(builder: Any, first: Any, second: Any, places: list[int]) -> Any:
    mask = ir.Constant(ir.VectorType(ir.IntType(32), len(places)), places)
    return builder.shuffle_vector(first, second, mask)


def _repeat(builder: Any, value: Any, width: int) -> Any:
    one = builder.insert_element(ir.VectorType(value.type, width)(None), value, ir.IntType(32)(0))
    return _pick(builder, one, one, [0] * width)


@intrinsic(prefer_literal=True)
def repeat(_: Any, value: Any, width: Any) -> Typed:
    """`value` in each of `width` lanes. A width is always a constant."""
    lanes = Lanes(width.literal_value)
    return lanes(types.float64, width), lambda _, b, __, v: _repeat(b, v[0], lanes.width)


@intrinsic(prefer_literal=True)
def load(_: Any, table: Any, row: Any, width: Any) -> Typed:
    """`table[row, :width]`, of a C-ordered float64 table."""
    lanes = Lanes(width.literal_value)

    def write(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.load(_row(context, builder, table, values, lanes), align=8)

    return lanes(table, types.intp, width), write


@intrinsic
def store(_: Any, table: Any, row: Any, lanes: Any) -> Typed:
    """`table[row, :width] = lanes`."""

    def write(context: Any, builder: Any, _: Any, values: Any) -> None:
        builder.store(values[2], _row(context, builder, table, values, lanes), align=8)

    return types.void(table, types.intp, lanes), write


@intrinsic
def plus(_: Any, first: Any, second: Any) -> Typed:
    return first(first, second), lambda _, b, __, v: b.fadd(*v)


@intrinsic
def times(_: Any, lanes: Any, factor: Any) -> Typed:
    """Lane by lane, or each lane by one number."""
    if isinstance(factor, Lanes):
        return lanes(lanes, factor), lambda _, b, __, v: b.fmul(*v)
    signature = lanes(lanes, types.float64)
    return signature, lambda _, b, __, v: b.fmul(v[0], _repeat(b, v[1], lanes.width))


@intrinsic
def larger(_: Any, first: Any, second: Any) -> Typed:
    return first(first, second), lambda _, b, __, v: b.select(b.fcmp_ordered(">", *v), *v)


@intrinsic
def lane(_: Any, lanes: Any, place: Any) -> Typed:
    return types.float64(lanes, types.intp), lambda _, b, __, v: b.extract_element(*v)


@intrinsic(prefer_literal=True)
def shift(_: Any, lanes: Any, step: Any, incoming: Any) -> Typed:
    """Move each value one lane up (`step` 1) or down (-1). `incoming` fills the free lane."""
    places = [(place - step.literal_value) % (2 * lanes.width) for place in range(lanes.width)]

    def write(_: Any, builder: Any, __: Any, values: Any) -> Any:
        return _pick(builder, values[0], _repeat(builder, values[2], lanes.width), places)

    return lanes(lanes, step, types.float64), write


@intrinsic
def total(_: Any, lanes: Any) -> Typed:
    """The sum of lanes whose width is a power of two."""

    def write(_: Any, builder: Any, __: Any, values: Any) -> Any:
        rest = values[0]
        while (width := rest.type.count) > 1:
            halves = list(range(width // 2)), list(range(width // 2, width))
            rest = builder.fadd(*(_pick(builder, rest, rest, half) for half in halves))
        return builder.extract_element(rest, ir.IntType(32)(0))

    return types.float64(lanes), write
