"""What upraise.compile_decoder returns. Only `generate` needs PyTorch and transformers."""

import copy
import functools
import itertools
import sys
from array import array
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from upraise._call.arrays import NUMPY, arrays_of, in_users_dtypes
from upraise._call.runtime import Library, Tensors, address_of
from upraise._call.signature import TensorSpec
from upraise._decoder.cache import Cache, Slab
from upraise._deploy.contents import Contents, Unprepared, refuse_callbacks
from upraise._locks import new_lock
from upraise._options import File
from upraise._report import Profile, Report

# A longer prompt goes in parts, which keeps the memory of a run small.
_TOKENS_AT_ONCE = 256


def import_transformers() -> Any:
    try:
        import transformers
    except ImportError as error:
        advice = "run: pip install 'upraise[decoder]'"
        raise ImportError(f"a decoder needs transformers; {advice}") from error
    # Before 5.25, `generate` gives other tokens when it goes on from a decoder's cache.
    if tuple(map(int, transformers.__version__.split(".")[:2])) < (5, 25):
        raise ImportError(
            f"a decoder needs transformers 5.25 or later, but this is {transformers.__version__}; "
            "run: pip install --upgrade transformers"
        )
    return transformers


@dataclass(frozen=True)
class DecoderDescription:
    max_length: int
    vocabulary: int
    dtype: str
    """Of the logits."""
    slabs: Sequence[Slab]
    report: Report
    generation: Any = None
    """In a decoder that was saved, what `generate` needs to know of the model."""

    @staticmethod
    def from_json(stored: dict[str, Any]) -> "DecoderDescription":
        return DecoderDescription(
            stored["max_length"],
            stored["vocabulary"],
            stored["dtype"],
            [Slab(**slab) for slab in stored["slabs"]],
            Report._of(stored["report"]),
            stored["generation"],
        )

    def contents(self, library: Library | Unprepared, generation: Any) -> Contents:
        refuse_callbacks(self.report.callbacks)
        contents = Contents.of(library)
        contents.describe("decoder", asdict(self) | {"generation": generation})
        return contents

    def tensors(self) -> tuple[list[TensorSpec], list[TensorSpec], Sequence[int]]:
        """The inputs, the new outputs, and the inputs that it updates."""
        dtypes = {"ids": "int64", "positions": "int64", "mask": "bool"}
        inputs = [TensorSpec(f"input '{name}'", (None, None), x) for name, x in dtypes.items()]
        inputs += [
            TensorSpec(f"input '{x.name}'", (None, x.heads, x.capacity, x.width), x.dtype)
            for x in self.slabs
        ]
        logits = TensorSpec("logits", (None, self.vocabulary), self.dtype)
        return inputs, [logits], range(len(dtypes), len(inputs))


def _part(tokens: Any, first: int) -> Any:
    is_short = tokens.shape[1] <= _TOKENS_AT_ONCE
    return tokens if is_short else tokens[:, first : first + _TOKENS_AT_ONCE]


def _words(rows: Any) -> "array[int]":
    return array("q", itertools.chain.from_iterable(rows.tolist()))


