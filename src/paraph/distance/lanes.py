"""Explicit vectors for Numba, whose loops over table cells do not vectorise by themselves.

All of it is plain LLVM IR, which LLVM maps to the instructions of whatever processor it runs on.
In compiled code:

- `Lanes` take `+`, `-`, `&`, `|`, `<`, `<=`, `==`, `abs` and the functions below, lane by lane, and
  `lanes[k]` reads one.
- A `Plane` views an array. `plane[i, j]` is the `Lanes` that start at row i and column j, and
  `plane[i]` is `plane[i, 0]`. Assigning a number to it writes one value. Nothing checks bounds.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LINE = 64  # Bytes in a cache line.
MAX_WIDTH = 64  # The most lanes on any processor.
BANDS = 8  # `slide` moves by one lane, or by one of so many bands.

# What the functions of this module are to a type checker: they exist only in compiled code.
primitive: Callable[[Callable[..., Any]], Any] = intrinsic


class Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, width: int) -> None:
        self.dtype, self.width = dtype, width
        super().__init__(f"Lanes({dtype}, {width})")


class Plane(types.Type):  # type: ignore[misc]
    def __init__(self, lanes: Lanes) -> None:
        self.lanes = lanes
        super().__init__(f"Plane({lanes})")


class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.width))


class _PlaneModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, plane: Plane) -> None:
        members = [("data", types.CPointer(plane.lanes.dtype)), ("stride", types.intp)]
        super().__init__(manager, plane, members)


register_model(Lanes)(_LanesModel)
register_model(Plane)(_PlaneModel)


def _is_float(lanes: Lanes) -> bool:
    return isinstance(lanes.dtype, types.Float)


def _indices(values: Any) -> Any:
    return ir.Constant(ir.VectorType(ir.IntType(32), len(values)), list(values))


def _call(builder: Any, name: str, *operands: Any) -> Any:
    """Call one of LLVM's own floating-point functions."""
    vector = operands[0].type
    function = cgutils.get_or_insert_function(
        builder.module,
        ir.FunctionType(vector, [vector] * len(operands)),
        f"llvm.{name}.v{vector.count}{vector.element.intrinsic_name}",
    )
    return builder.call(function, operands)


def _compare(builder: Any, symbol: str, lanes: Lanes, a: Any, b: Any) -> Any:
    return (builder.fcmp_ordered if _is_float(lanes) else builder.icmp_signed)(symbol, a, b)


# Making lanes and planes


