"""What goes wrong, in the user's terms."""

import contextlib
import io
import linecache
import logging
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

_NOISY = ("torch.export", "torch._subclasses.fake_tensor", "torch.fx.experimental.symbolic_shapes")


class CompileError(RuntimeError):
    """The model could not be exported, lowered or compiled."""


class Unsupported(Exception):
    """One op breaks the backend contract. The tracer notes it, and goes on."""

    def __init__(self, what: str, advice: str = "") -> None:
        super().__init__(what)
        self.what, self.advice = what, advice


@dataclass(frozen=True)
class Place:
    file: str
    line: int
    module: str = ""
    """The path of the submodule, such as `encoder.3`."""


@dataclass(frozen=True)
class Cause:
    what: str
    advice: str
    place: Place | None

    def __str__(self) -> str:
        lines = [f"unsupported by backend contract: {self.what}"]
        if place := self.place:
            within = f" (in '{place.module}')" if place.module else ""
            lines[0] = f"{place.file}:{place.line}: {lines[0]}{within}"
            lines.append(linecache.getline(place.file, place.line).strip()[:160])
        return "\n    ".join(filter(None, [*lines, self.advice]))


def contract_error(causes: Iterable[Cause]) -> CompileError:
    """Lists each cause once, however many layers repeat its line."""
    distinct: dict[object, Cause] = {}
    for cause in causes:
        place = cause.place
        distinct.setdefault((cause.what, place and (place.file, place.line)), cause)
    return CompileError("\n".join(map(str, distinct.values())))


def first_line(error: BaseException) -> str:
    return next(iter(str(error).strip().splitlines()), type(error).__name__)[:300]


@contextlib.contextmanager
def quietly() -> Iterator[None]:
    """Keeps back the tracebacks and graphs that PyTorch prints on its way to an exception."""
    loggers = [logging.getLogger(name) for name in _NOISY if not logging.getLogger(name).disabled]
    for logger in loggers:
        logger.disabled = True
    try:
        with contextlib.redirect_stderr(io.StringIO()) as printed:
            yield
    finally:
        for logger in loggers:
            logger.disabled = False
    print(printed.getvalue(), end="", file=sys.stderr)
