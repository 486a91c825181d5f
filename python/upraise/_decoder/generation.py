"""A model without weights, on which transformers' own `generate` runs a decoder."""

import uuid
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor
from transformers import cache_utils
from transformers.modeling_outputs import CausalLMOutputWithPast

from upraise._decoder.cache import Cache, Slab

Append = Callable[[Cache, Tensor, Tensor | None, Tensor | None], Tensor]
"""From a cache, ids, their positions and the mask to the last logits."""

# Each of these gives the same tokens as our cache does.
_EXACT_CACHES = (None, "dynamic", "static", "sliding_window", "hybrid", "hybrid_chunked")


class DecoderCache(cache_utils.Cache):
    """What `generate` returns as its cache, and takes to go on from there."""

    def __init__(self, slabs: Sequence[Slab], owner: uuid.UUID) -> None:
        super().__init__(layers=[])
        self.own, self.owner = Cache(slabs), owner

    def get_seq_length(self, layer_idx: int = 0) -> int:
        return self.own.length

    def reset(self) -> None:
        self.own.length = 0

    def crop(self, tokens_to_remove: int) -> None:
        if tokens_to_remove > 0:
            raise ValueError("crop takes the number of tokens to remove, with a minus sign")
        self.own.length = max(self.own.length + int(tokens_to_remove), 0)

    def reorder_cache(self, beam_idx: Tensor) -> None:
        self.own.select(torch.arange(self.own.batch)[beam_idx])

    batch_select_indices = reorder_cache

    def batch_repeat_interleave(self, repeats: int) -> None:
        self.own.select(torch.arange(self.own.batch).repeat_interleave(repeats))


class _Forward:
    def __init__(self, append: Append, slabs: Sequence[Slab]) -> None:
        self._append, self._slabs, self._name = append, slabs, uuid.uuid4()

    def prepare_cache(self, config: Any, arguments: dict[str, Any], *_: Any, **__: Any) -> None:
        given, kind = arguments.get("cache"), config.cache_implementation
        if kind not in _EXACT_CACHES:
            raise ValueError(f"a decoder has its own cache, and none of the kind '{kind}'")
        if given is not None and getattr(given, "owner", None) != self._name:
            what = f"this {type(given).__name__}, an unknown kind of cache"
            if isinstance(given, DecoderCache):
                what = "the cache of another decoder"
            raise TypeError(
                f"a decoder cannot use {what}; pass none, or one that its generate has returned"
            )
        if given is None and config.use_cache is not False:
            arguments["cache"] = DecoderCache(self._slabs, self._name)

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        position_ids: Tensor | None = None,
        cache: DecoderCache | None = None,
        logits_to_keep: int = 0,
        use_cache: bool | None = None,
        return_dict: bool | None = None,
        **kwargs: Any,
    ) -> Any:
        for name, value in kwargs.items():
            if value is not None and value is not False:
                raise ValueError(f"a decoder takes ids and gives logits, so it cannot use '{name}'")
        if cache is None:
            cache = DecoderCache(self._slabs, self._name)
        own, count, start, logits = cache.own, input_ids.shape[1], 0, []
        # To check the guesses of an assistant, `generate` asks for the logits of each.
        for end in range(count - min(logits_to_keep or count, count) + 1, count + 1):
            positions = None if position_ids is None else position_ids[:, start:end]
            mask = None if attention_mask is None else attention_mask[:, : (end - count) or None]
            logits.append(self._append(own, input_ids[:, start:end], positions, mask))
            start = end
        kept = None if use_cache is False else cache
        return CausalLMOutputWithPast(logits=torch.stack(logits, 1), cache=kept)


def shell_of(model: Any, append: Append, slabs: Sequence[Slab]) -> Any:
    shell: Any = object.__new__(type(model))
    torch.nn.Module.__init__(shell)
    # An attribute that is a function, such as a compiled `forward`, may hold on to the model.
    plain = {name: value for name, value in vars(model).items() if not callable(value)}
    vars(shell).update(plain | vars(shell), training=False)
    # A model tells its device and its dtype by its parameters.
    shell.like = torch.nn.Parameter(torch.empty(0, dtype=model.dtype, device="cpu"), False)
    own = _Forward(append, slabs)
    shell.forward, shell._prepare_cache_for_generation = own.forward, own.prepare_cache
    return shell
