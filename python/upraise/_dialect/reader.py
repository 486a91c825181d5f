"""From a file in the torch dialect to a program."""

import codecs
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch_mlir import ir
from torch_mlir.dialects import torch as torch_dialect

from upraise._dialect.attributes import literal, place_of, resources, tensor_type
from upraise._dialect.interpreter import Interpreter, functions_of
from upraise._errors import Cause, CompileError, Unsupported, contract_error
from upraise._source import Source
from upraise._torch import FakeTensorMode, ShapeEnv, new_size, pytree
from upraise._trace.function import Program

# Stands for a `?` when no example is given.
_TYPICAL_SIZE = 64
_LITERALS = torch_dialect.ValueTensorLiteralOp, torch_dialect.NonValueTensorLiteralOp
_DECLARE = "Declare it, as in !torch.vtensor<[?,4],f32>, or pass example inputs."


def _parse(path: Path) -> tuple[Any, str]:
    context = ir.Context()
    torch_dialect.register_dialect(context)
    try:
        data = path.read_bytes()
        is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        text = data.decode("utf-16" if is_utf16 else "utf-8-sig")
        if text.encode() == data:
            return ir.Module.parseFile(str(path), context), text
        return ir.Module.parse(text, context), text
    except UnicodeDecodeError:
        raise CompileError(f"{path}: this is not MLIR text") from None
    except ir.MLIRError as error:
        lines = [line[:300] for line in str(error).splitlines() if line.startswith("error")]
        raise CompileError(
            "\n".join([f"{path}: this is not valid torch-dialect MLIR", *lines[:5]])
        ) from None


def _entry(path: Path, functions: dict[str, Any]) -> Any:
    def is_public(function: Any) -> bool:
        return "sym_visibility" not in function.attributes

    candidates = [functions[name] for name in ("main", "forward") if name in functions][:1]
    candidates = candidates or list(filter(is_public, functions.values()))
    if len(candidates) != 1 or len(candidates[0].regions[0].blocks) != 1:
        raise CompileError(f"{path}: it needs @main, @forward or one public function, of one block")
    return candidates[0]


def _declared_type(function: Any, i: int) -> Any:
    if "arg_attrs" in function.attributes:
        attributes = function.attributes["arg_attrs"][i]
        if "torch.type_bound" in attributes:
            return attributes["torch.type_bound"].value
    return function.regions[0].blocks[0].arguments[i].type


def _argument(i: int, declared: Any, example: Any, shape_env: ShapeEnv) -> Any:
    """A fake tensor, with a symbol for each `?`, or else the example's constant."""
    type_ = tensor_type(declared)
    if type_ is None:
        if not str(declared).startswith("!torch."):
            raise Unsupported(f"argument {i} is {declared}", "Compile it with upraise-compile.")
        if example is None and str(declared) != "!torch.none":
            raise Unsupported(
                f"argument {i} is {declared}", "Pass example inputs to fix its value."
            )
        return example
    if example is None and type_.unknowns:
        raise Unsupported(f"argument {i} has an unknown {type_.unknowns}", _DECLARE)
    if example is not None and not type_.admits(example):
        raise ValueError(f"example input {i} does not fit its declared type {declared}")
    shape: list[Any] = list(example.shape if type_.shape is None else type_.shape)
    for dim in [dim for dim, size in enumerate(shape) if size is None]:
        shape[dim] = hint = _TYPICAL_SIZE if example is None else example.shape[dim]
        if hint > 1:
            shape[dim] = new_size(shape_env, f"arg{i}_{dim}", hint)
    with FakeTensorMode(shape_env=shape_env):
        return torch.empty(shape, dtype=type_.dtype or example.dtype, device="cpu")


def read_file(path: Path, examples: Sequence[Any] | None) -> Source:
    module, text = _parse(path)
    function = _entry(path, functions_of(module))
    block = function.regions[0].blocks[0]
    count = len(block.arguments)
    if examples is not None and len(examples) != count:
        raise TypeError(f"{path} takes {count} argument(s), but is given {len(examples)}")
    shape_env, blobs, causes, inputs, literals = ShapeEnv(), resources(text), [], [], {}
    for i, example in enumerate([None] * count if examples is None else examples):
        try:
            inputs.append(_argument(i, _declared_type(function, i), example, shape_env))
        except Unsupported as fault:
            causes.append(Cause(fault.what, fault.advice, place_of(function, str(path))))
    for op in (op for op in ir.get_ops_of_type(module) if isinstance(op, _LITERALS)):
        try:
            literals[op.result] = literal(op.attributes["value"], blobs)
        except Unsupported as fault:
            causes.append(Cause(fault.what, fault.advice, place_of(op, str(path))))
    if causes:
        raise contract_error(causes)
    # The raising rules must see the numbers, so only larger literals become weights.
    weights = {result: tensor for result, tensor in literals.items() if tensor.numel() > 1}

    def run(tracer: Any, arguments: list[Any]) -> Any:
        known = literals | dict(zip(weights, arguments, strict=False))
        interpreter = Interpreter(tracer, str(path), module, known)
        results = interpreter.run_block(block, arguments[len(weights) :])
        return results[0] if len(results) == 1 else tuple(results)

    state = list(weights.values())
    program = Program(run, [*state, *inputs], range(len(state)), shape_env, may_fix_sizes=True)
    names = [*(f"literal{i}" for i in range(len(state))), *(f"arg{i}" for i in range(count))]
    input_tree = pytree.tree_structure(((0,) * count, {}))
    return Source(program, state, names, input_tree)
