"""The work that every engine is given, and how it is timed."""

import time
from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import NDArray

from decode.rows import CACHE, LATE, PROMPT

Ids = NDArray[np.int64]
Logits = NDArray[np.float32]
Times = dict[str, list[float]]
"""Milliseconds, by cell."""

# Rounding is noise, so the error is taken over the logits of this many single tokens.
CHECKED_TOKENS = 16
_TOKENS_A_TURN = 8


def token_ids(vocabulary: int) -> Ids:
    return np.random.default_rng(0).integers(vocabulary, size=CACHE)


class Engine(ABC):
    def __init__(self, vocabulary: int) -> None:
        self._ids = token_ids(vocabulary)
        self._position = 0

    @abstractmethod
    def use_threads(self, threads: int) -> None: ...

    @abstractmethod
    def _clear(self) -> None: ...

    @abstractmethod
    def _append(self, ids: Ids) -> Logits:
        """Returns the last position's logits, which the next call may overwrite."""

    def _restart(self) -> None:
        self._clear()
        self._position = 0

    def _advance(self, count: int) -> Logits:
        self._position += count
        return self._append(self._ids[self._position - count : self._position])

    def _milliseconds(self, count: int) -> float:
        start = time.perf_counter()
        self._advance(count)
        return (time.perf_counter() - start) * 1e3

    def _token_times(self) -> list[float]:
        return [self._milliseconds(1) for _ in range(_TOKENS_A_TURN)]

    def logits(self, prompt: int) -> Logits:
        """After a prompt of that length, and after each of the tokens that follow it."""
        self._restart()
        return np.stack([self._advance(n).copy() for n in [prompt] + [1] * CHECKED_TOKENS])

    def early_turn(self) -> Times:
        # The first call wakes the threads, and takes the caches back from the other engines.
        self._restart()
        self._advance(1)
        self._restart()
        return {"prompt": [self._milliseconds(PROMPT)], "token": self._token_times()}

    def late_turn(self) -> Times:
        """Goes on from the last turn, since filling the cache takes seconds."""
        if not LATE <= self._position < CACHE - _TOKENS_A_TURN:
            self._restart()
            self._advance(LATE)
        self._advance(1)
        return {"late": self._token_times()}
