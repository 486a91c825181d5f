"""The measurements: random rules along each axis, and real rules on real IR."""

import math
import shlex
import statistics
import sys
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from matcher import idioms, tools
from matcher.tools import Built, Figures, OverBudgetError
from matcher.workload import Workload

ENGINES = [
    "dag-element",
    "dag",
    "interpreter",
    "combinators",
    "drr",
    "drr-dag",
    "pdl",
    "handwritten",
]
IDIOM_ENGINES = ["dag-element", "interpreter", "handwritten"]
# The engines that the headline compares, by the number of rules.
HEADLINE = {10: ["dag-element", "dag", "drr"], 1000: ["dag-element", "dag", "interpreter", "pdl"]}
# They take minutes to build, and do not change when Upraise does.
KEPT = ["drr", "handwritten"]
Row = dict[str, Any]


@dataclass(frozen=True)
class Settings:
    directory: Path
    quick: bool
    instructions: bool
    engines: list[str]
    plugins: list[Path] = field(default_factory=list)

    @property
    def loads(self) -> list[str]:
        return [f"--load-dialect-plugin={path.resolve()}" for path in self.plugins]

    @property
    def budget(self) -> float:
        """The seconds that an engine may take to build. The DAG has no limit."""
        return 25 if self.quick else 300

    @property
    def rounds(self) -> tuple[int, float]:
        return (3, 0.01) if self.quick else (9, 0.05)


def points(quick: bool) -> dict[str, dict[int, Workload]]:
    small = Workload(num_rules=20 if quick else 100)
    counts = [10, 100, 1000] if quick else [10, 100, 1000, 10_000]
    return {
        "rules": {n: Workload(num_rules=n) for n in counts},
        "rules on one root": {
            n: Workload(num_rules=n, num_roots=1) for n in counts[: 3 - 2 * quick]
        },
        "depth": {d: replace(small, depths=(d, d)) for d in ([6] if quick else [2, 4, 8])},
        "commutative ops": {
            c: replace(small, commutative=c) for c in ([2] if quick else [1, 2, 3])
        },
        "ops": {n: replace(small, num_rules=100, num_ops=n) for n in [2000, 20_000, 200_000]},
    }


def _expected_seconds(engine: str, workload: Workload, earlier: list[Row]) -> float:
    """Of a build, on the line through the two points before it. 0 if there is no such line."""
    if earlier and engine not in earlier[-1]["engines"]:
        return math.inf
    known = {
        row["rules"]: row["engines"][engine].get("build_s", 0.0)
        for row in earlier[-2:]
        if engine in row["engines"]
    }
    if len(known) < 2:
        return 0
    slope, intercept = statistics.linear_regression(list(known), list(known.values()))
    return slope * workload.num_rules + intercept


@dataclass
class Runner:
    settings: Settings
    built: dict[tuple[str, str], Built | None] = field(default_factory=dict)

    def _build(self, engine: str, workload: Workload, earlier: list[Row]) -> Built | None:
        """None if it takes too long, or is bound to."""
        key, ours = (engine, workload.rules_key), engine in ("dag", "dag-element")
        budget = math.inf if ours else self.settings.budget
        if key not in self.built:
            self.built[key] = None
            if _expected_seconds(engine, workload, earlier) <= budget:
                directory = self.settings.directory / workload.rules_key
                build = tools.build_once if engine in KEPT else tools.build
                try:
                    self.built[key] = build(engine, workload.rules, directory, budget)
                except OverBudgetError:
                    print(f"  {engine} does not build in {budget:.0f} s", file=sys.stderr)
        return self.built[key]

    def measure(self, workload: Workload, earlier: list[Row], only: list[str] = ENGINES) -> Row:
        chosen = [engine for engine in self.settings.engines if engine in only]
        made = {engine: self._build(engine, workload, earlier) for engine in chosen}
        built = {engine: each for engine, each in made.items() if each}
        # The interpreter compiles its rules as it starts, which is slow under callgrind.
        uncounted = ["interpreter"] if workload.num_rules > 1000 else []
        directory = self.settings.directory / workload.rules_key
        row = _compare(built, workload.payload(), directory, self.settings, uncounted)
        return {"rules": workload.num_rules} | row

    def sweep(self, name: str) -> list[Row]:
        rows: list[Row] = []
        for x, workload in points(self.settings.quick)[name].items():
            print(f"{name}: {x}", file=sys.stderr)
            rows.append({"x": x} | self.measure(workload, rows))
        return rows

    def headline(self) -> list[Row]:
        """Of the sweep over rules, only what the headline needs."""
        rows = []
        for x, engines in HEADLINE.items():
            print(f"rules: {x}", file=sys.stderr)
            rows.append({"x": x} | self.measure(Workload(num_rules=x), [], engines))
        return rows


