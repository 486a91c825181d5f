"""From a module to a graph, by torch.export."""

import contextlib
import itertools
import traceback
import types
import warnings
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import partial
from typing import Any
from unittest import mock

import torch
from torch import Tensor
from torch._subclasses.fake_tensor import DataDependentOutputException, DynamicOutputShapeException
from torch.fx.experimental.symbolic_shapes import GuardOnDataDependentSymNode

from upraise._errors import CompileError, first_line, quietly
from upraise._example import Example, Position
from upraise._exported import read_program
from upraise._likeness import are_alike, writes
from upraise._ops.recurrent import keeping_lengths
from upraise._source import Source
from upraise._state.buffers import Home
from upraise._state.first_call import FirstCall, Watcher, watching
from upraise._state.later_calls import Settled, check_later_calls
from upraise._state.snapshot import Slot, Snapshot
from upraise._state.tensors import TensorUses
from upraise._trace.graphs import is_users, place_in


class _Function(torch.nn.Module):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__()
        # PyTorch's own functions, and other objects, have no code for export to read.
        has_code = isinstance(function, types.FunctionType | types.MethodType | partial)
        self.forward = function if has_code else lambda *args, **kwargs: function(*args, **kwargs)


@contextlib.contextmanager
def _recording_each_frame() -> Iterator[None]:
    """Export notes only the lines of methods called `forward`, and not of what they call."""

    def keep(_: Any, stack: traceback.StackSummary) -> traceback.StackSummary:
        frames = list(itertools.takewhile(lambda each: each.filename != __file__, reversed(stack)))
        # All before the first call of a module is export's own.
        while frames and frames.pop().name != "_call_impl":
            pass
        kept = [each for each in frames if each.name == "forward" or is_users(each.filename)]
        return traceback.StackSummary.from_list(kept[::-1])

    with mock.patch.object(torch.fx.proxy.TracerBase, "_filter_traceback_frames", keep):
        yield


def _export_error(error: Exception) -> CompileError:
    frames = [(each.filename, each.lineno) for each in traceback.extract_tb(error.__traceback__)]
    place = place_in(frames)
    where = f"{place.file}:{place.line}: " if place and is_users(place.file) else ""
    if isinstance(error, CompileError):
        return CompileError(f"{where}{error}")
    why = "\n    ".join(str(error).strip().splitlines()[:8]) or first_line(error)
    if isinstance(error, DynamicOutputShapeException):
        why = f"'{error.func.overloadpacket}' has a size that depends on the values in a tensor"
    if isinstance(error, GuardOnDataDependentSymNode | DataDependentOutputException):
        why = (
            "Python code here depends on the values in a tensor\n"
            "    Use torch.where or torch.cond, or torch.compile, which splits the graph here."
        )
    return CompileError(f"{where}torch.export cannot trace the model: {why}")


def as_module(model: Callable[..., Any]) -> torch.nn.Module:
    return model if isinstance(model, torch.nn.Module) else _Function(model)


def _export_program(model: Any, example: Example, watcher: Watcher, state: Snapshot) -> Any:
    module = as_module(model)
    args, kwargs, dynamic_shapes = example.for_export()
    try:
        with (
            torch.no_grad(),
            quietly(),
            _recording_each_frame(),
            keeping_lengths(),
            watching(module, watcher),
            warnings.catch_warnings(),
        ):
            warnings.simplefilter("ignore", FutureWarning)
            warnings.filterwarnings("ignore", "The tensor attributes? .* assigned during export")
            return torch.export.export(module, args, kwargs, dynamic_shapes=dynamic_shapes)
    except Settled:
        raise
    except Exception as error:
        raise _export_error(error) from error
    finally:
        state.restore()


class Export:
    """A model's graph, once it is known to hold for every call."""

    def __init__(
        self,
        model: Callable[..., Any],
        example: Example,
        ones: Collection[Position] = (),
        denies_contiguity: bool = False,
    ) -> None:
        """The model's Python code is told that the dynamic sizes at `ones` are 1."""
        self._model, self.example, self._state = model, example, Snapshot(model)
        call = self.call = FirstCall(model, as_module(model), ones, TensorUses(denies_contiguity))
        self._program = _export_program(model, example, call, self._state)
        if call.may_differ:
            try:
                _export_program(model, example, partial(check_later_calls, model), self._state)
            except Settled as settled:
                for name in settled.args:
                    what = f"the model changes the number '{name}', and the compiled model will not"
                    warnings.warn(what, stacklevel=1)

    def is_like(self, other: "Export", copies_matter: bool = True) -> bool:
        """Whether they do the same, at the sizes of 1 that this one was told of."""
        ones = self.call.questions.ones
        return (
            self.call.changed == other.call.changed
            and self.call.assigned == other.call.assigned
            and are_alike(self._program, other._program, ones, copies_matter)
        )

    def _depends_on_strides(self) -> bool:
        """`if not x.is_contiguous(): x = x.contiguous()` does not, unless there are writes."""
        if self.call.uses.reads_strides or not self.call.uses.asks_contiguity:
            return self.call.uses.reads_strides
        try:
            other = Export(self._model, self.example, denies_contiguity=True)
        except CompileError:
            return True
        return not self.is_like(other, copies_matter=writes(self._program))

    def source(self) -> Source:
        assumed = self.call.questions.open_relations()
        source = read_program(self._program, self.example.leaves, assumed)
        slots: dict[int, Slot] = {}
        for slot in self._state.slots():
            if isinstance(slot.old, Tensor) and (slot.holder.members or id(slot.old) not in slots):
                slots[id(slot.old)] = slot
        places = [slots.get(id(tensor)) for tensor in source.state]
        return replace(
            source,
            homes={i: Home(source.state[i], slot) for i, slot in enumerate(places) if slot},
            assigned={
                i
                for i, slot in enumerate(places)
                if slot and (id(slot.holder.owner), slot.key) in self.call.assigned
            },
            baked=self.call.uses.baked,
            needs_layout=self._depends_on_strides(),
        )
