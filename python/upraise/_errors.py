"""What goes wrong, in the user's terms."""

import contextlib
import functools
import io
import linecache
import logging
import os
import site
import sys
import sysconfig
import traceback
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType

Frame = tuple[str, int, str]
"""A file, a line and the name of a function."""

_OURS = f"{os.path.dirname(__file__)}/"
_STANDARD_LIBRARY = sysconfig.get_path("stdlib")
_INSTALLED = _STANDARD_LIBRARY, *site.getsitepackages(), site.getusersitepackages(), "<frozen"
# The functions that dataclasses and export write under the name `<string>`, as `python -c` does.
_GENERATED = ("_", "__init__", "__eq__", "__repr__")
_NOISY = (
    "torch.export",
    "torch._export.non_strict_utils",
    "torch._subclasses.fake_tensor",
    "torch.fx.experimental.symbolic_shapes",
)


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
    caller: "Place | None" = field(default=None, compare=False)
    """If it is in a library, the line of the user's model that has led there."""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"

    def code(self) -> str:
        return linecache.getline(self.file, self.line).strip()[:160]


def frames_of(walk: Iterable[tuple[FrameType, int]]) -> list[Frame]:
    return [(frame.f_code.co_filename, line, frame.f_code.co_name) for frame, line in walk]


def can_be_shown(frame: Frame) -> bool:
    """Whether it is neither Upraise's own nor generated."""
    file, line, function = frame
    if file == "<string>":
        return line > 1 and function not in _GENERATED
    return not file.startswith((_OURS, "<eval_with", "<frozen"))


@functools.cache
def is_in_library(file: str) -> bool:
    """A package may also lie elsewhere with its metadata, as after `pip install --target`."""
    packages = (folder for folder in Path(file).parents if os.path.exists(folder / "__init__.py"))
    return file.startswith(_INSTALLED) or any(
        any(package.parent.glob(f"{package.name}-*.dist-info")) for package in packages
    )


def own_place(frames: Iterable[Frame]) -> Place | None:
    """The first of them in the user's own code."""
    own = (each for each in frames if can_be_shown(each) and not is_in_library(each[0]))
    return next((Place(file, line) for file, line, _ in own), None)


def _located(place: Place | None, what: str, *advice: str) -> str:
    """It starts with the user's line: in the model if there is one, or else the compiling one."""
    own = place
    if not place or is_in_library(place.file):
        stack = frames_of(traceback.walk_stack(sys._getframe()))
        own = (place and place.caller) or own_place(stack) or place
    within = f" (in '{place.module}')" if place and place.module else ""
    lines = [f"{own}: {what}{within}", own.code()] if own else [what]
    if place and place is not own:
        lines.append(f"which leads to {place}: {place.code()}")
    return "\n    ".join(filter(None, [*lines, *advice]))


def error_at(place: Place | None, what: str, *advice: str) -> CompileError:
    return CompileError(_located(place, what, *advice))


@dataclass(frozen=True)
class Cause:
    what: str
    advice: str
    place: Place | None

    def __str__(self) -> str:
        return _located(self.place, f"unsupported by backend contract: {self.what}", self.advice)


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
    if printed.getvalue():
        print(printed.getvalue(), end="", file=sys.stderr)
