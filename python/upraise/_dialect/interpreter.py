"""Runs the ops of a function as PyTorch ops, so that they get eager's answers and our errors."""

import functools
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor
from torch_mlir import ir

from upraise._dialect.attributes import TensorType, place_of, tensor_type
from upraise._dialect.numbers import DTYPES, ON_ANYTHING, ON_NUMBERS
from upraise._errors import Unsupported, first_line
from upraise._ir.text import body
from upraise._torch import schema_of
from upraise._trace.callbacks import call_back, tensors_in
from upraise._trace.control import branch
from upraise._trace.registry import call_with
from upraise._trace.tracer import Tracer
from upraise._trace.values import VALUE_SEMANTICS, untraced

_MAX_TRIPS = 4096
_MAX_CALL_DEPTH = 50
_REGISTER = "Give its results a dtype and sizes, so that it can run in PyTorch, or use other ops."
# What an op with a fault gives. Its users are consequences, and are passed over.
_MISSING = object()


def _find(name: str) -> Any:
    """The overload that `aten.add.Tensor` or `my.twice` names, or None."""
    namespace, packet, overload = [*name.split(".", 2), "", ""][:3]
    found = getattr(getattr(torch.ops, namespace), packet, None)
    return getattr(found, overload or "default", None)


def _call_by_name(name: str, arguments: list[Any]) -> Any:
    if (op := _find(name)) is None:
        raise RuntimeError(f"the model calls the operator '{name}', which is not registered")
    return call_with(op, _adapt(op, arguments))


def _adapt(op: Any, operands: Sequence[Any]) -> list[Any]:
    """The dialect has numbers for dtypes and layouts, and may lack the newest arguments."""
    schema = schema_of(op).arguments
    arguments = [*operands, *(each.default_value for each in schema[len(operands) :])]
    for i, each in enumerate(schema):
        kind = str(each.real_type)
        if isinstance(arguments[i], int) and "ScalarType" in kind:
            arguments[i] = DTYPES[arguments[i]]
        elif "Layout" in kind or "Device" in kind or each.name == "pin_memory":
            arguments[i] = None if "Optional" in kind else arguments[i]
    return arguments


def _is_static(type_: TensorType | None) -> bool:
    return type_ is not None and not type_.unknowns and None not in (type_.shape or [])


def functions_of(module: Any) -> dict[str, Any]:
    ops = (op.operation for op in module.body.operations)
    return {op.attributes["sym_name"].value: op for op in ops if op.name == "func.func"}


