"""Compiles and runs samples of PyTorch's OpInfo entries, many in one model."""

import re
import traceback
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.export import Dim

import upraise
from operators.cases import FILE, Case, draw
from operators.compare import difference

MATCHES, REFUSED, NO_EXPORT, SKIPPED = "matches", "refused", "does not export", "skipped"
WRONG, CRASHED = "wrong", "crashed"
_WORST_FIRST = [CRASHED, WRONG, REFUSED, MATCHES, NO_EXPORT, SKIPPED]

# How the tracer words an exception that it did not expect. Eager accepts each of our samples.
_INTERNAL = re.compile(
    r"with these arguments|Check the shapes and dtypes here|no op of the graph|internal error|"
    r"eager rejects"
)
_REFUSAL = re.compile(r"unsupported by backend contract|calls as_strided")
# How a call is refused for sizes that the model was not compiled for.
_OTHER_SIZES = re.compile(r"sizes? must|Runtime assertion failed")

Entry = tuple[Any, torch.dtype]
"""An OpInfo, and the dtype of its samples."""
_Verdict = tuple[Case, str, str]
"""A case, its status and the reason."""


@dataclass(frozen=True)
class Sweep:
    samples: int
    """The most of one entry."""
    seed: int = 0
    dynamic: bool = False
    timed: bool = False
    """Whether it times one large sample instead."""


@dataclass(frozen=True)
class Outcome:
    name: str
    dtype: str
    dynamic: bool
    drawn: int
    """The most samples that the sweep took of one entry."""
    status: str
    samples: int = 0
    """How many ran and matched."""
    reason: str = ""
    timed: bool = False
    shapes: str = ""
    """Of the inputs that were timed."""
    seconds: float = 0
    eager_seconds: float = 0

    @staticmethod
    def of(entry: Entry, sweep: Sweep, status: str, samples: int, reason: str) -> "Outcome":
        name, dtype, dynamic, timed = key_of(entry, sweep)
        return Outcome(name, dtype, dynamic, sweep.samples, status, samples, reason, timed)

    @property
    def key(self) -> tuple[str, str, bool, bool]:
        return self.name, self.dtype, self.dynamic, self.timed

    @property
    def slowdown(self) -> float:
        return self.seconds / self.eager_seconds

    @property
    def is_fault(self) -> bool:
        return self.status in (WRONG, CRASHED)


def name_of(op: Any) -> str:
    return str(op.full_name)


def key_of(entry: Entry, sweep: Sweep) -> tuple[str, str, bool, bool]:
    return name_of(entry[0]), str(entry[1]).removeprefix("torch."), sweep.dynamic, sweep.timed


def judge(error: Exception, text: str) -> tuple[str, str]:
    """Of an exception from compiling. `text` is the part of it that is about one case."""
    if not isinstance(error, upraise.CompileError):
        return CRASHED, "".join(traceback.format_exception(error))
    reason = re.split("backend contract: |cannot trace the model: ", text.splitlines()[0])[-1]
    if "torch.export cannot" in text:
        return NO_EXPORT, reason[:160]
    if _REFUSAL.search(text) and not _INTERNAL.search(text):
        return REFUSED, reason[:160]
    return CRASHED, text


def _blamed(error: Exception) -> dict[int, str]:
    """The first cause in each of the cases that the error names."""
    causes = re.findall(rf"^({FILE}(\d+):.*(?:\n .*)*)", str(error), re.MULTILINE)
    return {int(number): text for text, number in reversed(causes)}


def _compile(cases: list[Case], dynamic: bool) -> upraise.CompiledModel:
    def model(inputs: list[list[Tensor]]) -> list[Any]:
        return [case(inputs[i], i) for i, case in enumerate(cases)]

    shapes = [[[Dim.AUTO] * x.dim() for x in case.tensors] for case in cases]
    example = [case.inputs() for case in cases]
    varies = dynamic and any(shapes)
    return upraise.compile(model, (example,), dynamic_shapes=[shapes] if varies else None)


def _difference_at_other_sizes(compiled: upraise.CompiledModel, cases: list[Case], i: int) -> str:
    inputs = [case.inputs() for case in cases]
    for other in cases[i].at_other_sizes():
        inputs[i] = other.inputs()
        try:
            results = compiled(inputs)[i]
        except (RuntimeError, ValueError) as error:
            if isinstance(error, ValueError) or _OTHER_SIZES.search(str(error)):
                continue
            return f"{other.summary}: {error}"
        if why := difference(other, [*results, *inputs[i]]):
            return why
    return ""


def _halves(cases: list[Case], dynamic: bool) -> Iterator[_Verdict]:
    yield from _run(cases[: len(cases) // 2], dynamic)
    yield from _run(cases[len(cases) // 2 :], dynamic)


def _run(cases: list[Case], dynamic: bool) -> Iterator[_Verdict]:
    """Most of a compile is a fixed cost, so the cases share a model until that fails."""
    if not cases:
        return
    try:
        compiled = _compile(cases, dynamic)
    except Exception as error:
        blamed = _blamed(error) or ({0: str(error)} if len(cases) == 1 else {})
        yield from ((cases[i], *judge(error, text)) for i, text in blamed.items())
        rest = [case for i, case in enumerate(cases) if i not in blamed]
        yield from (_run if blamed else _halves)(rest, dynamic)
        return
    inputs, failure = [case.inputs() for case in cases], None
    if compiled.report.callbacks:
        failure = REFUSED, "is a custom op, which compiles to a callback"
    else:
        try:
            results = compiled(inputs)
        except (RuntimeError, ValueError) as error:
            # A check may refuse a call, but not one that eager accepts.
            failure = REFUSED if "as_strided" in str(error) else WRONG, str(error)
    if failure:
        yield from _halves(cases, dynamic) if len(cases) > 1 else [(cases[0], *failure)]
        return
    for i, case in enumerate(cases):
        why = difference(case, [*results[i], *inputs[i]])
        if dynamic and not why:
            why = _difference_at_other_sizes(compiled, cases, i)
        yield case, WRONG if why else MATCHES, why


def _outcome(entry: Entry, sweep: Sweep, verdicts: list[_Verdict]) -> Outcome:
    op, dtype = entry
    own = [(status, why) for case, status, why in verdicts if case.is_of(op, dtype)]
    skipped = "no sample runs in eager"
    if dtype not in op.supported_dtypes("cpu"):
        skipped = f"eager has no {dtype} form of it on the CPU"
    status, why = min([*own, (SKIPPED, skipped)], key=lambda each: _WORST_FIRST.index(each[0]))
    return Outcome.of(entry, sweep, status, sum(each == MATCHES for each, _ in own), why)


def check(entries: Sequence[Entry], sweep: Sweep) -> list[Outcome]:
    """For each entry, the worst outcome of its samples, leaving out those that do not export."""
    with warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")
        cases = [
            case
            for op, dtype in entries
            if dtype in op.supported_dtypes("cpu")
            for case in draw(op, dtype, sweep.samples, sweep.seed)
        ]
        verdicts = list(_run(cases, sweep.dynamic))
    return [_outcome(entry, sweep, verdicts) for entry in entries]
