"""Measures how many of PyTorch's OpInfo entries compile and match eager, and how fast they run."""

import argparse
import gc
import json
import logging
import multiprocessing
import os
import re
import sys
import tempfile
import traceback
from collections.abc import Iterator
from multiprocessing.connection import Connection
from pathlib import Path

import torch
from torch.testing._internal.common_methods_invocations import op_db

from operators.check import CRASHED, MATCHES, Outcome, Sweep, check, key_of, name_of
from operators.page import DTYPES, headline, page, speed
from operators.timing import time_entries

_SECONDS = 300
# The samples of one model. What export proves of dynamic sizes grows faster than their number.
_STATIC_BATCH, _DYNAMIC_BATCH = 32, 10

_Task = tuple[int, torch.dtype]
"""An entry, by its position in the database."""


def _serve(pipe: Connection, sweep: Sweep) -> None:
    while True:
        entries = [(op_db[position], dtype) for position, dtype in pipe.recv()]
        try:
            pipe.send((time_entries if sweep.timed else check)(entries, sweep))
        except Exception:
            pipe.send(traceback.format_exc())


class _Worker:
    """A child process, so that a crash or a hang costs only its own op."""

    def __init__(self, sweep: Sweep) -> None:
        self._sweep = sweep
        self._start()

    def _start(self) -> None:
        context = multiprocessing.get_context("fork")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs, self._sweep), daemon=True)
        self._process.start()
        theirs.close()

    def _ask(self, tasks: list[_Task]) -> list[Outcome] | str:
        """A text says why there are no outcomes."""
        self._pipe.send(tasks)
        try:
            if self._pipe.poll(_SECONDS):
                answer: list[Outcome] | str = self._pipe.recv()
                return answer
            why = f"no answer in {_SECONDS} s"
        except EOFError:
            why = "the process died"
        self._process.kill()
        self._process.join()
        self._start()
        return why

    def check(self, tasks: list[_Task]) -> list[Outcome]:
        if not isinstance(answer := self._ask(tasks), str):
            return answer
        if len(tasks) > 1:
            return self.check(tasks[: len(tasks) // 2]) + self.check(tasks[len(tasks) // 2 :])
        ((position, dtype),) = tasks
        return [Outcome.of((op_db[position], dtype), self._sweep, CRASHED, 0, answer)]


def _batches(tasks: list[_Task], sweep: Sweep) -> Iterator[list[_Task]]:
    size = max((_DYNAMIC_BATCH if sweep.dynamic else _STATIC_BATCH) // sweep.samples, 1)
    size = 1 if sweep.timed else size
    return (tasks[start : start + size] for start in range(0, len(tasks), size))


def _dtypes(names: str) -> list[torch.dtype]:
    chosen = DTYPES if names == "all" else names.split(",")
    if unknown := [name for name in chosen if name not in DTYPES]:
        raise argparse.ArgumentTypeError(f"'{unknown[0]}' is none of {', '.join(DTYPES)}")
    return [getattr(torch, name) for name in chosen]


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("./dev bench operators", description=__doc__)
    add = parser.add_argument
    add("--only", default="", metavar="REGEX", help="the entries to run")
    add("--samples", type=int, default=6, help="the most samples of one entry")
    add("--seed", type=int, default=0)
    add("--dtype", type=_dtypes, default="float32", help="names with commas between, or 'all'")
    add("--dynamic", action="store_true", help="make each size dynamic, and call at others too")
    add("--time", action="store_true", help="time one large sample of each entry beside eager")
    add("--json", type=Path, metavar="FILE", help="add each outcome to those in this file")
    add("--again", action="store_true", help="run only what is wrong, crashed or missing in --json")
    add("--page", type=Path, metavar="FILE", help="write a Markdown page of all outcomes here")
    given = parser.parse_args()
    if given.again and not given.json:
        parser.error("--again needs --json")
    return given


def _details(outcome: Outcome) -> str:
    if outcome.seconds:
        return f"{outcome.slowdown:.2f}x eager's time, on {outcome.shapes}"
    return f"{outcome.samples} samples" if outcome.status == MATCHES else outcome.reason


def main() -> None:
    given = _arguments()
    sweep = Sweep(1 if given.time else given.samples, given.seed, given.dynamic, given.time)
    stored = json.loads(given.json.read_text()) if given.json and given.json.exists() else []
    known = {outcome.key: outcome for outcome in (Outcome(**each) for each in stored)}
    # Only for f32 does the page list the entries that eager lacks.
    keys = {
        (position, dtype): key_of((op, dtype), sweep)
        for position, op in enumerate(op_db)
        for dtype in given.dtype
        if re.search(given.only, name_of(op))
        and (dtype == torch.float32 or dtype in op.supported_dtypes("cpu"))
    }
    settled = {key for key, outcome in known.items() if given.again and not outcome.is_fault}
    torch.set_num_threads(1)
    # Export warns of each size of 0 or 1 that is `Dim.AUTO`.
    logging.disable(logging.WARNING)
    # Otherwise each collection walks all of the database.
    gc.freeze()
    with tempfile.TemporaryDirectory(prefix="upraise-operators-") as cache:
        os.environ["UPRAISE_CACHE_DIR"] = cache
        worker = _Worker(sweep)
        for tasks in _batches([task for task, key in keys.items() if key not in settled], sweep):
            for each in worker.check(tasks):
                known[each.key] = each
                print(f"{each.name} {each.dtype}: {each.status}: {_details(each)}", flush=True)
            if given.json:
                given.json.write_text(json.dumps([vars(each) for each in known.values()]))
    outcomes = [known[key] for key in keys.values()]
    print(speed(outcomes) if sweep.timed else headline(outcomes))
    if given.page:
        given.page.write_text(page(list(known.values())))
    sys.exit(any(outcome.is_fault for outcome in outcomes))


if __name__ == "__main__":
    main()
