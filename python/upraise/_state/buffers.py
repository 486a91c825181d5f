"""The tensors that a model keeps its state in."""

import weakref
from itertools import dropwhile
from typing import Any

from torch import Tensor
from torch.nn import Module

from upraise._call.arrays import Arrays
from upraise._call.signature import TensorSpec
from upraise._state.blame import StateError
from upraise._state.snapshot import ABSENT, Slot, Snapshot
from upraise._tensors import TENSORS
from upraise._torch import BUFFERS, are_aliases


def take_assignments(snapshot: Snapshot) -> list[tuple[Slot, Tensor]]:
    """Undoes each `self.buffer = x` that a write to the buffer can stand for, and gives the x."""
    found = []
    for slot in snapshot.changes():
        old, new = slot.old, slot.new
        if (
            slot.holder.members == BUFFERS
            and isinstance(old, Tensor)
            and isinstance(new, Tensor)
            and (old.dtype, str(old.shape)) == (new.dtype, str(new.shape))
            and sum(each.old is old for each in snapshot.slots()) == 1
        ):
            found.append((slot, new))
            slot.assign(old)
    return found


def check_sharing(
    assignments: list[tuple[Slot, Tensor]], kept: list[Tensor], written: list[Tensor]
) -> None:
    """A buffer gets a copy, so it must not matter that eager's would share its memory."""
    replaced = {id(slot.old) for slot, _ in assignments}
    for slot, new in assignments:
        others = [x for x in kept if id(x) not in replaced]
        others += [x for each, x in assignments if each is not slot]
        sharing = [x for x in others if are_aliases(x, new)]
        is_kept = any(x is each for x in sharing for each in kept)
        memories = [slot.old, new] if is_kept else [slot.old] if sharing else []
        if any(are_aliases(x, each) for x in memories for each in written):
            raise StateError(
                slot,
                f"the model makes the buffer '{slot.name}' share memory with another tensor, and "
                "writes to one of them",
                "Assign a clone.",
            )


class Home:
    """Where the model finds a tensor that it writes to. The user may put another one there."""

    def __init__(self, tensor: Tensor, slot: Slot | None = None) -> None:
        self._tensor = tensor
        path = slot.path if slot else []
        in_module = [*dropwhile(lambda each: not isinstance(each.holder.owner, Module), path)]
        self._steps = [(holder.kind, key) for holder, key in in_module or path]
        root = (in_module or path)[0].holder.owner if path else None
        # Its weights go when the user deletes a module.
        self._root: Any = weakref.ref(root) if in_module else lambda: root

    def _follow(self, steps: list[Any]) -> Any:
        value = self._root()
        try:
            for kind, key in steps:
                value = kind.read(value)[key]
        except (KeyError, TypeError):
            return ABSENT
        return value if self._steps else ABSENT

    def _find(self, spec: TensorSpec) -> Tensor:
        found = self._follow(self._steps)
        if found is not self._tensor and found is not ABSENT:
            spec.check(found, TENSORS)
            self._tensor = found
        return self._tensor

    def view(self, spec: TensorSpec, arrays: Arrays) -> Any:
        return arrays.adopt(self._find(spec))

    def renew(self, spec: TensorSpec) -> None:
        """The model leaves the old tensor alone, so a run writes to a copy in its place."""
        self._tensor = TENSORS.copy(self._find(spec))
        if (buffers := self._follow(self._steps[:-1])) is not ABSENT:
            buffers[self._steps[-1][1]] = self._tensor
