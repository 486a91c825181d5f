"""Writes to a part of an input or a buffer, which copy only that part."""

import signal

import pytest
import torch
from eager import Holding, assert_agree, check, scaled

import upraise


def kernels(compiled):
    return [step.kernel for step in compiled.report.steps]


def assign(key):
    return lambda state, x, at: state.__setitem__(key(at), x)


def overwrite_and_read(state, x, at):
    old = state[1, :2].clone()
    state[1, :2] = x
    state[1, 1:3] += x
    return old + state[1, 1:3].sum()


WRITES = {
    "index_copy_": (lambda state, x, at: state.index_copy_(1, at, x).sum(), (4, 3, 6)),
    "index_copy_ of a view": (lambda state, x, at: state[1:3].transpose(0, 2).index_copy_(1, at, x).sum(), (6, 3, 2)),
    "a slice": (assign(lambda at: (slice(None), slice(2, 5))), (4, 3, 6)),
    "slices of slices": (assign(lambda at: (slice(1, 3), slice(7, 9), slice(1, 4))), (2, 2, 3)),
    "a step": (assign(lambda at: (2, slice(0, 9, 4), slice(None, None, 2))), (3,)),
    "one element": (assign(lambda at: (3, 4999, 5)), ()),
    "a tensor of positions": (assign(lambda at: (slice(None), at - 5000)), (4, 3, 1)),
    "two of them": (assign(lambda at: (at % 4, slice(0, 2), at % 6)), (3, 2)),
    "a read before": (overwrite_and_read, (2, 6)),
}  # fmt: skip


@pytest.mark.parametrize("name", WRITES)
def test_a_write_costs_only_its_bytes(name):
    function, shape = WRITES[name]
    state, x = torch.randn(4, 5000, 6), torch.randn(shape)
    x.view(-1)[0] = torch.nan
    compiled = check(function, state, x, torch.tensor([4999, 0, 17]), atol=1e-2, rtol=1e-4)
    assert "scatter" in kernels(compiled)
    assert "copy" not in kernels(compiled)
    assert compiled.report.arena_bytes < 2000


@pytest.mark.parametrize("dtype", [torch.bool, torch.int8, torch.bfloat16, torch.complex128])
def test_any_dtype_and_the_last_of_equal_positions(dtype):
    def function(state, x, at):
        state.index_copy_(0, at, x)
        state[4, 1:] = x[0, 1:]

    check(
        function,
        *((torch.randn(n, 3) * 2).round().to(dtype) for n in (5, 3)),
        torch.tensor([2, 0, 2]),
    )


def test_dynamic_sizes_and_other_strides():
    def function(state, x, seen):
        state[:, seen.shape[0] : seen.shape[0] + x.shape[1]] = x
        return state.sum(1)

    auto = torch.export.Dim.DYNAMIC
    example = torch.ones(3, 40, 4), torch.ones(3, 5, 4), torch.ones(7)
    compiled = upraise.compile(
        function, example, dynamic_shapes=[{0: auto}, {0: auto, 1: auto}, {0: auto}]
    )
    for batch, count, start in ((2, 3, 2), (1, 1, 1), (5, 8, 30)):
        for state in (torch.randn(batch, 40, 4), torch.randn(4, 40, batch).permute(2, 1, 0)):
            assert_agree(compiled, function, state, torch.randn(batch, count, 4), torch.ones(start))
    assert "copy" not in kernels(compiled)


def test_an_old_value_that_is_still_needed_is_kept():
    def function(state, other, x):
        old = state.clone()
        state[0] = x
        other[1] = state[0] + old[0]
        return old, state * old

    check(function, torch.randn(3, 4), torch.randn(3, 4), torch.randn(4))


def test_a_write_counts_for_autograd():
    compiled = upraise.compile(
        lambda state, x: state[1].copy_(x).sum(), (torch.ones(3, 2), torch.ones(2))
    )
    state, weight = torch.ones(3, 2), torch.ones(3, 2, requires_grad=True)
    loss = (state * weight).sum()
    compiled(state, torch.zeros(2))
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def appending(self, x, at):
    self.rows[2:4] = x
    self.rows[3:5] *= 2
    self.count += 1
    self.rows.index_copy_(0, at, x)
    return scaled(self.rows.sum(0), 2.0)


@pytest.mark.parametrize(
    ("x", "at", "error"),
    [
        (1.0, [0, 8], RuntimeError),
        (1.0, [-1, 0], RuntimeError),
        (torch.nan, [3, 3], ArithmeticError),
    ],
)
def test_a_call_that_fails_leaves_the_state(x, at, error):
    model = Holding(appending, rows=torch.randn(8, 3), count=torch.zeros(()))
    compiled, before = (
        upraise.compile(model, (torch.ones(2, 3), torch.tensor([0, 1]))),
        model.rows.clone(),
    )
    with pytest.raises(error, match=r"test_in_place.py:\d+.*out of range|met a NaN"):
        compiled(torch.full((2, 3), x), torch.tensor(at))
    assert model.rows.equal(before)
    assert model.count == 0


def test_ctrl_c_during_the_last_kernel_leaves_the_state():
    def function(state, x):
        state[1] = x[0, :2]
        return (x + state[1, 0]) @ x

    x, state = torch.ones(1500, 1500), torch.zeros(3, 2)
    compiled = upraise.compile(function, (state, x))

    def interrupt(*_):
        # Only a signal that finds the run under way counts.
        if state[1, 0] == 1:
            signal.setitimer(signal.ITIMER_REAL, 0)
            raise KeyboardInterrupt

    handler = signal.signal(signal.SIGALRM, interrupt)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.001, 0.001)
        with pytest.raises(KeyboardInterrupt):
            compiled(state, x)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler)
    assert not state.any()
