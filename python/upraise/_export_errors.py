"""Says why export has failed, with the user's names and at the user's line."""

import re
import traceback
from collections.abc import Callable
from typing import Any

import numpy as np
import sympy
import torch

from upraise._errors import CompileError, Place, error_at, frames_of
from upraise._example import Example
from upraise._ir.symbols import with_users_names
from upraise._state.blame import blame
from upraise._torch import (
    DataDependentOutputException,
    DynamicOutputShapeException,
    GuardOnDataDependentSymNode,
    detect_fake_mode,
    hearing_guards,
    pytree,
    size_names,
)
from upraise._trace.graphs import place_in

_DECODER = "To generate text, use upraise.compile_decoder(model, max_length)."
_ON_VALUES = "Use torch.where or torch.cond, or torch.compile, which splits the graph here."
_RESULTS = torch.Tensor | int | float | torch.SymInt | torch.SymFloat | torch.SymBool | str | None
_NO_CACHE = "For one pass, leave the cache out, and give {'use_cache': False} as keywords."


def _is_cache(value: Any) -> bool:
    kinds = ((each.__module__, each.__name__) for each in type(value).__mro__)
    return ("transformers.cache_utils", "Cache") in kinds


def _advice_on(value: Any) -> str:
    if _is_cache(value):
        return f"{_DECODER} {_NO_CACHE}"
    if isinstance(value, np.generic):
        return "Use its .item(), which is a Python number."
    if hasattr(value, "__dataclass_fields__"):
        return f"Call torch.export.register_dataclass({type(value).__name__}) first."
    return "Use tensors, Python's numbers, strings and None, in lists, tuples and dicts."


def _fixes_size(relation: Any) -> bool:
    return isinstance(relation, sympy.Eq) and relation.lhs.is_Symbol and relation.rhs.is_number


def _rank(relation: Any, is_equality_blamed: bool) -> int:
    """The lower, the likelier it is the cause of a conflict. PyTorch idly asks if sizes differ."""
    ranks = {sympy.Eq: 1 if is_equality_blamed else 3, sympy.Ne: 4}
    return 0 if _fixes_size(relation) else ranks.get(type(relation), 2)


class Witness:
    """Notes what will explain a failure, while export runs the model."""

    def __init__(self, example: Example) -> None:
        self._example = example
        self._shape_env: Any = None
        self._outputs: Any = None
        self.is_running = False
        self._guards: list[tuple[Any, Place | None]] = []

    def call(self, forward: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        fake_mode: Any = detect_fake_mode()
        self._shape_env = fake_mode.shape_env

        def note(relation: Any) -> None:
            self._guards.append((relation, place_in(frames_of(traceback.walk_stack(None))[::-1])))

        self.is_running = True
        with hearing_guards(self._shape_env, note):
            self._outputs = forward(*args, **kwargs)
        self.is_running = False
        return self._outputs

    def _too_narrow(self, message: str, names: dict[str, str]) -> CompileError:
        """The model holds for fewer sizes than `dynamic_shapes` allows."""
        blamed = re.findall(r"[^\s,()]+", message.partition("\n")[0].partition("!")[0])
        symbols = {symbol for symbol in names if with_users_names(symbol, names) in blamed}
        guards = [each for each in self._guards if symbols & set(map(str, each[0].free_symbols))]
        is_equality = " == " in message or "must always be" in message
        guards.sort(key=lambda guard: _rank(guard[0], is_equality))
        relation, place = guards[0] if guards else (None, None)
        if relation is not None and _fixes_size(relation):
            return error_at(
                place,
                f"the model fixes the size {with_users_names(relation.lhs, names)}, "
                "which dynamic_shapes lets vary",
                "Take it out of dynamic_shapes, or keep it a variable here: "
                "len(x), int() and range() fix a size, and x.shape[0] does not.",
            )
        fixes = re.findall(r"^ +(\w+ = .*)", message.partition("Suggested fixes:")[2], re.M)
        fixes = [fix.replace(", max=oo", "") for fix in fixes]
        advice = f"write {'; '.join(fixes)}" if fixes else "use Dim.AUTO, which follows the model"
        if guards:
            needs = with_users_names(relation, names)
            what = f"the model needs {needs}, but dynamic_shapes allows other sizes"
        else:
            what = f"dynamic_shapes does not fit the model: {message.splitlines()[1].strip(' -')}"
        return error_at(place, what, f"In dynamic_shapes, {advice}.")

    def _strange_value(self, message: str) -> CompileError | None:
        inputs = zip(self._example.names, self._example.leaves, strict=True)
        strange = [
            *((f"input '{name}'", x) for name, x in inputs if f"input type {type(x)}" in message),
            *(
                (f"the model's result{pytree.keystr(path)}", x)
                for path, x in pytree.tree_flatten_with_path(self._outputs)[0]
                if not isinstance(x, _RESULTS)
            ),
        ]
        for name, value in strange:
            what = f"{name} has the type {type(value).__name__}, which cannot be compiled"
            return error_at(None, what, _advice_on(value))
        return None

    def _why(self, error: Exception, message: str) -> list[str]:
        """It ends with advice."""
        if isinstance(error, DynamicOutputShapeException):
            op = error.func.overloadpacket
            return [f"'{op}' has a size that depends on the values in a tensor", _ON_VALUES]
        reads_value = isinstance(error, GuardOnDataDependentSymNode | DataDependentOutputException)
        if reads_value or "value out of a tracing tensor" in message:
            return ["Python code here depends on the values in a tensor", _ON_VALUES]
        if re.search(r"not supported for tensor subclasses|data pointer of Tensor", message):
            advice = "Write it with PyTorch's ops, or make it a torch.library.custom_op."
            return ["code outside PyTorch reads the elements of a tensor", advice]
        if isinstance(error, KeyError) and error.args == ("max",) and not self.is_running:
            return ["it takes a size such as n - 1 only if n has a max", "Give that Dim one."]
        advice = f"Check that the model runs in eager on the example{self._example.outline()}."
        if "SymInt" in message:
            advice = "If this needs a plain int, take that size or int out of dynamic_shapes."
        # The branches of `cond` are traced by torch.compile, which wraps the fault in its own.
        if wrapped := re.search(r"with fake tensors: .*: got \w+\(.(.*).\)$", message, re.M):
            message = wrapped[1]
        return [*message.split("\n\n")[0].splitlines()[:6], advice]

    def explain(self, error: Exception) -> CompileError:
        frames = frames_of(traceback.walk_tb(error.__traceback__))
        place = place_in(frames) if self.is_running else None
        names = size_names(self._shape_env) if self._shape_env else {}
        message = with_users_names(str(error).strip() or type(error).__name__, names)
        if isinstance(error, CompileError):
            return error_at(place or blame(error, self._example.module), *message.split("\n    "))
        if message.startswith(("Constraints violated", "Specializations unexpectedly")):
            return self._too_narrow(message, names)
        if strange := self._strange_value(message):
            return strange
        what, *details, advice = self._why(error, message)
        if any("/transformers/generation/" in file for file, _, _ in frames):
            advice = _DECODER
        return error_at(place, f"torch.export cannot trace the model: {what}", *details, advice)
