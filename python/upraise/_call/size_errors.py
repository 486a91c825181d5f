"""Says in the user's names what the runtime has found wrong with the sizes of a call."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from upraise._call.description import Form
from upraise._call.runtime import Library
from upraise._call.signature import IntSpec, TensorSpec

_CONDITION = re.compile(r"(the sizes must satisfy|a size must be) .*")


def _dynamic_sizes(form: Form) -> Iterator[tuple[int, int, TensorSpec, int]]:
    """The library's input, the leaf, its spec and the dimension of each."""
    for slot, i in enumerate(form.interface.inputs):
        if i < len(form.leaves) and isinstance(spec := form.leaves[i], TensorSpec):
            yield from ((slot, i, spec, dim) for dim, size in enumerate(spec.shape) if size is None)


def _label(spec: TensorSpec | IntSpec, dim: int) -> str:
    if isinstance(spec, IntSpec):
        return spec.name
    name = spec.dim_name(dim)
    return f"size {dim} of {spec.name}" + (f" ('{name}')" if name else "")


def check_sizes(form: Form, library: Library, leaves: Sequence[Any]) -> None:
    """Raises for a size that is out of its range, or unlike one that it must equal."""
    firsts: dict[int, tuple[str, int]] = {}
    for slot, i, spec, dim in _dynamic_sizes(form):
        (symbol, values), size = library.symbol(slot, dim), leaves[i].shape[dim]
        if size not in values:
            advice = "compile with a Dim that takes it" if size else "none may be empty"
            raise ValueError(
                f"{_label(spec, dim)} must be from {values[0]} to {values[-1]}, but is {size}; "
                f"{advice}"
            ) from None
        other, wanted = firsts.setdefault(symbol, (_label(spec, dim), size))
        if size != wanted:
            raise ValueError(
                f"{_label(spec, dim)} must equal {other}, which is {wanted}, but is {size}; "
                "pass equal sizes, or compile with a Dim for each"
            ) from None


def reword(error: Exception, form: Form, leaves: Sequence[Any]) -> None:
    """A condition on the sizes has PyTorch's symbols for them."""
    message = str(error)
    if not (found := _CONDITION.search(message)):
        return
    condition = re.sub(r"\bs\d+\b", lambda each: form.symbols.get(each[0], each[0]), found[0])
    shapes = {spec.name: tuple(leaves[i].shape) for _, i, spec, _ in _dynamic_sizes(form)}
    facts = [f"{name} has the shape {shape}" for name, shape in shapes.items()]
    for i, number in enumerate(form.leaves):
        if isinstance(number, IntSpec):
            facts.append(f"{number.name} is {leaves[i].shape[0] - number.offset}")
    given = " and ".join(facts)
    advice = "pass sizes that do, or compile with such an example"
    error.args = (f"{message[: found.start()]}{condition}, but {given}; {advice}",)


def refuse_ones(form: Form, ones: frozenset[tuple[int, int]], why: str) -> ValueError:
    specs: Any = form.leaves
    sizes = " and ".join(_label(specs[i], dim) for i, dim in sorted(ones))
    return ValueError(
        f"{sizes} must not be 1, where the model takes another path: {why}\n"
        "    For such calls, compile the model once more, with those sizes static."
    )