class _Runner:
    def __init__(self, library: Library, max_length: int) -> None:
        self.library, self._max_length = library, max_length

    def check(self, cache: Cache, ids: Any) -> None:
        arrays = arrays_of(ids)
        if (dtype := arrays.dtype_of(ids)) not in ("int64", "int32"):
            what = ids.dtype if dtype else type(ids).__name__
            raise TypeError(f"the ids must be {arrays.noun} of int64, but are {what}")
        arrays.check("the ids", ids, dtype)
        if len(shape := ids.shape) != 2 or not all(shape):
            raise ValueError(
                f"the ids must have the shape (batch, tokens), with at least one token, "
                f"but have {tuple(shape)}"
            )
        if cache.length + shape[1] > self._max_length:
            raise ValueError(
                f"the cache is full: it has {cache.length} tokens and gets {shape[1]} more, "
                f"but max_length is {self._max_length}"
            )
        cache.expect(shape[0])

    def inputs(
        self, cache: Cache, ids: Any, positions: Any, mask: Any, start: int
    ) -> list[Tensors]:
        """With few ops of PyTorch: the weights leave the CPU's caches cold for each of them."""
        batch, count = ids.shape
        end, tokens = start + count, _words(ids)
        if positions is None:
            places = array("q", range(start, end)) * batch
        else:
            places = _words(positions.expand(batch, count))
        if mask is None:
            seen = array("b", [1]) * (batch * end)
        else:
            seen = array("b", mask[:, :end].bool().contiguous().numpy().tobytes())
        parts = (
            ("int64", (batch, count), address_of(tokens)),
            ("int64", (batch, count), address_of(places)),
            ("bool", (batch, end), address_of(seen)),
        )
        return [Tensors(parts, (tokens, places, seen)), cache.tensors]

    def append(self, cache: Cache, ids: Any, positions: Any = None, mask: Any = None) -> Any:
        """`positions` and `mask` are tensors. The mask covers the tokens in the cache too."""
        self.check(cache, ids)
        (batch, count), arrays = ids.shape, arrays_of(ids)
        if mask is not None and mask.shape != (batch, cache.length + count):
            raise ValueError(
                f"attention_mask must have the shape {(batch, cache.length + count)}, "
                f"but has {tuple(mask.shape)}"
            )
        shapes = [(batch, self.library.shapes[0][1])]
        for first in range(0, count, _TOKENS_AT_ONCE):
            own, places = _part(ids, first), None if positions is None else _part(positions, first)
            inputs = self.inputs(cache, own, places, mask, cache.length + first)
            outputs = self.library.run(arrays, inputs, cache.tensors, shapes=shapes)
        (logits,) = in_users_dtypes(outputs, ()) if arrays is NUMPY else outputs
        cache.length += count
        return logits


class Decoder:
    """Call it with token ids. It appends them to its cache, and gives the last logits."""

    def __init__(
        self, description: DecoderDescription, library: Library, model: Any = None
    ) -> None:
        """With no `model`, the description has what `generate` needs."""
        self._description, self._runner = description, _Runner(library, description.max_length)
        self.report, self.max_length = description.report, description.max_length
        self._cache, self._lock = Cache(description.slabs), new_lock()
        self._shell = None if model is None else self._shell_of(model)

    def _shell_of(self, model: Any) -> Any:
        import_transformers()
        from upraise._decoder.generation import shell_of, stand_in

        if model is None:
            model = stand_in(self._description.generation)
        return shell_of(model, self._runner.append, self._description.slabs)

    @property
    def length(self) -> int:
        """How many tokens of each sequence the cache holds."""
        return self._cache.length

    def __call__(self, ids: Any) -> Any:
        """From `[batch, tokens]` to `[batch, vocabulary]`, as tensors or as NumPy arrays.

        A call that fails appends nothing.
        """
        torch = sys.modules.get("torch")
        if torch is not None and torch.compiler.is_dynamo_compiling():
            return torch.compiler.disable(self.__call__)(ids)
        with self._lock:
            return self._runner.append(self._cache, ids)

    def reset(self) -> None:
        """Empties the cache."""
        with self._lock:
            self._cache.length = 0

    def generate(self, *args: Any, **kwargs: Any) -> Any:
        """Takes and returns what the model's `generate` does. Each call has a cache of its own."""
        if self._shell is None:
            with self._lock:
                self._shell = self._shell or self._shell_of(None)
        return self._shell.generate(*args, **kwargs)

    def profile(self, ids: Any) -> Profile:
        """Times each kernel of a call with these ids, and appends nothing."""
        with self._lock:
            runner, cache = self._runner, self._cache
            runner.check(cache, ids)
            inputs = runner.inputs(cache, ids, None, None, cache.length)
            report = [self.report, *self.report.entries][runner.library.entry_point(inputs)]
            run = functools.partial(runner.library.run, arrays_of(ids), inputs, cache.tensors)
            return Profile._of(report, run)

    def _contents(self) -> Contents:
        if (generation := self._description.generation) is None:
            from upraise._decoder.generation import settings_of

            generation = settings_of(self._shell)
        return self._description.contents(self._runner.library, generation)

    def save(self, folder: File) -> None:
        """Writes the files that `upraise.load` reads, and that a C program opens.

        The tokens in the cache are no part of them.
        """
        self._contents().write(folder, *self._description.tensors())

    def __reduce__(self) -> tuple[Any, ...]:
        with self._lock:
            cache = copy.copy(self._cache)
        return *self._contents().reduced(()), {"_cache": cache}

    def __copy__(self) -> "Decoder":
        """It shares the cache."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> "Decoder":
        """It goes on from the same tokens in a cache of its own, and shares the weights."""
        twin = self.__copy__()
        with self._lock:
            twin._cache, twin._lock = copy.copy(self._cache), new_lock()
        return twin
