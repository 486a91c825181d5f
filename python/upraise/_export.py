"""From a module to a graph, by torch.export."""

import contextlib
import itertools
import traceback
import types
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any
from unittest import mock

import torch
from torch import Tensor
from torch._guards import detect_fake_mode
from torch._subclasses.fake_tensor import DataDependentOutputException, DynamicOutputShapeException
from torch.export import Dim, ExportedProgram
from torch.export.dynamic_shapes import _combine_args, _tree_map_with_path
from torch.export.graph_signature import InputKind, OutputKind
from torch.fx.experimental.symbolic_shapes import GuardOnDataDependentSymNode
from torch.utils import _pytree as pytree

from upraise._errors import CompileError, first_line, quietly
from upraise._ir.symbols import expression_of
from upraise._ir.text import is_static
from upraise._signature import TensorSpec, has_memory
from upraise._source import Source
from upraise._trace.function import Program
from upraise._trace.graphs import fingerprint, is_users, place_in, run_graph

_WRITES = (
    OutputKind.BUFFER_MUTATION,
    OutputKind.PARAMETER_MUTATION,
    OutputKind.USER_INPUT_MUTATION,
)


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


def _state(program: ExportedProgram, spec: Any) -> Tensor:
    # Non-persistent buffers are among the constants.
    tensor = program.state_dict.get(spec.target, program.constants.get(spec.target))
    if not isinstance(tensor, Tensor):
        raise CompileError(f"'{spec.target}' is state of an unsupported kind: {spec.kind.name}")
    TensorSpec.of(f"weight '{spec.target}'", tensor)
    if not has_memory(tensor):
        raise CompileError(f"weight '{spec.target}' is a {type(tensor).__name__} with no data")
    return tensor


def read_program(program: ExportedProgram, given: Sequence[Any] = ()) -> Source:
    """`given` has the leaves of the user's example, if `program` was exported from a grown one."""
    graph, signature = program.graph_module, program.graph_signature
    if any(spec.kind == InputKind.TOKEN for spec in signature.input_specs):
        raise CompileError("the program passes effect tokens; export it without decompositions")
    examples = [node.meta.get("val") for node in graph.graph.find_nodes(op="placeholder")]
    names = [spec.target or spec.arg.name for spec in signature.input_specs]
    state = []
    for i, spec in enumerate(signature.input_specs):
        if spec.kind != InputKind.USER_INPUT:
            state.append(_state(program, spec))
        elif isinstance(examples[i], torch.SymInt):
            raise CompileError(f"input '{names[i]}' is a dynamic int; pass a tensor")
        else:
            examples[i] = getattr(spec.arg, "value", examples[i])
    # Tied tensors are one tensor, for reads and for writes.
    first: dict[Any, int] = {}
    tied = [
        first.setdefault((t.data_ptr(), t.shape, t.stride(), t.dtype, t.is_conj(), t.is_neg()), i)
        for i, t in enumerate(state)
    ]
    writes = [
        names.index(str(spec.target)) if spec.kind in _WRITES else None
        for spec in signature.output_specs
    ]

    is_dynamic = any(isinstance(x, Tensor) and not is_static(x.shape) for x in examples)
    fake_mode = detect_fake_mode(examples) if is_dynamic else None
    shape_env, ranges = fake_mode and fake_mode.shape_env, program.range_constraints
    # A program from a file has its conditions on sizes only as Python code.
    has_code = is_dynamic and program._guards_code and not given
    check_sizes = getattr(program.module(), "_guards_fn", None) if has_code else None

    def run(_: Any, arguments: list[Any]) -> list[Any]:
        if check_sizes:
            check_sizes(*arguments[len(state) :])
        arguments = [arguments[i] for i in tied] + arguments[len(tied) :]
        results = list(zip(writes, run_graph(graph, arguments), strict=True))
        outputs = [result for target, result in results if target is None]
        # A result may be a view of what is written next.
        if len(outputs) < len(results):
            outputs = pytree.tree_map_only(Tensor, Tensor.clone, outputs)
        for target, new in [(i, new.clone()) for i, new in results if i is not None]:
            arguments[target].copy_(new)
        return outputs

    typical = {
        expression_of(size): actual
        for traced, x in zip(examples[len(state) :], given, strict=False)
        if isinstance(x, Tensor)
        for size, actual in zip(traced.shape, x.shape, strict=True)
    }
    key = fingerprint(
        graph, examples, shape_env, [tied, writes, ranges, typical, program._guards_code]
    )
    lowered = Program(run, examples, range(len(state)), shape_env, ranges, key, typical)
    return Source(lowered, state, names, program.call_spec.in_spec, program.call_spec.out_spec)


def export(
    model: Callable[..., Any],
    args: tuple[Any, ...],
    kwargs: dict[str, Any] | None = None,
    dynamic_shapes: Any = None,
) -> Source:
    program = _export_program(model, args, kwargs or {}, dynamic_shapes)
    return read_program(program, pytree.tree_leaves((args, kwargs or {})))
