"""How far an engine's results are from those of the f32 model in eager."""

from collections.abc import Callable
from typing import Any

import torch

from models.zoo import Inputs, Model

# Rounding to a few bits is noise. One input can get twice as much of it as another.
_NARROW_INPUTS = 32


class Reference:
    def __init__(self, model: Model, module: torch.nn.Module, precision: str) -> None:
        self._is_narrow = precision != "f32"
        self.inputs = [model.make_inputs() for _ in range(_NARROW_INPUTS if self._is_narrow else 1)]
        self._outputs = [module(*x) for x in self.inputs]

    def error(self, run: Callable[[Inputs], Any]) -> float:
        """In f32 the largest difference over the largest output, and otherwise RMS over RMS."""
        pairs = zip(self.inputs, self._outputs, strict=True)
        differences = torch.stack([torch.as_tensor(run(x)).float() - y for x, y in pairs])
        outputs = torch.stack(self._outputs)
        if self._is_narrow:
            return float(differences.double().norm() / outputs.double().norm())
        return float(differences.abs().max() / outputs.abs().max())
