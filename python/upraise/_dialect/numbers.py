"""The ops that TorchScript has for numbers, lists and the facts about a tensor."""

import math
import operator
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

# By the numbers that the dialect has for them.
DTYPES = [
    torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64, torch.float16, torch.float32,
    torch.float64, torch.complex32, torch.complex64, torch.complex128, torch.bool, torch.qint8,
    torch.quint8, torch.qint32, torch.bfloat16,
]  # fmt: skip


def _item(x: Any) -> Any:
    return x.item() if isinstance(x, Tensor) else x


def _to_tensor(x: Any) -> Tensor:
    is_float, is_bool = isinstance(x, float | torch.SymFloat), isinstance(x, bool | torch.SymBool)
    dtype = torch.float64 if is_float else torch.bool if is_bool else torch.int64
    return torch.scalar_tensor(x, dtype=dtype)


_AS_IN_PYTHON = ("add", "sub", "mul", "neg", "pow", "floordiv", "eq", "ne", "lt", "le", "gt", "ge")
# These take no tensor, and go by the name of the op without its overload.
ON_NUMBERS: dict[str, Callable[..., Any]] = {
    **{f"aten.{name}": getattr(operator, name) for name in _AS_IN_PYTHON},
    "aten.div": operator.truediv,
    "aten.remainder": operator.mod,
    "aten.__and__": operator.and_,
    "aten.__or__": operator.or_,
    "aten.__not__": torch.sym_not,
    "aten.sqrt": torch.sym_sqrt,
    "aten.ceil": math.ceil,
    "aten.floor": math.floor,
    "aten.any": any,
    "aten.all": all,
    "aten.__contains__": operator.contains,
    "aten.__derive_index": lambda i, start, step: start + i * step,
    "aten.__range_length": lambda *bounds: len(range(*bounds)),
    "aten.slice": lambda items, *bounds: items[slice(*bounds)],
    "prim.max": lambda *given: torch.sym_max(*given) if len(given) == 2 else max(*given),
    "prim.min": lambda *given: torch.sym_min(*given) if len(given) == 2 else min(*given),
    "prim.abs": abs,
}  # fmt: skip

ON_ANYTHING: dict[str, Callable[..., Any]] = {
    "aten.size": lambda x, *dim: x.size(*dim) if dim else list(x.shape),
    "aten.sym_size": lambda x, *dim: x.size(*dim) if dim else list(x.shape),
    "aten.dim": lambda x: x.dim(),
    "aten.numel": lambda x: x.numel(),
    "aten.len": lambda x: x.shape[0] if isinstance(x, Tensor) else len(x),
    "aten.item": _item,
    "aten.ScalarImplicit": _item,
    "aten.Int": lambda x: torch.sym_int(_item(x)),
    "aten.IntImplicit": lambda x: torch.sym_int(_item(x)),
    "aten.Float": lambda x: torch.sym_float(_item(x)),
    "aten.FloatImplicit": lambda x: torch.sym_float(_item(x)),
    "aten.Bool": lambda x: (x != 0).item() if isinstance(x, Tensor) else x != 0,
    "aten.tensor": lambda x, n, *_: torch.tensor(x, dtype=None if n is None else DTYPES[n]),
    "aten.__is__": operator.is_,
    "aten.__isnot__": operator.is_not,
    "aten.__getitem__": operator.getitem,
    "aten.append": lambda items, item: operator.iadd(items, [item]),
    "prim.ListConstruct": lambda *items: list(items),
    "prim.TupleConstruct": lambda *items: items,
    "prim.TupleIndex": operator.getitem,
    "prim.NumToTensor": _to_tensor,
    "prim.dtype": lambda x: DTYPES.index(x.dtype),
    "prim.device": lambda x: x.device,
    "prim.layout": lambda _: 0,
    "prim.unchecked_cast": lambda x: x,
}
