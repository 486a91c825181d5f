"""Results as Markdown tables and as plots."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from matcher import compiling, headline

Results = dict[str, Any]

FIGURES = {
    "ns_per_op": "Nanoseconds an op",
    "instructions_per_op": "Instructions an op",
    "start_us": "Start-up, microseconds",
    "generator_s": "Generator, seconds",
    "generator_mb": "Generator, peak MB",
    "compiler_s": "C++ compiler, seconds",
    "peak_mb": "Build, peak MB",
    "code_kb": "Code and data, kB",
}
SHOWN_RULES = 15


def _number(value: object) -> str:
    if not isinstance(value, int | float):
        return "" if value is None else str(value)
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _table(title: str, header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    lines = [" | ".join(map(_number, row)) for row in [header, ["---"] * len(header), *rows]]
    return "\n".join([f"### {title}", "", *(f"| {line} |" for line in lines), ""])


def _series(rows: list[Results], figure: str) -> dict[str, list[float | None]]:
    engines = dict.fromkeys(engine for row in rows for engine in row["engines"])
    series = {e: [row["engines"].get(e, {}).get(figure) for row in rows] for e in engines}
    return {engine: values for engine, values in series.items() if any(values)}


def _ratios(results: Results) -> list[list[object]]:
    at = {row["x"]: row["engines"] for row in results["sweeps"].get("rules", [])}

    def ratio(figure: str, a: tuple[int, str], b: tuple[int, str]) -> float | None:
        x, y = (at.get(rules, {}).get(engine, {}).get(figure) for rules, engine in (a, b))
        return x / y if x and y else None

    dag = (1000, "dag")
    matching = {
        "PDL over the DAG, at 1,000 rules": ((1000, "pdl"), dag),
        "DRR over the DAG": ((1000, "drr"), dag),
        "The DAG over the bare walk": (dag, (1000, "walk")),
        "The DAG at 10,000 rules over 10": ((10_000, "dag"), (10, "dag")),
    }
    rows: list[list[object]] = [
        [name, ratio("ns_per_op", *pair), ratio("instructions_per_op", *pair)]
        for name, pair in matching.items()
    ]
    rows += [
        ["PDL's start-up over the DAG's", ratio("start_us", (1000, "pdl"), dag), None],
        ["DRR's build time over the DAG's", ratio("build_s", (1000, "drr"), dag), None],
        ["DRR's code size over the DAG's", ratio("code_kb", (1000, "drr"), dag), None],
    ]
    rows += [
        [f"{FIGURES[key]}: 10,000 rules over 1,000", ratio(key, (10_000, "dag"), dag), None]
        for key in ("generator_s", "generator_mb", "compiler_s", "code_kb")
    ]
    return [row for row in rows if row[1]]


def _pass_row(name: str, own: Results) -> list[object]:
    counted = own.get("raise_instructions", 0) / own.get("canonicalize_instructions", 1)
    times = [own["raise_ms"], own["canonicalize_ms"], own["raise_ms"] / own["canonicalize_ms"]]
    grown = own.get("raise_10x_instructions", 0) / own.get("raise_instructions", 1)
    growth = [own["raise_10x_ms"] / own["raise_ms"], grown or None]
    return [name, own["ops"], *times, counted or None, *growth]


def _idioms_table(row: Results) -> str:
    shown = ["ns_per_op", "instructions_per_op", "start_us", "compiler_s", "code_kb"]
    title = f"20 idioms over generics: {row['matches']:,.0f} matches in {row['ops']:,.0f} ops"
    lines = ([engine, *map(own.get, shown)] for engine, own in row["engines"].items())
    return _table(title, ["Engine", *(FIGURES[key] for key in shown)], lines)


def _drr_table(name: str, engines: Results) -> str:
    titles = {"matches": "Rewrites", "greedy_ms": "Greedy driver, ms"} | {
        key: FIGURES[key] for key in ("ns_per_op", "generator_s", "compiler_s", "code_kb")
    }
    lines = ([engine, *map(own.get, titles)] for engine, own in engines.items())
    return _table(f"Your DRR on {name}", ["Engine", *titles.values()], lines)


def _compile_table(seconds: dict[str, float]) -> str:
    lines = ([name, own, own / seconds[compiling.STOCK]] for name, own in seconds.items())
    return _table("Compiling five rules", ["Source file", "Seconds", "Ratio"], lines)


def markdown(results: Results) -> str:
    tables = [f"{results['machine']}\n"]
    if ratios := headline.rows(results):
        header = ["", "Measured", "In instructions", "Target", "Met"]
        tables.append(_table("Headline, in the element view unless it says SSA", header, ratios))
    if ratios := _ratios(results):
        tables.append(
            _table("Ratios, in the SSA view", ["", "Measured", "In instructions"], ratios)
        )
    if results["idioms"]:
        tables.append(_idioms_table(results["idioms"]))
    if results["compile"]:
        tables.append(_compile_table(results["compile"]))
    for name, rows in results["sweeps"].items():
        for figure, title in FIGURES.items():
            if series := _series(rows, figure):
                header = [name.capitalize(), *(row["x"] for row in rows)]
                tables.append(_table(title, header, ([e, *v] for e, v in series.items())))
    if results["passes"]:
        header = [
            "IR",
            "Ops",
            "Raise, ms",
            "Canonicalize, ms",
            "Ratio",
            "In instructions",
            "Raise on 10x the IR",
            "In instructions",
        ]
        tables.append(_table("Passes", header, (_pass_row(*p) for p in results["passes"].items())))
    tables += [_drr_table(name, engines) for name, engines in results["drr"].items()]
    for name, rules in results["rules"].items():
        total = sum(own["ns"] for own in rules.values())
        counts = ("instructions", "ops", "matches")
        lines = [
            [rule, own["ns"] / 1000, f"{own['ns'] / total:.0%}", *map(own.get, counts)]
            for rule, own in list(rules.items())[:SHOWN_RULES]
        ]
        header = ["Rule", "Microseconds", "Share", "Instructions", "Roots tried", "Matches"]
        tables.append(_table(f"The dearest rules on {name}, each alone", header, lines))
    return "\n".join(tables)


def plot(name: str, rows: list[Results], path: Path) -> None:
    from matplotlib.figure import Figure

    colours = {engine: f"C{i}" for i, engine in enumerate(_series(rows, "ns_per_op"))}
    figure = Figure(figsize=(11, 7), layout="constrained")
    shown = ["ns_per_op", "start_us", "compiler_s", "code_kb"]
    for axes, key in zip(figure.subplots(2, 2).flat, shown, strict=True):
        for engine, values in _series(rows, key).items():
            known = [(row["x"], value) for row, value in zip(rows, values, strict=True) if value]
            style = {"color": colours.get(engine), "label": engine, "linewidth": 1.25}
            if engine == "dag-element":
                style |= {"label": f"{engine} (default)", "linewidth": 3.5, "zorder": 3}
            axes.loglog(*zip(*known, strict=True), marker="o", **style)
        axes.set(title=FIGURES[key], xlabel=name)
        axes.grid(alpha=0.3)
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside right center")
    figure.savefig(path, dpi=80)
