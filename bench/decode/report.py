"""The tables and the plot of a run."""

from pathlib import Path

from decode import targets
from decode.result import FLASH_ATTENTION, OURS, Result, Timing
from decode.rows import CELLS, LARGE_CACHE, LATE, ROWS, SMALL_CACHE
from models.report import markdown

Table = list[list[str]]


def _thread_counts(results: list[Result]) -> list[int]:
    return sorted({timing.threads for result in results for timing in result.timings})


def _timing(result: Result, cell: str, threads: int) -> Timing:
    return next(each for each in result.timings if (each.cell, each.threads) == (cell, threads))


def _label(result: Result) -> str:
    return f"{result.row} against {ROWS[result.row].peer_format}"


def _speeds(results: list[Result], threads: int) -> Table:
    peers = [f"llama.cpp, {attention} attention" for attention in FLASH_ATTENTION]
    table = [[f"ms on {threads} thread(s)", "Work", OURS, *peers, "Speed-up"]]
    for result in results:
        for cell, title in CELLS.items():
            timing = _timing(result, cell, threads)
            times = [f"{timing.milliseconds[each]:.2f}" for each in (OURS, *FLASH_ATTENTION)]
            table.append([_label(result), title, *times, str(targets.speed_up(result, timing))])
    return table


def _costs(results: list[Result]) -> Table:
    header = ["Costs", "Cold compilation", "Opening", "Memory over weights and cache"]
    return [[*header, "Memory, MB", "Weights and cache, MB", "Prepared weights, MB"]] + [
        [
            each.row,
            *map(str, targets.costs(each)),
            *(f"{size:.0f}" for size in (each.memory_mb, each.needed_mb, each.prepared_mb)),
        ]
        for each in results
    ]


def _cache_sizes(results: list[Result]) -> Table:
    return [["Size of the cache", f"A token with {LARGE_CACHE:,} over one with {SMALL_CACHE}"]] + [
        [each.row, str(check)] for each in results for check in targets.cache_size(each)
    ]


def _errors(results: list[Result]) -> Table:
    def measure(result: Result) -> str:
        if ROWS[result.row].activations == "f32":
            return "Largest difference from eager, over the largest logit"
        return "RMS distance from f32, over eager's"

    header = ["Error", "Measure", "After the prompt", f"At {LATE:,}"]
    return [[*header, "llama.cpp's RMS distance from eager on its weights"]] + [
        [each.row, measure(each), *map(str, targets.errors(each)), f"{each.peer_distance:.1e}"]
        for each in results
    ]


def tables(results: list[Result]) -> str:
    parts = [_speeds(results, threads) for threads in _thread_counts(results)]
    parts += [_costs(results), _cache_sizes(results), _errors(results)]
    missed = sum(map(targets.missed, results))
    verdict = f"{missed} target(s) missed.\n" if missed else "All these targets hold.\n"
    return "\n".join([*(markdown(part) for part in parts if len(part) > 1), verdict])


def plot(results: list[Result], path: Path) -> None:
    from matplotlib.figure import Figure

    counts, width = _thread_counts(results), 0.8 / len(CELLS)
    figure = Figure(figsize=(9, 3 * len(counts)), layout="constrained")
    for index, threads in enumerate(counts):
        axes = figure.add_subplot(len(counts), 1, index + 1)
        axes.axhline(1, color="gray", linewidth=0.8)
        marks = []
        for i, (cell, title) in enumerate(CELLS.items()):
            checks = [targets.speed_up(each, _timing(each, cell, threads)) for each in results]
            places = [n - 0.4 + (i + 0.5) * width for n in range(len(results))]
            axes.bar(places, [check.value for check in checks], width, label=title)
            marks += [
                (check.target, place - width / 2, place + width / 2)
                for check, place in zip(checks, places, strict=True)
                if check.target
            ]
        heights, starts, ends = zip(*marks, strict=True)
        axes.hlines(heights, starts, ends, color="black", label="Target")
        axes.set_xticks(range(len(results)), list(map(_label, results)))
        axes.set(title=f"{threads} thread(s)", ylabel="speed over llama.cpp's")
        if index == 0:
            figure.legend(loc="outside lower center", ncols=len(CELLS) + 1)
    figure.savefig(path, dpi=80)
