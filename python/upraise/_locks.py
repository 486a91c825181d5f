"""Locks that a forked child can take, whatever the parent's other threads were doing."""

import os
import threading
import weakref
from typing import Any

_locks: "weakref.WeakSet[Any]" = weakref.WeakSet()


def new_lock() -> "threading.RLock":
    _locks.add(lock := threading.RLock())
    return lock


def _free_locks_of_other_threads() -> None:
    for lock in _locks:
        if not lock._is_owned():
            lock._at_fork_reinit()


os.register_at_fork(after_in_child=_free_locks_of_other_threads)
