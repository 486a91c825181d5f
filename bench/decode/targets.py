"""Each figure of a result beside its target."""

import operator
from dataclasses import dataclass

from decode import rows
from decode.result import Result, Timing
from models.precisions import NARROW_TOLERANCE
from models.zoo import TOLERANCE

_RELATIONS = {"at least": operator.ge, "at most": operator.le, "under": operator.lt}


@dataclass(frozen=True)
class Check:
    value: float
    relation: str
    target: float | None
    form: str = "{:.2f}x"

    @property
    def holds(self) -> bool:
        return self.target is None or _RELATIONS[self.relation](self.value, self.target)

    def __str__(self) -> str:
        value = self.form.format(self.value)
        if self.target is None:
            return value
        verdict = "holds" if self.holds else "**MISSED**"
        return f"{value} ({verdict}: {self.relation} {self.form.format(self.target)})"


def speed_up(result: Result, timing: Timing) -> Check:
    target = rows.ROWS[result.row].target(timing.cell, timing.threads)
    return Check(timing.speed_up, "at least", target)


def errors(result: Result) -> list[Check]:
    """After the prompt, and late in the cache."""
    values = [result.error, result.late_error]
    if rows.ROWS[result.row].activations == "f32":
        return [Check(value, "at most", TOLERANCE, "{:.1e}") for value in values]
    return [Check(value, "at most", NARROW_TOLERANCE) for value in values]


def costs(result: Result) -> list[Check]:
    """Of compiling, of opening, and in memory."""
    return [
        Check(result.compile_s, "at most", rows.COMPILE_SECONDS, "{:.1f} s"),
        Check(result.open_s, "under", rows.OPEN_SECONDS, "{:.3f} s"),
        Check(result.memory_mb / result.needed_mb, "at most", rows.MEMORY_RATIO),
    ]


def cache_size(result: Result) -> list[Check]:
    ratio = result.cache_size_ratio
    return [] if ratio is None else [Check(ratio, "at most", rows.CACHE_SIZE_RATIO)]


def missed(result: Result) -> int:
    speeds = [speed_up(result, timing) for timing in result.timings]
    return sum(
        not each.holds for each in speeds + errors(result) + costs(result) + cache_size(result)
    )
