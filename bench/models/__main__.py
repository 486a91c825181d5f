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
from models.precisions import DEFAULT_MODELS, NARROW_TOLERANCE
from models.report import Result, plots, tables
from models.worker import Worker
from models.zoo import MODELS, TOLERANCE

CALLS_A_TURN = 2


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def measure(model: str, precision: str, options: argparse.Namespace) -> Iterator[Result]:
    with contextlib.ExitStack() as stack:
        workers = {}
        for engine in options.engines:
            if ENGINES[engine].lacks == precision:
                continue
            say(f"{model} in {precision}: compiling with {engine} ...")
            try:
                worker = Worker(model, precision, engine)
                workers[engine] = stack.enter_context(contextlib.closing(worker))
            except RuntimeError as error:
                if ENGINES[engine].may_fail != precision:
                    raise
                say(f"  {error}, and is left out")
        for threads in options.threads:
            errors = {engine: worker.use_threads(threads) for engine, worker in workers.items()}
            times: dict[str, list[float]] = {engine: [] for engine in workers}
            for _ in range(options.rounds):
                for engine, worker in workers.items():
                    times[engine] += worker.milliseconds(CALLS_A_TURN)
            for engine, worker in workers.items():
                median = statistics.median(times[engine])
                yield Result(
                    model, precision, engine, threads, median, errors[engine], **worker.facts
                )


def write(results: list[Result], directory: Path) -> None:
    records = [dataclasses.asdict(result) for result in results]
    (directory / "results.json").write_text(json.dumps(records, indent=1))
    (directory / "results.md").write_text(tables(results))
    plots(results, directory)


def faults(results: list[Result]) -> Iterator[str]:
    for each in (each for each in results if each.engine == OURS):
        if each.precision == "f32" and not each.error <= TOLERANCE:
            yield f"error: {each.model} differs from eager by more than {TOLERANCE}"
        elif each.precision != "f32" and not each.error_over_eagers <= NARROW_TOLERANCE:
            name = f"{each.model} in {each.precision}"
            yield f"error: {name} has over {NARROW_TOLERANCE} times the error of eager"


def precisions(text: str) -> list[str]:
    names = list(dict.fromkeys(text.split(",")))
    if unknown := [name for name in names if name not in DEFAULT_MODELS]:
        raise argparse.ArgumentTypeError(f"'{unknown[0]}' is none of {', '.join(DEFAULT_MODELS)}")
    return names


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench models", description=__doc__)
    parser.add_argument(
        "--precision", type=precisions, default=["f32"], help="some of f32,bf16,int8"
    )
    parser.add_argument("--models", nargs="+", choices=MODELS, help="each precision has a default")
    parser.add_argument("--engines", nargs="+", choices=ENGINES, default=list(ENGINES))
    parser.add_argument("--threads", nargs="+", type=positive, default=[1, 2])
    parser.add_argument("--rounds", type=positive, default=10, help="turns for each engine")
    parser.add_argument("--output", type=Path, default=Path("build/bench/models"))
    options = parser.parse_args()

    options.output.mkdir(parents=True, exist_ok=True)
    results: list[Result] = []
    for precision in options.precision:
        for model in options.models or DEFAULT_MODELS[precision]:
            try:
                results += measure(model, precision, options)
            except RuntimeError as error:
                sys.exit(f"error: {error}")
            # A whole run is long, so one that stops early keeps what it has.
            write(results, options.output)
    print(f"{tables(results)}\nThe JSON, these tables and the plots are in {options.output}")
    if messages := dict.fromkeys(faults(results)):
        sys.exit("\n".join(messages))


if __name__ == "__main__":
    main()
