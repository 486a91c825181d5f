"""Upraise's decoder, compiled with an empty disk cache."""

import os
import tempfile
import time
from pathlib import Path

import torch

import upraise
from decode import checkpoint
from decode.engine import Engine, Ids, Logits
from decode.rows import LATE, PROMPT, Row
from models.worker import settle

_MEGABYTE = 2**20


class Ours(Engine):
    def __init__(self, name: str, row: Row, max_length: int, directory: Path) -> None:
        os.environ["UPRAISE_CACHE_DIR"] = tempfile.mkdtemp(dir=directory)
        # Threads that load weights would leave freed memory in heaps of their own.
        os.environ["HF_DEACTIVATE_ASYNC_LOAD"] = "1"
        torch.set_grad_enabled(False)
        torch.set_num_threads(1)
        # What transformers imports on its first load is no memory of the decoder's.
        checkpoint.load(name, row)
        self._resident_before = settle()
        model = checkpoint.load(name, row)
        super().__init__(model.config.vocab_size)
        needed = checkpoint.weight_bytes(model, row) + checkpoint.cache_bytes(model, LATE)
        self._needed_mb = needed / _MEGABYTE

        start = time.perf_counter()
        self._decoder = upraise.compile_decoder(model, max_length=max_length)
        # Whatever is put off until the first calls is part of compiling.
        self._advance(PROMPT)
        self._advance(1)
        self._compile_s = time.perf_counter() - start
        if self._decoder.report.cached:
            raise RuntimeError("the decoder came from the disk cache, so its time is not cold")

    def costs(self) -> dict[str, float]:
        """To be called when the cache is filled."""
        return {
            "compile_s": self._compile_s,
            "memory_mb": settle() - self._resident_before,
            "needed_mb": self._needed_mb,
            "prepared_mb": self._decoder.report.prepared_bytes / _MEGABYTE,
        }

    def save(self, folder: Path) -> None:
        self._decoder.save(folder)

    def use_threads(self, threads: int) -> None:
        torch.set_num_threads(threads)

    def _clear(self) -> None:
        self._decoder.reset()

    def _append(self, ids: Ids) -> Logits:
        return self._decoder(torch.from_numpy(ids[None]))[0].float().numpy()
