"""One step of a causal model as a program: it appends to the cache, and gives the last logits.

The model's own code runs under the tracer. It sees a cache that grows, as in eager, while its keys
and values are slices of tensors that are written in place.
"""

import inspect
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from transformers import cache_utils

from upraise._decoder.cache import Slab
from upraise._errors import CompileError, Place, Unsupported, first_line
from upraise._exported import check_weight
from upraise._ir.symbols import expression_of
from upraise._state.snapshot import Snapshot
from upraise._subclasses import inner_tensors, wrapped_like
from upraise._tensors import DTYPE_NAMES
from upraise._torch import (
    FakeTensorMode,
    ShapeEnv,
    ValueRanges,
    as_if_exporting,
    is_module_call,
    new_size,
    with_weights,
)
from upraise._trace.function import Program
from upraise._trace.graphs import is_users
from upraise._trace.tracer import Tracer
from upraise._trace.values import assuming_nothing

_TYPICAL_PROMPT = 128
# Up to so many sequences, a step of one token decodes weights in the registers.
_FEW_SEQUENCES = 8
# The sizes with which Python's branches are taken.
_TRACED_BATCH, _TRACED_TOKENS, _TRACED_WINDOW, _TRACED_LENGTH = 2, 3, 5, 7
_KNOWN_LAYERS = cache_utils.DynamicLayer, cache_utils.DynamicSlidingWindowLayer


class _Layer(cache_utils.DynamicLayer):
    def __init__(
        self, keys: Tensor, values: Tensor, length: Any, first: Any, is_sliding: bool
    ) -> None:
        """The new tokens come after `length` others, and see none before `first`."""
        super().__init__()
        self._slabs, self._length, self._first = (keys, values), length, first
        self.is_initialized, self.is_sliding = True, is_sliding

    def update(self, keys: Tensor, values: Tensor, *_: Any, **__: Any) -> tuple[Tensor, Tensor]:
        first, start, end = self._first, self._length, self._length + keys.shape[2]
        # PyTorch asks whether a slice is all of its tensor, only to find shortcuts and strides.
        with assuming_nothing():
            for slab, new in zip(self._slabs, (keys, values), strict=True):
                slab[:, :, start:end] = new
            self.keys, self.values = (slab[:, :, first:end].clone() for slab in self._slabs)
        self._length = end
        return self.keys, self.values

    def get_seq_length(self) -> Any:
        return self._length

    def get_mask_sizes(self, query_length: Any) -> tuple[Any, Any]:
        return self._length + query_length - self._first, self._first


def _last_logits(model: Any, ids: Tensor, cache: Any, **given: Tensor) -> Tensor:
    takes = inspect.signature(model.forward).parameters
    arguments = {name: x for name, x in {**given, "logits_to_keep": 1}.items() if name in takes}
    outputs = model(input_ids=ids, cache=cache, use_cache=True, return_dict=True, **arguments)
    return outputs.logits[:, -1]


def _probe(model: Any) -> Any:
    """The cache that transformers itself fills with one token."""
    cache, name = cache_utils.DynamicCache(config=model.config), type(model).__name__
    for i, layer in enumerate(cache.layers):
        if type(layer) not in (*_KNOWN_LAYERS, cache_utils.DummyLayer):
            raise CompileError(
                f"layer {i} of {name} has an unknown kind of cache, a {type(layer).__name__}\n"
                "    A decoder keeps keys and values only. Use torch.compile for this model."
            )
    try:
        with torch.no_grad():
            _last_logits(model, torch.zeros(1, 1, dtype=torch.int64, device="cpu"), cache)
    except Exception as error:
        raise CompileError(f"{name} fails on one token in eager: {first_line(error)}") from error
    if not any(map(_is_filled, cache.layers)):
        raise CompileError(f"{name} has an unknown kind of cache: it stores no keys and values")
    return cache


def _is_filled(layer: Any) -> bool:
    return type(layer) in _KNOWN_LAYERS and bool(layer.is_initialized)


def _locator(model: torch.nn.Module) -> Any:
    paths = {id(module): path for path, module in model.named_modules()}

    def locate() -> Place | None:
        frame: Any = sys._getframe()
        line = None
        while frame and frame.f_code is not _last_logits.__code__:
            if not line and is_users(frame.f_code.co_filename):
                line = frame.f_code.co_filename, frame.f_lineno
            if line and is_module_call(frame.f_code.co_name):
                return Place(*line, paths.get(id(frame.f_locals["self"]), ""))
            frame = frame.f_back
        return None

    return locate


