"""From a module to a graph, by torch.export."""

import traceback
import warnings
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch._guards import detect_fake_mode
from torch.export import ExportedProgram
from torch.export.graph_signature import InputKind, OutputKind
from torch.fx.experimental.symbolic_shapes import GuardOnDataDependentSymNode
from torch.utils import _pytree as pytree

from upraise._errors import CompileError, first_line
from upraise._ir.text import is_static
from upraise._signature import TensorSpec, has_memory
from upraise._source import Source
from upraise._trace.function import Program
from upraise._trace.graphs import fingerprint, place_in, run_graph

_WRITES = (
    OutputKind.BUFFER_MUTATION,
    OutputKind.PARAMETER_MUTATION,
    OutputKind.USER_INPUT_MUTATION,
)


class _Function(torch.nn.Module):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__()
        self.forward = function


def _export_error(error: Exception) -> CompileError:
    frames = [(each.filename, each.lineno) for each in traceback.extract_tb(error.__traceback__)]
    place = place_in(frames)
    why = "\n    ".join(str(error).strip().splitlines()[:8]) or first_line(error)
    if isinstance(error, GuardOnDataDependentSymNode):
        why = (
            "Python code here depends on the values in a tensor\n"
            "    Use torch.where or torch.cond, or torch.compile, which splits the graph here."
        )
    where = f"{place.file}:{place.line}: " if place and "/torch/" not in place.file else ""
    return CompileError(f"{where}torch.export cannot trace the model: {why}")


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
        with torch.no_grad(), warnings.catch_warnings():
            warnings.simplefilter("ignore", FutureWarning)
            return torch.export.export(module, args, kwargs, dynamic_shapes=dynamic_shapes)
    except Exception as error:
        raise _export_error(error) from error


def _state(program: ExportedProgram, spec: Any) -> Tensor:
    # Non-persistent buffers are among the constants.
    tensor = program.state_dict.get(spec.target, program.constants.get(spec.target))
    if not isinstance(tensor, Tensor):
        raise CompileError(f"'{spec.target}' is state of an unsupported kind: {spec.kind.name}")
    TensorSpec.of(f"weight '{spec.target}'", tensor)
    if not has_memory(tensor):
        raise CompileError(f"weight '{spec.target}' is a {type(tensor).__name__} with no data")
    return tensor


def read_program(program: ExportedProgram) -> Source:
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

    def run(_: Any, arguments: list[Any]) -> list[Any]:
        arguments = [arguments[i] for i in tied] + arguments[len(tied) :]
        results = list(zip(writes, run_graph(graph, arguments), strict=True))
        outputs = [result for target, result in results if target is None]
        # A result may be a view of what is written next.
        if len(outputs) < len(results):
            outputs = pytree.tree_map_only(Tensor, Tensor.clone, outputs)
        for target, new in [(i, new.clone()) for i, new in results if i is not None]:
            arguments[target].copy_(new)
        return outputs

    is_dynamic = any(isinstance(x, Tensor) and not is_static(x.shape) for x in examples)
    fake_mode = detect_fake_mode(examples) if is_dynamic else None
    shape_env, ranges = fake_mode and fake_mode.shape_env, program.range_constraints
    key = fingerprint(graph, examples, shape_env, [tied, writes, ranges])
    lowered = Program(run, examples, range(len(state)), shape_env, ranges, key)
    return Source(lowered, state, names, program.call_spec.in_spec, program.call_spec.out_spec)


def export(
    model: Callable[..., Any],
    args: tuple[Any, ...],
    kwargs: dict[str, Any] | None = None,
    dynamic_shapes: Any = None,
) -> Source:
    return read_program(_export_program(model, args, kwargs or {}, dynamic_shapes))
