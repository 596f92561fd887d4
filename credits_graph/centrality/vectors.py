"""Counters as single machine vectors, for compiled code.

A counter is a record with one array field: bits in uint64 words, or HyperLogLog registers in
bytes. Its width is thus part of its type, and a kernel can hold it in the processor's vector
registers while it absorbs a whole row. numba's own loop vectoriser cannot do that, as it must
allow for rows that overlap.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, register_model

CACHE_LINE = 64

# numba's own annotations forget that a caller leaves out the first argument.
intrinsic: Callable[[Any], Callable[..., Any]] = extending.intrinsic


class Vector(types.Type):
    def __init__(self, counters: Any) -> None:
        cells = counters.dtype.typeof("cells")
        self.bits, self.length = cells.dtype.bitwidth, cells.nitems
        super().__init__(f"Vector({self.length} x uint{self.bits})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, ir.VectorType(ir.IntType(vector.bits), vector.length))


@intrinsic
def load(_: Any, counters: Any, node: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, counters, *arguments), align=1)

    return Vector(counters)(counters, types.intp), generate


@intrinsic
def store(_: Any, counters: Any, node: Any, counter: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, counters, *arguments[:2]), align=1)

    return types.void(counters, types.intp, counter), generate


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start loading an element of any array, so that the waits for memory overlap."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        start = _element(context, builder, array, *arguments)
        size = context.get_abi_sizeof(context.get_data_type(array.dtype))
        to_read_soon_as_data = [cgutils.int32_t(flag) for flag in (0, 3, 1)]
        for offset in range(0, size, CACHE_LINE):
            line = cgutils.pointer_add(builder, start, offset, cgutils.voidptr_t)
            _call(builder, "llvm.prefetch.p0", ir.VoidType(), line, *to_read_soon_as_data)

    return types.void(array, types.intp), generate


@intrinsic
def union(_: Any, first: Any, second: Any) -> Any:
    """`or` for bits, and `max` for registers."""

    def generate(context: Any, builder: Any, signature: Any, pair: Any) -> Any:
        if first.bits == 64:
            return builder.or_(*pair)
        return builder.select(builder.icmp_unsigned(">", *pair), *pair)

    return first(first, second), generate


@intrinsic
def differ(_: Any, first: Any, second: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, pair: Any) -> Any:
        changes = _reduce(builder, "or", builder.xor(*pair))
        return builder.icmp_unsigned("!=", changes, changes.type(0))

    return types.boolean(first, second), generate


@intrinsic
def differing_bits(_: Any, first: Any, second: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, pair: Any) -> Any:
        changes = builder.xor(*pair)
        ones = _call(builder, f"llvm.ctpop.v{first.length}i{first.bits}", changes.type, changes)
        return builder.zext(_reduce(builder, "add", ones), cgutils.intp_t)

    return types.intp(first, second), generate


def _address(context: Any, builder: Any, counters: Any, array: Any, node: Any) -> Any:
    pointer = context.get_value_type(Vector(counters)).as_pointer()
    return builder.bitcast(_element(context, builder, counters, array, node), pointer)


def _element(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    return builder.gep(context.make_array(array_type)(context, builder, array).data, [index])


def _reduce(builder: Any, operation: str, vector: Any) -> Any:
    element = vector.type.element
    name = f"llvm.vector.reduce.{operation}.v{vector.type.count}i{element.width}"
    return _call(builder, name, element, vector)


def _call(builder: Any, name: str, result: ir.Type, *arguments: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)