def _compare(
    built: dict[str, Built], ir: str, directory: Path, settings: Settings, uncounted: list[str]
) -> Row:
    """Times the engines on `ir`, and leaves a script that does so again, for a profiler."""
    directory.mkdir(parents=True, exist_ok=True)
    (payload := directory / "payload.mlir").write_text(ir)
    flags = {e: f"--engine={e}={own[0]}" for e, own in built.items()} | {"walk": "--engine=walk="}
    command = shlex.join(tools.timing_command(payload, [*flags.values()]))
    (script := directory / "time.sh").write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    script.chmod(0o755)
    times = tools.time_cases(payload, [*flags.values()], *settings.rounds)
    counts = {}
    if settings.instructions:
        counted = [flag for engine, flag in flags.items() if engine not in uncounted]
        counts = tools.count_instructions(payload, counted, "sweep/", directory)

    ops, figures = times["sweep/walk"]["ops"], {}
    for engine in flags:
        own = dict(built[engine][1]) if engine in built else {}
        own["ns_per_op"] = times[f"sweep/{engine}"]["ns"] / ops
        own["start_us"] = times[f"start/{engine}"]["ns"] / 1000
        if f"sweep/{engine}" in counts:
            own["instructions_per_op"] = counts[f"sweep/{engine}"] / ops
        figures[engine] = own
    matches = max(each.get("matches", 0) for each in times.values())
    return {"ops": ops, "matches": matches, "engines": figures}


def real_shape(settings: Settings, num_ops: int = 20_000) -> Row:
    """Twenty idioms that are spread over linalg generics."""
    print("idioms", file=sys.stderr)
    directory = settings.directory / "idioms"
    chosen = [engine for engine in IDIOM_ENGINES if engine in settings.engines]
    built = {engine: tools.build_idioms(engine, directory) for engine in chosen}
    return _compare(built, idioms.payload(num_ops)[0], directory, settings, [])


def passes(file: Path, raising: str, settings: Settings) -> Figures:
    """`raising` beside --canonicalize, on `file` and on ten times its code."""
    flags = [f"--pipeline={raising}", "--pipeline=canonicalize", *settings.loads]
    times = tools.time_cases(file, flags, *settings.rounds)
    figures = {
        "ops": times[f"pass1/{raising}"]["ops"],
        "raise_ms": times[f"pass1/{raising}"]["ns"] / 1e6,
        "canonicalize_ms": times["pass1/canonicalize"]["ns"] / 1e6,
        "raise_10x_ms": times[f"pass10/{raising}"]["ns"] / 1e6,
    }
    if settings.instructions:
        profiles = settings.directory / file.stem
        counts = tools.count_instructions(file, flags, "pass1/", profiles)
        counts |= tools.count_instructions(file, [flags[0], *settings.loads], "pass10/")
        figures["raise_10x_instructions"] = counts[f"pass10/{raising}"]
        figures["raise_instructions"] = counts[f"pass1/{raising}"]
        figures["canonicalize_instructions"] = counts["pass1/canonicalize"]
    return figures


def each_rule(
    rules: Path, includes: list[Path], file: Path, settings: Settings
) -> dict[str, Figures]:
    """What each rule costs alone in the interpreter, the dearest first."""
    flags = [f"--each-rule={rules}", *(f"-I{directory}" for directory in includes), *settings.loads]
    times = tools.time_cases(file, flags, 3, 0.002)
    if settings.instructions:
        for name, count in tools.count_instructions(file, flags, "rule/").items():
            times[name]["instructions"] = count
    return dearest_first(times)


def dearest_first(times: dict[str, Figures]) -> dict[str, Figures]:
    ranked = sorted(times.items(), key=lambda item: item[1]["ns"], reverse=True)
    return {name.removeprefix("rule/"): figures for name, figures in ranked}
