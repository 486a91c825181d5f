"""Watches the model while export runs it."""

from collections.abc import Collection
from typing import Any

import torch

from upraise._state.blame import StateError
from upraise._state.buffers import check_sharing, take_assignments
from upraise._state.kinds import Variable
from upraise._state.later_calls import may_differ
from upraise._state.snapshot import Snapshot
from upraise._state.tensors import TensorUses
from upraise._torch import combine_args
from upraise._trace.callbacks import tensors_in
from upraise._trace.graphs import assign
from upraise._trace.questions import Questions, asked_by_model


class FirstCall:
    """A `Watcher` that notes what the graph leaves out."""

    def __init__(
        self,
        model: Any,
        module: torch.nn.Module,
        ones: Collection[tuple[int, int]],
        uses: TensorUses,
    ) -> None:
        """`module` is what export gets for `model`."""
        self._model, self._module, self._ones, self.uses = model, module, ones, uses
        self.questions: Questions
        self.assigned: set[tuple[int, str]] = set()
        """The buffers, each by the id of its dict and its key."""
        self.changed: set[str] = set()
        """The names of the other things that it changes."""
        self.may_differ = False
        """Whether a later call may do something else."""

    def __call__(self, forward: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        named = combine_args(self._module, args, kwargs)
        state, given = Snapshot(self._model), Snapshot([Variable(name, named) for name in named])
        ranks = [(x, x.dim()) for x in tensors_in(named)]
        try:
            with asked_by_model((args, kwargs), self._ones) as self.questions, self.uses.watching():
                outputs = forward(*args, **kwargs)
            if assignments := take_assignments(state):
                held = [slot.old for slot in state.slots() if isinstance(slot.old, torch.Tensor)]
                check_sharing(assignments, held + tensors_in(named), self.uses.written)
            changes = state.changes()
            self.may_differ = may_differ(state, changes)
            # The tracer finds the other changes of shape. At this one, export would break.
            if any(x.dim() != rank for x, rank in ranks):
                raise StateError(
                    None, "the model changes the rank of an input", "Take a view instead."
                )
            for slot in given.changes():
                raise StateError(
                    slot,
                    f"the model changes its argument '{slot.name}', and compiled code cannot",
                    "Return the new value, or write into the tensor with .copy_().",
                )
        finally:
            state.restore()
        self.assigned = {(id(slot.holder.owner), slot.key) for slot, _ in assignments}
        self.changed = {slot.name for slot in changes}
        return assign([(slot.old, new) for slot, new in assignments], outputs)
