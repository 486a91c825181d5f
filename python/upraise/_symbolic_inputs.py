"""The dynamic sizes and ints among an exported program's inputs, as the tracer needs them."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import SymInt, Tensor
from torch.export import ExportedProgram

from upraise._call.signature import IntSpec
from upraise._ir.symbols import expression_of
from upraise._torch import (
    FakeTensorMode,
    ShapeEnv,
    ValueRanges,
    bound_sympy,
    hint_of,
    new_int,
    new_size,
    pytree,
    shape_env_of,
    size_names,
)

_TYPICAL_SIZE = 8
_MAX_INT = 2**31 - 2


def int_spec_of(number: SymInt, ranges: dict[Any, Any]) -> IntSpec:
    """Like a size, it may be 1 where PyTorch has traced for 2 and more."""
    bounds = ranges.get(expression_of(number)) or bound_sympy(expression_of(number), ranges)
    least = 1 if bounds.lower == 2 else int(max(bounds.lower, 0))
    return IntSpec("", least, int(min(bounds.upper, _MAX_INT)))


def carrier_of(number: SymInt, spec: IntSpec) -> tuple[Tensor, dict[Any, Any]]:
    """The tensor that stands for it among the arguments, and the range of that one's size."""
    with FakeTensorMode(shape_env=shape_env_of(number)):
        size = number + spec.offset
        carrier = torch.empty_strided([size, 0], [1, 1], dtype=torch.bool, device="cpu")
    values = ValueRanges(spec.least + spec.offset, spec.most + spec.offset)
    return carrier, {expression_of(size): values}


def _numbers_in(x: Any) -> Sequence[Any]:
    return x.shape if isinstance(x, Tensor) else [x]


def _symbolic(inputs: Sequence[Any]) -> list[SymInt]:
    sizes = (size for x in inputs for size in _numbers_in(x) if isinstance(size, SymInt))
    return [size for size in sizes if expression_of(size).free_symbols]


def _with_example(
    inputs: Sequence[Any], given: Sequence[Any], old_env: ShapeEnv, ranges: dict[Any, Any]
) -> tuple[list[Any], ShapeEnv, dict[Any, Any]]:
    """The symbols of a ShapesSpec have no values, and lowerings choose their path by those."""
    values = {
        expression_of(size): value
        for x, like in zip(inputs, given, strict=False)
        for size, value in zip(_numbers_in(x), _numbers_in(like), strict=False)
        if isinstance(size, SymInt)
    }
    shape_env, names, new, hints = ShapeEnv(), size_names(old_env), dict[Any, Any](), {}
    # A symbol that is both a size and an int is a size.
    for x in sorted(inputs, key=lambda x: not isinstance(x, Tensor)):
        for size in _symbolic([x]):
            for symbol in sorted(expression_of(size).free_symbols - new.keys(), key=str):
                hints[symbol] = max(values.get(symbol, _TYPICAL_SIZE), 2)
                make = new_size if isinstance(x, Tensor) else new_int
                name = names.get(str(symbol), str(symbol))
                new[symbol] = expression_of(make(shape_env, name, hints[symbol]))

    def renew(x: Any) -> Any:
        if isinstance(x, SymInt):
            formula = expression_of(x)
            return shape_env.create_symintnode(formula.xreplace(new), hint=int(formula.subs(hints)))
        if not isinstance(x, Tensor):
            return x
        order = sorted(range(x.dim()), key=lambda i: -expression_of(x.stride(i)).subs(hints))
        return torch.empty_permuted([*map(renew, x.shape)], order, dtype=x.dtype, device="cpu")

    with FakeTensorMode(shape_env=shape_env):
        renewed = list(map(renew, inputs))
    known = {new[old]: ranges[old] for old in new.keys() & ranges}
    formulas = {expression_of(size) for size in _symbolic(renewed)}
    return renewed, shape_env, known | {each: bound_sympy(each, known) for each in formulas}


def symbolic_inputs(
    program: ExportedProgram, inputs: Sequence[Any], given: Sequence[Any]
) -> tuple[Sequence[Any], ShapeEnv | None, dict[Any, Any]]:
    """Also gives the environment of their symbols, and the ranges of those."""
    sizes = _symbolic(inputs)
    shape_env, ranges = shape_env_of(sizes[0]) if sizes else None, program.range_constraints
    if shape_env and any(hint_of(size) is None for size in sizes):
        given = given or pytree.tree_leaves(program.example_inputs)
        return _with_example(inputs, given, shape_env, ranges)
    return inputs, shape_env, ranges
