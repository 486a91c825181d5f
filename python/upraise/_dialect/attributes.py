"""The types, literals and locations of the torch dialect, in PyTorch's terms."""

import math
import re
from dataclasses import dataclass
from typing import Any

import numpy
import torch
from torch import Tensor

from upraise._errors import Place, Unsupported
from upraise._ir.text import ELEMENTS

_TENSOR = re.compile(r"!torch\.(v?)tensor(?:<(?:\*|\[([^\]]*)\]), ?(.*)>)?$")
_LITERAL = re.compile(r"(dense|dense_resource)<(.*)> : tensor<((?:\d+x)*)(.*)>$", re.DOTALL)
_NUMBER = re.compile(r"0x[0-9A-Fa-f]+|-?\d[\d.]*(?:[eE][-+]?\d+)?")
_RESOURCE = re.compile(r'"?([\w.$-]+)"?: "0x([0-9A-Fa-f]+)"')
_BITS = {2: torch.uint16, 4: torch.uint32, 8: torch.uint64}
_DTYPES = {
    (("si" if dtype.is_signed else "ui") + name[1:] if name[0] == "i" else name): dtype
    for dtype, name in ELEMENTS.items()
    if dtype != torch.bool
} | {"i1": torch.bool}


@dataclass(frozen=True)
class TensorType:
    is_value: bool
    shape: list[int | None] | None
    """None is an unknown rank, and in the list a dynamic size."""
    dtype: torch.dtype | None

    @property
    def unknowns(self) -> str:
        """What it leaves open that the backend contract asks for."""
        facts = {"rank": self.shape, "dtype": self.dtype}
        return " and ".join(name for name, fact in facts.items() if fact is None)

    def admits(self, x: object) -> bool:
        if not isinstance(x, Tensor) or self.dtype not in (None, x.dtype):
            return False
        if self.shape is None:
            return True
        pairs = zip(self.shape, x.shape, strict=True)
        return len(self.shape) == x.dim() and all(want is None or want == n for want, n in pairs)


def _dtype(name: str) -> torch.dtype:
    if dtype := _DTYPES.get(name) or _DTYPES.get(f"s{name}"):
        return dtype
    raise Unsupported(f"a tensor of {name}", "Convert it to a common dtype.")


def tensor_type(type_: Any) -> TensorType | None:
    if not (found := _TENSOR.match(str(type_))):
        return None
    is_value, sizes, element = found.groups()
    shape = None
    if sizes is not None:
        shape = [None if size == "?" else int(size) for size in re.findall(r"\?|\d+", sizes)]
    return TensorType(bool(is_value), shape, None if element in (None, "unk") else _dtype(element))


def resources(text: str) -> dict[str, str]:
    """The blobs at the end of a file, in hexadecimal, less their word of alignment."""
    return {name: data[8:] for name, data in _RESOURCE.findall(text.partition("{-#")[2])}


def _number(text: str, dtype: torch.dtype) -> Any:
    if not dtype.is_floating_point:
        return int(text)
    if text.startswith("0x"):
        return torch.tensor(int(text, 16), dtype=_BITS[dtype.itemsize]).view(dtype).item()
    return float(text)


def literal(attribute: Any, blobs: dict[str, str]) -> Tensor:
    if not (found := _LITERAL.match(str(attribute))):
        raise Unsupported("a literal that is not dense", "Write it as dense<...>.")
    kind, data, sizes, element = found.groups()
    shape, dtype = [int(size) for size in sizes.split("x")[:-1]], _dtype(element)
    if not math.prod(shape):
        return torch.empty(shape, dtype=dtype)
    if kind == "dense" and dtype == torch.bool:
        flat = torch.tensor(numpy.array([bool(each) for each in attribute]))
    elif kind == "dense" and not data.startswith('"'):
        real = dtype.to_real()
        flat = torch.tensor([_number(each, real) for each in _NUMBER.findall(data)], dtype=real)
        flat = flat.view(dtype)
    else:
        digits = data[3:-1] if kind == "dense" else blobs.get(data.strip('"'), "")
        if len(digits) != 2 * math.prod(shape) * dtype.itemsize:
            raise Unsupported(f"the resource {data[:80]} is not in the file", "Do not elide it.")
        flat = torch.frombuffer(bytearray.fromhex(digits), dtype=dtype)
    return flat.expand(math.prod(shape)).reshape(shape).contiguous()


def place_of(op: Any, file: str) -> Place:
    """The first file and line in its location."""
    found = re.search(r'"([^"]+)":(\d+):\d+', str(op.location))
    return Place(found[1], int(found[2])) if found else Place(file, 1)
