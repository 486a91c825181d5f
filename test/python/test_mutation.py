"""Writes to inputs, views and buffers."""

import copy
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from eager import check
from torch import nn

import upraise


def test_writes_through_views_reach_the_caller_and_other_views():
    def function(x, y):
        row = x[1]
        x.mul_(2)
        x.T[0].add_(row.sum())
        x.diagonal().zero_()
        x.view(-1)[::5] = y[:4]
        torch.add(y, 1, out=y)
        for part in y.chunk(2):
            part.neg_()
        y[y < -1] = 9
        return row + 0, x.relu_()

    check(function, torch.randn(4, 4), torch.randn(6))


def test_a_write_to_a_strided_input_leaves_the_gaps():
    compiled = upraise.compile(lambda x: x.add_(1).sum(), (torch.ones(2, 2),))
    base = torch.zeros(4, 2)
    assert compiled(base[::2]) == 4
    assert base[:, 0].tolist() == [1, 0, 1, 0]


def test_a_written_input_may_not_overlap_another():
    compiled = upraise.compile(lambda x, y: x.add_(1) * y, (torch.ones(3), torch.ones(3)))
    base = torch.ones(6)
    with pytest.raises(ValueError, match="shares memory with another input"):
        compiled(base[:3], base[2:5])
    assert compiled(base[:3], base[3:]).tolist() == [2, 2, 2]


class Memory(nn.Module):
    def __init__(self):
        super().__init__()
        self.norm = nn.BatchNorm1d(3)
        self.register_buffer("calls", torch.tensor(0))
        self.register_buffer("total", torch.zeros(3))
        self.register_buffer("history", torch.zeros(4, 3), persistent=False)

    def forward(self, x):
        self.history.index_copy_(0, self.calls[None] % 4, self.norm(x)[:1])
        self.calls += 1
        self.total = self.total + x.sum(0)
        return self.history.sum(0) * self.calls + self.total


@pytest.mark.parametrize("is_functional", [False, True])
def test_state_carries_over_and_stays_the_modules(is_functional):
    module, twin = Memory(), Memory()
    example = (torch.randn(5, 3),)
    source = torch.export.export(module, example).run_decompositions() if is_functional else module
    compiled = upraise.compile(source, example)
    for step in range(6):
        if step == 3:
            module.calls.zero_(), twin.calls.zero_()
        x = torch.randn(5, 3)
        torch.testing.assert_close(compiled(x), twin(x))
    before = copy.deepcopy(dict(module.named_buffers()))
    compiled.profile(x)
    torch.testing.assert_close(dict(module.named_buffers()), before)
    torch.testing.assert_close(before, dict(twin.named_buffers()))


def test_written_state_may_not_overlap_other_state():
    class Module(nn.Module):
        def __init__(self):
            super().__init__()
            self.register_buffer("whole", torch.zeros(2, 3))
            self.register_buffer("row", self.whole[1])

        def forward(self, x):
            return self.whole.add_(x) * self.row

    with pytest.raises(
        upraise.CompileError, match="writes to 'whole', which shares memory with 'row'"
    ):
        upraise.compile(Module(), torch.ones(3))


class Delay(nn.Module):
    def __init__(self, is_buffer):
        super().__init__()
        self.register_buffer("last", torch.zeros(3)) if is_buffer else setattr(
            self, "last", torch.zeros(3)
        )

    def forward(self, x):
        last, self.last = self.last, x + 1
        return last[1:]


def test_an_assigned_buffer_leaves_its_old_value_alone():
    compiled = upraise.compile(Delay(True), torch.ones(3))
    assert [compiled(torch.full((3,), x)).tolist() for x in (4.0, 7.0)] == [[0, 0], [5, 5]]


@pytest.mark.filterwarnings("ignore:The tensor attribute")
def test_state_that_export_would_freeze_is_reported():
    class Counter(nn.Module):
        def __init__(self):
            super().__init__()
            self.calls = 0

        def forward(self, x):
            self.calls += 1
            return x * self.calls

    with pytest.raises(upraise.CompileError, match=r"assigns to '0\.last', which is no buffer"):
        upraise.compile(nn.Sequential(Delay(False)), torch.ones(3))
    with pytest.warns(UserWarning, match="changes the number 'calls'"):
        upraise.compile(Counter(), torch.ones(3))


def test_concurrent_calls_lose_no_write():
    module = Memory().eval()
    compiled = upraise.compile(module, (torch.ones(1, 3),))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(compiled, [torch.ones(1, 3)] * 300))
    assert module.calls == 300
