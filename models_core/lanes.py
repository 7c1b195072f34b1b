"""Eight float32 numbers as one value inside a kernel, with +, -, * and / lane by lane.

The rows here are a few dozen numbers long. LLVM's loop vectoriser spends more on entering such a
loop than in it, so kernels name their vectors. LLVM maps them to whatever the processor has.
"""

# mypy: disable-error-code="untyped-decorator"

import math
import operator
from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from models_core.arrays import Float32Array
from models_core.compiled import inlined

LANES = 8
CACHE_LINE = BYTE_ROW = 64  # bytes
Lanes = Any  # exists only inside kernels

_INDEX = ir.IntType(32)
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INTEGERS = ir.VectorType(_INDEX, LANES)


def padded(width: int) -> int:
    """Round a row's width up to whole vectors."""
    return -(-width // LANES) * LANES


def aligned_zeros(*shape: int) -> Float32Array:
    """Return an array that starts on a cache line. Of NumPy's, every other vector straddles two."""
    size, spare = math.prod(shape), CACHE_LINE // 4
    room = np.zeros(size + spare, np.float32)
    first = -(room.ctypes.data // 4) % spare
    return room[first : first + size].reshape(shape)


@cache
def unrolled(width: int) -> tuple[int, ...]:
    """Number a row's vectors. The compiler knows a tuple's length, and unrolls a loop over them."""
    return tuple(range(padded(width) // LANES))


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("Lanes")


_lanes = _LanesType()
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """Read array[index] and the seven numbers after it. `index` is a number or a tuple."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        numbers = _read(builder, _address(context, builder, signature, values), LANES)
        return numbers if array.dtype == types.float32 else builder.sitofp(numbers, _VECTOR)

    return (_lanes(array, index), emit) if array.dtype in (types.float32, types.int8) else None


@intrinsic
def store(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    """Write array[index] and the seven numbers after it."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(context, builder, signature, values)
        builder.store(values[2], builder.bitcast(address, _VECTOR.as_pointer()), align=4)

    return (types.none(array, index, _lanes), emit) if array.dtype == types.float32 else None


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start to bring array[index] into the cache."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = builder.bitcast(_address(context, builder, signature, values), cgutils.voidptr_t)
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, *map(_INDEX, (0, 3, 1)))

    return types.none(array, index), emit


@intrinsic
def spread(_: Any, number: Any) -> Any:
    """Put one number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), values[0], _INDEX(0))
        return builder.shuffle_vector(first, first, _INTEGERS(None))

    return _lanes(types.float32), emit


@intrinsic
def lane(_: Any, lanes: Any, index: Any) -> Any:
    """Read one lane."""
    return types.float32(_lanes, types.intp), lambda c, builder, s, v: builder.extract_element(*v)


@intrinsic
def running_sum(_: Any, lanes: Any) -> Any:
    """Add to each lane all the lanes before it."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        sums = values[0]
        for shift in (1, 2, 4):
            order = _INTEGERS([i - shift if i >= shift else LANES for i in range(LANES)])
            sums = builder.fadd(sums, builder.shuffle_vector(sums, _VECTOR(None), order))
        return sums

    return _lanes(_lanes), emit


@intrinsic
def total(_: Any, lanes: Any) -> Any:
    """Add the lanes up."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        name, zero = "llvm.vector.reduce.fadd.v8f32", ir.FloatType()(-0.0)
        return _call(builder, name, ir.FloatType(), zero, values[0], fastmath=("reassoc",))

    return types.float32(_lanes), emit


@intrinsic
def rounded(_: Any, lanes: Any) -> Any:
    """Round each lane to a whole number."""
    return _lanes(_lanes), lambda c, builder, s, v: _call(builder, "llvm.rint.v8f32", _VECTOR, *v)


@intrinsic
def count_below(_: Any, lanes: Any, limits: Any) -> Any:
    """Count the lanes that are less than their limit."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered("<", *values), ir.IntType(LANES))
        return builder.ctpop(builder.zext(bits, cgutils.intp_t))

    return types.intp(_lanes, _lanes), emit


@intrinsic
def byte_products(_: Any, rows: Any, index: Any, whole: Any) -> Any:
    """Multiply eight rows of 64 int8, from rows[index] on, by 64 int16.

    Left to itself, LLVM finds the instruction that multiplies and adds pairs, but uses only half
    of its width.
    """

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        codes = _address(context, builder, signature, values)
        factors = context.make_array(whole)(context, builder, values[2]).data

        def widened(start: Any, at: int) -> Any:
            numbers = _read(builder, builder.gep(start, [_INDEX(at)]), 2 * LANES)
            return builder.sext(numbers, ir.VectorType(_INDEX, 2 * LANES))

        def add_pairs(*both: Any) -> Any:
            halves = (_INTEGERS(list(range(at, 2 * LANES, 2))) for at in (0, 1))
            return builder.add(*(builder.shuffle_vector(*both, half) for half in halves))

        sums = [_INTEGERS(None)] * LANES
        for at in range(0, LANES * BYTE_ROW, 2 * LANES):
            products = builder.mul(widened(codes, at), widened(factors, at % BYTE_ROW))
            sums[at // BYTE_ROW] = builder.add(sums[at // BYTE_ROW], add_pairs(products, products))
        while len(sums) > 1:
            sums = list(map(add_pairs, sums[::2], sums[1::2]))
        return builder.sitofp(sums[0], _VECTOR)

    fits = (rows.dtype, rows.layout, whole.dtype) == (types.int8, "C", types.int16)
    return (_lanes(rows, index, whole), emit) if fits else None


@intrinsic
def _clamp(_: Any, lanes: Any, low: Any, high: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        clamped = values[0]
        for beyond, limit in zip("<>", values[1:], strict=True):
            clamped = builder.select(builder.fcmp_ordered(beyond, clamped, limit), limit, clamped)
        return clamped

    return _lanes(_lanes, _lanes, _lanes), emit


@inlined
def clamp(lanes: Lanes, limit: float) -> Lanes:
    """Keep every lane within ±limit."""
    return _clamp(lanes, spread(-limit), spread(limit))


@inlined
def exp(lanes: Lanes) -> Lanes:
    """Return e^x for |x| ≤ 20, as (e^(x/32))^32: within 0.001% up to |x| = 8."""
    x = clamp(lanes, 20.0) * (1 / 32)
    power = ((((x * (1 / 120) + 1 / 24) * x + 1 / 6) * x + 0.5) * x + 1.0) * x + 1.0
    for _ in range(5):
        power = power * power
    return power


@inlined
def sigmoid(lanes: Lanes) -> Lanes:
    """Return the logistic function of each lane."""
    return spread(1.0) / (exp(lanes * -1.0) + 1.0)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array_type, index_type = signature.args[:2]
    indices = [(values[1], index_type)]
    if isinstance(index_type, types.BaseTuple):
        indices = list(zip(cgutils.unpack_tuple(builder, values[1]), index_type, strict=True))
    indices = [context.cast(builder, *index, types.intp) for index in indices]
    array = context.make_array(array_type)(context, builder, values[0])
    return cgutils.get_item_pointer(context, builder, array_type, array, indices)


def _read(builder: Any, address: Any, count: int) -> Any:
    kind = ir.VectorType(address.type.pointee, count)
    return builder.load(builder.bitcast(address, kind.as_pointer()), align=1, typ=kind)


def _call(builder: Any, name: str, result: Any, *values: Any, **options: Any) -> Any:
    signature = ir.FunctionType(result, [value.type for value in values])
    function = cgutils.get_or_insert_function(builder.module, signature, name)
    return builder.call(function, values, **options)


def _define_operator(symbol: Any, instruction: str) -> None:
    """Define `lanes ∘ lanes` and `lanes ∘ number`."""

    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return getattr(builder, instruction)(*values, flags=("contract",))

        return _lanes(_lanes, _lanes), emit

    @overload(symbol, strict=False, jit_options={"forceinline": True})
    def choose(left: Any, right: Any) -> Any:
        if left != _lanes:
            return None
        if right == _lanes:
            return lambda left, right: apply(left, right)
        return lambda left, right: apply(left, spread(right))


for _symbols, _instruction in {
    (operator.add, operator.iadd): "fadd",
    (operator.sub,): "fsub",
    (operator.mul,): "fmul",
    (operator.truediv,): "fdiv",
}.items():
    for _symbol in _symbols:
        _define_operator(_symbol, _instruction)
