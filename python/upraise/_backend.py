"""The backend of `torch.compile(model, backend="upraise")`."""

import functools
import warnings
import weakref
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.fx import GraphModule

from upraise._autograd import Run, as_in_eager, has_tangents, needs_gradients
from upraise._build import build
from upraise._call.executable import SharedMemoryError
from upraise._dynamo import (
    check_graph,
    dynamic_program,
    examples_of,
    floats_of,
    is_symbolic,
    static_program,
    take_in_memory_order,
    unwrapped,
    weights_among,
    wrappers_among,
)
from upraise._errors import CompileError
from upraise._freeze import Frozen
from upraise._options import Options
from upraise._tensors import AutocastError, prepared, runner
from upraise._torch import current_compiler, has_mode_or_transform, set_grad_enabled

# A graph that only compiles for fixed sizes gets a library for each of this many.
_MAX_SHAPES = 32
_TRAINING = (
    "the model computes gradients, and upraise compiles for inference only\n"
    "    Call it under torch.no_grad() or torch.inference_mode()."
)
_FORWARD = "an input has a forward-mode gradient, and upraise compiles for inference only"
_WATCHED = "a tracer, a tensor mode or a transform of torch.func needs to see each op"
# What has been said to each call of torch.compile, whose graphs come one by one.
_warned: "weakref.WeakKeyDictionary[Any, set[str]]" = weakref.WeakKeyDictionary()


class _Graph:
    """One of the graphs that torch.compile cuts a model into."""

    def __init__(self, graph: GraphModule, given: dict[str, Any], warned: set[str]) -> None:
        self._graph, self._warned = graph, warned
        self._is_strict, self._freezes = given.pop("strict", False), given.pop("freeze", False)
        self._on_report = given.pop("on_report", None)
        self._wants_callbacks = given.get("fallback", False)
        self._options = Options.of(**{"fallback": not self._is_strict, **given})
        self._floats = floats_of(graph)
        self._wrappers = wrappers_among(examples_of(graph))
        self._orders: dict[int, list[int]] = {}
        self._by_shape: dict[Any, Run] = {}
        self._obstacle: Exception | None = None
        setters = graph.graph.find_nodes(op="call_function", target=set_grad_enabled)
        self._grad_mode = setters[-1].args[0] if setters else None

    def _warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            warnings.warn(f"upraise: {message}", stacklevel=1)

    def _eager(self, arguments: Sequence[Any]) -> Any:
        return self._graph(*arguments)

    def _give_up(self, error: Exception) -> Run:
        if self._is_strict:
            raise error
        self._warn(f"this part of the model runs in eager PyTorch: {error}")
        return self._eager

    def _load(self, program: Callable[..., Any], inputs: Sequence[Any]) -> Run:
        weights = weights_among(inputs) if self._freezes else []
        lowered, numbers = program(self._graph, inputs, weights)
        built = build(lowered, self._options)
        ours = sorted({op for op in built.report.callbacks if op.startswith("aten.")})
        if ours and not self._wants_callbacks:
            self._warn(f"these ops have no lowering, and run in PyTorch: {', '.join(ours)}")
        if self._on_report:
            self._on_report(built.report)
        run: Run = (
            Frozen(built, self._options)
            if built.interface.weights
            else runner(built, prepared(built, inputs))
        )
        run = as_in_eager(run, self._graph, built.interface)
        return functools.partial(self._run, run, numbers, built.interface.reads_strides)

    def _run(self, run: Run, numbers: list[int], reads_strides: bool, given: Sequence[Any]) -> Any:
        if self._obstacle:
            return self._give_up(self._obstacle)(given)
        if has_mode_or_transform():
            return self._give_up(CompileError(_WATCHED))(given)
        if has_tangents(given):
            return self._give_up(CompileError(_FORWARD))(given)
        arguments = unwrapped(given, self._wrappers)
        if reads_strides and any(isinstance(x, Tensor) and x.storage_offset() for x in arguments):
            why = "the model calls as_strided, and an input has a storage offset"
            return self._give_up(ValueError(why))(given)
        for i in numbers:
            arguments[i] = torch.tensor(given[i], device="cpu")
        try:
            outputs = run(arguments)
        except SharedMemoryError as error:
            return self._give_up(error)(given)
        except AutocastError as error:
            self._obstacle = AutocastError(*error.args)
            return self._give_up(error)(given)
        if self._grad_mode is not None:
            set_grad_enabled(self._grad_mode)
        return outputs

    def _for_each_shape(self, arguments: Sequence[Any]) -> Any:
        flat = unwrapped(arguments, self._wrappers)
        key = tuple((x.shape, x.stride()) if isinstance(x, Tensor) else x for x in flat)
        key += tuple(repr(arguments[i].item()) for i in self._floats.values())
        if key not in self._by_shape:
            if len(self._by_shape) >= _MAX_SHAPES:
                why = f"it needs fixed sizes, and has been compiled for {_MAX_SHAPES} already"
                return self._give_up(CompileError(why))(arguments)
            try:
                self._by_shape[key] = self._load(static_program, arguments)
            except CompileError as error:
                self._by_shape[key] = self._give_up(error)
        return self._by_shape[key](arguments)

    def permuted(self, arguments: Sequence[Any]) -> Sequence[Any]:
        if not (orders := self._orders):
            return arguments
        return [x.permute(orders[i]) if i in orders else x for i, x in enumerate(arguments)]

    def compile(self, inputs: Sequence[Any]) -> Run:
        try:
            if needs_gradients(self._graph):
                raise CompileError(_TRAINING)
            check_graph(self._graph, inputs)
            self._orders = {} if self._freezes else take_in_memory_order(self._graph)
            if not is_symbolic(self._graph):
                return self._load(static_program, self.permuted(inputs))
        except CompileError as error:
            return self._give_up(error)
        try:
            return self._load(dynamic_program, inputs)
        except CompileError:
            return self._for_each_shape


def backend(
    graph: GraphModule, inputs: Sequence[Any], *, options: dict[str, Any] | None = None, **_: Any
) -> Callable[..., Any]:
    """`options` may have `strict`, `freeze`, `on_report`, and those of `upraise.compile`."""
    part = _Graph(graph, dict(options or {}), _warned.setdefault(current_compiler(), set()))
    run = part.compile(inputs)
    return lambda *arguments: run(part.permuted(arguments))
