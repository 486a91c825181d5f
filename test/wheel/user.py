"""What a user does with the installed package. It runs in a folder with examples/plugin's files."""

import subprocess
import sys
from pathlib import Path

import torch

import upraise


class Swish(torch.nn.Linear):
    def forward(self, x):
        y = super().forward(x)
        return y / (1 + torch.exp(-y))


model, x = Swish(8, 4), torch.randn(3, 8)
shapes = [{0: torch.export.Dim("rows", max=64)}]
compiled = upraise.compile(model, (x,), dynamic_shapes=shapes, rules="Swish.td")
longer = torch.randn(9, 8)
torch.testing.assert_close(compiled(longer), model(longer))
assert compiled.report.raised["Swish"] == 1, compiled.report

if "--deploy" in sys.argv:
    compiled.save("saved")
    torch.export.save(torch.export.export(model, (x,), dynamic_shapes=shapes), "model.pt2")
    subprocess.run(
        [sys.executable, "-m", "upraise", "compile", "model.pt2", "-o", "deployed"], check=True
    )
    Path("x.raw").write_bytes(longer.numpy().tobytes())
    Path("y.raw").write_bytes(model(longer).detach().numpy().tobytes())
