"""A Llama model as a file for llama.cpp."""

from pathlib import Path
from typing import Any

import gguf
import torch


def _describe(writer: Any, config: Any) -> None:
    writer.add_tokenizer_model("none")
    writer.add_vocab_size(config.vocab_size)
    writer.add_context_length(config.max_position_embeddings)
    writer.add_block_count(config.num_hidden_layers)
    writer.add_embedding_length(config.hidden_size)
    writer.add_feed_forward_length(config.intermediate_size)
    writer.add_head_count(config.num_attention_heads)
    writer.add_head_count_kv(config.num_key_value_heads)
    writer.add_key_length(config.head_dim)
    writer.add_value_length(config.head_dim)
    writer.add_layer_norm_rms_eps(config.rms_norm_eps)
    writer.add_rope_dimension_count(config.head_dim)
    writer.add_rope_freq_base(config.rope_parameters["rope_theta"])


def _frequency_divisors(model: Any) -> torch.Tensor:
    config = model.config
    exponents = torch.arange(0, config.head_dim, 2) / config.head_dim
    return config.rope_parameters["rope_theta"] ** -exponents / model.model.rotary_emb.inv_freq


def _interleaved(weight: torch.Tensor, head_size: int) -> torch.Tensor:
    """llama.cpp rotates neighbouring rows of a head, and Transformers its two halves."""
    return weight.unflatten(0, (-1, 2, head_size // 2)).transpose(1, 2).flatten(0, 2)


def write_and_round(model: Any, peer_format: str, path: Path) -> None:
    """Leaves the f32 `model` with the weights that the file holds."""
    config, types = model.config, gguf.GGMLQuantizationType
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config.num_hidden_layers)
    writer = gguf.GGUFWriter(path, "llama")
    _describe(writer, config)
    if config.rope_parameters["rope_type"] != "default":
        writer.add_tensor("rope_freqs.weight", _frequency_divisors(model).numpy())
    for name, parameter in model.named_parameters():
        weight = parameter.detach()
        kind = types[peer_format] if weight.dim() == 2 else types.F32
        data = torch.from_numpy(gguf.quantize(weight.numpy(), kind))
        parameter.data = torch.from_numpy(gguf.dequantize(data.numpy(), kind))
        if ".q_proj." in name or ".k_proj." in name:
            data = _interleaved(data, config.head_dim)
        writer.add_tensor(names.get_name(name, (".weight", ".bias")), data.numpy(), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
