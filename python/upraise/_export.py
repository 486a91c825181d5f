"""From a module to linalg on tensors, with the weights left outside the IR."""

import contextlib
import os
import re
import sys
import tempfile
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import torch
from torch.export.graph_signature import InputKind, OutputKind
from torch.fx.experimental.symbolic_shapes import has_free_unbacked_symbols
from torch.utils import _pytree as pytree
from torch_mlir import fx, ir
from torch_mlir.passmanager import PassManager

from upraise._decompose import DECOMPOSITIONS, repairs_for
from upraise._errors import CompileError
from upraise._runtime import ELEMENTS


@dataclass(frozen=True)
class TensorSpec:
    name: str
    shape: torch.Size
    dtype: torch.dtype


@dataclass(frozen=True)
class Constant:
    """An input or output that is no tensor. Export has fixed its value."""

    name: str
    value: object


@dataclass(frozen=True)
class Signature:
    """The leaves of the arguments and results, and how they nest."""

    inputs: list[TensorSpec | Constant]
    outputs: list[TensorSpec | Constant]
    input_tree: pytree.TreeSpec
    output_tree: pytree.TreeSpec


@dataclass(frozen=True)
class Exported:
    mlir: str
    weights: list[torch.Tensor]
    signature: Signature


def _describe(name: str, value: Any) -> TensorSpec | Constant:
    if isinstance(value, torch.fx.Node):
        value = value.meta.get("val")
    if isinstance(value, torch.SymInt | torch.SymFloat | torch.SymBool) or (
        isinstance(value, torch.Tensor) and has_free_unbacked_symbols(value)
    ):
        raise CompileError(f"{name} has a size or value that depends on the data")
    if not isinstance(value, torch.Tensor):
        return Constant(name, value)
    if value.dtype not in ELEMENTS or value.device.type != "cpu" or value.layout != torch.strided:
        raise CompileError(
            f"{name} is a {value.layout} {value.dtype} tensor on {value.device}; "
            "only dense CPU tensors of the common dtypes compile"
        )
    return TensorSpec(name, value.shape, value.dtype)


def _take_inputs(
    program: torch.export.ExportedProgram,
) -> tuple[list[torch.Tensor], list[TensorSpec | Constant]]:
    """Leaves the graph with tensor arguments only: the weights, then the inputs."""
    # Non-persistent buffers are among the constants.
    state = {**program.state_dict, **program.constants}
    graph = program.graph_module.graph
    weights, inputs = [], []
    placeholders = graph.find_nodes(op="placeholder")
    for spec, node in zip(program.graph_signature.input_specs, placeholders, strict=True):
        if spec.kind == InputKind.USER_INPUT:
            inputs.append(_describe(f"input '{node.name}'", node))
            if isinstance(inputs[-1], Constant):
                graph.erase_node(node)
        elif not node.users:
            graph.erase_node(node)
        elif isinstance(weight := state.get(str(spec.target)), torch.Tensor):
            _describe(f"weight '{spec.target}'", weight)
            weights.append(weight)
        else:
            raise CompileError(f"'{spec.target}' is state of an unsupported kind: {spec.kind.name}")
    return weights, inputs


def _take_outputs(program: torch.export.ExportedProgram) -> list[TensorSpec | Constant]:
    """Leaves the graph with tensor results only."""
    for spec in program.graph_signature.output_specs:
        if spec.kind != OutputKind.USER_OUTPUT:
            raise CompileError(
                f"the model changes '{spec.target}' in place, which is not supported; "
                "if it is in training mode, call .eval()"
            )
    node = program.graph_module.graph.output_node()
    values: Any = node.args[0]
    outputs = [_describe(f"output {i}", value) for i, value in enumerate(values)]
    tensors = (v for v, out in zip(values, outputs, strict=True) if isinstance(out, TensorSpec))
    node.args = (tuple(tensors),)
    return outputs


@contextlib.contextmanager
def _reporting_torch_mlir_errors() -> Iterator[None]:
    """torch-mlir names the cause of a failure only on file descriptor 2."""
    sys.stderr.flush()
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        original = os.dup(2)
        os.dup2(log.fileno(), 2)
        try:
            yield
        except Exception as error:
            log.seek(0)
            causes = [line.strip()[:500] for line in log if "error" in line][:3]
            why = "\n".join(causes) or str(error)
            raise CompileError(f"torch-mlir cannot lower the model: {why}") from error
        finally:
            os.dup2(original, 2)
            os.close(original)


def _mark_sizes(main: Any, marks: list[dict[str, Any]], program: Any) -> None:
    ranges = {}
    for mark, node in zip(marks, program.graph.find_nodes(op="placeholder"), strict=True):
        names = []
        for size in node.meta["val"].shape:
            symbol = size.node.expr if isinstance(size, torch.SymInt) else None
            names.append(str(symbol) if symbol is not None and symbol.is_Symbol else "")
            if names[-1]:
                bounds = program.range_constraints[symbol]
                low = 1 if bounds.lower <= 2 else int(bounds.lower)
                limits = [low, int(min(bounds.upper, 2**31)), size.node.hint]
                ranges[names[-1]] = ir.DenseI64ArrayAttr.get(limits)
        if any(names):
            mark["up.sizes"] = ir.ArrayAttr.get([ir.StringAttr.get(name) for name in names])
    if ranges:
        main.attributes["up.ranges"] = ir.DictAttr.get(ranges)


def _to_linalg(program: torch.export.ExportedProgram, num_weights: int) -> str:
    graph = program.graph_module
    graph.recompile()
    with _reporting_torch_mlir_errors():
        module = fx.stateless_fx_import(graph, output_type="linalg-on-tensors", model_name="main")
        loops = "builtin.module(func.func(tm-tensor-bufferize,tm-tensor-to-loops))"
        PassManager.parse(loops, module.context).run(module.operation)
    main = ir.SymbolTable(module.operation)["main"]
    with module.context:
        marks: list[dict[str, Any]] = [{} for _ in main.arguments]
        for mark in marks[:num_weights]:
            mark["up.weight"] = ir.UnitAttr.get()
        _mark_sizes(main, marks, program)
        main.attributes["arg_attrs"] = ir.ArrayAttr.get([ir.DictAttr.get(m) for m in marks])
    # Text, because MLIR 22 cannot read the wheel's newer bytecode.
    text = module.operation.get_asm(enable_debug_info=True)
    return re.sub(r"(bufferization\.to_tensor %\w+)", r"\1 restrict", text)


def export(
    module: torch.nn.Module, example_inputs: tuple[Any, ...], dynamic_shapes: Any = None
) -> Exported:
    # Export would take one tensor, given twice, for one argument.
    distinct = pytree.tree_map_only(torch.Tensor, lambda t: t.detach().clone(), example_inputs)
    try:
        with torch.no_grad(), warnings.catch_warnings():
            warnings.simplefilter("ignore", FutureWarning)
            program = torch.export.export(module, distinct, dynamic_shapes=dynamic_shapes)
            program = program.run_decompositions(fx.get_decomposition_table() | DECOMPOSITIONS)
            if repairs := repairs_for(program.graph):
                program = program.run_decompositions(repairs)
    except Exception as error:
        raise CompileError(f"torch.export cannot trace the model: {error}") from error
    outputs = _take_outputs(program)
    weights, inputs = _take_inputs(program)
    signature = Signature(inputs, outputs, program.call_spec.in_spec, program.call_spec.out_spec)
    return Exported(_to_linalg(program, len(weights)), weights, signature)
