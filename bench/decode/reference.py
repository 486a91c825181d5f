"""Eager's logits, and how far an engine's are from them."""

import functools
from pathlib import Path
from typing import Any

import numpy as np
import torch

from decode import checkpoint, gguf_file
from decode.engine import CHECKED_TOKENS, Logits, token_ids
from decode.rows import LATE, PROMPT, ROWS
from models.zoo import TOLERANCE


@torch.no_grad()
def _logits(model: Any, *prompts: int) -> dict[int, Logits]:
    """What `Engine.logits` should give for each length of the prompt, from one pass."""
    ids = token_ids(model.config.vocab_size)[None, : max(prompts) + CHECKED_TOKENS]
    positions = torch.cat([torch.arange(n - 1, n + CHECKED_TOKENS) for n in prompts])
    logits = model(torch.from_numpy(ids), logits_to_keep=positions, use_cache=False).logits[0]
    return dict(zip(prompts, np.split(logits.float().numpy(), len(prompts)), strict=True))


@functools.cache
def _eager(name: str, row: str) -> dict[int, Logits]:
    return _logits(checkpoint.load(name, ROWS[row]), PROMPT, LATE)


def distance(logits: Logits, expected: Logits) -> float:
    """RMS over RMS."""
    return float(np.sqrt(np.square(logits - expected).mean() / np.square(expected).mean()))


def error(name: str, row: str, prompt: int, logits: Logits) -> float:
    """With f32 activations, the largest difference from eager over the largest logit.

    Otherwise the distance from the f32 model, over eager's.
    """
    eager = _eager(name, row)[prompt]
    if ROWS[row].activations == "f32":
        return float(np.abs(logits - eager).max() / np.abs(eager).max())
    exact = _eager(name, "f32")[prompt]
    return distance(logits, exact) / max(distance(eager, exact), TOLERANCE)


@functools.cache
def peer_model(name: str, peer_format: str, directory: Path) -> tuple[Path, Logits]:
    """The file for llama.cpp, and eager's logits after the prompt with the weights in it."""
    model, path = checkpoint.load(name, ROWS["f32"]), directory / f"{peer_format}.gguf"
    gguf_file.write_and_round(model, peer_format, path)
    return path, _logits(model, PROMPT)[PROMPT]
