"""The ops that torch-mlir lowers: arithmetic, activations and layers on f32 and f64.

Only these reach it, and only in the forms below, because it gets others wrong: it loses NaNs in
min, max and clamp, treats uint8 as signed, and broadcasts dynamic sizes wrongly.
"""

import math
import struct
from typing import Any

import torch
from torch import Tensor

from upraise._ir.symbols import same
from upraise._ir.text import Value, commas, element_type, emit, is_static, quote, size_text
from upraise._ops.build import aten, axes
from upraise._trace.registry import LOWERINGS, all_arguments, lowers, overloads
from upraise._trace.values import value_of, wrap

_FLOATS = (torch.float32, torch.float64)


def _vtensor(x: Tensor) -> str:
    return f"!torch.vtensor<[{','.join(map(size_text, x.shape))}],{element_type(x.dtype)}>"


def _operand(x: Any) -> tuple[str, str]:
    if isinstance(x, Tensor):
        value, type_ = value_of(x), _vtensor(x)
        return emit(f"torch_c.from_builtin_tensor {value} : {value.type} -> {type_}"), type_
    if isinstance(x, list | tuple):
        names = [_operand(int(item))[0] for item in x]
        types = f"({commas('!torch.int' for _ in x)}) -> !torch.list<int>"
        return emit(f"torch.prim.ListConstruct {commas(names)} : {types}"), "!torch.list<int>"
    if isinstance(x, float):
        bits = struct.pack(">d", x).hex()
        return emit(f'"torch.constant.float"() {{value = 0x{bits} : f64}} : () -> !torch.float'), (
            "!torch.float"
        )
    if isinstance(x, str):
        return emit(f"torch.constant.str {quote(x)}"), "!torch.str"
    if x is None:
        return emit("torch.constant.none"), "!torch.none"
    kind = "bool" if isinstance(x, bool) else "int"
    return emit(f"torch.constant.{kind} {str(x).lower()}"), f"!torch.{kind}"


def delegate(op: Any, out: Tensor, *arguments: Any) -> Tensor:
    """Emits `op` in the torch dialect."""
    names, types = zip(*map(_operand, all_arguments(op, arguments, {})), strict=True)
    name = f"torch.{op}".removesuffix(".default")
    result = emit(f'"{name}"({commas(names)}) : ({commas(types)}) -> {_vtensor(out)}')
    value = Value("", list(out.shape), out.dtype)
    builtin = emit(f"torch_c.to_builtin_tensor {result} : {_vtensor(out)} -> {value.type}")
    return wrap(Value(builtin, value.shape, value.dtype))


def _is_safe(out: Tensor, *arguments: Any) -> bool:
    def fits(x: Any) -> bool:
        if isinstance(x, Tensor):
            return x.dtype == out.dtype and is_static(x.shape) and x.dim() > 0 and x.numel() > 0
        return type(x) in (int, str) or (type(x) is float and math.isfinite(x))

    return out.dtype in _FLOATS and all(map(fits, (out, *arguments)))


def _as_it_is(op: Any) -> None:
    def lower(out: Tensor, *arguments: Any) -> Any:
        return delegate(op, out, *arguments) if _is_safe(out, *arguments) else NotImplemented

    LOWERINGS[op].append(lower)


def _with_tensor_or_number(packet: Any) -> None:
    def lower(out: Tensor, x: Any, y: Any, *rest: Any) -> Any:
        if not isinstance(x, Tensor) or not _is_safe(out, x, y, *rest):
            return NotImplemented
        if isinstance(y, Tensor):
            return delegate(packet.Tensor, out, x, y, *rest)
        return delegate(packet.Scalar, out, x, float(y), *rest)

    for op in (packet.Tensor, packet.Scalar):
        LOWERINGS[op].append(lower)


for _op in overloads(
    "neg.default abs.default exp.default log.default sqrt.default rsqrt.default tanh.default "
    "erf.default sin.default cos.default sigmoid.default silu.default "
    "mm.default bmm.default"
):
    _as_it_is(_op)
for _packet in (aten.add, aten.sub, aten.mul, aten.div):
    _with_tensor_or_number(_packet)


@lowers("gelu.default")
def _gelu(out: Tensor, x: Tensor, approximate: str) -> Any:
    # Its tanh form has 0.797724 for 0.797885.
    if approximate != "none" or not _is_safe(out, x):
        return NotImplemented
    return delegate(aten.gelu.default, out, x, approximate)


@lowers("_softmax.default")
def _softmax(out: Tensor, x: Tensor, dim: int, half_to_float: bool) -> Any:
    if not _is_safe(out, x):
        return NotImplemented
    return delegate(aten._softmax.default, out, x, dim % x.dim(), False)


def _reduction(op: Any) -> None:
    def lower(out: Tensor, x: Tensor, dims: Any, keepdim: bool, dtype: Any) -> Any:
        return delegate(op, out, x, axes(x, dims), keepdim) if _is_safe(out, x) else NotImplemented

    LOWERINGS[op].append(lower)


_reduction(aten.sum.dim_IntList)
_reduction(aten.mean.dim)


def takes_images(x: Tensor) -> bool:
    """Whether torch-mlir's convolutions and pools can read `x`."""
    return x.dtype in _FLOATS and not same(x.numel(), 0)
