"""What ./dev bench zoo says of a model."""

import torch

from zoo.architecture import Architecture
from zoo.measure import measure


class Drifting(torch.nn.Module):
    """Compiled code is right for 4 rows, and half of eager's for any other number."""

    def forward(self, x):
        return x * (1 if torch.compiler.is_exporting() or x.shape[0] == 4 else 2)


def test_a_dynamic_model_is_checked_at_other_sizes(tmp_path, monkeypatch):
    monkeypatch.setenv("UPRAISE_CACHE_DIR", str(tmp_path))
    drifting = Architecture(Drifting, lambda n: (torch.randn(n, 3),), [4], [7])
    assert drifting.varying() == [[0]]
    assert measure("drifting", drifting, False, [], 1).error == 0
    result = measure("drifting", drifting, True, ["eager"], 1)
    assert (result.error, list(result.speedups), result.callbacks) == (0.5, ["eager"], [])
