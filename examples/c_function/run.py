"""Compiles a model whose first layer runs in linear_relu.c."""

from pathlib import Path

import torch
from torch import nn

import upraise

here = Path(__file__).parent
model = nn.Sequential(nn.Linear(64, 48), nn.ReLU(), nn.Linear(48, 10)).eval()
compiled = upraise.compile(
    model,
    (torch.randn(2, 64),),
    dynamic_shapes=[{0: torch.export.Dim("batch", max=64)}],
    rules=here / "LinearRelu.td",
    link=here / "linear_relu.c",
)
x = torch.randn(7, 64)
torch.testing.assert_close(compiled(x), model(x))
print(compiled.profile(x))
