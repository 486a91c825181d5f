"""Looks for miscompiles with random programs, for gaps in the checks with mutated rules, for
faults in the readers of files with libFuzzer, and for DRR that mlir-tblgen compiles differently."""

import argparse
import functools
import os
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from fuzz import mutants, programs
from fuzz.drr import compare
from fuzz.readers import run as readers
from support.tools import BUILD

BATCH = 50


def hunt_programs(pool, seeds, options):
    hunt, suffix = functools.partial(programs.hunt, route=options.target), "mlir"
    if options.target == "models":
        # The other targets should not wait for PyTorch.
        from fuzz import models

        hunt, suffix = models.hunt, "py"
    batches = [seeds[i : i + BATCH] for i in range(0, len(seeds), BATCH)]
    counts, failures = Counter(), 0
    for batch, findings in zip(batches, pool.map(hunt, batches), strict=True):
        counts, failures = counts + findings.counts, failures + len(findings.files)
        for i, text in enumerate(findings.files):
            options.output.mkdir(parents=True, exist_ok=True)
            path = options.output / f"{options.target}-{batch.start}-{i}.{suffix}"
            path.write_text(text)
            print(f"{path}: error: a program that Upraise gets wrong")
        listing = "".join(f"{count} {what}, " for what, count in sorted(counts.items()))
        print(f"Up to seed {batch.stop}: {listing}{failures} faults", flush=True)
    return failures


def hunt_mutants(pool, seeds, _options):
    caught = Counter()
    for mutant, catcher in pool.map(
        mutants.judge, seeds[: len(mutants.every_mutant()) - seeds.start]
    ):
        caught[catcher] += 1
        print(f"{mutant}: caught by {catcher}", flush=True)
    print(", ".join(f"{count} caught by {catcher}" for catcher, count in caught.items()))
    return caught["nothing"]


def hunt_readers(pool, _seeds, options):
    fuzz = functools.partial(readers.fuzz, seconds=options.seconds, output=options.output)
    failures = 0
    for has_failed, summary in pool.map(fuzz, readers.NAMES):
        failures += has_failed
        print(summary, flush=True)
    return failures


def hunt_drr(pool, seeds, options):
    batches = [seeds[i : i + 5] for i in range(0, len(seeds), 5)]
    hunt, failures = functools.partial(compare.hunt, output=options.output), 0
    for batch, faults in zip(batches, pool.map(hunt, batches), strict=True):
        failures += len(faults)
        print(*faults, f"Up to seed {batch.stop}: {failures} faults", sep="\n", flush=True)
    return failures


def main():
    parser = argparse.ArgumentParser("./dev fuzz", description=__doc__)
    parser.add_argument("target", choices=[*programs.ROUTES, "drr", "models", "mutants", "readers"])
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=1000, help="how many seeds")
    parser.add_argument("--seconds", type=int, default=60, help="for each reader")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--output", type=Path, default=BUILD / "fuzz", help="for shrunk programs")
    options = parser.parse_args()
    hunts = {"drr": hunt_drr, "mutants": hunt_mutants, "readers": hunt_readers}
    hunt = hunts.get(options.target, hunt_programs)
    with ProcessPoolExecutor(options.jobs) as pool:
        sys.exit(bool(hunt(pool, range(options.first, options.first + options.count), options)))


if __name__ == "__main__":
    main()
