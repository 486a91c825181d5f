"""Exports a model while a function of ours stands between export and the model."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

import torch
from torch.export import ExportedProgram
from torch.fx import GraphModule

from upraise._ops.recurrent import ORIGINALS
from upraise._torch import hooks_of, noting_frames, refresh_weights
from upraise._trace.graphs import is_users

Watcher = Callable[[Callable[..., Any], tuple[Any, ...], dict[str, Any]], Any]
"""It gets a function that calls the model, and the fake arguments."""


def _call(module: torch.nn.Module, /, *args: Any, **kwargs: Any) -> Any:
    """A graph is interpreted, which keeps the lines that its ops came from."""
    hooks = hooks_of(module)
    has_own_hooks = any(not each.__module__.startswith("torch.export.") for each in hooks)
    if not isinstance(module, GraphModule) or has_own_hooks:
        return module(*args, **kwargs)
    # The `module()` of an exported program checks its inputs so.
    for check in hooks:
        check(module, args, kwargs)
    bound = inspect.signature(module.forward).bind(*args, **kwargs)
    bound.apply_defaults()
    with torch.fx.traceback.preserve_node_meta():
        return torch.fx.Interpreter(module).run(*bound.args, *bound.kwargs.values())


class _Watched(torch.nn.Module):
    """A hook would miss what the model's other hooks and its own `__call__` do.

    It has no buffers of its own, so export leaves all assignments to buffers to the watcher.
    """

    def __init__(self, model: torch.nn.Module, watcher: Watcher) -> None:
        super().__init__()
        self.model, self._watcher = model, watcher
        # Export takes the names of the arguments from it.
        self.forward = model.forward

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        for each in self.model.modules():
            if isinstance(each, torch.nn.RNNBase):
                refresh_weights(each)
        with noting_frames(is_users):
            return self._watcher(functools.partial(_call, self.model), args, kwargs)


def _in_model(path: str) -> str:
    return "" if path == "model" else path.removeprefix("model.")


def _lend_lines(graph: GraphModule) -> None:
    """The body of a loop or a branch is traced from generated code. It gets the lines of its op."""
    for name, body in graph.named_children():
        if isinstance(body, GraphModule):
            uses = graph.graph.find_nodes(op="get_attr", target=name)
            lines = next((op.stack_trace for each in uses for op in each.users), None)
            for node in body.graph.nodes:
                if "<eval_with_key>" in (node.stack_trace or ""):
                    node.stack_trace = lines


def _remove_traces(program: ExportedProgram) -> None:
    """Makes it the program that the model alone would give."""
    for spec in program.graph_signature.input_specs:
        spec.target = spec.target and _in_model(spec.target)
    tables: list[dict[str, Any]] = [program.state_dict, program.constants]
    for table in tables:
        table.update({_in_model(path): table.pop(path) for path in list(table)})
    graphs = (each for each in program.graph_module.modules() if isinstance(each, GraphModule))
    for graph in graphs:
        _lend_lines(graph)
        for node in graph.graph.nodes:
            if stack := node.meta.get("nn_module_stack"):
                node.meta["nn_module_stack"] = {
                    key: (_in_model(path), cls) for key, (path, cls) in stack.items()
                }
            if node.target in ORIGINALS:
                node.target = ORIGINALS[node.target]
                graph.recompile()


def export_watched(
    model: torch.nn.Module, watcher: Watcher, args: Any, kwargs: Any, dynamic_shapes: Any
) -> ExportedProgram:
    watched = _Watched(model, watcher)
    program = torch.export.export(watched, args, kwargs, dynamic_shapes=dynamic_shapes)
    _remove_traces(program)
    return program
