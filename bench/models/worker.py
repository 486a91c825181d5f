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


def settle() -> float:
    """Gives freed memory back, and starts a new peak. Returns what is resident."""
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")
    return _megabytes("VmRSS")


def _serve(pipe: Connection, name: str, precision: str, engine_name: str, directory: str) -> None:
    os.environ["TORCHINDUCTOR_CACHE_DIR"] = os.environ["UPRAISE_CACHE_DIR"] = directory
    warnings.simplefilter("ignore")
    import torch

    from models.accuracy import Reference
    from models.engines import ENGINES, OURS, Job
    from models.precisions import narrowed, narrowed_inputs
    from models.zoo import MODELS, load

    torch.set_grad_enabled(False)
    torch.set_num_threads(1)
    model, engine = MODELS[name], ENGINES[engine_name]
    before = settle()
    torch.manual_seed(0)
    module = load(model)
    reference = Reference(model, module, precision)
    if not engine.reads_onnx:
        module = narrowed(module, model, precision)
        reference.inputs = [narrowed_inputs(each, precision) for each in reference.inputs]
    job = Job(model, precision, module, reference.inputs[0], Path(directory))
    inputs, facts = job.inputs, {}
    if engine_name == OURS and precision != "f32":
        facts["eager_error"] = reference.error(ENGINES["eager"].compile(job)(1))

    start = time.perf_counter()
    load_engine = engine.compile(job)
    run = load_engine(1)
    run(inputs)
    facts["compile_s"] = time.perf_counter() - start
    del module, job
    settle()
    for _ in range(2):
        run(inputs)
    pipe.send({**facts, "memory_mb": _megabytes("VmHWM") - before})

    for command, number in iter(pipe.recv, None):
        if command == "threads":
            del run
            run = load_engine(number)
            pipe.send(reference.error(run))
            continue
        # The first call wakes the threads, and takes the caches back from the other engines.
        run(inputs)
        times = []
        for _ in range(number):
            start = time.perf_counter()
            run(inputs)
            times.append((time.perf_counter() - start) * 1e3)
        # Idle threads spin for a while, and would slow the next engine.
        time.sleep(0.05)
        pipe.send(times)


class Worker:
    def __init__(self, model: str, precision: str, engine: str) -> None:
        context = multiprocessing.get_context("spawn")
        self._name = f"{engine} on {model} in {precision}"
        self._directory = tempfile.TemporaryDirectory(prefix="upraise-bench-")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(
            target=_serve, args=(theirs, model, precision, engine, self._directory.name)
        )
        self._process.start()
        theirs.close()
        try:
            self.facts: dict[str, float] = self._answer()
        except RuntimeError:
            self.close()
            raise

    def _answer(self) -> Any:
        try:
            return self._pipe.recv()
        except EOFError:
            raise RuntimeError(f"{self._name} failed") from None

    def use_threads(self, threads: int) -> float:
        """Returns the error against the f32 model."""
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
