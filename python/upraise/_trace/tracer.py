"""Lowers each op that a program runs, and notes the ones that break the backend contract."""

import contextlib
import functools
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from upraise._errors import Cause, Place, Unsupported, first_line
from upraise._ir import tensors
from upraise._ir.symbols import same
from upraise._ir.text import ELEMENTS, Value, body, element_type, is_static
from upraise._subclasses import is_wrapper
from upraise._torch import (
    DynamicOutputShapeException,
    GuardOnDataDependentSymNode,
    TorchDispatchMode,
    UnsupportedOperatorException,
    call_generic_kernel,
    decomposition_table,
    formula_of,
    has_autocast_rule,
    has_free_unbacked_symbols,
    is_composite,
    pytree,
    schema_of,
)
from upraise._trace.callbacks import Callback, autocast, call_back, tensors_in
from upraise._trace.copies import Copies
from upraise._trace.mutation import apply_mutation, functional_form, written_by
from upraise._trace.registry import LOWERINGS, REWRITES, all_arguments, call_with
from upraise._trace.rehearsal import check_dtypes
from upraise._trace.repeats import Repeats
from upraise._trace.values import PLAIN_TENSOR, assuming_nothing, bind, untraced, value_of, view_by

aten = torch.ops.aten

CALL_BACK = "Pass fallback=True to run it in PyTorch, or write it with other ops."
_DATA_SIZES = "Keep the size fixed with a mask and torch.where, or use torch.compile."
_NO_SHAPES = "Give it one with torch.library.register_fake, or write it with other ops."
# They only read a tensor's shape or strides.
_QUERIES = {
    "sym_size", "sym_stride", "sym_numel", "sym_storage_offset", "sym_is_contiguous", "size",
    "stride", "numel", "dim", "storage_offset", "is_contiguous", "is_strides_like_format",
    "is_non_overlapping_and_dense", "is_same_size", "device", "layout",
}  # fmt: skip
_MAX_DEPTH = 60


class _Unimplemented(Unsupported):
    def __init__(self, op: Any) -> None:
        super().__init__(name_of(op))
        self.is_random = torch.Tag.nondeterministic_seeded in op.tags


def name_of(op: Any) -> str:
    return str(op.overloadpacket)


def _has_data_sizes(tree: Any) -> bool:
    return any(
        not is_static(tensor.shape) and has_free_unbacked_symbols(tuple(tensor.shape))
        for tensor in tensors_in(tree)
    )


def _has_data_numbers(tree: Any) -> bool:
    sizes = [leaf for leaf in pytree.tree_leaves(tree) if isinstance(leaf, torch.SymInt)]
    return any(formula_of(size).free_symbols - set(body().symbols) for size in sizes)


def _lets_autocast_in(op: Any) -> bool:
    return is_composite(op) and not (has_autocast_rule(op) or op in LOWERINGS or op in REWRITES)


