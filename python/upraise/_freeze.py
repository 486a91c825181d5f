"""Weights that torch.compile has packed ahead of time, and how a change to them is noticed."""

import ctypes
import weakref
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.optim.optimizer import register_optimizer_step_post_hook

from upraise._build import Built
from upraise._call.runtime import Library
from upraise._options import Options
from upraise._tensors import prepared, runner
from upraise._torch import version_of

# Where the samples of a weight start, as parts of its length. The golden ratio spreads them evenly
# over rows and columns of any length. Neighbours come free, from the same line of the cache.
_STARTS = np.arange(16) * (5**0.5 - 1) / 2 % 1
_NEIGHBOURS = np.arange(4)


def _memory(address: int, size: int, width: int) -> np.ndarray:
    """As unsigned words of `width` bytes. It keeps nothing alive."""
    return np.frombuffer(memoryview((ctypes.c_char * size).from_address(address)), f"u{width}")


def _sampled_addresses(weight: Tensor, width: int) -> np.ndarray:
    axes = [
        (n, step * weight.itemsize) for n, step in zip(weight.shape, weight.stride(), strict=True)
    ]
    axes = sorted([*axes, (weight.itemsize // width, width)], key=lambda axis: -axis[1])
    shape, strides = zip(*axes, strict=True)
    memory = _memory(weight.data_ptr(), width + sum((n - 1) * step for n, step in axes), width)
    words = np.lib.stride_tricks.as_strided(memory, shape, strides).ravel()
    if words.size <= _STARTS.size * _NEIGHBOURS.size:
        places = np.arange(words.size)
    else:
        starts = (_STARTS * (words.size - _NEIGHBOURS.size)).astype(np.int64)
        # Clamping, pruning and scaling change the largest or the smallest floats of some sign, even
        # where they change few others.
        views = words, words.view(f"i{width}")
        extremes = [int(find(view)) for view in views for find in (np.argmin, np.argmax)]
        places = np.append(starts[:, None] + _NEIGHBOURS, [*extremes, words.size - 1])
    return weight.data_ptr() + np.dot(strides, np.unravel_index(places, shape))


class _Samples:
    """Some elements of each weight, which one gather reads for all weights of a width."""

    def __init__(self, weights: Sequence[Tensor]) -> None:
        found: dict[tuple[int, int], list[np.ndarray]] = defaultdict(list)
        for weight in filter(Tensor.numel, weights):
            width = min(weight.itemsize, 8)
            found[width, weight.data_ptr() % width].append(_sampled_addresses(weight, width))
        self._gathers = []
        for (width, _), parts in found.items():
            addresses = np.concatenate(parts)
            low, high = int(addresses.min()), int(addresses.max())
            memory = _memory(low, high + width - low, width).view(f"V{width}")
            self._gathers.append((memory, (addresses - low) // width))
        self._seen = self._read()

    def _read(self) -> list[bytes]:
        return [memory.take(places).tobytes() for memory, places in self._gathers]

    def have_changed(self) -> bool:
        """The weights must still be where they were."""
        return self._read() != self._seen


def _stamps(weights: Sequence[Any]) -> list[tuple[int, int]]:
    return [(w.data_ptr(), w.is_inference() or version_of(w)) for w in weights]


@dataclass(frozen=True)
class _Packed:
    stamps: list[tuple[int, int]]
    samples: _Samples
    library: Library
    run: Callable[[Sequence[Any]], Any]
    weights: list["weakref.ref[Tensor]"]

    def is_made_of(self, weights: Sequence[Tensor]) -> bool:
        # PyTorch does not count a write through `.data`, or to the statistics of a batch norm.
        return self.stamps == _stamps(weights) and not self.samples.have_changed()


class Frozen:
    """Packs each set of weights once, and again when one of them has changed."""

    def __init__(self, built: Built, options: Options) -> None:
        self._built, self._options = built, options
        self._packed: dict[tuple[int, ...], _Packed] = {}
        if not _hooks:
            _hooks.append(register_optimizer_step_post_hook(_after_optimizer))
        _all.add(self)

    def _donors(self, ids: set[int]) -> Iterator[Library]:
        """The graphs that have packed some of these weights, as they are now."""
        for other in [each for each in list(_all) if each._options == self._options]:
            for key, entry in list(other._packed.items()):
                weights: list[Any] = [each() for each in entry.weights]
                is_alive = all(weight is not None for weight in weights)
                if is_alive and not ids.isdisjoint(key) and entry.is_made_of(weights):
                    yield entry.library

    def forget(self, ids: set[int]) -> None:
        for key in list(self._packed):
            if not ids.isdisjoint(key):
                self._packed.pop(key, None)

    def __call__(self, arguments: Sequence[Any]) -> Any:
        weights = [arguments[i] for i in self._built.interface.weights]
        key, packed = tuple(map(id, weights)), self._packed
        entry = packed.get(key)
        if entry is None or not entry.is_made_of(weights):
            watchers = [weakref.ref(w, lambda _: packed.pop(key, None)) for w in weights]
            stamps, samples = _stamps(weights), _Samples(weights)
            library = prepared(self._built, arguments, list(self._donors(set(key))))
            run = runner(self._built, library)
            entry = packed[key] = _Packed(stamps, samples, library, run, watchers)
        return entry.run(arguments)


_all: "weakref.WeakSet[Frozen]" = weakref.WeakSet()
_hooks: list[Any] = []


def _after_optimizer(optimizer: torch.optim.Optimizer, *_: Any) -> None:
    """A fused one counts no writes, and may change only a few rows of an embedding."""
    if not torch.compiler.is_compiling():
        groups = optimizer.param_groups
        stepped = {id(p) for group in groups for p in group["params"] if p.grad is not None}
        for frozen in list(_all):
            frozen.forget(stepped)