@dataclass(frozen=True)
class Step:
    program: Program
    """Its arguments are the weights, the ids, their positions, the mask, and the slabs."""
    names: Sequence[str]
    weights: Sequence[Tensor]
    slabs: Sequence[Slab]


def step_of(model: Any, max_length: int) -> Step:
    held = {**dict(model.named_parameters()), **dict(model.named_buffers())}
    weights = {k: v for name, x in held.items() for k, v in inner_tensors(x, name).items()}
    for name, weight in weights.items():
        if weight.is_floating_point() and weight.itemsize == 1:
            # No kernel reads float8, and bf16 has each of its numbers.
            weight = weights[name] = weight.bfloat16()
        check_weight(name, weight)
    layers = _probe(model).layers
    filled = {i: layer for i, layer in enumerate(layers) if _is_filled(layer)}
    longest = max(max_length, _TRACED_LENGTH)
    slabs = [
        Slab(f"{kind} of layer {i}", x.shape[1], longest, x.shape[3], DTYPE_NAMES[x.dtype])
        for i, layer in filled.items()
        for kind, x in (("keys", layer.keys), ("values", layer.values))
    ]

    shape_env = ShapeEnv()
    batch = new_size(shape_env, "batch", _TRACED_BATCH, 2**31 - 1)
    tokens = new_size(shape_env, "tokens", _TRACED_TOKENS, longest)
    length = new_size(shape_env, "length", _TRACED_LENGTH, longest)
    # The keys in a window get a size of their own, since PyTorch would branch on a formula.
    windows = sorted({layer.sliding_window for layer in filled.values() if layer.is_sliding})
    visible = {
        window: new_size(shape_env, f"window{window}", _TRACED_WINDOW, longest)
        for window in windows
        if window < longest
    }

    def run(tracer: Tracer, arguments: list[Any]) -> Tensor:
        rest = iter(arguments)
        parameters = {name: wrapped_like(x, rest) for name, x in held.items()}
        ids, positions, mask = next(rest), next(rest), next(rest)
        cache = cache_utils.DynamicCache(config=model.config)
        cache.layers[:] = layers
        for i, layer in filled.items():
            first = length - visible.get(layer.sliding_window, length) if layer.is_sliding else 0
            cache.layers[i] = _Layer(
                next(rest), next(rest), length - tokens, first, layer.is_sliding
            )
        if visible:
            # transformers asks whether the mask is longer than a window, so it always is.
            mask = torch.nn.functional.pad(mask, (0, 1))
        tracer.locate, state = _locator(model), Snapshot(model)
        try:
            with (
                as_if_exporting(),
                with_weights(model, parameters),
            ):
                logits = _last_logits(
                    model, ids, cache, position_ids=positions, attention_mask=mask
                )
            for slot in state.changes():
                raise Unsupported(
                    f"a model that keeps state in '{slot.name}'", "Use torch.compile."
                )
        finally:
            state.restore()
        return logits

    with FakeTensorMode(shape_env=shape_env), torch.device("cpu"):
        inputs = {
            "ids": torch.empty(batch, tokens, dtype=torch.int64),
            "positions": torch.empty(batch, tokens, dtype=torch.int64),
            "mask": torch.empty(batch, length, dtype=torch.bool),
        }
        for slab in slabs:
            inputs[slab.name] = torch.empty(
                batch, slab.heads, slab.capacity, slab.width, dtype=getattr(torch, slab.dtype)
            )
    b, t, n = map(expression_of, (batch, tokens, length))
    program = Program(
        run,
        [*weights.values(), *inputs.values()],
        range(len(weights)),
        shape_env,
        ranges=dict.fromkeys((t, n), ValueRanges(1, max_length)),
        typical={b: 1, t: _TYPICAL_PROMPT, n: 2 * _TYPICAL_PROMPT},
        derived={
            expression_of(size): expression_of(torch.sym_min(length, tokens + window - 1))
            for window, size in visible.items()
        },
        elements=list(weights.values()),
        entries=[
            {t: (1, 1, 1), b: (1, 1, 1)},
            {t: (1, 1, 1), b: (2, _FEW_SEQUENCES, _FEW_SEQUENCES // 2)},
        ],
        holds_for_ones=True,
    )
    return Step(program, [*weights, *inputs], list(weights.values()), slabs)
