"""How the elements of a tensor lie in memory. A dynamic size counts as its example."""

from typing import Any

import numpy as np
from torch import SymInt, Tensor

from upraise._torch import hint_of


def in_example(number: Any) -> int:
    return int(hint_of(number) or 0) if isinstance(number, SymInt) else int(number)


def _steps(tensor: Tensor) -> list[tuple[int, int]]:
    """The stride and the size of each dimension."""
    return list(zip(map(in_example, tensor.stride()), map(in_example, tensor.shape), strict=True))


def extent(tensor: Tensor) -> range:
    """From the first element to the last, as places in the storage."""
    steps, first = _steps(tensor), in_example(tensor.storage_offset())
    last = first + sum(stride * (size - 1) for stride, size in steps)
    return range(first, last + 1 if all(size for _, size in steps) else first)


def places(tensor: Tensor) -> Any:
    """An array with the place of each element in the storage."""
    result = np.array(in_example(tensor.storage_offset()))
    for stride, size in _steps(tensor):
        result = np.add.outer(result, np.arange(size) * stride)
    return result


def repeats_elements(tensor: Tensor) -> bool:
    """As the results of `expand` and `unfold` may."""
    reach = 0
    for stride, size in sorted(_steps(tensor)):
        if size > 1 and stride <= reach:
            if not extent(tensor):
                return False
            return not stride or len(np.unique(each := places(tensor))) < each.size
        reach += stride * (size - 1)
    return False


def dense_order(tensor: Tensor) -> list[int] | None:
    """The dimensions from the outermost in memory, or None if there are gaps or repeats."""
    steps = _steps(tensor)
    order, inner = sorted(range(len(steps)), key=lambda dim: -steps[dim][0]), 1
    for stride, size in (steps[dim] for dim in reversed(order)):
        if size > 1 and stride != inner:
            return None
        inner *= max(size, 1)
    return order
