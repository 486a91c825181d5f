"""Times our compiler beside its peers on real models. The engines take turns."""

import argparse
import contextlib
import dataclasses
import json
import statistics
import sys
from collections.abc import Iterator
from pathlib import Path

from models.engines import ENGINES, OURS
from models.report import Result, plot, tables
from models.worker import Worker
from models.zoo import MODELS, TOLERANCE

CALLS_A_TURN = 2


def measure(model: str, options: argparse.Namespace) -> Iterator[Result]:
    with contextlib.ExitStack() as stack:
        workers = {}
        for engine in options.engines:
            print(f"{model}: compiling with {engine} ...", file=sys.stderr, flush=True)
            workers[engine] = stack.enter_context(contextlib.closing(Worker(model, engine)))
        for threads in options.threads:
            errors = {engine: worker.use_threads(threads) for engine, worker in workers.items()}
            times: dict[str, list[float]] = {engine: [] for engine in workers}
            for _ in range(options.rounds):
                for engine, worker in workers.items():
                    times[engine] += worker.milliseconds(CALLS_A_TURN)
            for engine, worker in workers.items():
                median = statistics.median(times[engine])
                yield Result(model, engine, threads, median, errors[engine], **worker.costs)


def write(results: list[Result], directory: Path) -> None:
    records = [dataclasses.asdict(result) for result in results]
    (directory / "results.json").write_text(json.dumps(records, indent=1))
    (directory / "results.md").write_text(tables(results))
    plot(results, directory / "speed.png")


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench models", description=__doc__)
    parser.add_argument("--models", nargs="+", choices=MODELS, default=list(MODELS))
    parser.add_argument("--engines", nargs="+", choices=ENGINES, default=list(ENGINES))
    parser.add_argument("--threads", nargs="+", type=positive, default=[1, 2])
    parser.add_argument("--rounds", type=positive, default=10, help="turns for each engine")
    parser.add_argument("--output", type=Path, default=Path("build/bench/models"))
    options = parser.parse_args()

    options.output.mkdir(parents=True, exist_ok=True)
    results: list[Result] = []
    for model in options.models:
        try:
            results += measure(model, options)
        except RuntimeError as error:
            sys.exit(f"error: {error}")
        # A whole run is long, so one that stops early keeps what it has.
        write(results, options.output)
    print(f"{tables(results)}\nThe JSON, these tables and a plot are in {options.output}")
    if any(each.engine == OURS and not each.error <= TOLERANCE for each in results):
        sys.exit(f"error: a model differs from eager by more than {TOLERANCE}")


if __name__ == "__main__":
    main()
