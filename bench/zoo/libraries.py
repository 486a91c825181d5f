"""Small configurations of the architectures in transformers and timm."""

from typing import Any

import timm
import torch
import transformers
from torch import Tensor, nn
from transformers.audio_utils import mel_filter_bank

from models.zoo import Transformer
from zoo.architecture import Architecture, Inputs, images, with_statistics

_VOCABULARY = 4096
_LAYERS = {"hidden_size": 256, "num_hidden_layers": 2, "num_attention_heads": 4}
_DECODER: dict[str, Any] = {
    **_LAYERS,
    "intermediate_size": 704,
    "num_key_value_heads": 2,
    "head_dim": 64,
}
_ENCODER_DECODER: dict[str, Any] = {
    "d_model": 256, "encoder_layers": 2, "decoder_layers": 2, "encoder_ffn_dim": 1024,
    "decoder_ffn_dim": 1024, "encoder_attention_heads": 4, "decoder_attention_heads": 4,
}  # fmt: skip
_WINDOW, _HOP, _MELS, _FRAMES = 400, 160, 80, 500


def _tokens(*shape: int) -> Tensor:
    return torch.randint(_VOCABULARY, shape)


def _model(auto: Any, kind: str, inputs: str, output: str, **sizes: Any) -> nn.Module:
    config = transformers.AutoConfig.for_model(kind, use_cache=False, **sizes)
    return Transformer(auto.from_config(config), inputs.split(), output)


def _causal(kind: str, other_sizes: tuple[int, int] = (1, 37), **sizes: Any) -> Architecture:
    def build() -> nn.Module:
        auto = transformers.AutoModelForCausalLM
        return _model(auto, kind, "input_ids", "logits", vocab_size=_VOCABULARY, **sizes)

    return Architecture(build, lambda *shape: (_tokens(*shape),), (1, 64), other_sizes)


def _encoder(kind: str, **sizes: Any) -> Architecture:
    def build() -> nn.Module:
        ports = "input_ids attention_mask", "last_hidden_state"
        sizes.update(_LAYERS, vocab_size=_VOCABULARY, intermediate_size=1024)
        return _model(transformers.AutoModel, kind, *ports, **sizes)

    def padded(batch: int, length: int) -> Inputs:
        mask = torch.arange(length) < torch.linspace(length, length // 2, batch)[:, None]
        return _tokens(batch, length), mask.long()

    return Architecture(build, padded, (2, 96), (3, 41))


def _t5() -> nn.Module:
    sizes = {"d_model": 256, "d_ff": 1024, "num_layers": 2, "num_heads": 4}
    auto, inputs = transformers.AutoModelForSeq2SeqLM, "input_ids decoder_input_ids"
    return _model(auto, "t5", inputs, "logits", vocab_size=_VOCABULARY, **sizes)


class _Whisper(nn.Module):
    """From five seconds of sound, by way of its log-mel spectrum."""

    def __init__(self) -> None:
        super().__init__()
        self.model = _model(
            transformers.AutoModelForSpeechSeq2Seq,
            "whisper",
            "input_features decoder_input_ids",
            "logits",
            vocab_size=_VOCABULARY,
            pad_token_id=0,
            max_source_positions=_FRAMES // 2,
            **_ENCODER_DECODER,
        )
        mels = mel_filter_bank(_WINDOW // 2 + 1, _MELS, 0, 8000, 16000, "slaney", "slaney")
        self.mels = nn.Buffer(torch.from_numpy(mels.T).float().contiguous())
        self.window = nn.Buffer(torch.hann_window(_WINDOW))

    def forward(self, sound: Tensor, ids: Tensor) -> Any:
        spectrum = torch.stft(sound, _WINDOW, _HOP, window=self.window, return_complex=True)
        levels = (self.mels @ spectrum[..., :-1].abs() ** 2).clamp(min=1e-10).log10()
        return self.model((torch.maximum(levels, levels.max() - 8) + 4) / 4, ids)


def _wav2vec2() -> nn.Module:
    sizes = {**_LAYERS, "intermediate_size": 1024, "conv_dim": [128] * 7}
    return _model(transformers.AutoModelForCTC, "wav2vec2", "input_values", "logits", **sizes)


def _detr() -> nn.Module:
    backbone = transformers.ResNetConfig(depths=[1] * 4, hidden_sizes=[64, 128, 256, 512])
    auto, ports = transformers.AutoModelForObjectDetection, ("pixel_values", "pred_boxes")
    return _model(auto, "detr", *ports, backbone_config=backbone, **_ENCODER_DECODER)


def _segformer() -> nn.Module:
    auto = transformers.AutoModelForSemanticSegmentation
    return _model(auto, "segformer", "pixel_values", "logits", depths=[1] * 4, num_labels=20)


def _timm(name: str, other_sizes: tuple[int, int, int], **sizes: Any) -> Architecture:
    def build() -> nn.Module:
        return with_statistics(timm.create_model(name, **sizes), *images(2, 224, 224))

    return Architecture(build, images, (1, 224, 224), other_sizes)


ARCHITECTURES = {
    "gpt2": _causal("gpt2", n_embd=256, n_layer=2, n_head=4),
    "llama": _causal("llama", **_DECODER),
    "gemma2": _causal("gemma2", sliding_window=32, **_DECODER),
    "mixtral": _causal("mixtral", **_DECODER),
    "qwen3_moe": _causal("qwen3_moe", num_experts=32, moe_intermediate_size=128, **_DECODER),
    "mamba": _causal("mamba", (3, 64), hidden_size=256, num_hidden_layers=2),
    "bert": _encoder("bert"),
    "deberta": _encoder("deberta-v2", relative_attention=True, pos_att_type=["p2c", "c2p"]),
    "t5": Architecture(_t5, lambda m, n: (_tokens(1, m), _tokens(1, n)), (96, 32), (41, 9)),
    "whisper": Architecture(
        _Whisper, lambda n: (torch.randn(1, _FRAMES * _HOP), _tokens(1, n)), [16], [5]
    ),
    "wav2vec2": Architecture(_wav2vec2, lambda n: (torch.randn(1, n),), [32000], [21111]),
    "detr": Architecture(_detr, images, (1, 256, 320), (1, 200, 232)),
    "segformer": Architecture(_segformer, images, (1, 256, 256), (1, 192, 320)),
    "vit": _timm("vit_tiny_patch16_224", (3, 224, 224), depth=2),
    "swin": _timm("swin_tiny_patch4_window7_224", (3, 224, 224), embed_dim=48, depths=[2] * 4),
    "convnext": _timm("convnext_atto", (1, 160, 288), depths=[1, 1, 2, 1]),
    "efficientnet": _timm("tinynet_d", (1, 160, 288)),
}