class Tracer(TorchDispatchMode):
    def __init__(self, fallback: bool) -> None:
        super().__init__()
        self.fallback = fallback
        self.causes: list[Cause] = []
        self.callbacks: list[Callback] = []
        self.fixed_symbols: Callable[[], list[str]] = list
        """The dynamic sizes that the ops so far have forced to one value."""
        self.reads_strides = False
        """Whether the results depend on how the inputs lie in memory."""
        self.copies: Copies | None = None
        """Set if the caller may pass other strides than the example's."""
        self.locate: Callable[[], Place | None] | None = None
        """Set if the model's Python code runs under the tracer, and not a graph of it."""
        self._stack: list[Any] = []
        self._repeats = Repeats()

    def note(self, fault: Unsupported) -> None:
        advice = fault.advice or CALL_BACK
        if "dropout" in fault.what:
            advice = f"For inference, call .eval() on the module. {advice}"
        self.causes.append(Cause(fault.what, advice, body().place))

    def __torch_dispatch__(self, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        if op.overloadpacket.__name__ in _QUERIES and op.namespace in ("aten", "prim"):
            return op(*args, **kwargs)
        if any(hasattr(each, "__tensor_flatten__") for each in types):
            return self._leave_to_subclass(op, args, kwargs)
        is_users = not self._stack
        self._stack.append(op)
        try:
            with self:
                if not is_users:
                    return self._lower(op, args, kwargs)
                result = self._users_op(op, args, kwargs)
                if self.copies and not self.causes:
                    return self.copies.follow(op, args, kwargs, result)
                return result
        finally:
            self._stack.pop()

    def _leave_to_subclass(self, op: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        """Its code then runs ops on the inner tensors, and those come back here."""
        if any(map(is_wrapper, written_by(op, args, kwargs))):
            raise Unsupported(f"'{name_of(op)}' writes to a tensor subclass", PLAIN_TENSOR)
        # In eager, autograd breaks a composite op up before the subclass sees it.
        with self:
            return op.decompose(*args, **kwargs)

    def _users_op(self, op: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        """A fault here is a root cause. Stand-ins for the results keep it from spreading."""
        operands = tensors_in((args, kwargs))
        body().source = name_of(op)
        if self.locate:
            body().place = self.locate()
        self.reads_strides |= "as_strided" in name_of(op)
        if self.causes and (
            _has_data_sizes(operands)
            or _has_data_numbers(args)
            or any(x.dtype not in ELEMENTS for x in operands)
        ):
            return self._stand_in(op, args, kwargs)
        if self.causes and "assert" in name_of(op):
            return None
        start, fixed = None, self.fixed_symbols()
        try:
            for operand in operands:
                value_of(operand)
            start = len(body().lines), len(self.callbacks)
            anew = functools.partial(self._lower_as_in_eager, op, args, kwargs)
            result = self._repeats.lower(op, (args, kwargs), operands, anew)
            # A result that no lowering computes is this op's fault, and not its user's.
            for i, each in enumerate(result if isinstance(result, tuple | list) else [result]):
                if isinstance(each, Tensor) and i not in body().unused:
                    value_of(each)
            if sizes := ", ".join(each for each in self.fixed_symbols() if each not in fixed):
                what = f"'{name_of(op)}' needs a fixed size where dynamic_shapes has {sizes}"
                self.note(Unsupported(what, "Take that dimension out of dynamic_shapes."))
            return result
        except Exception as error:
            fault = self._explain(op, error)
            body().variables.clear()
        if self.fallback and start and not fault.advice:
            del body().lines[start[0] :], self.callbacks[start[1] :]
            try:
                return self._call_back(op, args, kwargs)
            except Unsupported as error:
                fault = error
        self.note(fault)
        return self._stand_in(op, args, kwargs)

    def _autocast_inside(self) -> Any:
        """As in eager, it goes on inside a composite op, such as einsum. Lowerings never see it."""
        if all(map(_lets_autocast_in, self._stack)) and (dtype := autocast()):
            return torch.autocast("cpu", dtype, cache_enabled=False)
        return contextlib.nullcontext()

    def _lower_as_in_eager(self, op: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        result = self._lower(op, args, kwargs)
        with self._autocast_inside():
            check_dtypes(op, args, kwargs, result)
        return result

    def _explain(self, op: Any, error: Exception) -> Unsupported:
        name = name_of(op)
        if isinstance(error, _Unimplemented):
            why = ", which draws random numbers" if error.is_random else ""
            return Unsupported(f"unimplemented operator '{name}'{why}")
        if isinstance(error, UnsupportedOperatorException):
            return Unsupported(
                f"unimplemented operator '{name}', with no shape function", _NO_SHAPES
            )
        if isinstance(error, DynamicOutputShapeException | GuardOnDataDependentSymNode):
            return Unsupported(f"'{name}' has a size or a branch that depends on data", _DATA_SIZES)
        if isinstance(error, Unsupported):
            named = name in error.what
            return error if named else Unsupported(f"{error.what}, in '{name}'", error.advice)
        # PyTorch's decompositions refuse arguments with exceptions of every type.
        return Unsupported(f"'{name}' with these arguments: {first_line(error)}")

    def _stand_in(self, op: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        with untraced():
            out = op(*args, **kwargs)
        for tensor in tensors_in(out):
            bind(tensor, Value("%missing", tensor.shape, tensor.dtype))
        return out

    def _call_back(self, op: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        out = self._shapes(op, args, kwargs)
        arguments, written = all_arguments(op, args, kwargs), written_by(op, args, kwargs)
        run = functools.partial(call_with, op)
        call_back(self.callbacks, name_of(op), run, arguments, out, written)
        if op.is_view:
            for tensor in tensors_in(out):
                if tensor is not out:
                    raise Unsupported(f"'{name_of(op)}' gives several views", "Use slices.")
                bind(tensor, value_of(tensor), view_by(op, *arguments))
        return out

    def _shapes(self, op: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        """Fake results, with the shapes and strides that eager PyTorch would give."""
        # A convolution asks about the batch only to choose among PyTorch's own kernels.
        asks_idly = op.overloadpacket in (aten.convolution, aten._convolution)
        with untraced(), assuming_nothing() if asks_idly else contextlib.nullcontext():
            out = op(*args, **kwargs)
        if _has_data_sizes(out):
            raise DynamicOutputShapeException(op)
        for tensor in tensors_in(out):
            element_type(tensor.dtype)
            if tensor.layout != torch.strided or tensor.device.type != "cpu":
                what = f"a {tensor.layout} tensor on {tensor.device}"
                raise Unsupported(what, "Only dense CPU tensors compile.")
        return out

    def _lower(self, op: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        if len(self._stack) > _MAX_DEPTH or (op.namespace == "prims" and op in self._stack[-4:-1]):
            raise _Unimplemented(self._stack[-2])
        arguments = all_arguments(op, args, kwargs)
        if op in REWRITES and (result := REWRITES[op](*arguments)) is not NotImplemented:
            return result
        if op.namespace == "prims":
            return op.impl_aten(*args, **kwargs)
        if schema_of(op).is_mutable and functional_form(op):
            return apply_mutation(op, arguments)
        out = None
        if lowering := LOWERINGS.get(op) or LOWERINGS.get(schema_of(op).name):
            out = self._shapes(op, args, kwargs)
            if (result := _apply(lowering, out, arguments)) is not NotImplemented:
                return self._adopt(op, arguments, out, result)
        if is_composite(op):
            with self._autocast_inside():
                if (result := op.decompose(*args, **kwargs)) is not NotImplemented:
                    return result
        if op.namespace == "quantized_decomposed":
            # PyTorch has written these in Python, with other ops.
            return call_generic_kernel(op, args, kwargs)
        if op.namespace != "aten":
            return self._call_back(op, args, kwargs)
        if out is None and not schema_of(op).is_mutable:
            out = self._shapes(op, args, kwargs)
        result = NotImplemented
        if out is not None and _is_empty(out):
            result = out
        elif op in decomposition_table:
            result = decomposition_table[op](*args, **kwargs)
        if result is NotImplemented:
            raise _Unimplemented(op)
        return result if out is None else self._adopt(op, arguments, out, result)

    def _adopt(self, op: Any, arguments: list[Any], out: Any, result: Any) -> Any:
        """Gives `out` the values of `result`, so that strides and aliases stay eager's."""
        if not tensors_in(out):
            return result
        expected = [out] if isinstance(out, Tensor) else list(out)
        given = [result] if isinstance(result, Tensor) else list(result)
        given += [None] * (len(expected) - len(given))
        for i, (tensor, source) in enumerate(zip(expected, given, strict=True)):
            if not isinstance(tensor, Tensor) or any(tensor is each for each in arguments):
                continue
            if same(tensor.numel(), 0):
                bind(tensor, tensors.empty(tensor.shape, tensor.dtype))
            elif isinstance(source, Unsupported):
                bind(tensor, source)
            elif source is None or not _same_shape(source, tensor):
                missing = Unsupported(f"result {i} of '{name_of(op)}'")
                if len(expected) == 1:
                    raise missing
                bind(tensor, missing)
            else:
                source = source if source.dtype == tensor.dtype else source.to(tensor.dtype)
                bind(tensor, value_of(source), view_by(op, *arguments) if op.is_view else None)
        return out


def _apply(lowering: Callable[..., Any], out: Any, arguments: list[Any]) -> Any:
    if _is_empty(out):
        return out
    # Taking a view again must not happen inside a loop that a lowering opens.
    for operand in tensors_in(arguments):
        value_of(operand)
    outer, result = len(body().variables), lowering(out, *arguments)
    del body().variables[outer:]
    return result


def _same_shape(a: Tensor, b: Tensor) -> bool:
    return a.dim() == b.dim() and all(
        same(m, n) or m == n for m, n in zip(a.shape, b.shape, strict=True)
    )


def _is_empty(out: Any) -> bool:
    results = tensors_in(out)
    return bool(results) and all(same(tensor.numel(), 0) for tensor in results)
