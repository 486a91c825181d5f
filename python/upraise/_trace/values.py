"""Which IR value each fake tensor holds just now.

PyTorch's tensors are mutable and share memory; the IR's are values. A write gives a tensor a new
value, and a write to a view gives its base one. A view whose base has changed is taken again.
"""

import contextlib
import contextvars
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from torch import Tensor

from upraise._errors import Unsupported
from upraise._ir import tensors
from upraise._ir.text import Size, Value
from upraise._layout import repeats_elements
from upraise._subclasses import is_wrapper
from upraise._torch import FakeTensor, FakeTensorMode, without_dispatch_modes
from upraise._trace.registry import INVERSES, call_with

VALUE_SEMANTICS = (
    "A mutable tensor (!torch.tensor) is memory that ops overwrite; a value tensor "
    "(!torch.vtensor) never changes. Compiled code has values only, so which tensor is "
    "overwritten must be known before the run. Yield a new tensor from each branch instead."
)
PLAIN_TENSOR = "Compiled code only reads a tensor subclass. Use a plain tensor here."


@dataclass(eq=False)
class View:
    base: "Binding"
    seen: Value | Unsupported
    """The value of the base when the view was last taken."""
    take: Callable[[Tensor], Tensor]
    put: Callable[[Tensor, Tensor], Tensor]
    """From the base and the view's new elements to the new base."""


@dataclass(eq=False)
class Binding:
    tensor: Tensor
    value: Value | Unsupported
    """A result that no lowering computes is a fault only if it is used."""
    depth: int
    """The number of branches and loops around its definition."""
    view: View | None = None
    offset: int = 0
    """For a weight: how much of its storage lies before it. Its fake tensor starts at 0."""
    is_argument: bool = False
    is_weight: bool = False
    elements: Tensor | None = None
    """For a weight that is known already: the real tensor."""
    was_read: bool = False
    """Whether the trace depends on those."""

    def root(self) -> "Binding":
        return self.view.base.root() if self.view else self

    def is_view_of_repeats(self) -> bool:
        base = self.view.base if self.view else None
        return base is not None and (repeats_elements(base.tensor) or base.is_view_of_repeats())


@dataclass
class Values:
    fake_mode: FakeTensorMode
    bindings: dict[int, Binding] = field(default_factory=dict)
    depth: int = 0
    # Keeps the ids in `bindings` from being used again.
    alive: list[Tensor] = field(default_factory=list)


_values: contextvars.ContextVar[Values] = contextvars.ContextVar("values")


@contextlib.contextmanager
def tracking(fake_mode: FakeTensorMode) -> Iterator[None]:
    token = _values.set(Values(fake_mode))
    try:
        yield
    finally:
        _values.reset(token)


@contextlib.contextmanager
def untraced() -> Iterator[None]:
    """Ops only work out shapes meanwhile."""
    with without_dispatch_modes(), _values.get().fake_mode:
        yield


@contextlib.contextmanager
def assuming_nothing() -> Iterator[None]:
    """What PyTorch asks about sizes meanwhile does not become a condition on the inputs."""
    shape_env: Any = _values.get().fake_mode.shape_env
    with shape_env.suppress_guards():
        yield


def share(tensor: Tensor, binding: Binding) -> Binding:
    values = _values.get()
    values.bindings[id(tensor)] = binding
    values.alive.append(tensor)
    return binding


def bind(tensor: Tensor, value: Value | Unsupported, view: View | None = None) -> Binding:
    return share(tensor, Binding(tensor, value, _values.get().depth, view))


def view_by(op: Any, base: Tensor, *rest: Any) -> View:
    def take(tensor: Tensor) -> Any:
        return call_with(op, [tensor, *rest])

    def put(tensor: Tensor, new: Tensor) -> Any:
        if op in INVERSES:
            return INVERSES[op](new, tensor, *rest)
        # The same view of the elements' positions says where each goes.
        positions = take(torch.arange(tensor.numel()).view(tensor.shape))
        return tensor.flatten().scatter(0, positions.flatten(), new.flatten()).view(tensor.shape)

    return View(binding_of(base), binding_of(base).value, take, put)


