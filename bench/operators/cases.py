"""The samples of PyTorch's OpInfo entries, as functions of their tensors."""

import contextlib
import copy
import functools
import itertools
import random
import types
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.utils import _pytree as pytree
from torch.utils.flop_counter import FlopCounterMode

# Errors name the file of the line that called an op. Each case has its own, with this in front.
FILE = "case-"
_ILL_POSED_WHEN_RESIZED = (
    # The product of its resized factors has a rank that rounding decides.
    "linalg.pinv.singular",
    # For a window that holds only padding, eager writes outside its result. We fail a check.
    "max_pool2d_with_indices_backward",
)
# A large sample has a tensor of at least so many elements, among its inputs and results. Or it
# takes so many flops, which a convolution whose filter grows too reaches long before.
_LARGE, _MUCH_WORK = 2**18, 2**30
# How many of an entry's samples, and how many choices among a sample's sizes, may try to grow.
_SAMPLES_TO_GROW, _WAYS_TO_GROW = 6, 16


def _copy(x: Tensor) -> Tensor:
    """With the same strides and offset, which `as_strided` can see."""
    if x.layout != torch.strided or x.is_conj() or x.is_neg():
        return x.clone()
    memory = x.untyped_storage().clone()
    return x.new_empty(0).set_(memory, x.storage_offset(), x.shape, x.stride())


def _resized(x: Tensor, shape: Sequence[int]) -> Tensor:
    """Repeats the elements, which keeps them in the op's domain, or drops the last ones."""
    count = x.numel()
    for dim, (size, new) in enumerate(zip(x.shape, shape, strict=True)):
        x = x[(slice(None),) * dim + (torch.arange(new) % max(size, 1),)]
    if x.numel() > count and (x.is_floating_point() or x.is_complex()):
        # Exact repeats would make ties and singular matrices.
        x = x * (1 - torch.rand(x.shape) / 2).to(x.dtype)
    return x.contiguous()


def _call(op: Any, args: Any, kwargs: Any) -> Any:
    return op(*args, **kwargs)


class Case:
    def __init__(self, op: Any, dtype: torch.dtype, sample: Any) -> None:
        self.op, self.dtype = op, dtype
        # A torch.Size must stay one.
        self._leaves, self._tree = pytree.tree_flatten(
            ((sample.input, *sample.args), sample.kwargs), lambda x: isinstance(x, torch.Size)
        )
        self.tensors = [leaf for leaf in self._leaves if isinstance(leaf, Tensor)]
        self.summary = sample.summary()
        self._offsets = sample.kwargs.get("offsets")

    def bound_to(self, tensors: Sequence[Tensor], number: int = 0) -> Callable[[], Any]:
        rest = iter(tensors)
        leaves = [next(rest) if isinstance(leaf, Tensor) else leaf for leaf in self._leaves]
        call = types.FunctionType(_call.__code__.replace(co_filename=f"{FILE}{number}"), {})
        return functools.partial(call, self.op, *pytree.tree_unflatten(leaves, self._tree))

    def __call__(self, tensors: Sequence[Tensor], number: int = 0) -> list[Any]:
        return pytree.tree_leaves(self.bound_to(tensors, number)())

    def is_of(self, op: Any, dtype: torch.dtype) -> bool:
        return self.op is op and self.dtype == dtype

    def inputs(self) -> list[Tensor]:
        return [_copy(x) for x in self.tensors]

    def in_eager(self) -> list[Any]:
        """The results, and then the inputs, which the op may have changed."""
        inputs = self.inputs()
        return [*self(inputs), *inputs]

    def runs_in_eager(self) -> bool:
        try:
            self.in_eager()
        except Exception:
            return False
        return True

    def _sizes(self) -> list[int]:
        """Those that may change. Sizes that are equal stay so."""
        if self.op.full_name in _ILL_POSED_WHEN_RESIZED:
            return []
        return sorted({size for x in self.tensors for size in x.shape if size > 1})

    def _with_shapes(self, shapes: list[list[int]]) -> "Case":
        other = copy.copy(self)
        # Repeated offsets would fall, and eager does not always notice.
        other.tensors = [
            _resized(x, shape).sort().values if x is self._offsets else _resized(x, shape)
            for x, shape in zip(self.tensors, shapes, strict=True)
        ]
        other.summary = f"{self.summary} with the shapes {shapes}"
        return other

    def _with_sizes(self, change: dict[int, int]) -> "Case":
        return self._with_shapes([[change.get(n, n) for n in x.shape] for x in self.tensors])

    def at_other_sizes(self) -> Iterator["Case"]:
        """Those that eager accepts."""
        sizes = self._sizes()
        changes = [{size: new} for size in sizes[:4] for new in (1, size + 3)]
        if len(sizes) > 1:
            changes += [dict.fromkeys(sizes, 1), {size: size + 1 for size in sizes}]
        return filter(Case.runs_in_eager, map(self._with_sizes, changes))

    def _scaled(self, sizes: Sequence[int], factor: float) -> "Case":
        """With about `factor` times the elements. No sizes stand for the first input's batch."""
        if not sizes:
            shapes = [list(x.shape) for x in self.tensors]
            shapes[0][0] = round(shapes[0][0] * factor)
            return self._with_shapes(shapes)
        degree = max(sum(size in sizes for size in x.shape) for x in self.tensors)
        return self._with_sizes({size: round(size * factor ** (1 / degree)) for size in sizes})

    def _flops(self) -> int:
        """Of its matmuls and convolutions."""
        with contextlib.suppress(Exception), FlopCounterMode(display=False) as counter:
            self.in_eager()
        return int(counter.get_total_flops())

    def _grown_along(self, sizes: Sequence[int]) -> "Case | None":
        """In small steps, since the results may grow much faster than the inputs."""
        for step in itertools.count(1):
            try:
                other = self._scaled(sizes, 2**step)
                counts = [x.numel() for x in other.in_eager() if isinstance(x, Tensor)]
            except Exception:
                break
            if max(counts) >= _LARGE or other._flops() >= _MUCH_WORK:
                return other
        return None

    def grown(self) -> Iterator["Case"]:
        """Those that eager accepts, with the most sizes grown first."""
        if not (sizes := self._sizes()):
            return iter(())
        ways = (each for n in range(len(sizes), 0, -1) for each in itertools.combinations(sizes, n))
        return filter(None, map(self._grown_along, [*itertools.islice(ways, _WAYS_TO_GROW), ()]))


def draw(op: Any, dtype: torch.dtype, count: int, seed: int) -> list[Case]:
    """Up to `count` samples that run in eager. Each dtype gets other ones."""
    torch.manual_seed(seed)
    samples = list(op.sample_inputs("cpu", dtype, set_seed=False))
    chooser = random.Random(seed if dtype == torch.float32 else f"{seed} {dtype}")
    chosen = chooser.sample(samples, min(count, len(samples)))
    return list(filter(Case.runs_in_eager, (Case(op, dtype, sample) for sample in chosen)))


def draw_large(op: Any, dtype: torch.dtype, seed: int) -> Iterator[Case]:
    """Grown from the largest samples."""
    cases = [
        case
        for case in draw(op, dtype, 8 * _SAMPLES_TO_GROW, seed)
        if all(x.numel() and x.layout == torch.strided for x in case.tensors)
    ]
    cases.sort(key=lambda case: -sum(x.numel() for x in case.tensors))
    return itertools.chain.from_iterable(map(Case.grown, cases[:_SAMPLES_TO_GROW]))
