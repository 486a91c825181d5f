"""An object in a process of its own, where its memory and threads are no other engine's."""

import contextlib
import multiprocessing
import pkgutil
import time
import warnings
from multiprocessing.connection import Connection
from typing import Any, Self


def _serve(pipe: Connection, class_name: str, arguments: tuple[Any, ...]) -> None:
    warnings.simplefilter("ignore")
    served = pkgutil.resolve_name(class_name)(*arguments)
    pipe.send(None)
    for method, values in iter(pipe.recv, None):
        pipe.send(getattr(served, method)(*values))


class Worker:
    def __init__(self, class_name: str, *arguments: Any) -> None:
        """The class comes by name, so that only its own process loads its libraries."""
        context = multiprocessing.get_context("spawn")
        self._name = class_name
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs, class_name, arguments))
        self._process.start()
        theirs.close()
        self._answer()

    def _answer(self) -> Any:
        try:
            answer = self._pipe.recv()
        except EOFError:
            raise RuntimeError(f"{self._name} failed") from None
        # Idle threads spin for a while, and would slow the next engine.
        time.sleep(0.05)
        return answer

    def call(self, method: str, *values: Any) -> Any:
        self._pipe.send((method, values))
        return self._answer()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with contextlib.suppress(OSError):
            self._pipe.send(None)
        self._process.join(timeout=10)
        self._process.kill()
        self._process.join()
