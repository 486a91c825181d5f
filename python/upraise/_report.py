"""What the compiler did with a model, and where a run spends its time."""

import statistics
from array import array
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

# The kernels that take whatever no rule has matched.
_GENERIC_KERNELS = ("general", "loops")
_PROFILE_RUNS = 9


@dataclass(frozen=True)
class Step:
    """One call of a kernel."""

    kernel: str
    flops: float
    """At the sizes of the example."""
    sources: list[str]
    """The PyTorch ops that it computes, each after the path of its submodule."""
    locations: list[str]


def _listing(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name} x{count}" for name, count in sorted(counts.items())) or "nothing"


def _ops(step: Step) -> str:
    return " + ".join(dict.fromkeys(source.rpartition(":")[2] for source in step.sources))


@dataclass(frozen=True)
class Report:
    raised: dict[str, int]
    """How often each raising rule fired."""
    named_ops: dict[str, int]
    """How often each `up` op occurs after raising."""
    lowered: dict[str, int]
    """How often each rule that groups ops or chooses a kernel fired."""
    calls: int
    """Kernel calls in one run."""
    kernels: int
    """Distinct kernels in the library, with those that prepare the weights at loading."""
    arena_bytes: int
    """Memory for the intermediate tensors of one run."""
    prepared_bytes: int
    """Memory for the weights, as the kernels take them."""
    steps: list[Step]
    entries: list["Report"] = field(default_factory=list)
    """Those of the entry points for special sizes, as a decoder has for one token."""
    callbacks: list[str] = field(default_factory=list)
    """The ops that run in PyTorch."""
    cached: bool = False
    """Whether the library came from the disk cache."""

    @staticmethod
    def _of(facts: dict[str, Any]) -> "Report":
        """From the JSON of `upraise-compile --report`."""

        def known(kind: Any, given: dict[str, Any]) -> dict[str, Any]:
            return {each.name: given[each.name] for each in fields(kind) if each.name in given}

        steps = [Step(**known(Step, step)) for step in facts.get("steps", [])]
        entries = list(map(Report._of, facts.get("entries", [])))
        return Report(**{**known(Report, facts), "steps": steps, "entries": entries})

    @property
    def fused(self) -> list[Step]:
        """The steps that compute several ops."""
        return [step for step in self.steps if len(step.sources) > 1]

    @property
    def generic(self) -> list[Step]:
        """The steps that have no kernel of their own kind."""
        return [step for step in self.steps if step.kernel.lower().startswith(_GENERIC_KERNELS)]

    def summary(self) -> str:
        arena = f"an arena of {self.arena_bytes:,} bytes"
        return f"{self.calls} calls of {self.kernels} kernels, in {arena}"

    def __str__(self) -> str:
        rows = {
            "raised": self.named_ops,
            "fused": Counter(f"({_ops(step)})" for step in self.fused),
            "left generic": Counter(f"({_ops(step) or 'a copy'})" for step in self.generic),
            "run in PyTorch": Counter(self.callbacks),
        }
        return "\n".join([self.summary(), *(f"{k}: {_listing(v)}" for k, v in rows.items())])


@dataclass(frozen=True)
class Profile:
    report: Report
    seconds: list[float]
    """The median time of each of the report's steps."""

    @staticmethod
    def _of(report: Report, run: Callable[["array[float]"], object]) -> "Profile":
        runs = [array("d", [0]) * len(report.steps) for _ in range(_PROFILE_RUNS)]
        for seconds in runs:
            run(seconds)
        return Profile(report, [statistics.median(times) for times in zip(*runs, strict=True)])

    def __str__(self) -> str:
        total = sum(self.seconds)
        width = max((len(step.kernel) for step in self.report.steps), default=0)
        lines = [f"{'step':>5} {'ms':>8} {'share':>6} {'GFLOP/s':>8}  {'kernel':<{width}}  ops"]
        for i, (step, seconds) in enumerate(zip(self.report.steps, self.seconds, strict=True)):
            rate = f"{step.flops / seconds / 1e9:.1f}" if step.flops and seconds else "-"
            figures = f"{i:>5} {seconds * 1e3:>8.3f} {seconds / (total or 1):>6.1%} {rate:>8}"
            lines.append(f"{figures}  {step.kernel:<{width}}  {', '.join(step.sources)}")
        return "\n".join([*lines, f"{total * 1e3:.3f} ms: {self.report.summary()}"])
