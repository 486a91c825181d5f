"""The tables and the plots of a run."""

import statistics
from dataclasses import dataclass
from pathlib import Path

from models.engines import OURS
from models.zoo import TOLERANCE


@dataclass(frozen=True)
class Result:
    model: str
    precision: str
    engine: str
    threads: int
    milliseconds: float
    error: float
    compile_s: float
    memory_mb: float
    eager_error: float | None = None
    """Beside our result in a narrow precision: that of the same model in eager."""

    @property
    def error_over_eagers(self) -> float:
        assert self.eager_error is not None
        return self.error / max(self.eager_error, TOLERANCE)


Grid = dict[str, dict[str, Result]]


def _grids(results: list[Result]) -> dict[str, dict[int, Grid]]:
    """By precision, threads, model and engine."""
    grids: dict[str, dict[int, Grid]] = {}
    for each in results:
        grid = grids.setdefault(each.precision, {}).setdefault(each.threads, {})
        grid.setdefault(each.model, {})[each.engine] = each
    return grids


def speed_up(row: dict[str, Result]) -> float | None:
    """Over the fastest peer."""
    peers = [each.milliseconds for engine, each in row.items() if engine != OURS]
    return min(peers) / row[OURS].milliseconds if peers and OURS in row else None


def _engines(grid: Grid) -> list[str]:
    return list(dict.fromkeys(engine for row in grid.values() for engine in row))


def _table(title: str, grid: Grid, field: str, form: str) -> list[list[str]]:
    def cell(result: Result | None) -> str:
        return format(getattr(result, field), form) if result else "Failed"

    engines = _engines(grid)
    return [[title, *engines]] + [
        [model, *(cell(row.get(engine)) for engine in engines)] for model, row in grid.items()
    ]


def markdown(rows: list[list[str]]) -> str:
    return "".join(f"| {' | '.join(r)} |\n" for r in [rows[0], ["---"] * len(rows[0]), *rows[1:]])


def _errors(grid: Grid, precision: str) -> list[list[str]]:
    if precision == "f32":
        return _table("Error", grid, "error", ".0e")
    rows = _table("RMS error against f32", grid, "error", ".4f")
    if OURS not in _engines(grid):
        return rows
    cells = ["Ours over eager's", *(f"{row[OURS].error_over_eagers:.2f}x" for row in grid.values())]
    return [[*row, cell] for row, cell in zip(rows, cells, strict=True)]


def _section(precision: str, grids: dict[int, Grid]) -> str:
    parts = []
    for threads, grid in grids.items():
        rows = _table(f"ms on {threads} thread(s)", grid, "milliseconds", ".1f")
        ratios = [ratio for row in grid.values() if (ratio := speed_up(row))]
        if len(ratios) == len(grid):
            rows.append(["Geometric mean"] + [""] * (len(rows[0]) - 1))
            cells = [f"{r:.2f}x" for r in [*ratios, statistics.geometric_mean(ratios)]]
            rows = [[*row, cell] for row, cell in zip(rows, ["Speed-up", *cells], strict=True)]
        parts.append(rows)
    first = next(iter(grids.values()))
    parts.append(_table("Compilation, s", first, "compile_s", ".1f"))
    parts.append(_table("Memory, MB", first, "memory_mb", ".0f"))
    parts.append(_errors(first, precision))
    return "\n".join([f"## {precision}\n", *map(markdown, parts)])


def tables(results: list[Result]) -> str:
    return "\n".join(_section(precision, grids) for precision, grids in _grids(results).items())


def _plot(precision: str, grids: dict[int, Grid], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 3 * len(grids)), layout="constrained")
    for row, (threads, grid) in enumerate(grids.items()):
        axes = figure.add_subplot(len(grids), 1, row + 1)
        engines = _engines(grid)
        width = 0.8 / len(engines)
        for i, engine in enumerate(engines):
            speeds = [
                r[engines[0]].milliseconds / r[engine].milliseconds
                if {engines[0], engine} <= r.keys()
                else 0
                for r in grid.values()
            ]
            places = [n - 0.4 + (i + 0.5) * width for n in range(len(grid))]
            axes.bar(places, speeds, width, label=engine)
        axes.set_xticks(range(len(grid)), list(grid))
        axes.set(title=f"{precision}, {threads} thread(s)", ylabel=f"speed over {engines[0]}'s")
        if row == 0:
            figure.legend(loc="outside lower center", ncols=len(engines))
    figure.savefig(path, dpi=80)


def plots(results: list[Result], directory: Path) -> None:
    for precision, grids in _grids(results).items():
        _plot(precision, grids, directory / f"speed-{precision}.png")
