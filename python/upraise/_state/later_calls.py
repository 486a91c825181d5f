"""Whether the trace of a model's first call holds for the later ones, though it changes things.

It does if a second call computes the same, whatever the first one was given, and if nothing reads
what goes on changing after that.
"""

from collections.abc import Callable
from typing import Any, NoReturn

import torch
from torch import Tensor

from upraise._state.blame import StateError
from upraise._state.buffers import take_assignments
from upraise._state.kinds import ITERATOR, RANDOM
from upraise._state.numbering import SIZED, Numbering
from upraise._state.snapshot import ABSENT, Slot, Snapshot
from upraise._state.tensors import TensorUses
from upraise._torch import BUFFERS, pytree
from upraise._trace.callbacks import tensors_in
from upraise._trace.questions import asked_by_model

# Code that mentions one of these may get another value each time, though nothing in reach changes.
_UNSTEADY = {
    "time", "time_ns", "perf_counter", "perf_counter_ns", "monotonic", "monotonic_ns", "now",
    "urandom", "uuid4", "secrets", "Random", "SystemRandom", "RandomState", "default_rng",
}  # fmt: skip
_USE_BUFFER = "To keep state between calls, use register_buffer."


def may_differ(snapshot: Snapshot, changes: list[Slot]) -> bool:
    """After one call. Refuses the changes that need no second look."""
    for slot in changes:
        if slot.holder.kind in RANDOM:
            raise StateError(
                slot,
                f"the model changes the state of the random generator '{slot.name}'",
                "Pass the random numbers as a tensor.",
            )
        if slot.holder.kind is ITERATOR:
            raise StateError(slot, f"the model advances the iterator '{slot.name}'", _USE_BUFFER)
    # Not every iterator shows its place.
    has_iterator = any(holder.kind is ITERATOR for holder in snapshot.holders)
    return bool(changes) or has_iterator or not _UNSTEADY.isdisjoint(snapshot.own_names)


def _refuse(slots: list[Slot]) -> NoReturn:
    if not slots:
        raise StateError(
            None,
            "the model computes something else each time, as from a clock or a random number",
            "Pass what changes as a tensor.",
        )
    slot = slots[0]
    if slot.holder.members == BUFFERS:
        raise StateError(
            slot,
            f"the model assigns to the buffer '{slot.name}', which is shared or gets another shape "
            "or dtype",
            "Allocate it at its full size, and write to a part of it.",
        )
    raise StateError(
        slot,
        f"the model assigns to '{slot.name}', which is no buffer, and later calls depend on that",
        _USE_BUFFER,
    )


class _Unknown:
    """Stands for a number or a container. It may be updated, but nothing may depend on it."""

    def __init__(self) -> None:
        self.is_read = False

    def _read(self, *_: Any, **__: Any) -> Any:
        self.is_read = True
        raise TypeError("this value changes from call to call")

    def _derive(self, *others: Any) -> Any:
        return self._read() if any(isinstance(each, Tensor) for each in others) else self

    def _store(self, *_: Any, **__: Any) -> None:
        pass

    def __repr__(self) -> str:
        self.is_read = True
        return "?"

    __getattr__ = __call__ = __bool__ = __index__ = __float__ = __len__ = __iter__ = _read
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __hash__ = __contains__ = _read
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __getitem__ = _derive
    __truediv__ = __floordiv__ = __mod__ = __neg__ = get = setdefault = _derive
    __setitem__ = append = appendleft = extend = add = update = clear = _store


class Calls:
    def __init__(
        self, model: Any, start: Snapshot, forward: Callable[..., Any], arguments: Any
    ) -> None:
        self._model, self._forward, self._arguments = model, forward, arguments
        self.numbering, self._start = Numbering(), start
        self._changed: list[Slot] = []

    def outcome(self, moment: str, forward: Callable[..., Any] | None = None) -> Any:
        """All that the compiled model would do. Calls at one moment get the same inputs."""
        numbering = self.numbering
        numbering.start_call(moment)
        args, kwargs = inputs = pytree.tree_map_only(Tensor, Tensor.clone, self._arguments)
        for i, tensor in enumerate(tensors_in(inputs)):
            numbering.name(tensor, f"input {i}")
        try:
            with numbering, TensorUses().watching():
                outputs = (forward or self._forward)(*args, **kwargs)
        except Exception:
            _refuse(self._changed)
        assigned = {}
        for slot, new in take_assignments(self._start):
            numbering.note_write(slot.old)
            assigned[slot.name] = new
        return numbering.text((outputs, inputs, assigned)), numbering.writes()

    def _has_moved(self, slot: Slot) -> bool:
        """An object that is built anew counts, since its text says too little."""
        leaves = pytree.tree_leaves(slot.new)
        if not all(isinstance(each, Tensor | int | float | str | None) for each in leaves):
            return True
        new = self.numbering.text(slot.new)
        return SIZED in new or new != self.numbering.text(slot.old)

    def _check_unread(self, settled: Snapshot, moving: list[Slot], expected: Any) -> None:
        # An array, and a container that grows, is unknown as a whole.
        whole = {
            id(slot.holder.owner)
            for slot in moving
            if slot.key is None or slot.old is ABSENT or slot.new is ABSENT
        }
        slots = [slot for slot in moving if id(slot.holder.owner) not in whole]
        slots += [slot for slot in settled.slots() if id(slot.old) in whole]
        unknown = _Unknown()
        for slot in slots:
            slot.assign(unknown)
        known = {(id(slot.holder.owner), slot.key) for slot in slots}
        before = Snapshot(self._model)
        if self.outcome("now") != expected or unknown.is_read:
            _refuse(moving)
        for slot in filter(self._has_moved, before.changes()):
            if (id(slot.holder.owner), slot.key) not in known:
                _refuse([slot])

    def _check_sized_caches(self, settled: Snapshot, moving: list[Slot]) -> None:
        """The next call may have other sizes, and then the model must fill these again."""
        for slot in settled.slots():
            is_sized = isinstance(slot.old, Tensor | torch.SymInt | torch.SymFloat)
            if is_sized and SIZED in self.numbering.text(slot.old) and not {*slot.path} & {*moving}:
                _refuse([slot])

    def check(self) -> list[str]:
        """Returns the names of the numbers that go on changing."""
        first = self.outcome("now")
        self._changed = self._start.changes()
        self._start.restore()
        self.outcome("earlier")
        settled = Snapshot(self._model)
        with asked_by_model(self._arguments) as questions:
            second = self.outcome("now")
        moving = list(filter(self._has_moved, settled.changes()))
        if second != first:
            _refuse(moving or self._changed)
        if not questions.compares_equal_sizes:
            self._check_sized_caches(settled, moving)
        counted = [slot.name for slot in moving if type(slot.new) in (int, float)]
        if moving:
            self._check_unread(settled, moving, first)
        for slot in moving:
            if not slot.is_attribute:
                raise StateError(
                    slot,
                    f"the model changes '{slot.name}' in each call, and compiled code cannot",
                    "Return the value. If nothing else needs it, keep it in an attribute.",
                )
        return counted


class Settled(Exception):
    """Ends an export that was only to find something out. Its argument is the answer."""


def check_later_calls(model: Any, forward: Any, args: Any, kwargs: Any) -> NoReturn:
    """A `Watcher` that settles on the names of the model's counters."""
    state = Snapshot(model)
    try:
        raise Settled(Calls(model, state, forward, (args, kwargs)).check())
    finally:
        state.restore()
