"""Where one row of a result is read, the ops before it compute only that row."""

import pytest
import torch
import torch.nn.functional as F
from eager import assert_agree

import upraise

ROWS = [{1: torch.export.Dim("rows", min=4, max=99)}]


class Block(torch.nn.Module):
    def __init__(self, middle, take):
        super().__init__()
        self.norm, self.middle, self.take = torch.nn.LayerNorm(16), middle, take
        self.up, self.down = torch.nn.Linear(16, 48), torch.nn.Linear(48, 16)

    def forward(self, x):
        return self.take(x + self.down(self.middle(self.up(self.norm(x)))))


def last(y):
    return y[:, -1]


# What comes between the two matmuls, what is read, and how many of them need only one row.
CASES = {
    "last": (F.gelu, last, 2),
    "first, and a part of it": (F.gelu, lambda y: y[:, :1, 3:11:2], 2),
    "softmax of each row": (lambda y: y.log_softmax(-1), last, 2),
    "heads": (lambda y: y.unflatten(-1, (3, 16)).flip(2).flatten(2), last, 1),
    "softmax across rows": (lambda y: y.softmax(1), last, 1),
    "running sum": (lambda y: y.cumsum(1), last, 1),
    "mean of rows": (lambda y: y - y.mean(1, keepdim=True), last, 1),
    "window": (lambda y: F.conv1d(y.mT, torch.ones(48, 1, 3), groups=48, padding=1).mT, last, 1),
    "position": (lambda y: y * torch.arange(y.shape[1])[:, None], last, 2),
    "triangle": (torch.tril, last, 1),
    "joined rows": (lambda y: y.flatten(0, 1).cumsum(0).view(y.shape), last, 1),
    "one of all rows": (F.gelu, lambda y: y.flatten(0, 1)[3], 0),
    "one sequence": (F.gelu, lambda y: y[1], 0),
    "two rows": (F.gelu, lambda y: y[:, -1] * y[:, 1], 0),
    "all as well": (F.gelu, lambda y: (y[:, -1], y), 0),
    "a column": (F.gelu, lambda y: y[:, :, 5], 0),
}


@pytest.mark.parametrize("shapes", [None, ROWS], ids=["static", "dynamic"])
@pytest.mark.parametrize("name", CASES)
def test_only_the_rows_that_are_read(name, shapes):
    middle, take, pruned = CASES[name]
    model, x = Block(middle, take).eval(), torch.randn(2, 40, 16)
    compiled = upraise.compile(model, (x,), dynamic_shapes=shapes)
    x[1, 7, 3] = torch.nan
    for rows in (40, 9, 4) if shapes else (40,):
        assert_agree(compiled, model, x[:, :rows])
    flops = [step.flops for step in compiled.report.steps if step.kernel == "tile"]
    assert sum(each < 4 * (2 * 16 * 48) for each in flops) == pruned
