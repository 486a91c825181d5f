"""upraise.compile_decoder, and what it returns."""

import functools
from array import array
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch
from torch import Tensor

from upraise._build import Built, build
from upraise._decoder.cache import Cache
from upraise._deploy import files
from upraise._errors import CompileError, first_line
from upraise._locks import compiling, new_lock
from upraise._options import File, Options
from upraise._progress import stage
from upraise._report import Profile, Report
from upraise._runtime import Library, Tensors, address_of, dense
from upraise._signature import has_memory

if TYPE_CHECKING:
    from upraise._decoder.step import Step

# A longer prompt goes in parts, which keeps the memory of a run small.
_TOKENS_AT_ONCE = 256


def _part(tokens: Tensor, first: int) -> Tensor:
    is_short = tokens.shape[1] <= _TOKENS_AT_ONCE
    return tokens if is_short else tokens[:, first : first + _TOKENS_AT_ONCE]


class _Runner:
    def __init__(self, library: Library, max_length: int) -> None:
        self.library, self._max_length = library, max_length

    def check(self, cache: Cache, ids: object) -> Tensor:
        if not isinstance(ids, Tensor) or ids.dtype not in (torch.int64, torch.int32):
            what = ids.dtype if isinstance(ids, Tensor) else type(ids).__name__
            raise TypeError(f"the ids must be a tensor of int64, but are {what}")
        if not ids.is_cpu or not has_memory(ids):
            raise TypeError("the ids must be a dense tensor on the CPU")
        if ids.dim() != 2 or not ids.numel():
            raise ValueError(
                f"the ids must have the shape (batch, tokens), with at least one token, "
                f"but have {tuple(ids.shape)}"
            )
        if cache.length + ids.shape[1] > self._max_length:
            raise ValueError(
                f"the cache is full: it has {cache.length} tokens and gets {ids.shape[1]} more, "
                f"but max_length is {self._max_length}"
            )
        cache.expect(ids.shape[0])
        return ids

    def inputs(
        self, cache: Cache, ids: Tensor, positions: Tensor | None, mask: Tensor | None, start: int
    ) -> list[Tensors]:
        """With few ops of PyTorch: the weights leave the CPU's caches cold for each of them."""
        batch, count = ids.shape
        end, ids = start + count, dense(ids.long())
        if positions is None:
            places = array("q", range(start, end)) * batch
        else:
            places = array("q", positions.expand(batch, count).flatten().tolist())
        if mask is None:
            seen = array("b", [1]) * (batch * end)
        else:
            seen = array("b", mask[:, :end].bool().contiguous().numpy().tobytes())
        parts = (
            (torch.int64, (batch, count), ids.data_ptr()),
            (torch.int64, (batch, count), address_of(places)),
            (torch.bool, (batch, end), address_of(seen)),
        )
        return [Tensors(parts, (ids, places, seen)), cache.tensors]

    def append(
        self, cache: Cache, ids: Tensor, positions: Tensor | None = None, mask: Tensor | None = None
    ) -> Tensor:
        """`mask` covers the tokens in the cache too."""
        batch, count = self.check(cache, ids).shape
        if mask is not None and mask.shape != (batch, cache.length + count):
            raise ValueError(
                f"attention_mask must have the shape {(batch, cache.length + count)}, "
                f"but has {tuple(mask.shape)}"
            )
        shapes = [(batch, self.library.shapes[0][1])]
        for first in range(0, count, _TOKENS_AT_ONCE):
            own, places = _part(ids, first), None if positions is None else _part(positions, first)
            inputs = self.inputs(cache, own, places, mask, cache.length + first)
            (logits,) = self.library.run(inputs, cache.tensors, shapes=shapes)
        cache.length += count
        return logits


