"""Branches that the data decides."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from upraise._errors import Unsupported
from upraise._ir.loops import load
from upraise._ir.scalars import scalar
from upraise._ir.symbols import same
from upraise._ir.text import Value, braces, commas, emit_many, region, terminate
from upraise._trace.values import branch_scope, value_of, wrap

Branch = Callable[[], Sequence[Any]]


def branch(test: Any, then: Branch, otherwise: Branch) -> Sequence[Any]:
    if isinstance(test, bool | int):
        return then() if test else otherwise()
    if isinstance(test, Tensor):
        test = load(value_of(test), [0] * test.dim())
    condition = scalar(test, torch.bool)
    regions, results = [], []
    for run in (then, otherwise):
        with region() as lines, branch_scope():
            given = run()
            if not all(isinstance(each, Tensor) for each in given):
                raise Unsupported("a branch on data that gives no tensor", "Yield tensors only.")
            results.append([value_of(tensor) for tensor in given])
            terminate("scf.yield", results[-1])
        regions.append(braces(lines))
    for a, b in zip(*results, strict=True):
        if a.type != b.type or not all(map(same, a.shape, b.shape)):
            raise Unsupported(f"branches that give {a.type} and {b.type}", "Give both one shape.")
    types = commas(value.type for value in results[0])
    text = f"scf.if {condition} -> ({types}) {regions[0]} else {regions[1]}"
    names = emit_many(text, len(results[0]))
    return [wrap(Value(n, v.shape, v.dtype)) for n, v in zip(names, results[0], strict=True)]