class Interpreter:
    def __init__(self, tracer: Tracer, file: str, module: Any, literals: dict[Any, Tensor]) -> None:
        """Ops dangle once their `module` is gone, so whoever runs them must hold it."""
        self._tracer, self._file, self._module, self._literals = tracer, file, module, literals
        self._values: dict[Any, Any] = {}
        self._depth = 0

    def run_block(self, block: Any, arguments: Sequence[Any]) -> list[Any]:
        """Returns the operands of its terminator."""
        self._values.update(zip(block.arguments, arguments, strict=True))
        *ops, terminator = (op.operation for op in block.operations)
        for op in ops:
            body().place = place_of(op, self._file)
            body().unused = [i for i, result in enumerate(op.results) if not any(result.uses)]
            operands = [self._values[operand] for operand in op.operands]
            results = [_MISSING] * len(op.results)
            try:
                if not any(operand is _MISSING for operand in operands):
                    results = self._results(op, operands)
                else:
                    self._check_exists(op)
            except Unsupported as fault:
                self._tracer.note(fault)
            except Exception as error:  # Shape functions refuse with exceptions of every type.
                what = f"'{op.name}' with these operands: {first_line(error)}"
                self._tracer.note(Unsupported(what, "Check the shapes and dtypes here."))
            self._values.update(zip(op.results, results, strict=True))
        return [self._values[operand] for operand in terminator.operands]

    def _check_exists(self, op: Any) -> None:
        """An unknown operator is a cause of its own, whatever became of its operands."""
        if op.name == "torch.operator" and not self._has_static_results(op):
            self._known_op(op.attributes["name"].value.removeprefix("torch."))

    def _known_op(self, name: str) -> Any:
        if (found := _find(name)) is None:
            raise Unsupported(f"unimplemented operator '{name}'", _REGISTER)
        return found

    def _has_static_results(self, op: Any) -> bool:
        return all(_is_static(tensor_type(result.type)) for result in op.results)

    def _results(self, op: Any, operands: list[Any]) -> list[Any]:
        name, faults = op.name.removeprefix("torch."), len(self._tracer.causes)
        results = self._structure(name, op, operands)
        if results is None:
            result = (
                self._operator(op, operands) if name == "operator" else self._op(name, op, operands)
            )
            results = [result] if len(op.results) == 1 else list(result or ())[: len(op.results)]
        if len(self._tracer.causes) > faults:
            return results
        return [self._typed(r, each.type) for r, each in zip(results, op.results, strict=True)]

    def _typed(self, result: Any, declared: Any) -> Any:
        type_ = tensor_type(declared)
        if type_ is None or not isinstance(result, Tensor):
            return result
        if not replace(type_, dtype=None).admits(result):
            what = f"a result of the shape {tuple(result.shape)} is declared as {declared}"
            raise Unsupported(what, "Correct the type.")
        return result if type_.dtype in (None, result.dtype) else result.to(type_.dtype)

    def _structure(self, name: str, op: Any, operands: list[Any]) -> list[Any] | None:
        """The results of an op that is the dialect's own, or None."""
        match name:
            case "constant.none" | "symbolic_int" | "prim.Uninitialized":
                return [None]
            case "constant.bool" | "constant.int" | "constant.float" | "constant.number":
                value = op.attributes["value"].value
                return [bool(value) if name == "constant.bool" else value]
            case "constant.str" | "constant.device":
                return [op.attributes["value"].value]
            case "vtensor.literal" | "tensor.literal":
                return [self._literals[op.result].clone()]
            case "copy.to_tensor" | "copy.to_vtensor":
                return [operands[0].clone()]
            case "overwrite.tensor.contents":
                operands[1].copy_(operands[0])
                return []
            case "tensor_static_info_cast" | "derefine":
                return operands
            case "prim.ListUnpack" | "prim.TupleUnpack":
                return list(operands[0])
            case "bind_symbolic_shape":
                return []
            case "runtime.assert":
                message = op.attributes["message"].value
                torch.ops.aten._assert_scalar(operands[0], message)
                return []
            case "prim.If":
                return self._if(op, operands[0])
            case "prim.Loop":
                return self._loop(op, *operands)
            case "func.call":
                return self._call(ir.FlatSymbolRefAttr(op.attributes["callee"]).value, operands)
        return None

    def _if(self, op: Any, test: Any) -> list[Any]:
        place, types = body().place, [tensor_type(result.type) for result in op.results]
        sides = [functools.partial(self.run_block, each.blocks[0], []) for each in op.regions]
        if isinstance(test, bool):
            return sides[not test]()
        if any(type_ and not type_.is_value for type_ in types):
            raise Unsupported("a mutable tensor that a branch on data chooses", VALUE_SEMANTICS)
        faults = len(self._tracer.causes)
        try:
            return list(branch(test, *sides))
        except Unsupported:
            if len(self._tracer.causes) > faults:
                return [_MISSING] * len(types)
            body().place = place
            raise

    def _loop(self, op: Any, count: Any, goes_on: Any, *carried: Any) -> list[Any]:
        place, trips = body().place, 0
        while type(count) is int and type(goes_on) is bool and trips <= _MAX_TRIPS:
            if not goes_on or trips >= count:
                return list(carried)
            goes_on, *rest = self.run_block(op.regions[0].blocks[0], [trips, *carried])
            carried, trips = tuple(rest), trips + 1
        if goes_on is _MISSING:
            return [_MISSING] * len(carried)
        body().place = place
        raise Unsupported(
            f"a loop whose number of trips is not a constant of at most {_MAX_TRIPS}",
            "Compile its body, and loop in the caller.",
        )

    def _call(self, name: str, arguments: list[Any]) -> list[Any]:
        blocks = functions_of(self._module)[name].regions[0].blocks
        if len(blocks) != 1 or self._depth >= _MAX_CALL_DEPTH:
            raise Unsupported(f"a call of @{name}, which is external or recursive", "Inline it.")
        outer, self._values = self._values, {}
        self._depth += 1
        try:
            return self.run_block(blocks[0], arguments)
        finally:
            self._values = outer
            self._depth -= 1

    def _op(self, name: str, op: Any, operands: list[Any]) -> Any:
        family = ".".join(name.split(".")[:2])
        if family in ON_ANYTHING:
            return ON_ANYTHING[family](*operands)
        gives_tensor = any(tensor_type(result.type) for result in op.results)
        if family in ON_NUMBERS and not gives_tensor and not tensors_in(operands):
            return ON_NUMBERS[family](*operands)
        if name == "aten.view" and (type_ := tensor_type(op.result.type)) and type_.is_value:
            # A value has no strides to stand in the way.
            name = "aten.reshape"
        found = self._known_op(name)
        return call_with(found, _adapt(found, operands))

    def _operator(self, op: Any, operands: list[Any]) -> Any:
        """One whose results meet the contract is no error: if need be, it runs in PyTorch."""
        name = op.attributes["name"].value.removeprefix("torch.")
        found, tracer = _find(name), self._tracer
        if not self._has_static_results(op):
            return self._op(name, op, operands)
        if found is not None and (found.namespace == "aten" or schema_of(found).is_mutable):
            asked, tracer.fallback = tracer.fallback, True
            try:
                return self._op(name, op, operands)
            finally:
                tracer.fallback = asked
        types: list[Any] = [tensor_type(result.type) for result in op.results]
        with untraced():
            out = [torch.empty(type_.shape, dtype=type_.dtype) for type_ in types]
        body().source = name
        call_back(tracer.callbacks, name, functools.partial(_call_by_name, name), operands, out)
        return out[0] if len(out) == 1 else out
