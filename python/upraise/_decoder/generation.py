"""A model without weights, on which transformers' own `generate` runs a decoder."""

import copy
import json
import uuid
from collections.abc import Callable, Sequence
from typing import Any

import torch
import transformers
from torch import Tensor
from transformers import cache_utils
from transformers.modeling_outputs import CausalLMOutputWithPast

from upraise._call.nesting import imported_class, name_of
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
        self.own.select(torch.arange(self.own.batch)[beam_idx].tolist())

    batch_select_indices = reorder_cache

    def batch_repeat_interleave(self, repeats: int) -> None:
        self.own.select(torch.arange(self.own.batch).repeat_interleave(repeats).tolist())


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


class _AnyModel(transformers.PreTrainedModel, transformers.GenerationMixin):
    """Stands for a model whose class is neither imported nor one of transformers."""


def _without_weights(cls: type, dtype: torch.dtype) -> Any:
    model: Any = object.__new__(cls)
    torch.nn.Module.__init__(model)
    # A model tells its device and its dtype by its parameters.
    model.like = torch.nn.Parameter(torch.empty(0, dtype=dtype, device="cpu"), False)
    return model


def settings_of(model: Any) -> dict[str, Any]:
    """All that `stand_in` needs, as JSON."""
    config = model.config.to_dict()
    # The weights are compiled already, and its settings may be objects of any package.
    config.pop("quantization_config", None)
    return {
        "classes": list(map(name_of, type(model).__mro__)),
        "config_classes": list(map(name_of, type(model.config).__mro__)),
        "dtype": str(model.dtype).removeprefix("torch."),
        "config": json.loads(json.dumps(config, default=str)),
        "generation_config": json.loads(model.generation_config.to_json_string()),
    }


def _first_known(names: Sequence[str], *bases: type) -> Any:
    """Of the classes that are imported, or that are those of transformers' own models."""
    for name in names:
        is_theirs = name.startswith("transformers.models.")
        cls = getattr(transformers, name.partition(":")[2], None) if is_theirs else None
        cls = cls or imported_class(name)
        if isinstance(cls, type) and all(issubclass(cls, base) for base in bases):
            return cls
    return None


def stand_in(settings: dict[str, Any]) -> Any:
    """As much of the model as `generate` reads."""
    bases = transformers.PreTrainedModel, transformers.GenerationMixin
    cls = _first_known(settings["classes"], *bases) or _AnyModel
    model = _without_weights(cls, getattr(torch, settings["dtype"]))
    config_class = _first_known(settings["config_classes"], transformers.PreTrainedConfig)
    model.config = config_class.from_dict(copy.deepcopy(settings["config"]))
    generation = copy.deepcopy(settings["generation_config"])
    model.generation_config = transformers.GenerationConfig.from_dict(generation)
    return model


def shell_of(model: Any, append: Append, slabs: Sequence[Slab]) -> Any:
    shell = _without_weights(type(model), model.dtype)
    # An attribute that is a function, such as a compiled `forward`, may hold on to the model.
    plain = {name: value for name, value in vars(model).items() if not callable(value)}
    vars(shell).update(plain | vars(shell), training=False)
    own = _Forward(append, slabs)
    shell.forward, shell._prepare_cache_for_generation = own.forward, own.prepare_cache
    return shell
