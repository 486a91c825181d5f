"""The PyTorch model of a row, and its size."""

from typing import Any

import torch
import transformers
from torchao.quantization import (
    Int8DynamicActivationIntxWeightConfig,
    IntxWeightOnlyConfig,
    PerGroup,
    quantize_,
)
from transformers import AutoConfig, LlamaForCausalLM

from decode.rows import GROUP, Row


def require_llama(name: str) -> None:
    if (architecture := AutoConfig.from_pretrained(name).model_type) != "llama":
        raise ValueError(f"{name} has the architecture '{architecture}', not 'llama'")


def load(name: str, row: Row) -> Any:
    transformers.logging.disable_progress_bar()
    # `model.bfloat16()` would round the rotary frequencies too, which makes eager easy to match.
    dtype = torch.bfloat16 if row.activations == "bf16" else torch.float32
    model = LlamaForCausalLM.from_pretrained(name, dtype=dtype).eval()
    if row.weight_bits:
        is_dynamic = row.activations == "int8"
        config = Int8DynamicActivationIntxWeightConfig if is_dynamic else IntxWeightOnlyConfig
        quantize_(model, config(getattr(torch, f"int{row.weight_bits}"), PerGroup(GROUP)))
    return model


def weight_bytes(model: Any, row: Row) -> int:
    """The least that the weights need: tied ones count once, and int4 takes half a byte."""

    def size(weight: Any) -> int:
        if row.weight_bits and hasattr(weight, "qdata"):
            return weight.numel() * row.weight_bits // 8 + weight.scale.nbytes
        return weight.nbytes

    return sum(map(size, model.parameters()))


def cache_bytes(model: Any, length: int) -> int:
    config = model.config
    values = 2 * config.num_hidden_layers * config.num_key_value_heads * config.head_dim
    return values * length * model.dtype.itemsize
