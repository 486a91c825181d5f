"""Runs an FX graph under the tracer, and keeps track of the user's lines."""

import functools
import operator
import re
import sysconfig
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import torch
from torch.fx import GraphModule

from upraise._errors import Frame, Place, Unsupported, can_be_shown, is_in_library, own_place
from upraise._ir.symbols import require_exact
from upraise._ir.text import body
from upraise._subclasses import is_wrapper
from upraise._torch import (
    HigherOrderOperator,
    OpOverload,
    OpOverloadPacket,
    hint_of,
    is_buffer_assignment,
    pytree,
)
from upraise._trace.callbacks import tensors_in
from upraise._trace.control import Step, branch, repeat_while, scan

_FRAME = re.compile(r'File "([^"]+)", line (\d+)(?:, in (\S+))?')
_STANDARD_LIBRARY = sysconfig.get_path("stdlib")
_FIXED_STATE = "Allocate it at its full size, and write to a part of it."
_NOT_USERS = (
    *(f"{Path(file).parent}/" for file in (torch.__file__, Path(__file__).parent)),
    "<eval_with",
    "<frozen",
)


@functools.cache
def is_users(file: str) -> bool:
    is_standard = str(Path(file).parent) == _STANDARD_LIBRARY
    return not is_standard and not file.startswith(_NOT_USERS)


def place_in(frames: Sequence[Frame], module: str = "") -> Place | None:
    """The innermost frame that is not PyTorch's, or else the innermost in one of its layers."""
    frames = list(filter(can_be_shown, reversed(frames)))
    layers = [frame for frame in frames if "/nn/" in frame[0] and frame[2] == "forward"]
    for file, line, _ in [frame for frame in frames if is_users(frame[0])] or layers:
        return Place(file, line, module, own_place(frames) if is_in_library(file) else None)
    return None


@functools.lru_cache(maxsize=1024)
def _place_in_trace(stack_trace: str, module: str) -> Place | None:
    frames = [(file, int(line), name) for file, line, name in _FRAME.findall(stack_trace)]
    return place_in(frames, module)


def _place_of(node: torch.fx.Node) -> Place | None:
    modules = [path for path, _ in (node.meta.get("nn_module_stack") or {}).values()]
    # torch.compile spells the path as an expression.
    module = re.sub(r"^L\['self'\]\.?", "", modules[-1]) if modules else ""
    return _place_in_trace(node.stack_trace or "", module)


def _unused_results(node: torch.fx.Node) -> Collection[int]:
    value = node.meta.get("val", node.meta.get("example_value"))
    is_unpacked = all(user.target is operator.getitem for user in node.users)
    if not isinstance(value, tuple | list) or not is_unpacked:
        return ()
    return set(range(len(value))) - {user.args[1] for user in node.users if user.users}


def _step(graph: GraphModule, rest: Sequence[Any]) -> Step:
    return lambda *given: pytree.tree_leaves(run_graph(graph, [*given, *rest]))


def _while_loop(test: Any, step: Any, start: Sequence[Any], rest: Sequence[Any]) -> Any:
    """Integers are carried in tensors."""

    def packed(values: Sequence[Any]) -> list[Any]:
        return [x if torch.is_tensor(x) else torch.full([], x, dtype=torch.int64) for x in values]

    def unpacked(values: Sequence[Any]) -> list[Any]:
        return [x if torch.is_tensor(a) else x.item() for x, a in zip(values, start, strict=True)]

    return unpacked(
        repeat_while(
            lambda *state: _step(test, rest)(*unpacked(state))[0],
            lambda *state: packed(_step(step, rest)(*unpacked(state))),
            packed(start),
        )
    )


def _associative_scan(combine: Any, sequences: Sequence[Any], rest: Sequence[Any]) -> Any:
    def step(*given: Any) -> Sequence[Any]:
        *both, position = given
        pairs = zip(both[len(sequences) :], _step(combine, rest)(*both), strict=True)
        return [torch.where(position == 0, item, total) for item, total in pairs] * 2

    positions = torch.arange(sequences[0].shape[0])
    return scan(step, [x[0] for x in sequences], [*sequences, positions])[len(sequences) :]


