"""From a module to a graph, by torch.export."""

import contextlib
import inspect
import types
import warnings
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import torch
from torch import Tensor

from upraise._call.arguments import Arguments, Parameters
from upraise._call.nesting import Order
from upraise._call.signature import Position
from upraise._errors import CompileError, quietly
from upraise._example import Example
from upraise._export_errors import Witness
from upraise._exported import read_program
from upraise._given import posing_as_ints, with_mappings_of
from upraise._likeness import are_alike, writes
from upraise._source import Source
from upraise._state.buffers import Home
from upraise._state.first_call import FirstCall
from upraise._state.later_calls import Settled, check_later_calls
from upraise._state.orders import find_orders
from upraise._state.snapshot import Slot, Snapshot
from upraise._state.tensors import TensorUses
from upraise._state.watched import Watcher, export_watched


class _Function(torch.nn.Module):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__()

        def forward(*inputs: Any, **keywords: Any) -> Any:
            return function(*inputs, **keywords)

        with contextlib.suppress(TypeError, ValueError):
            vars(forward)["__signature__"] = inspect.signature(function)
        # PyTorch's own functions, and other objects, have no code for export to read.
        code = function.func if isinstance(function, partial) else function
        has_code = isinstance(code, types.FunctionType | types.MethodType)
        self.forward = function if has_code else forward


def as_module(model: Callable[..., Any]) -> torch.nn.Module:
    return model if isinstance(model, torch.nn.Module) else _Function(model)


def _export_program(example: Example, watcher: Watcher, state: Snapshot) -> Any:
    """Or else the answer that the watcher has settled on."""
    args, kwargs, dynamic_shapes = example.for_export()
    witness = Witness(example)

    def watch(forward: Callable[..., Any], *arguments: Any) -> Any:
        with posing_as_ints(arguments):
            return watcher(partial(witness.call, forward), *arguments)

    try:
        with torch.no_grad(), quietly(), warnings.catch_warnings():
            warnings.simplefilter("ignore", FutureWarning)
            warnings.filterwarnings("ignore", "The tensor attributes? .* assigned during export")
            return export_watched(example.module, watch, args, kwargs, dynamic_shapes)
    except Settled as settled:
        return settled.args[0]
    except Exception as error:
        # Only a traceback through the model is of use to its author.
        raise witness.explain(error) from (error if witness.is_running else None)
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
        call = self.call = FirstCall(model, example.module, ones, TensorUses(denies_contiguity))
        self._program = self._watch(call)
        for name in self._watch(partial(check_later_calls, model)) if call.may_differ else ():
            what = f"the model changes the number '{name}', and the compiled model will not"
            warnings.warn(what, stacklevel=1)

    def _watch(self, watcher: Watcher) -> Any:
        def watch(forward: Callable[..., Any], *arguments: Any) -> Any:
            return watcher(with_mappings_of(self.example.given, forward), *arguments)

        return _export_program(self.example, watch, self._state)

    def _orders(self, parameters: Parameters, sizes: Mapping[Position, Any]) -> dict[str, Order]:
        arguments = Arguments.of(parameters, self.example.tree)
        if not arguments.mappings:
            return {}
        watcher = partial(find_orders, self._model, arguments, self.example.given, sizes)
        try:
            return dict(_export_program(self.example, watcher, self._state))
        except CompileError:
            return {each.name: "fixed" for each in arguments.mappings}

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
        parameters = Parameters.of(self.example.module.forward)
        return replace(
            source,
            homes={i: Home(source.state[i], slot) for i, slot in enumerate(places) if slot},
            assigned={
                i
                for i, slot in enumerate(places)
                if slot and (id(slot.holder.owner), slot.key) in self.call.assigned
            },
            parameters=parameters,
            orders=self._orders(parameters, source.sizes()),
            dims=self.example.dims,
            baked=self.call.uses.baked,
            needs_layout=self._depends_on_strides(),
        )
