"""A saved decoder, as a C program opens it."""

import ctypes
import os
import time
from pathlib import Path


class Deployed:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def open_seconds(self) -> float:
        """With the loading of the runtime, which only a process's first call pays for."""
        error = ctypes.create_string_buffer(512)
        start = time.perf_counter()
        runtime = ctypes.CDLL(str(self._folder / "libUpraiseRuntime.so"))
        runtime.upraiseOpen.restype = ctypes.c_void_p
        decoder = runtime.upraiseOpen(os.fsencode(self._folder), error)
        seconds = time.perf_counter() - start
        if not decoder:
            raise RuntimeError(f"upraiseOpen: {error.value.decode(errors='replace')}")
        runtime.upraiseUnload(ctypes.c_void_p(decoder))
        return seconds