def _higher_order(name: str, args: Sequence[Any]) -> Any:
    match name:
        case "wrap_with_set_grad_enabled":
            return run_graph(args[1], args[2:])
        case "wrap_with_autocast":
            with torch.autocast(args[0], args[1], args[2], cache_enabled=False):
                return run_graph(args[4], args[5:])
        case "cond":
            return branch(args[0], _step(args[1], args[3]), _step(args[2], args[3]))
        case "while_loop":
            return _while_loop(*args)
        case "scan":
            # An item may be None.
            step, outputs = _step(args[0], args[3]), args[0].graph.output_node().args
            results = iter(scan(lambda *given: tensors_in(step(*given)), args[1], args[2]))
            return [node and next(results) for node in pytree.tree_leaves(outputs)]
        case "map_impl":
            return scan(_step(args[0], args[2]), [], args[1])
        case "associative_scan":
            return _associative_scan(*args)
    raise Unsupported(
        f"unimplemented operator 'higher_order.{name}'", "Write it with plain ops and Python loops."
    )


def assign(assignments: Sequence[tuple[Any, Any]], outputs: Any) -> Any:
    """Writes each new value to its buffer, and gives the outputs as they were before."""
    if not assignments:
        return outputs
    # An assignment leaves the old tensor as it was, for whatever still refers to it.
    outputs = pytree.tree_map_only(torch.Tensor, torch.Tensor.clone, outputs)
    for buffer, new in [(buffer, new.clone()) for buffer, new in assignments]:
        buffer.copy_(new)
    return outputs


class _Interpreter(torch.fx.Interpreter):
    def __init__(self, graph: GraphModule) -> None:
        super().__init__(graph)
        self.extra_traceback = False
        self._assignments: list[tuple[Any, Any]] = []

    def output(self, target: Any, args: Any, kwargs: Any) -> Any:
        return assign(self._assignments, args[0])

    def run_node(self, n: torch.fx.Node) -> Any:
        if is_buffer_assignment(n):
            (buffer, new, *_), _ = self.fetch_args_kwargs_from_env(n)
            if buffer.shape != new.shape or buffer.dtype != new.dtype:
                raise Unsupported("a buffer that gets another shape or dtype", _FIXED_STATE)
            return self._assignments.append((buffer, new.clone()))
        if n.op.startswith("call"):
            body().place = _place_of(n) or body().place
            body().unused = _unused_results(n)
        return super().run_node(n)

    def call_function(self, target: Any, args: Any, kwargs: Any) -> Any:
        if isinstance(target, HigherOrderOperator):
            return _higher_order(target.name(), args)
        if target is torch.ops.export.access_subclass_inner_tensor.default:
            return getattr(*args)
        require_exact(target, args)
        return target(*args, **kwargs)


def run_graph(graph: GraphModule, inputs: Sequence[Any], known: Any = None) -> Any:
    """`known` has the values of nodes that need not run."""
    return _Interpreter(graph).run(
        *inputs, initial_env=dict(known or {}), enable_io_processing=False
    )


def _is_pytorchs(node: torch.fx.Node) -> bool:
    """Whether the version of PyTorch settles what the node does."""
    target = node.target
    if node.op == "get_attr":
        attribute = getattr(node.graph.owning_module, str(target), None)
        return isinstance(attribute, GraphModule)
    if node.op != "call_function":
        return node.op != "call_module"
    if isinstance(target, OpOverload | OpOverloadPacket):
        return str(target).startswith(("aten.", "prims."))
    package = (getattr(target, "__module__", None) or "").split(".")[0]
    return package in ("torch", "_operator", "math")


def _describe(argument: Any) -> Any:
    if isinstance(argument, torch.Tensor):
        sizes: Sequence[Any] = argument.shape
        hints = [hint_of(size) for size in sizes if isinstance(size, torch.SymInt)]
        return argument.dtype, argument.shape, argument.stride(), hints
    return argument


def fingerprint(graph: GraphModule, arguments: Sequence[Any], shape_env: Any, more: Any) -> str:
    """All that the trace of `graph` depends on, or nothing if that is not known."""
    if any(map(is_wrapper, arguments)):
        return ""
    parts: list[Any] = [more, [_describe(argument) for argument in arguments]]
    for module in graph.modules():
        if not isinstance(module, GraphModule) or not all(map(_is_pytorchs, module.graph.nodes)):
            return ""
        parts += [module.code, [_place_of(node) for node in module.graph.nodes]]
    if shape_env:
        parts += [[guard.expr for guard in shape_env.guards], shape_env.var_to_range]
    autocast = torch.is_autocast_enabled("cpu") and torch.get_autocast_dtype("cpu")
    return repr([*parts, torch.get_default_dtype(), autocast])