def elements_of(tensor: Tensor) -> np.ndarray | None:
    """Those of an integer weight, if they are known."""
    binding = binding_of(tensor)
    if binding.elements is None or not binding.elements.numel():
        return None
    binding.was_read = True
    with without_dispatch_modes():
        return binding.elements.numpy()


def wrap(value: Value, strides: Sequence[Size] | None = None) -> Tensor:
    """A new tensor that holds `value`."""
    shape, dtype = tuple(value.shape), value.dtype
    with untraced():
        if strides is None:
            tensor = torch.empty(shape, dtype=dtype, device="cpu")
        else:
            tensor = torch.empty_strided(shape, strides, dtype=dtype, device="cpu")
    bind(tensor, value)
    return tensor


def _constant(tensor: Tensor) -> Value:
    if tensor.numel() == 0:
        return tensors.empty(tensor.shape, tensor.dtype)
    with without_dispatch_modes():
        flat = tensor.detach().resolve_conj().resolve_neg().flatten().clone()
        data = flat.view(torch.uint8).numpy().tobytes()
    if tensor.dtype != torch.bool:
        return tensors.literal(tensor.shape, tensor.dtype, data)
    # The versions of MLIR disagree on how booleans are packed.
    bytes_ = tensors.literal(tensor.shape, torch.uint8, data)
    loops = list(range(tensor.dim()))
    out = tensors.empty(tensor.shape, torch.bool)
    return tensors.generic(len(loops), [(bytes_, loops)], [(out, loops)], lambda x, _: x)[0]


def binding_of(tensor: Tensor) -> Binding:
    binding = _values.get().bindings.get(id(tensor))
    if binding is None:
        if isinstance(tensor, FakeTensor):
            raise Unsupported("a tensor that no op of the graph computes")
        if is_wrapper(tensor):
            raise Unsupported(f"a result that is a {type(tensor).__name__}", PLAIN_TENSOR)
        return bind(tensor, _constant(tensor))
    return binding


def current(binding: Binding) -> Value | Unsupported:
    if (view := binding.view) and current(view.base) is not view.seen:
        binding.value = value_of(view.take(view.base.tensor))
        view.seen = view.base.value
    return binding.value


def value_of(tensor: Tensor) -> Value:
    value = current(binding_of(tensor))
    if isinstance(value, Unsupported):
        raise value
    return value


def write(tensor: Tensor, new: Tensor) -> None:
    """`new` has the shape and dtype of `tensor`."""
    binding = binding_of(tensor)
    if binding.root().depth < _values.get().depth:
        raise Unsupported(
            "a mutable tensor that only one branch overwrites, or a loop", VALUE_SEMANTICS
        )
    if isinstance(tensor, FakeTensor):
        tensor.constant = None
    if binding.is_view_of_repeats():
        # Such a base would get the new element in one place, and keep the old one in another.
        binding = binding_of(tensor.as_strided(tensor.shape, tensor.stride()))
    if view := binding.view:
        write(view.base.tensor, view.put(view.base.tensor, wrap(value_of(new))))
    else:
        binding.value = value_of(new)


@contextlib.contextmanager
def inner_scope() -> Iterator[None]:
    """Views that are taken again in a branch or a loop are stale after it."""
    values = _values.get()
    views: list[Any] = [(b, b.value, b.view.seen) for b in values.bindings.values() if b.view]
    known = set(values.bindings)
    values.depth += 1
    try:
        yield
    finally:
        values.depth -= 1
        for binding, value, seen in views:
            binding.value, binding.view.seen = value, seen
        for key in set(values.bindings) - known:
            del values.bindings[key]
