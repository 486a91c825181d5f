"""The uses of tensors that export would record wrongly, or not at all."""

import contextlib
import sys
import traceback
from collections.abc import Callable, Iterator
from typing import Any

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

from upraise._errors import CompileError
from upraise._ops.recurrent import keeping_length
from upraise._state.kinds import untraced
from upraise._torch import (
    CAUSAL_HINT,
    DATA_ATTRIBUTE,
    FakeTensor,
    WeakTensorKeyDictionary,
    are_aliases,
    hearing_ops,
)
from upraise._trace.callbacks import tensors_in
from upraise._trace.graphs import is_users
from upraise._trace.mutation import written_by

aten = torch.ops.aten

_READ_ELEMENTS = (Tensor.tolist, Tensor.numpy, Tensor.__array__)
_READ_STRIDES = (Tensor.stride, Tensor.storage_offset, Tensor.dim_order)


def _is_same_view(a: Tensor, b: Any) -> bool:
    def geometry(x: Tensor) -> str:
        return str((x.shape, x.stride(), x.storage_offset(), x.dtype))

    return isinstance(b, Tensor) and are_aliases(a, b) and geometry(a) == geometry(b)


def _is_users_question(tensor: Tensor) -> bool:
    """A real tensor is a weight, whose strides stay."""
    return isinstance(tensor, FakeTensor) and is_users(sys._getframe(2).f_code.co_filename)


def _seeks_causal_hint() -> bool:
    """Without the hint, the layers use the mask itself, which is right for any mask."""
    frames = traceback.walk_stack(sys._getframe())
    return any(frame.f_code.co_name == CAUSAL_HINT for frame, _ in frames)


@contextlib.contextmanager
def keeping_real(written: list[Tensor]) -> Iterator[None]:
    """Export really runs `x += 1` if `x` is no buffer of the module."""
    tensors = [x for x in written if not isinstance(x, FakeTensor)]
    with untraced() if tensors else contextlib.nullcontext():
        copies = [tensor.clone() for tensor in tensors]
    try:
        yield
    finally:
        for tensor, copy in zip(tensors, copies, strict=True):
            with untraced(), torch.inference_mode():
                tensor.copy_(copy)


class TensorUses(TorchFunctionMode):
    def __init__(self, denies_contiguity: bool = False) -> None:
        super().__init__()
        self._denies_contiguity = denies_contiguity
        self.baked: list[Tensor] = []
        """Those that Python has read the elements of, which are constants in the graph."""
        self.written: list[Tensor] = []
        self._folded = WeakTensorKeyDictionary()
        self.reads_strides = self.asks_contiguity = False

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        func, kwargs = keeping_length(func, args), kwargs or {}
        if torch.compiler.is_dynamo_compiling():
            return func(*args, **kwargs)
        if getattr(func, "__self__", None) is DATA_ATTRIBUTE:
            return self._data(*args)
        if func is Tensor.contiguous or (func is Tensor.to and "memory_format" in kwargs):
            # With other strides it copies, so the graph must have it, and a name for its result.
            func = aten.contiguous if func is Tensor.contiguous else func
            return func(aten.alias(args[0]), *args[1:], **kwargs)
        if func is Tensor.__bool__ and _seeks_causal_hint():
            return False
        if func in _READ_ELEMENTS:
            self.baked += self._sources(args[0])
        if func in _READ_STRIDES and _is_users_question(args[0]):
            self.reads_strides = True
        if func is Tensor.is_contiguous and _is_users_question(args[0]):
            self.asks_contiguity = True
            return not self._denies_contiguity and func(*args, **kwargs)
        return func(*args, **kwargs)

    def _sources(self, tree: Any) -> list[Tensor]:
        """The real tensors that these are, or that PyTorch has worked them out from."""
        return [
            source
            for x in tensors_in(tree)
            for source in (self._folded.get(x, ()) if isinstance(x, FakeTensor) else [x])
        ]

    def _data(self, tensor: Tensor, *new: Any) -> Any:
        view = tensor.detach()
        # `x.data += 1` writes through the view, and then assigns it.
        if new and not _is_same_view(view, *new):
            raise CompileError("the model assigns to the .data of a tensor\n    Use .copy_().")
        return None if new else view

    def _on_op(self, op: Any, args: Any, kwargs: Any, record: Callable[[], Any]) -> Any:
        # An index or a size may come from a tensor, with no call of `item` in the model.
        if torch.Tag.data_dependent_output in op.tags:
            self.baked += self._sources(args)
        self.written += (written := written_by(op, args, kwargs))
        with keeping_real(written):
            result = record()
        if isinstance(result, FakeTensor) and result.constant is not None:
            self._folded[result] = self._sources((args, kwargs))
        return result

    @contextlib.contextmanager
    def watching(self) -> Iterator["TensorUses"]:
        with hearing_ops(self._on_op), self:
            yield self
