"""One engine with one model, in a process of its own.

Its memory is then its own, its caches start cold, and its threads are no other engine's.
"""

import contextlib
import ctypes
import gc
import multiprocessing
import os
import re
import tempfile
import time
import warnings
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any


def _megabytes(field: str) -> float:
    found = re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())
    assert found
    return int(found[1]) / 1024


def _settle() -> float:
    """Gives freed memory back, and starts a new peak. Returns what is resident."""
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")
    return _megabytes("VmRSS")


def _serve(pipe: Connection, model_name: str, engine: str, directory: str) -> None:
    os.environ["TORCHINDUCTOR_CACHE_DIR"] = os.environ["UPRAISE_CACHE_DIR"] = directory
    warnings.simplefilter("ignore")
    import torch

    from models.engines import ENGINES
    from models.zoo import MODELS, load

    torch.set_grad_enabled(False)
    torch.set_num_threads(1)
    model = MODELS[model_name]
    before = _settle()
    torch.manual_seed(0)
    module, inputs = load(model), model.make_inputs()
    expected = module(*inputs)

    start = time.perf_counter()
    load_engine = ENGINES[engine](module, inputs, Path(directory))
    run = load_engine(1)
    run()
    seconds = time.perf_counter() - start
    del module
    _settle()
    for _ in range(2):
        run()
    pipe.send({"compile_s": seconds, "memory_mb": _megabytes("VmHWM") - before})

    for command, number in iter(pipe.recv, None):
        if command == "threads":
            del run
            run = load_engine(number)
            difference = (torch.as_tensor(run()) - expected).abs().max()
            pipe.send(float(difference / expected.abs().max()))
            continue
        # The first call wakes the threads, and takes the caches back from the other engines.
        run()
        times = []
        for _ in range(number):
            start = time.perf_counter()
            run()
            times.append((time.perf_counter() - start) * 1e3)
        # Idle threads spin for a while, and would slow the next engine.
        time.sleep(0.05)
        pipe.send(times)


class Worker:
    def __init__(self, model: str, engine: str) -> None:
        context = multiprocessing.get_context("spawn")
        self._name = f"{engine} on {model}"
        self._directory = tempfile.TemporaryDirectory(prefix="upraise-bench-")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(
            target=_serve, args=(theirs, model, engine, self._directory.name)
        )
        self._process.start()
        theirs.close()
        self.costs: dict[str, float] = self._answer()

    def _answer(self) -> Any:
        try:
            return self._pipe.recv()
        except EOFError:
            raise RuntimeError(f"{self._name} failed") from None

    def use_threads(self, threads: int) -> float:
        """Returns the largest difference from eager, over the largest output."""
        self._pipe.send(("threads", threads))
        return float(self._answer())

    def milliseconds(self, calls: int) -> list[float]:
        self._pipe.send(("time", calls))
        return list(self._answer())

    def close(self) -> None:
        # A killed process leaves its semaphores behind, so it first gets time to end.
        with contextlib.suppress(OSError):
            self._pipe.send(None)
        self._process.join(timeout=10)
        self._process.kill()
        self._process.join()
        self._directory.cleanup()