@primitive
def zeros_for(_: Any, array: Any) -> Any:
    """Return zeros of the array's type, in as many lanes as suit it on this processor."""
    features = cpu_target.target_context.codegen().magic_tuple()[2]
    register = 512 if "+avx512bw" in features else 256
    # With two registers, one works while the other waits. Vectors' distances are work enough.
    bits = register if array.dtype == types.float32 else 2 * register
    result = Lanes(array.dtype, bits // array.dtype.bitwidth)
    return result(array), lambda context, *_: context.get_constant_null(result)


@primitive
def splat(_: Any, value: Any, like: Lanes) -> Any:
    """Return lanes of the same type as `like`, with `value` in each."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        element = context.cast(builder, arguments[0], value, like.dtype)
        first = builder.insert_element(arguments[1], element, cgutils.int32_t(0))
        return builder.shuffle_vector(first, first, _indices([0] * like.width))

    return like(value, like), build


@primitive
def plane(_: Any, array: Any, like: Lanes) -> Any:
    """View `array` through as many lanes as `like` has, from the start of its first cache line.

    So it needs `LINE` spare bytes. A flat array gives rows of one vector each. The view does not
    keep the array alive.
    """
    result = Plane(Lanes(array.dtype, like.width))

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        source = context.make_array(array)(context, builder, arguments[0])
        address = builder.ptrtoint(source.data, cgutils.intp_t)
        skipped = builder.and_(builder.neg(address), address.type(LINE - 1))
        data = cgutils.pointer_add(builder, source.data, skipped)
        flat = array.ndim == 1
        stride = address.type(like.width) if flat else builder.extract_value(source.shape, 1)
        return cgutils.make_anonymous_struct(builder, [data, stride])

    return result(array, like), build


# Constants of a type, which LLVM folds away


@primitive
def width(_: Any, lanes: Lanes) -> Any:
    """Return the number of lanes."""
    return types.intp(lanes), lambda *_: cgutils.intp_t(lanes.width)


@primitive
def is_whole(_: Any, lanes: Lanes) -> Any:
    """Tell whether the lanes hold integers."""
    return types.boolean(lanes), lambda *_: cgutils.bool_t(not _is_float(lanes))


@primitive
def infinity(_: Any, like: Lanes) -> Any:
    """Return infinite lanes. Integers get half their range, which leaves room to add to them."""
    value = float("inf") if _is_float(like) else 1 << like.dtype.bitwidth - 2
    return like(like), lambda context, *_: context.get_value_type(like)([value] * like.width)


# Functions of lanes


@primitive
def where(_: Any, condition: Lanes, a: Lanes, b: Lanes) -> Any:
    """Take `a` in the lanes where `condition` holds, and `b` in the others."""
    return a(condition, a, b), lambda _, builder, __, values: builder.select(*values)


@primitive
def lesser(_: Any, a: Lanes, b: Lanes) -> Any:
    """Return the minimum of each lane. Neither may be NaN."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(_compare(builder, "<", a, *values), *values)

    return a(a, b), build


@primitive
def multiply_add(_: Any, a: Lanes, b: Lanes, c: Lanes) -> Any:
    """Return a * b + c, in one instruction where the processor has one."""
    return a(a, b, c), lambda _, builder, __, values: _call(builder, "fmuladd", *values)


@primitive
def sqrt(_: Any, a: Lanes) -> Any:
    """Return the square root of each lane."""
    return a(a), lambda _, builder, __, values: _call(builder, "sqrt", *values)


@primitive
def as_doubles(_: Any, bits: Lanes) -> Any:
    """Return the doubles that have the same bits as these 64-bit integers."""
    doubles = ir.VectorType(ir.DoubleType(), bits.width)
    result = Lanes(types.float64, bits.width)
    return result(bits), lambda _, builder, __, values: builder.bitcast(values[0], doubles)


@primitive
def look_up(_: Any, array: Any, starts: Lanes, columns: Lanes) -> Any:
    """Return `array.flat[starts + columns]` for each lane. Nothing checks bounds."""
    result = Lanes(array.dtype, starts.width)

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(array)(context, builder, values[0]).data
        found = context.get_constant_null(result)
        for lane in map(cgutils.int32_t, range(result.width)):
            start, column = (builder.extract_element(indices, lane) for indices in values[1:])
            address = builder.gep(builder.gep(data, [column]), [start])
            found = builder.insert_element(found, builder.load(address), lane)
        return found

    return result(array, starts, columns), build


@primitive
def slide(_: Any, a: Lanes, b: Lanes, count: Any) -> Any:
    """Move `a` down by `count` lanes, and fill in the top from the top of `b`.

    Only a constant shuffle is quick everywhere, so `count` is 1 or else the width over `BANDS`.
    """

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def by(lanes: int) -> Any:
            order = [*range(lanes, a.width), *range(2 * a.width - lanes, 2 * a.width)]
            return builder.shuffle_vector(values[0], values[1], _indices(order))

        single = builder.icmp_signed("==", values[2], cgutils.intp_t(1))
        return builder.select(single, by(1), by(a.width // BANDS))

    return a(a, b, types.intp), build


# Operators


def _arithmetic(operation: Any, instruction: str) -> None:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        prefix = "f" if _is_float(signature.return_type) else ""
        return getattr(builder, prefix + instruction)(*values)

    type_callable(operation)(lambda _: lambda a, b: a if isinstance(a, Lanes) and a == b else None)
    lower_builtin(operation, Lanes, Lanes)(build)


def _comparison(operation: Any, symbol: str) -> None:
    def typer(a: Any, b: Any) -> Any:
        return Lanes(types.boolean, a.width) if isinstance(a, Lanes) and a == b else None

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _compare(builder, symbol, signature.args[0], *values)

    type_callable(operation)(lambda _: typer)
    lower_builtin(operation, Lanes, Lanes)(build)


def _address(context: Any, builder: Any, signature: Any, values: Any, target: Any) -> Any:
    data, stride = cgutils.unpack_tuple(builder, values[0], 2)
    if isinstance(signature.args[1], types.Integer):
        row, column = values[1], cgutils.intp_t(0)
    else:
        row, column = cgutils.unpack_tuple(builder, values[1])
    start = builder.gep(builder.gep(data, [builder.mul(row, stride)]), [column])
    return builder.bitcast(start, target.as_pointer())


def _load(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    vector = context.get_value_type(signature.return_type)
    return builder.load(_address(context, builder, signature, values, vector), align=1)


def _store(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    (target, _, source), value = signature.args, values[2]
    if not isinstance(source, Lanes):
        value = context.cast(builder, value, source, target.lanes.dtype)
    builder.store(value, _address(context, builder, signature, values, value.type), align=1)
    return context.get_dummy_value()


def _type_of_item(source: Any, index: Any) -> Any:
    if isinstance(source, Plane):
        return source.lanes
    return source.dtype if isinstance(source, Lanes) else None


def _type_of_store(target: Any, index: Any, value: Any) -> Any:
    fits = isinstance(target, Plane) and (value == target.lanes or value in types.number_domain)
    return types.none if fits else None


_arithmetic(operator.add, "add")
_arithmetic(operator.sub, "sub")
_arithmetic(operator.and_, "and_")
_arithmetic(operator.or_, "or_")
_comparison(operator.lt, "<")
_comparison(operator.le, "<=")
_comparison(operator.eq, "==")
type_callable(abs)(lambda _: lambda a: a if isinstance(a, Lanes) else None)
lower_builtin(abs, Lanes)(lambda _, builder, __, values: _call(builder, "fabs", *values))
type_callable(operator.getitem)(lambda _: _type_of_item)
lower_builtin(operator.getitem, Plane, types.Any)(_load)
lower_builtin(operator.getitem, Lanes, types.Integer)(
    lambda _, builder, __, values: builder.extract_element(*values)
)
type_callable(operator.setitem)(lambda _: _type_of_store)
lower_builtin(operator.setitem, Plane, types.Any, types.Any)(_store)
