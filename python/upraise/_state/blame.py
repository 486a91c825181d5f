"""Finds the line for a change of state, which shows only after the model has returned."""

import dis
import inspect

import torch

from upraise._errors import CompileError, Place, can_be_shown
from upraise._state.snapshot import Slot
from upraise._trace.graphs import is_users


class StateError(CompileError):
    def __init__(self, slot: Slot | None, what: str, advice: str) -> None:
        super().__init__(f"{what}\n    {advice}")
        self.path = slot.path if slot else []


def _place_in_forward(module: torch.nn.Module, names: list[str]) -> Place | None:
    """The line that assigns to one of the names, or that uses it, or else the `def`."""
    forward = inspect.unwrap(getattr(module.forward, "func", module.forward))
    code = getattr(forward, "__code__", None)
    if code is None or not is_users(code.co_filename):
        return None
    steps = sorted(dis.get_instructions(code), key=lambda step: "STORE" not in step.opname)
    uses = (step.positions for name in names for step in steps if step.argval == name)
    line = next((use.lineno for use in uses if use and use.lineno), code.co_firstlineno)
    is_shown = can_be_shown((code.co_filename, line, code.co_name))
    return Place(code.co_filename, line) if is_shown else None


def blame(error: CompileError, model: torch.nn.Module) -> Place | None:
    """In the innermost module that holds what has changed, if the error is about that."""
    path = error.path[::-1] if isinstance(error, StateError) else []
    names = [key.rpartition(".")[2] for _, key in path if isinstance(key, str)]
    owners = [holder.owner for holder, _ in path if isinstance(holder.owner, torch.nn.Module)]
    return next(filter(None, (_place_in_forward(each, names) for each in [*owners, model])), None)
