"""A model in f32, bf16 or int8, as PyTorch's own tools make it."""

from typing import Any

import torch

from models.zoo import MODELS, Inputs, Model, Transformer

DEFAULT_MODELS = {
    "f32": list(MODELS),
    "bf16": ["resnet18", "resnet50", "mobilenet_v3", "minilm", "bert"],
    "int8": ["resnet18", "resnet50", "minilm", "bert"],
}
# A narrow model's error against f32, over that of the same model in eager.
NARROW_TOLERANCE = 1.25
_CALIBRATION_INPUTS = 4


def calibration(model: Model) -> list[Inputs]:
    """The same for each engine, and never the inputs that the error is measured on."""
    with torch.random.fork_rng():
        torch.manual_seed(1)
        return [model.make_inputs() for _ in range(_CALIBRATION_INPUTS)]


def _quantized_dynamically(module: torch.nn.Module) -> torch.nn.Module:
    from torchao.quantization import Int8DynamicActivationInt8WeightConfig, quantize_

    quantize_(module, Int8DynamicActivationInt8WeightConfig())
    return module


def _quantized_statically(module: torch.nn.Module, samples: list[Inputs]) -> Any:
    from torchao.quantization.pt2e.quantize_pt2e import convert_pt2e, prepare_pt2e
    from torchao.quantization.pt2e.quantizer import x86_inductor_quantizer as x86

    quantizer = x86.X86InductorQuantizer()
    quantizer.set_global(x86.get_default_x86_inductor_quantization_config())
    with torch.no_grad():
        observed = prepare_pt2e(torch.export.export(module, samples[0]).module(), quantizer)
        for inputs in samples:
            observed(*inputs)
        return convert_pt2e(observed)


def narrowed(module: torch.nn.Module, model: Model, precision: str) -> torch.nn.Module:
    """It may change `module`."""
    if precision != "int8":
        return module.bfloat16() if precision == "bf16" else module
    if isinstance(module, Transformer):
        return _quantized_dynamically(module)
    return _quantized_statically(module, calibration(model))


def narrowed_inputs(inputs: Inputs, precision: str) -> Inputs:
    return tuple(
        x.bfloat16() if precision == "bf16" and x.is_floating_point() else x for x in inputs
    )
