"""Small causal models of transformers, with random weights."""

import torch
import transformers

VOCABULARY = 97
# Two heads share their keys and values, and no size is a whole number of panels.
SIZES = {
    "vocab_size": VOCABULARY, "hidden_size": 96, "intermediate_size": 160, "num_hidden_layers": 2,
    "num_attention_heads": 4, "num_key_value_heads": 2, "head_dim": 16, "max_position_embeddings": 1024,
}  # fmt: skip
FAMILIES = {
    "llama": dict(SIZES, tie_word_embeddings=True),
    "qwen3": SIZES,
    "gemma3_text": dict(
        SIZES, sliding_window=8, layer_types=["sliding_attention", "full_attention"]
    ),
    "gpt2": {"vocab_size": VOCABULARY, "n_embd": 48, "n_layer": 2, "n_head": 4},
}


def causal_model(family, **changes):
    torch.manual_seed(0)
    tokens = {"pad_token_id": 0, "bos_token_id": 1, "eos_token_id": None, "initializer_range": 0.1}
    config = transformers.AutoConfig.for_model(
        family, **{**FAMILIES.get(family, SIZES), **tokens, **changes}
    )
    return transformers.AutoModelForCausalLM.from_config(config).eval()


def random_ids(*shape):
    return torch.randint(2, VOCABULARY, shape)


def eager_logits(model, ids):
    with torch.no_grad():
        return model(ids).logits
