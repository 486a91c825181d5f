"""The body of the function that is being written, and the types in it."""

import contextlib
import contextvars
import itertools
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import torch

from upraise._call import runtime
from upraise._errors import Place, Unsupported
from upraise._torch import formula_of

Size = int | torch.SymInt

ELEMENTS: dict[torch.dtype, str] = {getattr(torch, k): v for k, v in runtime.ELEMENTS.items()}


def element_type(dtype: torch.dtype | None) -> str:
    """None stands for MLIR's `index`."""
    if dtype is None:
        return "index"
    if dtype not in ELEMENTS:
        raise Unsupported(f"a tensor of {dtype}", "Convert it to a common dtype.")
    return ELEMENTS[dtype]


def plain(size: Any) -> Any:
    """An int, if the size is the same in every run."""
    if isinstance(size, torch.SymInt) and formula_of(size).is_number:
        return int(formula_of(size))
    return size


def is_static(sizes: Iterable[Size]) -> bool:
    return all(isinstance(plain(size), int) for size in sizes)


def quote(text: str) -> str:
    raw = text.encode(errors="replace")
    escaped = (chr(c) if 32 <= c < 127 and c not in b'"\\' else f"\\{c:02X}" for c in raw)
    return f'"{"".join(escaped)}"'


def commas(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))


def tensor_type(shape: Sequence[Size], dtype: torch.dtype) -> str:
    sizes = (f"{plain(size)}x" if is_static([size]) else "?x" for size in shape)
    return f"tensor<{''.join(sizes)}{element_type(dtype)}>"


@dataclass(frozen=True, eq=False)
class Value:
    """A tensor in the IR."""

    name: str
    shape: Sequence[Size]
    dtype: torch.dtype

    @property
    def type(self) -> str:
        return tensor_type(self.shape, self.dtype)

    def __str__(self) -> str:
        return self.name


@dataclass
class Body:
    lines: list[str] = field(default_factory=list)
    place: Place | None = None
    """Where in the user's source the next op comes from."""
    source: str = ""
    """The user's op that it is a part of."""
    unused: Collection[int] = ()
    """Which of that op's results nothing reads."""
    locations: dict[tuple[Place | None, str], int] = field(default_factory=dict)
    """The number of the alias for each place and source."""
    symbols: dict[Any, Any] = field(default_factory=dict)
    """The scalar that holds each symbol of the sizes."""
    ints: set[Any] = field(default_factory=set)
    """The symbols of the int arguments that vary."""
    variables: list[Any] = field(default_factory=list)
    """What a loop that starts here has to carry."""
    numbers: Iterator[int] = field(default_factory=itertools.count)


_body: contextvars.ContextVar[Body] = contextvars.ContextVar("body")


def body() -> Body:
    return _body.get()


@contextlib.contextmanager
def writing() -> Iterator[Body]:
    token = _body.set(Body())
    try:
        yield body()
    finally:
        _body.reset(token)


def fresh() -> str:
    return f"%v{next(body().numbers)}"


def location() -> str:
    known = body().locations
    return f"loc(#loc{known.setdefault((body().place, body().source), len(known))})"


def location_aliases() -> Iterator[str]:
    for (place, source), number in body().locations.items():
        text = f"{quote(place.file)}:{place.line}:0" if place else "unknown"
        name = f"{place.module}:{source}" if place and place.module else source
        yield f"#loc{number} = loc({f'{quote(name)}({text})' if source else text})"


def emit_many(text: str, results: int) -> list[str]:
    names = [fresh() for _ in range(results)]
    body().lines.append(f"{commas(names) + ' = ' if names else ''}{text} {location()}")
    return names


def emit(text: str) -> str:
    return emit_many(text, 1)[0]


def emit_tensor(text: str, shape: Sequence[Size], dtype: torch.dtype) -> Value:
    """An op that has the type of its result after `text`."""
    return Value(emit(f"{text} {tensor_type(shape, dtype)}"), shape, dtype)


@contextlib.contextmanager
def region() -> Iterator[list[str]]:
    """Collects the ops that are emitted meanwhile."""
    current = body()
    outer = current.lines, current.variables
    current.lines, current.variables = [], []
    try:
        yield current.lines
    finally:
        current.lines, current.variables = outer


def braces(lines: list[str]) -> str:
    return "{\n" + "\n".join(lines) + "\n}"


def terminate(op: str, values: Sequence[Any]) -> None:
    types = f" : {commas(value.type for value in values)}" if values else ""
    emit_many(f"{op} {commas(values)}{types}", 0)
