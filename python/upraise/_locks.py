"""Locks that a forked child can take, whatever the parent's other threads were doing."""

import os
import threading
import weakref
from typing import Any

# The thread that holds a lock may itself be waiting for the child.
_MAX_DELAY_SECONDS = 60
_locks: "weakref.WeakSet[Any]" = weakref.WeakSet()


def new_lock(delays_forks: bool = False) -> "threading.RLock":
    """One that `delays_forks` guards a state that no child should inherit, and lasts forever."""
    _locks.add(lock := threading.RLock())

    def release() -> None:
        if lock._is_owned():  # type: ignore[attr-defined]
            lock.release()

    if delays_forks:
        os.register_at_fork(
            before=lambda: lock.acquire(timeout=_MAX_DELAY_SECONDS),
            after_in_parent=release,
            after_in_child=release,
        )
    return lock


def _free_locks_of_other_threads() -> None:
    for lock in _locks:
        if not lock._is_owned():
            lock._at_fork_reinit()


os.register_at_fork(after_in_child=_free_locks_of_other_threads)


# Guards the line of progress. A fork takes the later lock first, as a compile does.
drawing = new_lock(delays_forks=True)
# Tracing a model changes the state of the whole process while it runs.
compiling = new_lock(delays_forks=True)