class Decoder:
    """Call it with token ids. It appends them to its cache, and gives the last logits."""

    def __init__(self, model: Any, max_length: int, options: Options) -> None:
        step, self._built = _compile(model, max_length, options)
        from upraise._decoder.generation import shell_of  # Now that transformers is there.

        interface = self._built.interface
        library = Library(self._built.library, interface.results, self._built.callbacks)
        library.prepare([step.weights[i] for i in interface.weights])
        self.report, self.max_length = self._built.report, max_length
        self._runner, self._cache = _Runner(library, max_length), Cache(step.slabs)
        self._tensors = _describe(step, self._built)
        self._shell = shell_of(model, self._runner.append, step.slabs)
        self._lock = new_lock()

    @property
    def length(self) -> int:
        """How many tokens of each sequence the cache holds."""
        return self._cache.length

    def __call__(self, ids: Tensor) -> Tensor:
        """From `[batch, tokens]` to `[batch, vocabulary]`. A call that fails appends nothing."""
        if torch.compiler.is_dynamo_compiling():
            return torch.compiler.disable(self.__call__)(ids)
        with self._lock:
            return self._runner.append(self._cache, ids)

    def reset(self) -> None:
        """Empties the cache."""
        with self._lock:
            self._cache.length = 0

    def generate(self, *args: Any, **kwargs: Any) -> Any:
        """Takes and returns what the model's `generate` does. Each call has a cache of its own."""
        return self._shell.generate(*args, **kwargs)

    def profile(self, ids: Tensor) -> Profile:
        """Times each kernel of a call with these ids, and appends nothing."""
        with self._lock:
            runner, cache = self._runner, self._cache
            inputs = runner.inputs(cache, runner.check(cache, ids), None, None, cache.length)
            report = [self.report, *self.report.entries][runner.library.entry_point(inputs)]
            return Profile._of(report, functools.partial(runner.library.run, inputs, cache.tensors))

    def save(self, folder: File) -> None:
        """Deploys it: writes the files that a C program opens with `upraiseOpen`."""
        files.refuse_callbacks(self._built)
        files.write_folder(Path(folder), self._built.library, self._tensors, self._runner.library)


def _describe(step: "Step", built: Built) -> list[str]:
    return [*files.describe_tensors(step.program, step.names, len(step.weights), built.interface)]


def _transformers() -> Any:
    try:
        import transformers
    except ImportError as error:
        advice = "run: pip install 'upraise[decoder]'"
        raise ImportError(f"a decoder needs transformers; {advice}") from error
    return transformers


@stage("read the model")
def _compile(model: Any, max_length: int, options: Options) -> tuple["Step", Built]:
    transformers = _transformers()
    from upraise._decoder.step import step_of

    if not isinstance(max_length, int) or isinstance(max_length, bool):
        raise TypeError(f"max_length must be an int, but is {type(max_length).__name__}")
    if max_length < 1:
        raise ValueError(f"max_length must be at least 1, but is {max_length}")
    is_model = isinstance(model, transformers.PreTrainedModel)
    if not is_model or not model.can_generate() or model.config.is_encoder_decoder:
        raise TypeError(
            "model must be a causal language model of transformers, as AutoModelForCausalLM "
            f"gives, but is {type(model).__name__}"
        )
    with compiling:
        step = step_of(model, max_length)
        built = build(step.program, options)
    for i in built.interface.updates:
        if i < len(step.weights):
            raise CompileError(f"the model writes to '{step.names[i]}', an unknown kind of cache")
    return step, built


@stage("weights")
def deploy_decoder(name: str, max_length: int, options: Options, directory: Path) -> Report:
    """`name` is what `from_pretrained` takes."""
    try:
        model = _transformers().AutoModelForCausalLM.from_pretrained(name)
    except Exception as error:  # Each of its readers has its own kind.
        raise CompileError(f"{name}: {first_line(error)}") from error
    try:
        step, built = _compile(model, max_length, options)
    except (TypeError, ValueError) as error:
        raise CompileError(f"{name}: {first_line(error)}") from error
    files.refuse_callbacks(built)
    plain = [step.weights[i] for i in built.interface.weights]
    weights = files.prepared_if_possible(built, plain, options)
    files.write_folder(directory, built.library, _describe(step, built), weights)
    return built.report


def compile_decoder(
    model: Any,
    max_length: int,
    *,
    fallback: bool = False,
    rules: File | Sequence[File] = (),
    link: File | Sequence[File] = (),
    fp: str = "rounding",
    print_after: str | Sequence[str] = (),
) -> Decoder:
    """Compiles a causal language model of transformers, for up to `max_length` tokens.

    The weights are copied, so the model may be deleted. The options are those of `compile`.

    Raises:
        CompileError: For an unknown kind of cache, and for each op that cannot be compiled.
    """
    options = Options.of(rules, print_after, link, fallback=fallback, fp=fp)
    with stage("weights"):
        return Decoder(model, max_length, options)
