"""What goes wrong, in the user's terms."""

import linecache
from collections.abc import Iterable
from dataclasses import dataclass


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
