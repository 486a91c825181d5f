"""The keys and values of the tokens so far."""

import math
import mmap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from upraise._call.arrays import NUMPY, numpy_dtype
from upraise._call.runtime import Tensors

# Python 3.11 has no name for it.
_MAP_NORESERVE = 0x4000


@dataclass(frozen=True)
class Slab:
    """The keys, or the values, of one layer."""

    name: str
    heads: int
    capacity: int
    width: int
    dtype: str

    def allocate(self, batch: int) -> Any:
        """It takes memory only as it fills."""
        shape = batch, self.heads, self.capacity, self.width
        dtype = numpy_dtype(self.dtype)
        size = math.prod(shape) * dtype.itemsize
        memory = mmap.mmap(-1, size, mmap.MAP_PRIVATE | _MAP_NORESERVE)
        # One token would fill a huge page for each head.
        memory.madvise(mmap.MADV_NOHUGEPAGE)
        return np.frombuffer(memory, dtype).reshape(shape)


class Cache:
    def __init__(self, slabs: Sequence[Slab]) -> None:
        self._slabs, self._all = slabs, list[Any]()
        self.tensors = Tensors.of(NUMPY, [])
        self.batch = self.length = 0
        """What lies beyond the length is never read."""

    def _allocate(self, batch: int) -> None:
        self._all = [slab.allocate(batch) for slab in self._slabs]
        self.tensors, self.batch = Tensors.of(NUMPY, self._all), batch

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy takes only what is filled."""
        return Cache, (self._slabs,), [each[:, :, : self.length] for each in self._all]

    def __setstate__(self, filled: list[Any]) -> None:
        if filled:
            self._allocate(filled[0].shape[0])
            self.length = filled[0].shape[2]
        for own, each in zip(self._all, filled, strict=True):
            own[:, :, : self.length] = each

    def expect(self, batch: int) -> None:
        if batch == self.batch:
            return
        if self.length:
            raise ValueError(
                f"the cache holds {self.batch} sequence(s), but the ids have {batch}; "
                "call reset() to start others"
            )
        self._allocate(batch)

    def select(self, sequences: list[int]) -> None:
        """Keeps these, in this order. One may come several times."""
        before, is_in_place = self._all, len(sequences) == self.batch
        if not is_in_place:
            self._allocate(len(sequences))
        moved = [i for i, source in enumerate(sequences) if source != i or not is_in_place]
        for old, new in zip(before, self._all, strict=False):
            new[moved, :, : self.length] = old[[sequences[i] for i in moved], :, : self.length]
