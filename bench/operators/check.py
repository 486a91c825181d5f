"""Runs samples of one of PyTorch's OpInfo entries, compiled and in eager, and compares."""

import random
import re
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.utils import _pytree as pytree

import upraise

MATCHES, REFUSED, NO_EXPORT, SKIPPED = "matches", "refused", "does not export", "skipped"
WRONG, CRASHED = "wrong", "crashed"

# Relative to each element. A tenth of it is allowed on top, for the elements near zero.
_TOLERANCES = {torch.float16: 1e-2, torch.bfloat16: 5e-2, torch.float64: 1e-7, torch.cdouble: 1e-7}
_TOLERANCE = 1e-4
# Their elements are whatever the memory held.
_UNINITIALIZED = re.compile(r"(new_)?empty")


@dataclass(frozen=True)
class Outcome:
    name: str
    status: str
    samples: int = 0
    """How many ran and matched."""
    reason: str = ""


def name_of(op: Any) -> str:
    return str(op.full_name)


def _copy(x: Tensor) -> Tensor:
    """With the same strides and offset, which `as_strided` can see."""
    if x.layout != torch.strided or x.is_conj() or x.is_neg():
        return x.clone()
    memory = x.untyped_storage().clone()
    return x.new_empty(0).set_(memory, x.storage_offset(), x.shape, x.stride())


class _Case:
    """A sample, as a function of its tensors."""

    def __init__(self, op: Any, sample: Any) -> None:
        self._op = op
        # A torch.Size must stay one.
        self._leaves, self._tree = pytree.tree_flatten(
            ((sample.input, *sample.args), sample.kwargs), lambda x: isinstance(x, torch.Size)
        )
        self.tensors = [leaf for leaf in self._leaves if isinstance(leaf, Tensor)]
        self.summary = sample.summary()

    def __call__(self, tensors: Sequence[Tensor]) -> Any:
        rest = iter(tensors)
        leaves = [next(rest) if isinstance(leaf, Tensor) else leaf for leaf in self._leaves]
        args, kwargs = pytree.tree_unflatten(leaves, self._tree)
        return pytree.tree_leaves(self._op(*args, **kwargs))

    def inputs(self) -> list[Tensor]:
        return [_copy(x) for x in self.tensors]

    def outcome(self, run: Callable[[list[Tensor]], Any]) -> list[Any]:
        """The results, and then the inputs, which the op may have changed."""
        inputs = self.inputs()
        return [*run(inputs), *inputs]


def _is_close(got: Any, want: Any, exact: Any) -> bool:
    """`exact` is eager's result in f64, which settles a difference on ill-conditioned inputs."""
    if not isinstance(want, Tensor):
        return type(got) is type(want) and (got == want or (got != got and want != want))
    if not isinstance(got, Tensor) or (got.shape, got.dtype) != (want.shape, want.dtype):
        return False
    if not (want.is_floating_point() or want.is_complex()):
        return torch.equal(got, want)
    tolerance = _TOLERANCES.get(want.dtype, _TOLERANCE)
    got, want = got.to(torch.cdouble), want.to(torch.cdouble)
    finite = want[want.isfinite()].abs()
    slack = tolerance / 10 * (max(float(finite.median()), 1) if finite.numel() else 1)
    close = torch.isclose(got, want, tolerance, slack, equal_nan=True)
    if isinstance(exact, Tensor) and exact.shape == want.shape:
        close |= (got - exact).abs() <= (want - exact).abs().nan_to_num(-1, -1)
    return bool(close.all())


def _difference(name: str, case: _Case, got: list[Any]) -> str:
    want = case.outcome(case)
    if _UNINITIALIZED.match(name):
        got, want = pytree.tree_map_only(Tensor, torch.zeros_like, (got, want))
    try:
        wide = [x.double() if x.is_floating_point() else x for x in case.inputs()]
        exact = [*case(wide), *wide]
    except Exception:
        exact = [None] * len(want)
    if len(got) != len(want):
        return f"{len(got)} results for {len(want)}"
    for i, results in enumerate(zip(got, want, exact, strict=True)):
        if not _is_close(*results):
            return f"result {i} of {case.summary}:\n{results[0]}\nbut eager gives\n{results[1]}"
    return ""


def _reason(error: upraise.CompileError) -> str:
    first = str(error).splitlines()[0]
    return re.split("backend contract: |cannot trace the model: ", first)[-1][:160]


def _run(name: str, cases: list[_Case]) -> list[Outcome]:
    """All in one model, which is several times as fast, unless that fails."""

    def model(inputs: list[list[Tensor]]) -> list[Any]:
        return [case(tensors) for case, tensors in zip(cases, inputs, strict=True)]

    inputs = [case.inputs() for case in cases]
    try:
        compiled = upraise.compile(model, ([case.inputs() for case in cases],))
        if compiled.report.callbacks:
            return [Outcome(name, REFUSED, 0, "is a custom op, which compiles to a callback")]
        results = compiled(inputs)
    except (RuntimeError, ValueError) as error:
        if len(cases) > 1:
            return [outcome for case in cases for outcome in _run(name, [case])]
        if not isinstance(error, upraise.CompileError):
            # A check may refuse a call, but not one that eager accepts.
            status = REFUSED if "as_strided" in str(error) else WRONG
            return [Outcome(name, status, 0, str(error))]
        is_exports = "torch.export cannot" in str(error)
        is_clear = "unsupported by backend contract" in str(error)
        status = NO_EXPORT if is_exports else REFUSED if is_clear else CRASHED
        return [Outcome(name, status, 0, str(error) if status == CRASHED else _reason(error))]
    differences = [
        _difference(name, case, [*result, *tensors])
        for case, result, tensors in zip(cases, results, inputs, strict=True)
    ]
    return [
        Outcome(name, WRONG, 0, why) if why else Outcome(name, MATCHES, 1) for why in differences
    ]


def _runs_in_eager(case: _Case) -> bool:
    try:
        case.outcome(case)
    except Exception:
        return False
    return True


def check(op: Any, dtype: torch.dtype, count: int, seed: int) -> Outcome:
    """The worst outcome of `count` samples, leaving out those that do not export."""
    name = name_of(op)
    if dtype not in op.supported_dtypes("cpu"):
        return Outcome(name, SKIPPED, 0, f"eager has no {dtype} form of it on the CPU")
    with warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")
        torch.manual_seed(seed)
        samples = list(op.sample_inputs("cpu", dtype, set_seed=False))
        chosen = random.Random(seed).sample(samples, min(count, len(samples)))
        cases = list(filter(_runs_in_eager, (_Case(op, sample) for sample in chosen)))
        if not cases:
            return Outcome(name, SKIPPED, 0, "no sample runs in eager")
        outcomes = _run(name, cases)
    order = [CRASHED, WRONG, REFUSED, MATCHES, NO_EXPORT]
    worst = min(outcomes, key=lambda outcome: order.index(outcome.status))
    return Outcome(name, worst.status, sum(each.samples for each in outcomes), worst.reason)
