"""What the zoo knows of a model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import nn

Inputs = tuple[torch.Tensor, ...]


@dataclass(frozen=True)
class Architecture:
    build: Callable[[], nn.Module]
    inputs: Callable[..., Inputs]
    """Makes inputs for some sizes."""
    sizes: Sequence[int]
    """Those that are timed."""
    other_sizes: Sequence[int]
    """A dynamic model is checked at these too."""

    def varying(self) -> list[list[int]]:
        """For each input, the dimensions that are dynamic."""
        pairs = zip(self.inputs(*self.sizes), self.inputs(*self.other_sizes), strict=True)
        return [[dim for dim in range(a.dim()) if a.shape[dim] != b.shape[dim]] for a, b in pairs]


def images(batch: int, height: int, width: int) -> Inputs:
    return (torch.randn(batch, 3, height, width),)


def with_statistics(model: nn.Module, *inputs: torch.Tensor) -> nn.Module:
    """Batch norm needs real statistics, or the activations fade to nothing."""
    for layer in model.modules():
        if isinstance(layer, nn.BatchNorm2d):
            layer.momentum = None
    model.train()(*inputs)
    return model.eval()
