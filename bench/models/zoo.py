"""Real models, pretrained where the model hub can be reached."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import timm
import torch
import torchvision
import transformers
from torch import nn

Inputs = tuple[torch.Tensor, ...]
# The largest difference from eager, over the largest output.
TOLERANCE = 1e-4


@dataclass(frozen=True)
class Model:
    name: str
    build: Callable[[bool], torch.nn.Module]
    """Builds it with pretrained weights, or with random ones."""
    make_inputs: Callable[[], Inputs]


def load(model: Model) -> torch.nn.Module:
    try:
        return model.build(True)
    except Exception as error:  # Each library and each network fault has its own type.
        print(f"  the model hub is out of reach ({type(error).__name__}): using random weights")
        return model.build(False)


class Transformer(torch.nn.Module):
    """A Hugging Face model with positional inputs and one output."""

    def __init__(self, model: Any, inputs: list[str], output: str) -> None:
        super().__init__()
        self.model, self.inputs, self.output = model, inputs, output

    def forward(self, *values: torch.Tensor) -> Any:
        return self.model(**dict(zip(self.inputs, values, strict=True)))[self.output]


def _image() -> Inputs:
    return (torch.randn(1, 3, 224, 224),)


def _tokens() -> Inputs:
    return (torch.randint(1000, 30000, (1, 128)),)


def _padded_sentence() -> Inputs:
    mask = (torch.arange(128) < 100).long().unsqueeze(0)
    return _tokens()[0] * mask, mask


def from_timm(name: str) -> Model:
    def build(pretrained: bool) -> Any:
        return timm.create_model(name, pretrained=pretrained).eval()

    return Model(f"timm/{name}", build, _image)


def from_torchvision(name: str) -> Model:
    """With random weights, since the hub has none."""

    def build(_pretrained: bool) -> Any:
        model = torchvision.models.get_model(name)
        # Batch norm needs real statistics, or the activations fade to nothing.
        for layer in model.modules():
            if isinstance(layer, torch.nn.BatchNorm2d):
                layer.momentum = None
        with torch.no_grad():
            model(torch.randn(4, 3, 224, 224))
        return model.eval()

    return Model(f"torchvision/{name}", build, _image)


def _load(kind: Any, name: str, pretrained: bool, config: Any) -> Any:
    return kind.from_pretrained(name) if pretrained else kind.from_config(config)


def _encoder(name: str, **sizes: Any) -> Model:
    def build(pretrained: bool) -> Any:
        model = _load(transformers.AutoModel, name, pretrained, transformers.BertConfig(**sizes))
        return Transformer(model, ["input_ids", "attention_mask"], "last_hidden_state").eval()

    return Model(name, build, _padded_sentence)


def _vit(pretrained: bool) -> torch.nn.Module:
    config = transformers.ViTConfig(num_labels=1000)
    model = _load(transformers.AutoModelForImageClassification, VIT.name, pretrained, config)
    return Transformer(model, ["pixel_values"], "logits").eval()


def _distilgpt2(pretrained: bool) -> torch.nn.Module:
    config = transformers.GPT2Config(n_layer=6)
    model = _load(transformers.AutoModelForCausalLM, DISTILGPT2.name, pretrained, config)
    model.config.use_cache = False
    return Transformer(model, ["input_ids"], "logits").eval()


def _dcgan(_pretrained: bool) -> torch.nn.Module:
    """The generator of Radford et al., for 64x64 images."""
    layers: list[nn.Module] = []
    for i, (wide, narrow) in enumerate(itertools.pairwise([100, 512, 256, 128, 64])):
        step = nn.ConvTranspose2d(wide, narrow, 4, 2 if i else 1, 1 if i else 0, bias=False)
        layers += [step, nn.BatchNorm2d(narrow), nn.ReLU()]
    return nn.Sequential(*layers, nn.ConvTranspose2d(64, 3, 4, 2, 1, bias=False), nn.Tanh()).eval()


def _twice(inputs: int, outputs: int) -> nn.Module:
    layers: list[nn.Module] = []
    for channels in (inputs, outputs):
        layers += [nn.Conv2d(channels, outputs, 3, padding=1), nn.BatchNorm2d(outputs), nn.ReLU()]
    return nn.Sequential(*layers)


class UNet(nn.Module):
    """One level, with `depth` more inside it."""

    def __init__(self, inputs: int, channels: int, depth: int) -> None:
        super().__init__()
        self.down = _twice(inputs, channels)
        wide = 2 * channels
        inner = UNet(channels, wide, depth - 1) if depth else _twice(channels, wide)
        self.inner = nn.Sequential(nn.MaxPool2d(2), inner, nn.ConvTranspose2d(wide, channels, 2, 2))
        self.up = _twice(wide, channels)

    def forward(self, x: torch.Tensor) -> Any:
        skip = self.down(x)
        return self.up(torch.cat([skip, self.inner(skip)], 1))


def _unet(_pretrained: bool) -> torch.nn.Module:
    return nn.Sequential(UNet(3, 32, 2), nn.Conv2d(32, 2, 1)).eval()


RESNET18 = from_timm("resnet18.a1_in1k")
RESNET50 = from_timm("resnet50.a1_in1k")
MINILM = _encoder(
    "sentence-transformers/all-MiniLM-L6-v2",
    hidden_size=384,
    num_hidden_layers=6,
    intermediate_size=1536,
)
BERT = _encoder("google-bert/bert-base-uncased")
VIT = Model("google/vit-base-patch16-224", _vit, _image)
DISTILGPT2 = Model("distilbert/distilgpt2", _distilgpt2, _tokens)

MODELS = {
    "resnet18": RESNET18,
    "resnet50": RESNET50,
    "mobilenet_v3": from_torchvision("mobilenet_v3_large"),
    "minilm": MINILM,
    "bert": BERT,
    "vit": VIT,
    "distilgpt2": DISTILGPT2,
    "dcgan": Model("DCGAN generator", _dcgan, lambda: (torch.randn(1, 100, 1, 1),)),
    "unet": Model("U-Net", _unet, lambda: (torch.randn(1, 3, 128, 128),)),
}
