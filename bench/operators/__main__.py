"""Measures how many of PyTorch's OpInfo entries compile and match eager."""

import argparse
import json
import multiprocessing
import os
import re
import sys
import tempfile
import traceback
from dataclasses import asdict
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import torch
from torch.testing._internal.common_methods_invocations import op_db

from operators.check import CRASHED, MATCHES, WRONG, Outcome, check, name_of
from operators.page import headline, page

_SECONDS = 300


def _serve(pipe: Connection, *settings: Any) -> None:
    while True:
        op = op_db[pipe.recv()]
        try:
            pipe.send(check(op, *settings))
        except Exception:
            pipe.send(Outcome(name_of(op), CRASHED, 0, traceback.format_exc()))


class _Worker:
    """A child process, so that a crash or a hang costs only its own op."""

    def __init__(self, *settings: Any) -> None:
        self._settings = settings
        self._start()

    def _start(self) -> None:
        context = multiprocessing.get_context("fork")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs, *self._settings), daemon=True)
        self._process.start()
        theirs.close()

    def check(self, position: int) -> Outcome:
        self._pipe.send(position)
        try:
            if self._pipe.poll(_SECONDS):
                outcome: Outcome = self._pipe.recv()
                return outcome
            why = f"no answer in {_SECONDS} s"
        except EOFError:
            why = "the process died"
        self._process.kill()
        self._process.join()
        self._start()
        return Outcome(name_of(op_db[position]), CRASHED, 0, why)


def main() -> None:
    parser = argparse.ArgumentParser("./dev bench operators", description=__doc__)
    parser.add_argument("--only", default="", metavar="REGEX", help="the entries to run")
    parser.add_argument("--samples", type=int, default=6, help="the most samples of one entry")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--dtype", default="float32")
    parser.add_argument("--json", type=Path, metavar="FILE", help="write each outcome here")
    parser.add_argument("--page", type=Path, metavar="FILE", help="write a Markdown page here")
    given = parser.parse_args()
    torch.set_num_threads(1)
    outcomes = []
    with tempfile.TemporaryDirectory(prefix="upraise-operators-") as cache:
        os.environ["UPRAISE_CACHE_DIR"] = cache
        worker = _Worker(getattr(torch, given.dtype), given.samples, given.seed)
        for position, op in enumerate(op_db):
            if re.search(given.only, name_of(op)):
                outcomes.append(outcome := worker.check(position))
                why = f"{outcome.samples} samples" if outcome.status == MATCHES else outcome.reason
                print(f"{outcome.name}: {outcome.status}: {why}", flush=True)
    print(headline(outcomes))
    if given.json:
        given.json.write_text(json.dumps([asdict(outcome) for outcome in outcomes], indent=1))
    if given.page:
        given.page.write_text(page(outcomes, given.samples))
    sys.exit(any(outcome.status in (WRONG, CRASHED) for outcome in outcomes))


if __name__ == "__main__":
    main()
