"""The dynamic sizes of the arguments of @main, and what the trace assumes of them."""

import re
from collections.abc import Sequence
from types import FrameType
from typing import Any

import sympy

from upraise._call.signature import Doubt
from upraise._errors import Unsupported
from upraise._ir.scalars import Scalar, check, index
from upraise._ir.symbols import as_python, evaluate, expression_of, require
from upraise._ir.text import Value, body, commas, emit, is_static
from upraise._torch import (
    SHAPE_CODE,
    SHORTCUTS,
    FakeTensorMode,
    current_dispatch_mode,
    file_of_guard,
    hint_of,
)
from upraise._trace.questions import Questions, decide, doubts_about, is_models

_UNBOUNDED = 2**31
_SHAPE_CODE = re.compile(f"{SHAPE_CODE}|/upraise/_trace/")
_SHORTCUTS = re.compile(rf"{SHORTCUTS}|:memory_order\b")


def _shapes_values(frame: FrameType) -> bool:
    """Whether the ops that this code goes on to emit may be wrong for another answer."""
    if is_models(frame):
        return True
    is_traced = not isinstance(current_dispatch_mode(), FakeTensorMode | None)
    code = frame.f_code
    return is_traced and not _SHORTCUTS.search(f"{code.co_filename}:{code.co_qualname}")


def _is_idle(guard: Any) -> bool:
    """Whether the trace holds for sizes that break the guard, unless it is a question too."""
    relation = guard.expr
    # PyTorch traces as if no size were 1, and lets a 1 pass all the same.
    if isinstance(relation, sympy.Ne) and relation.rhs == 1:
        return True
    is_pytorchs = bool(_SHAPE_CODE.search(file_of_guard(guard)))
    if isinstance(relation, sympy.Ge) and relation.rhs == 2:
        return bool(relation.lhs.is_Symbol) or is_pytorchs
    # Its own code tests for equal or dividing sizes to find strides and shortcuts.
    if isinstance(relation, sympy.Ne) and is_pytorchs:
        return bool(relation.rhs != 0) or type(relation.lhs).__name__ == "Mod"
    return False


class Sizes:
    def __init__(self, arguments: Sequence[Value], shape_env: Any) -> None:
        """Emits the ops that read each symbol from an argument."""
        self._shape_env = shape_env
        self.questions = Questions(shape_env, _shapes_values)
        self.doubts: set[Doubt] = set()
        self._dims: list[tuple[Any, Any, Scalar]] = []
        for argument in arguments:
            for dim, size in enumerate(argument.shape):
                if not is_static([size]):
                    name = emit(f"tensor.dim {argument}, {index(dim)} : {argument.type}")
                    self._dims.append((size, expression_of(size), Scalar(name, None)))
        symbols = body().symbols
        for _, expression, held in sorted(self._dims, key=lambda dim: not dim[1].is_Symbol):
            unknown = expression.free_symbols - set(symbols)
            if len(unknown) == 1 and len(expression.free_symbols) == 1:
                # A derived size is linear in its symbol.
                (symbol,) = unknown
                scale, offset = expression.coeff(symbol), expression.subs(symbol, 0)
                symbols[symbol] = held if expression.is_Symbol else (held - offset) / scale
            if not expression.is_Symbol:
                check(held.eq(evaluate(expression)), f"a size must be {as_python(expression)}")

    def fixed(self) -> list[str]:
        return [str(was) for size, was, _ in self._dims if is_static([size])]

    def changed(self) -> bool:
        return any(expression_of(size) != was for size, was, _ in self._dims)

    def check_assumptions(self, holds_for_ones: bool) -> None:
        """Emits a check for each branch on sizes that the trace has taken."""
        known = set(body().symbols)
        guards = [guard.expr for guard in self._shape_env.guards if not _is_idle(guard)]
        # A dynamic int, unlike a size, may be 0, which an idle guard must not let pass.
        for symbol in dict.fromkeys(s for _, size, _ in self._dims for s in size.free_symbols):
            if self._shape_env.bound_sympy(symbol).lower >= 1:
                require(symbol >= 1, f"the sizes must satisfy {symbol} >= 1")
        for relation in dict.fromkeys([*guards, *self.questions.relations()]):
            if relation.free_symbols and relation.free_symbols <= known:
                doubts = set(doubts_about(self._shape_env, relation))
                self.doubts |= doubts
                is_safe = holds_for_ones or (relation not in guards and not doubts)
                if is_safe and decide(self._shape_env, relation):
                    continue
                try:
                    require(relation, f"the sizes must satisfy {as_python(relation)}")
                except Unsupported as fault:
                    raise Unsupported(fault.what, "Compile without dynamic_shapes.") from None

    def _names(self) -> dict[Any, tuple[str, Any]]:
        sizes = {expression_of(size): size for size, _, _ in self._dims}
        return {key: (f"s{i}", size) for i, (key, size) in enumerate(sizes.items())}

    def argument_attribute(self, argument: Value) -> str:
        names = self._names()
        quoted = (f'"{names.get(expression_of(size), ("",))[0]}"' for size in argument.shape)
        return "" if is_static(argument.shape) else f"up.sizes = [{commas(quoted)}]"

    def function_attributes(
        self,
        ranges: dict[Any, Any],
        typical: dict[Any, int],
        entries: Sequence[dict[Any, tuple[int, int, int]]],
    ) -> str:
        """The bounds and the typical sizes that the user gave, where they are known."""
        names, general = self._names(), {}
        for expression, (_, size) in names.items():
            bounds = ranges.get(expression) or self._shape_env.bound_sympy(expression)
            # PyTorch traces as if no dynamic size were 0 or 1.
            low = 1 if bounds.lower <= 2 else int(bounds.lower)
            high = int(min(bounds.upper, _UNBOUNDED))
            example = max(low, min(high, typical.get(expression) or hint_of(size) or 8))
            general[expression] = low, high, example

        def spelled(entry: dict[Any, tuple[int, int, int]]) -> str:
            each = (f"{names[size][0]} = array<i64: {commas(n)}>" for size, n in entry.items())
            return f"{{{commas(each)}}}"

        further = f", up.entries = [{commas(map(spelled, entries))}]" if entries else ""
        return f"attributes {{up.ranges = {spelled(general)}{further}}}" if general else ""
