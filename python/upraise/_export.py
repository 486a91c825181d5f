"""From a module to a graph, by torch.export."""

import contextlib
import itertools
import traceback
import types
import warnings
from collections.abc import Callable, Iterator
from typing import Any
from unittest import mock

import torch
from torch import Tensor
from torch._subclasses.fake_tensor import DataDependentOutputException, DynamicOutputShapeException
from torch.export import Dim, ExportedProgram
from torch.export.dynamic_shapes import _combine_args, _tree_map_with_path
from torch.fx.experimental.symbolic_shapes import GuardOnDataDependentSymNode
from torch.utils import _pytree as pytree

from upraise._errors import CompileError, first_line, quietly
from upraise._exported import read_program
from upraise._signature import TensorSpec
from upraise._source import Source
from upraise._trace.graphs import is_users, place_in


class _Function(torch.nn.Module):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__()
        # PyTorch's own functions have no signature for export to read.
        is_builtin = isinstance(function, types.BuiltinFunctionType)
        self.forward = (
            (lambda *args, **kwargs: function(*args, **kwargs)) if is_builtin else function
        )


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


def _attributes(module: torch.nn.Module) -> dict[str, Any]:
    """What could be state, though it is neither a parameter nor a buffer."""
    return {
        f"{path}.{name}".lstrip("."): value
        for path, each in module.named_modules()
        for name, value in vars(each).items()
        if isinstance(value, Tensor) or type(value) in (int, float)
    }


@contextlib.contextmanager
def _watching_attributes(module: torch.nn.Module) -> Iterator[list[str]]:
    """Collects the ones that `forward` assigns to. Export takes them for constants."""
    before, changed = _attributes(module), list[str]()

    def compare(*_: Any) -> None:
        for name, new in _attributes(module).items():
            old = before.get(name, new)
            if old is not new and (isinstance(old, Tensor) or old != new):
                changed.append(name)

    with module.register_forward_hook(compare):
        yield changed


def _check_attributes(
    module: torch.nn.Module, changed: list[str], program: ExportedProgram
) -> None:
    attributes, signature = _attributes(module), program.graph_signature
    inputs = zip(signature.input_specs, program.graph.find_nodes(op="placeholder"), strict=True)
    read = {spec.target for spec, node in inputs if node.users}
    for name in changed:
        advice = "To keep state between calls, use register_buffer."
        if name in read:
            raise CompileError(f"the model assigns to '{name}', which is no buffer\n    {advice}")
        if not isinstance(attributes[name], Tensor):
            message = f"the model changes the number '{name}', and the compiled model will not"
            warnings.warn(f"{message}. {advice}", stacklevel=1)


def _export_error(error: Exception) -> CompileError:
    frames = [(each.filename, each.lineno) for each in traceback.extract_tb(error.__traceback__)]
    place = place_in(frames)
    why = "\n    ".join(str(error).strip().splitlines()[:8]) or first_line(error)
    if isinstance(error, DynamicOutputShapeException):
        why = f"'{error.func.overloadpacket}' has a size that depends on the values in a tensor"
    if isinstance(error, GuardOnDataDependentSymNode | DataDependentOutputException):
        why = (
            "Python code here depends on the values in a tensor\n"
            "    Use torch.where or torch.cond, or torch.compile, which splits the graph here."
        )
    where = f"{place.file}:{place.line}: " if place and is_users(place.file) else ""
    return CompileError(f"{where}torch.export cannot trace the model: {why}")


def _grow_unit_sizes(module: Any, args: Any, kwargs: Any, dynamic_shapes: Any) -> Any:
    """Export takes a size of 1 for a fixed one, though a batch of one is the usual example."""
    grown = {}

    def grow(_: Any, x: Any, shape: Any) -> None:
        if isinstance(x, Tensor) and isinstance(shape, dict | list | tuple):
            sizes = list(x.shape)
            for dim, each in shape.items() if isinstance(shape, dict) else enumerate(shape):
                is_dynamic = isinstance(each, Dim) or each == Dim.DYNAMIC
                sizes[dim] = 2 if is_dynamic and sizes[dim] == 1 else sizes[dim]
            grown[id(x)] = x if sizes == list(x.shape) else x.expand(sizes).contiguous()

    named: Any = _combine_args(module, args, kwargs)
    if isinstance(dynamic_shapes, dict):
        _tree_map_with_path(grow, named, {name: dynamic_shapes.get(name) for name in named})
    elif isinstance(dynamic_shapes, tuple | list):
        _tree_map_with_path(grow, list(named.values()), list(dynamic_shapes))
    return pytree.tree_map_only(Tensor, lambda x: grown.get(id(x), x), (args, kwargs))


def _export_program(
    model: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any], dynamic_shapes: Any
) -> ExportedProgram:
    module = model if isinstance(model, torch.nn.Module) else _Function(model)
    for i, leaf in enumerate(pytree.tree_leaves((args, kwargs))):
        if isinstance(leaf, Tensor):
            TensorSpec.of(f"input {i}", leaf)
    # Export would take one tensor, given twice, for one argument.
    args, kwargs = pytree.tree_map_only(Tensor, lambda t: t.detach().clone(), (args, kwargs))
    try:
        with (
            torch.no_grad(),
            quietly(),
            _recording_each_frame(),
            _watching_attributes(module) as changed,
            warnings.catch_warnings(),
        ):
            warnings.simplefilter("ignore", FutureWarning)
            if dynamic_shapes:
                # Export itself explains what is wrong with a malformed one.
                with contextlib.suppress(Exception):
                    args, kwargs = _grow_unit_sizes(module, args, kwargs, dynamic_shapes)
            program = torch.export.export(module, args, kwargs, dynamic_shapes=dynamic_shapes)
    except Exception as error:
        raise _export_error(error) from error
    _check_attributes(module, changed, program)
    return program


def export(
    model: Callable[..., Any],
    args: tuple[Any, ...],
    kwargs: dict[str, Any] | None = None,
    dynamic_shapes: Any = None,
) -> Source:
    program = _export_program(model, args, kwargs or {}, dynamic_shapes)
    return read_program(program, pytree.tree_leaves((args, kwargs or {})))
