"""One line that shows the stage of a long compile, on a terminal or in a notebook."""

import contextlib
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

from upraise._locks import drawing

_DELAY_SECONDS = 2.0
_TICK_SECONDS = 0.2
# The packages whose streams end in a notebook's cell.
_NOTEBOOKS = ("ipykernel", "marimo")


def _has_a_viewer(stream: Any) -> bool:
    with contextlib.suppress(AttributeError, ValueError):
        return type(stream).__module__.startswith(_NOTEBOOKS) or bool(stream.isatty())
    return False


def _columns(stream: Any) -> int:
    with contextlib.suppress(AttributeError, OSError, ValueError):
        return os.get_terminal_size(stream.fileno()).columns or 80
    return 80


class _Line:
    def __init__(self) -> None:
        self.owner = threading.current_thread()
        self.stages: list[Callable[[], str]] = []
        self.is_taken = False
        """Whether other output has begun a line, and has not ended it yet."""
        self._stream, self._start, self._text = sys.stderr, time.monotonic(), ""

    def _show(self, text: str) -> None:
        if text != self._text:
            old, self._text = self._text, text
            # A terminal that has gone away is no reason to fail.
            with contextlib.suppress(OSError, ValueError):
                self._stream.write(f"\r{text:<{len(old)}}\r")
                self._stream.flush()

    def erase(self) -> None:
        with drawing:
            self._show("")

    def draw(self) -> None:
        with drawing:
            seconds = time.monotonic() - self._start
            if self.stages and seconds >= _DELAY_SECONDS and not self.is_taken:
                text = f"upraise: compiling, {seconds:.0f} s: {self.stages[-1]()}"
                self._show(text[: _columns(self._stream) - 1])

    def tick(self, is_over: threading.Event) -> None:
        while not is_over.wait(_TICK_SECONDS):
            self.draw()


class _ErasingStream:
    """Other output, such as a warning or the model's own, gets a clean line."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> Any:
        with drawing:
            if not _line or not text:
                return self._stream.write(text)
            _line.erase()
            _line.is_taken = not text.endswith("\n")
            count = self._stream.write(text)
            # It must arrive before the line is drawn again, on the other stream.
            self._stream.flush()
            return count


_line: _Line | None = None


def _forget_line() -> None:
    global _line
    _line = None


os.register_at_fork(after_in_child=_forget_line)


@contextlib.contextmanager
def _erasing_before(name: str) -> Iterator[None]:
    stream = getattr(sys, name)
    if _has_a_viewer(stream):
        setattr(sys, name, _ErasingStream(stream))
    try:
        yield
    finally:
        # Another thread may have put a stream of its own there meanwhile.
        if isinstance(getattr(sys, name), _ErasingStream):
            setattr(sys, name, stream)


@contextlib.contextmanager
def _opening_line() -> Iterator[None]:
    """Unless there is one. Of several threads that compile, the first shows its stages."""
    global _line
    with contextlib.ExitStack() as stack:
        with drawing:
            if not _line and _has_a_viewer(sys.stderr):
                stack.callback(_forget_line)
                _line, is_over = _Line(), threading.Event()
                stack.enter_context(_erasing_before("stdout"))
                stack.enter_context(_erasing_before("stderr"))
                stack.callback(_line.erase)
                ticker = threading.Thread(target=_line.tick, args=[is_over], daemon=True)
                ticker.start()
                stack.callback(ticker.join)
                stack.callback(is_over.set)
        yield


def is_shown() -> bool:
    return _line is not None and _line.owner is threading.current_thread()


@contextlib.contextmanager
def stage(name: str | Callable[[], str]) -> Iterator[None]:
    """Stages nest, and the clock starts with the outermost. A function gives a changing name."""
    with _opening_line():
        if not (line := _line) or not is_shown():
            yield
            return
        try:
            line.stages.append(name if callable(name) else lambda: name)
            line.draw()
            yield
            if callable(name):
                line.draw()
        finally:
            with drawing:
                del line.stages[-1:]
