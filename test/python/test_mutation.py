"""Writes to inputs, views and buffers."""

import copy
import gc
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from eager import Holding, assert_agree, check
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
    def __init__(self):
        super().__init__()
        self.register_buffer("last", torch.zeros(3))

    def forward(self, x):
        last, self.last = self.last, x + 1
        return last[1:]


@pytest.mark.parametrize(
    "wrap",
    [lambda m: m, nn.Sequential, lambda m: lambda x: m(x), lambda m: m.forward],
    ids=["itself", "inner", "closure", "method"],
)
def test_an_assigned_buffer_leaves_its_old_value_alone(wrap):
    module = Delay()
    compiled, first = upraise.compile(wrap(module), torch.ones(3)), module.last
    assert [compiled(torch.full((3,), x)).tolist() for x in (4.0, 7.0)] == [[0, 0], [5, 5]]
    assert module.last.tolist() == [8, 8, 8]
    module.last = first
    assert compiled(torch.ones(3)).tolist() == [0, 0]


def test_an_exported_program_assigns_its_buffer():
    compiled = upraise.compile(torch.export.export(Delay(), (torch.ones(3),)))
    assert [compiled(torch.full((3,), x)).tolist() for x in (4.0, 7.0)] == [[0, 0], [5, 5]]


def test_state_may_be_reset_by_assignment_and_outlives_its_module():
    def step(m, x):
        m.total.data += x
        return m.total + m.parts[0].add_(x)

    module, x = Holding(step, total=torch.zeros(3), parts=[torch.zeros(3)]), torch.ones(3)
    compiled = upraise.compile(module, x)
    assert [compiled(x)[0] for _ in range(2)] == [2, 4]
    module.total, module.parts = torch.zeros(3), [torch.full((3,), 10.0)]
    assert compiled(x)[0] == 12 and module.total[0] == 1
    kept, module.total = module.total, torch.zeros(4)
    with pytest.raises(ValueError, match=r"state 'total' must have the shape \(3,\)"):
        compiled(x)
    module.total, gone = kept, weakref.ref(module)
    del module
    gc.collect()
    assert gone() is None and compiled(x)[0] == 14


def test_writes_through_views_that_repeat_elements():
    def function(x):
        wide, windows, flat = x[:1].clone().expand(3, 1), x.clone(), x.clone()
        wide[0].fill_(5)
        windows.unfold(0, 3, 1)[1].mul_(2)
        flat.as_strided((2, 2), (1, 1))[:, 0].neg_()
        rows = x.repeat(2, 1)
        rows[:, :-1] = rows[:, 1:]
        rows[:] = rows[:, :1]
        return wide * 1, windows, flat, rows, x.clone().expand(2, 5).zero_() + 1

    check(function, torch.randn(5))


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda x: x.unfold(0, 2, 1).add_(1), "a write to a view whose elements share memory"),
        (lambda x: x[:, 1:].add_(x[:, :-1]), "a write that overlaps its own operand"),
        (lambda x: x.t_() * 2, "an input whose shape changes in place"),
        (lambda x: x.set_(x + 1) * 2, "resized in place"),
    ],
)
def test_a_write_that_values_cannot_stand_for_is_refused(function, message):
    with pytest.raises(upraise.CompileError, match=rf"test_mutation\.py:\d+: .*{message}"):
        upraise.compile(function, torch.ones(3, 3))


def test_a_view_as_bool_keeps_the_bytes():
    def function(x):
        flags = x.view(torch.bool)
        flags[0] = False
        return flags.view(torch.uint8) + 0, flags[1::2].view(torch.int8) + 0

    check(function, torch.tensor([7, 2, 0, 128], dtype=torch.uint8))


def test_a_written_input_may_not_overlap_itself():
    compiled, base = upraise.compile(lambda x: x.add_(1), torch.ones(2, 2)), torch.zeros(3)
    with pytest.raises(ValueError, match="an input whose elements share memory"):
        compiled(base.unfold(0, 2, 1))
    assert not base.any()


def test_as_strided_counts_from_the_start_of_the_storage():
    def reading(offset):
        return Holding(lambda m, x: x + m.b.as_strided((2,), (2,), offset), b=torch.arange(9.0)[4:])

    check(reading(5), torch.randn(2))
    with pytest.raises(upraise.CompileError, match="a view that reaches outside its tensor"):
        upraise.compile(reading(1), torch.ones(2))


def test_strides_must_be_the_examples_only_where_they_decide():
    def function(a, b, c, d, e, free):
        doubled = d * 2
        doubled.flatten().zero_()
        early = e.reshape(-1)
        e.neg_()
        writes = a.reshape(-1).relu_(), b.contiguous().add_(1), c.ravel().mul_(2)
        return (
            *writes,
            doubled,
            early + 1,
            (free * 2).flatten().relu_(),
            free.reshape(3, 1, 3).abs_(),
        )

    inputs = [*torch.randn(6, 3, 3)]
    compiled = check(function, *inputs)
    assert_agree(compiled, function, *inputs[:5], inputs[5].T)
    for i, name in enumerate("abcde"):
        with pytest.raises(ValueError, match=f"input '{name}' must lie in memory as the example"):
            compiled(*(x.T if j == i else x for j, x in enumerate(inputs)))


def test_a_branch_on_strides_holds_or_is_refused():
    def tidy(x):
        return (x if x.is_contiguous() else x.contiguous()).view(-1) * 2

    x = torch.randn(3, 3)
    assert_agree(upraise.compile(tidy, x), tidy, x.T)
    for function in (lambda x: x * 2 if x.is_contiguous() else -x, lambda x: x * x.stride(1) * 2):
        with pytest.raises(ValueError, match="must lie in memory as the example"):
            check(function, x)(x.T)


def test_concurrent_calls_lose_no_write():
    module = Memory().eval()
    compiled = upraise.compile(module, (torch.ones(1, 3),))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(compiled, [torch.ones(1, 3)] * 300))
    assert module.calls == 300


def test_each_of_equal_norms_updates_its_statistics():
    def norms(x, *statistics):
        for mean, variance in zip(statistics[::2], statistics[1::2], strict=True):
            x = torch.nn.functional.batch_norm(x * 2 + 1, mean, variance, training=True)
            x = torch.nn.functional.instance_norm(x * 3 - 1, mean, variance)
        return x

    inputs = torch.randn(4, 3, 5), *(torch.rand(3) for _ in range(6))
    ours = [x.clone() for x in inputs]
    actual = upraise.compile(norms, ours)(*ours)
    torch.testing.assert_close([actual, *ours], [norms(*inputs), *inputs])
