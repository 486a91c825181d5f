"""Runs one row. The engines take turns, and nothing else runs while one is timed."""

import contextlib
import statistics
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from decode import reference
from decode.engine import Logits
from decode.result import FLASH_ATTENTION, OURS, Result, Timing
from decode.rows import CACHE, CACHE_SIZE_ROW, LARGE_CACHE, LATE, PROMPT, ROWS, SMALL_CACHE
from decode.worker import Worker
from models.__main__ import say

# llama.cpp's rounding of activations moves the logits by up to 0.06, and unpermuted heads by 0.8.
_PEER_TOLERANCE = 0.2
_OPENINGS = 3


@dataclass(frozen=True)
class Settings:
    model: str
    threads: list[int]
    rounds: int
    directory: Path


def _ours(row: str, max_length: int, settings: Settings) -> Worker:
    say(f"{row}: compiling with a cache of {max_length:,} ...")
    return Worker("decode.ours:Ours", settings.model, ROWS[row], max_length, settings.directory)


def _interleave(workers: dict[str, Worker], turn: str, threads: int, rounds: int) -> list[Timing]:
    times: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for worker in workers.values():
        worker.call("use_threads", threads)
    for _ in range(rounds):
        for engine, worker in workers.items():
            for cell, milliseconds in worker.call(turn).items():
                times[cell][engine] += milliseconds
    return [
        Timing(cell, threads, {engine: statistics.median(each) for engine, each in runs.items()})
        for cell, runs in times.items()
    ]


def _logits(worker: Worker, prompt: int, threads: int) -> Logits:
    worker.call("use_threads", threads)
    return worker.call("logits", prompt)


def _peer_distance(peers: list[Worker], expected: Logits, threads: int) -> float:
    distances = [reference.distance(_logits(peer, PROMPT, threads), expected) for peer in peers]
    if not (distance := float(np.max(distances))) <= _PEER_TOLERANCE:
        raise RuntimeError(f"llama.cpp computes another model: it is {distance:.2f} from eager")
    return distance


def _open_seconds(ours: Worker, directory: Path) -> float:
    with tempfile.TemporaryDirectory(dir=directory) as parent:
        ours.call("save", folder := Path(parent) / "decoder")
        times = []
        for _ in range(_OPENINGS):
            with Worker("decode.deployed:Deployed", folder) as worker:
                times.append(worker.call("open_seconds"))
    return statistics.median(times)


def _cache_size_ratio(row: str, settings: Settings) -> float:
    with _ours(row, SMALL_CACHE, settings) as small, _ours(row, LARGE_CACHE, settings) as large:
        timings = _interleave({"small": small, "large": large}, "early_turn", 1, settings.rounds)
    token = next(each.milliseconds for each in timings if each.cell == "token")
    return token["large"] / token["small"]


def measure(row: str, settings: Settings) -> Result:
    model, most_threads = settings.model, max(settings.threads)
    say(f"{row}: writing the model for llama.cpp ...")
    path, expected = reference.peer_model(model, ROWS[row].peer_format, settings.directory)
    with contextlib.ExitStack() as stack:
        peers = {
            name: stack.enter_context(Worker("decode.peer:Peer", path, flash))
            for name, flash in FLASH_ATTENTION.items()
        }
        peer_distance = _peer_distance(list(peers.values()), expected, most_threads)
        ours = stack.enter_context(_ours(row, CACHE, settings))
        workers = {OURS: ours, **peers}

        say(f"{row}: timing ...")
        timings, early_logits = [], []
        for threads in settings.threads:
            early_logits.append(_logits(ours, PROMPT, threads))
            timings += _interleave(workers, "early_turn", threads, settings.rounds)
        late_logits = {name: _logits(each, LATE, most_threads) for name, each in workers.items()}
        costs = ours.call("costs")
        for threads in settings.threads:
            timings += _interleave(workers, "late_turn", threads, settings.rounds)
        open_s = _open_seconds(ours, settings.directory)

    say(f"{row}: comparing with eager ...")
    return Result(
        row,
        timings,
        # Unlike `max`, NumPy's keeps a NaN.
        error=float(np.max([reference.error(model, row, PROMPT, each) for each in early_logits])),
        late_error=reference.error(model, row, LATE, late_logits[OURS]),
        peer_distance=peer_distance,
        open_s=open_s,
        cache_size_ratio=_cache_size_ratio(row, settings) if row == CACHE_SIZE_ROW else None,
        **costs,
    )
