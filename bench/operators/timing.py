"""Times one grown sample of an OpInfo entry beside eager."""

import statistics
import time
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor
from torch.export import Dim
from torch.utils import _pytree as pytree

import upraise
from operators.cases import Case, draw_large
from operators.check import MATCHES, REFUSED, SKIPPED, WRONG, Entry, Outcome, Sweep, judge
from operators.compare import difference, is_well_posed

_ROUNDS = 7
# The least time of a round, and that after which no further round starts.
_ROUND_SECONDS, _ENOUGH_SECONDS = 0.002, 0.5


def _seconds(function: Callable[[], Any]) -> float:
    calls, start = 0, time.process_time()
    while (elapsed := time.process_time() - start) < _ROUND_SECONDS or not calls:
        function()
        calls += 1
    return elapsed / calls


def _medians(*functions: Callable[[], Any]) -> list[float]:
    """They take turns, so that a busy machine slows all alike."""
    rounds: list[list[float]] = []
    start = time.process_time()
    while len(rounds) < _ROUNDS and time.process_time() - start < _ENOUGH_SECONDS:
        rounds.append([_seconds(function) for function in functions])
    return [statistics.median(each) for each in zip(*rounds, strict=True)]


def _eager(case: Case, inputs: list[Tensor]) -> Callable[[], Any]:
    """Compiled code returns no views of its inputs, so eager copies those too."""
    memories = {x.untyped_storage().data_ptr() for x in inputs}
    views = [
        i
        for i, x in enumerate(case(inputs))
        if isinstance(x, Tensor) and x.untyped_storage().data_ptr() in memories
    ]
    call = case.bound_to(inputs)
    if not views:
        return call

    def copying() -> Any:
        results = pytree.tree_leaves(call())
        return [results[i].clone(memory_format=torch.contiguous_format) for i in views]

    return copying


def _compile(case: Case, dynamic: bool) -> upraise.CompiledModel:
    """Nothing nests that does not in eager, since that would cost time in each call."""
    shapes = [tuple([Dim.AUTO] * x.dim() for x in case.tensors)] if dynamic else None
    return upraise.compile(
        lambda *inputs: case.bound_to(inputs)(), tuple(case.inputs()), dynamic_shapes=shapes
    )


def _outcome(entry: Entry, sweep: Sweep) -> Outcome:
    op, dtype = entry
    cases = draw_large(op, dtype, sweep.seed) if dtype in op.supported_dtypes("cpu") else ()
    case = next(filter(is_well_posed, cases), None)
    if not case:
        return Outcome.of(entry, sweep, SKIPPED, 0, "no sample can grow")
    try:
        compiled = _compile(case, sweep.dynamic)
    except Exception as error:
        status, why = judge(error, str(error))
        return Outcome.of(entry, sweep, status, 0, why)
    if compiled.report.callbacks:
        return Outcome.of(entry, sweep, REFUSED, 0, "compiles to a callback")
    inputs = case.inputs()
    try:
        why = difference(case, [*pytree.tree_leaves(compiled(*inputs)), *inputs])
    except (RuntimeError, ValueError) as error:
        why = str(error)
    if why:
        return Outcome.of(entry, sweep, WRONG, 0, why)
    seconds, eager_seconds = _medians(lambda: compiled(*inputs), _eager(case, inputs))
    outcome = Outcome.of(entry, sweep, MATCHES, 1, "")
    shapes = ", ".join("x".join(map(str, x.shape)) for x in inputs if x.dim())
    return replace(outcome, shapes=shapes, seconds=seconds, eager_seconds=eager_seconds)


def time_entries(entries: Sequence[Entry], sweep: Sweep) -> list[Outcome]:
    with warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")
        return [_outcome(entry, sweep) for entry in entries]
