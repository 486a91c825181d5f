"""Times many small architectures beside eager and frozen Inductor, to find the slow kinds."""

import argparse
import dataclasses
import json
import logging
import multiprocessing
import os
import sys
import tempfile
import warnings
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import torch
import transformers

from models.__main__ import positive
from models.zoo import TOLERANCE
from zoo import handwritten, libraries
from zoo.measure import PEERS, Result, measure

ARCHITECTURES = libraries.ARCHITECTURES | handwritten.ARCHITECTURES
SHAPES = ("static", "dynamic")


def _header(peers: Sequence[str]) -> str:
    titles = ["Model", "Sizes", "Error", "Compiling, s", "Untuned", "Callbacks", "ms"]
    titles += [f"Speed over {peer}" for peer in peers]
    return f"| {' | '.join(titles)} |\n|---|---|{'--:|' * (len(titles) - 2)}"


def _row(result: Result) -> str:
    cells = [
        result.model,
        SHAPES[result.is_dynamic],
        f"{result.error:.0e}",
        f"{result.compile_seconds:.0f}",
        f"{result.untuned_share:.0%}",
        str(len(result.callbacks)),
        f"{result.milliseconds:.2f}",
        *(f"{speedup:.2f}x" if speedup else "fails" for speedup in result.speedups.values()),
    ]
    return f"| {' | '.join(cells)} |"


def _measure(name: str, shapes: str, options: argparse.Namespace) -> Result:
    torch.set_num_threads(options.threads)
    torch.set_grad_enabled(False)
    return measure(name, ARCHITECTURES[name], shapes == "dynamic", options.peers, options.rounds)


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench zoo", description=__doc__)
    add = parser.add_argument
    add("--models", nargs="+", choices=ARCHITECTURES, default=list(ARCHITECTURES))
    add("--shapes", nargs="+", choices=SHAPES, default=SHAPES)
    add("--peers", nargs="+", choices=PEERS, default=PEERS)
    add("--threads", type=positive, default=1)
    add("--rounds", type=positive, default=15, help="turns for each engine")
    add("--output", type=Path, default=Path("build/bench/zoo"))
    return parser.parse_args()


def main() -> None:
    options = _arguments()
    options.output.mkdir(parents=True, exist_ok=True)
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    transformers.logging.set_verbosity_error()
    lines, records, faults = [_header(options.peers)], [], []
    print(lines[0], flush=True)
    for name in options.models:
        for shapes in options.shapes:
            # In a process of its own, a model starts cold, and a crash costs no other's result.
            with (
                tempfile.TemporaryDirectory(prefix="upraise-zoo-") as cache,
                ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool,
            ):
                os.environ["UPRAISE_CACHE_DIR"] = cache
                outcome = pool.submit(_measure, name, shapes, options)
            if error := outcome.exception():
                print(f"{name}, {shapes}: {type(error).__name__}: {error}", file=sys.stderr)
                faults.append(f"error: {name}, {shapes}: it has failed")
                continue
            result = outcome.result()
            if not result.error <= TOLERANCE:
                faults.append(f"error: {name}, {shapes}: over {TOLERANCE} from eager")
            lines.append(_row(result))
            records.append(dataclasses.asdict(result))
            print(lines[-1], flush=True)
            (options.output / f"{name}-{shapes}.txt").write_text(result.profile)
            (options.output / "results.md").write_text("\n".join([*lines, ""]))
            (options.output / "results.json").write_text(json.dumps(records, indent=1))
    print(f"\nThis table, its JSON and each model's profile are in {options.output}")
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
