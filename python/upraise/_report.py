"""What the compiler did with a model, and where a run spends its time."""

import gzip
import json
import math
import os
import statistics
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from upraise._call.runtime import address_of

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
    flop_terms: list[list[int]]
    """As in `CompileReport::Step`, like the next."""
    cycles: float

    @property
    def is_untuned(self) -> bool:
        """Whether it runs in PyTorch, or as plain loops on one thread."""
        return self.kernel in ("callback", "general")


def _listing(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name} x{count}" for name, count in sorted(counts.items())) or "nothing"


def _ops(step: Step) -> str:
    return " + ".join(dict.fromkeys(source.rpartition(":")[2] for source in step.sources))


def _warning(steps: Sequence[Step], times: Sequence[float], take: str) -> list[str]:
    slow = [(time, _ops(step)) for step, time in zip(steps, times, strict=True) if step.is_untuned]
    if (share := sum(time for time, _ in slow) / (sum(times) or 1)) <= 0.1:
        return []
    return [f"callbacks and plain loops {take} {share:.0%} of the time, most in ({max(slow)[1]})"]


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
        lines = [self.summary(), *(f"{k}: {_listing(v)}" for k, v in rows.items())]
        guesses = [step.cycles for step in self.steps]
        return "\n".join(lines + _warning(self.steps, guesses, "will take roughly"))


@dataclass(frozen=True)
class Profile:
    report: Report
    seconds: list[float]
    """The median time of each of the report's steps."""
    flops: list[int]
    """What each has computed in this call."""

    @staticmethod
    def _of(report: Report, run: Callable[[int], object]) -> "Profile":
        """`run` takes the address of an UpraiseTally."""
        steps, times = report.steps, []
        symbols = [i for step in steps for term in step.flop_terms for i in term[1:]]
        sizes = array("q", [0]) * (max(symbols, default=-1) + 1)
        for _ in range(_PROFILE_RUNS):
            seconds, runs = (array(kind, [0]) * len(steps) for kind in "dq")
            tally = array("Q", [*map(address_of, (seconds, runs, sizes)), len(sizes)])
            run(address_of(tally))
            times.append(seconds)
        flops = [
            count * sum(term[0] * math.prod(sizes[i] for i in term[1:]) for term in step.flop_terms)
            for step, count in zip(steps, runs, strict=True)
        ]
        return Profile(report, list(map(statistics.median, zip(*times, strict=True))), flops)

    def export_chrome_trace(self, path: str | os.PathLike[str]) -> None:
        """Writes a file for Perfetto or chrome://tracing, compressed if its name ends in `.gz`.

        It is no timeline of one run: the steps lie end to end, each as long as its median time.
        """
        track = f"steps, end to end (medians of {_PROFILE_RUNS} runs)"
        events: list[dict[str, Any]] = [
            {"ph": "M", "name": "process_name", "args": {"name": "upraise"}},
            {"ph": "M", "name": "thread_name", "args": {"name": track}},
        ]
        # Whole nanoseconds, as Perfetto counts. Rounding must not make neighbours overlap.
        start, total = 0, sum(self.seconds)
        for i, step in enumerate(self.report.steps):
            seconds, flops = self.seconds[i], self.flops[i]
            facts = {
                "step": i,
                "ops": ", ".join(step.sources),
                "lines": ", ".join(step.locations),
                "share": f"{seconds / (total or 1):.1%}",
                "flops": flops,
                "GFLOP/s": round(flops / seconds / 1e9, 2) if seconds else 0,
                "tuned": not step.is_untuned,
            }
            length = round(seconds * 1e9)
            times = {"ts": start / 1e3, "dur": length / 1e3}
            events.append({"ph": "X", "cat": "kernel", "name": step.kernel, **times, "args": facts})
            start += length
        events = [{**event, "pid": 1, "tid": 1} for event in events]
        data = json.dumps({"traceEvents": events, "displayTimeUnit": "ms"}).encode()
        Path(path).write_bytes(gzip.compress(data) if Path(path).suffix == ".gz" else data)

    def __str__(self) -> str:
        steps, total = self.report.steps, sum(self.seconds)
        width = max((len(step.kernel) for step in steps), default=0)

        def line(label: object, chosen: Sequence[int]) -> str:
            seconds, flops = (sum(each[i] for i in chosen) for each in (self.seconds, self.flops))
            rate = f"{flops / seconds / 1e9:.1f}" if flops and seconds else "-"
            figures = f"{label:>5} {seconds * 1e3:>8.3f} {seconds / (total or 1):>6.1%} {rate:>8}"
            return f"{figures}  {steps[chosen[0]].kernel:<{width}}"

        kernels = defaultdict(list)
        for i, step in enumerate(steps):
            kernels[step.kernel].append(i)
        slowest = sorted(kernels.values(), key=lambda each: -sum(self.seconds[i] for i in each))
        titles = f"{'ms':>8} {'share':>6} {'GFLOP/s':>8}  {'kernel':<{width}}"
        return "\n".join(
            [
                f" step {titles}  ops",
                *(f"{line(i, [i])}  {', '.join(step.sources)}" for i, step in enumerate(steps)),
                f"steps {titles}",
                *(line(len(each), each) for each in slowest),
                *_warning(steps, self.seconds, "take"),
                f"{total * 1e3:.3f} ms: {self.report.summary()}",
            ]
        )
