"""Real models, pretrained where the model hub can be reached."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import timm
import torch
import transformers


@dataclass(frozen=True)
class Model:
    name: str
    build: Callable[[bool], torch.nn.Module]
    """Builds it with pretrained weights, or with random ones."""
    make_inputs: Callable[[], tuple[torch.Tensor, ...]]


class Encoder(torch.nn.Module):
    def __init__(self, bert: Any) -> None:
        super().__init__()
        self.bert = bert

    def forward(self, tokens: torch.Tensor, mask: torch.Tensor) -> Any:
        return self.bert(input_ids=tokens, attention_mask=mask).last_hidden_state


def _resnet18(pretrained: bool) -> Any:
    return timm.create_model("resnet18.a1_in1k", pretrained=pretrained).eval()


_MINILM = "sentence-transformers/all-MiniLM-L6-v2"


def _minilm(pretrained: bool) -> torch.nn.Module:
    if pretrained:
        return Encoder(transformers.AutoModel.from_pretrained(_MINILM)).eval()
    config = transformers.BertConfig(
        hidden_size=384, num_hidden_layers=6, num_attention_heads=12, intermediate_size=1536
    )
    return Encoder(transformers.BertModel(config)).eval()


def _padded_sentence() -> tuple[torch.Tensor, ...]:
    mask = (torch.arange(128) < 100).long().unsqueeze(0)
    return torch.randint(1000, 30000, (1, 128)) * mask, mask


RESNET18 = Model("timm/resnet18.a1_in1k", _resnet18, lambda: (torch.randn(1, 3, 224, 224),))
MINILM = Model(_MINILM, _minilm, _padded_sentence)
