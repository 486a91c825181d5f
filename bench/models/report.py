"""The table and the plot of a run."""

import statistics
from dataclasses import dataclass
from pathlib import Path

from models.engines import OURS


@dataclass(frozen=True)
class Result:
    model: str
    engine: str
    threads: int
    milliseconds: float
    error: float
    compile_s: float
    memory_mb: float


Grid = dict[str, dict[str, Result]]


def _grids(results: list[Result]) -> dict[int, Grid]:
    """By threads, model and engine."""
    grids: dict[int, Grid] = {}
    for each in results:
        grids.setdefault(each.threads, {}).setdefault(each.model, {})[each.engine] = each
    return grids


def speed_up(row: dict[str, Result]) -> float | None:
    """Over the fastest peer."""
    peers = [each.milliseconds for engine, each in row.items() if engine != OURS]
    return min(peers) / row[OURS].milliseconds if peers and OURS in row else None


def _table(title: str, grid: Grid, field: str, form: str) -> list[list[str]]:
    engines = list(next(iter(grid.values())))
    return [[title, *engines]] + [
        [model, *(format(getattr(row[engine], field), form) for engine in engines)]
        for model, row in grid.items()
    ]


def _markdown(rows: list[list[str]]) -> str:
    return "".join(f"| {' | '.join(r)} |\n" for r in [rows[0], ["---"] * len(rows[0]), *rows[1:]])


def tables(results: list[Result]) -> str:
    grids, parts = _grids(results), []
    for threads, grid in grids.items():
        rows = _table(f"ms on {threads} thread(s)", grid, "milliseconds", ".1f")
        if ratios := [ratio for row in grid.values() if (ratio := speed_up(row))]:
            rows.append(["Geometric mean"] + [""] * (len(rows[0]) - 1))
            cells = [f"{r:.2f}x" for r in [*ratios, statistics.geometric_mean(ratios)]]
            rows = [[*row, cell] for row, cell in zip(rows, ["Speed-up", *cells], strict=True)]
        parts.append(rows)
    first = next(iter(grids.values()))
    parts.append(_table("Compilation, s", first, "compile_s", ".1f"))
    parts.append(_table("Memory, MB", first, "memory_mb", ".0f"))
    parts.append(_table("Error", first, "error", ".0e"))
    return "\n".join(map(_markdown, parts))


def plot(results: list[Result], path: Path) -> None:
    from matplotlib.figure import Figure

    grids = _grids(results)
    figure = Figure(figsize=(9, 3 * len(grids)), layout="constrained")
    for row, (threads, grid) in enumerate(grids.items()):
        axes = figure.add_subplot(len(grids), 1, row + 1)
        engines = list(next(iter(grid.values())))
        width = 0.8 / len(engines)
        for i, engine in enumerate(engines):
            speeds = [r[engines[0]].milliseconds / r[engine].milliseconds for r in grid.values()]
            places = [n - 0.4 + (i + 0.5) * width for n in range(len(grid))]
            axes.bar(places, speeds, width, label=engine)
        axes.set_xticks(range(len(grid)), list(grid))
        axes.set(title=f"{threads} thread(s)", ylabel=f"speed over {engines[0]}'s")
        if row == 0:
            figure.legend(loc="outside lower center", ncols=len(engines))
    figure.savefig(path, dpi=80)
