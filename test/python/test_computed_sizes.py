"""Sizes that a model works out from dynamic ones."""

import math

import pytest
import torch
import torch.nn.functional as F
from eager import assert_agree
from torch.export import Dim

import upraise


def test_results_of_loops_have_their_sizes():
    def function(x):
        return x.cumsum(-1), x.cummax(0), x.sort(stable=True), x.scatter_add(1, x * 0, x)

    sizes = [{0: Dim("b", max=8), 1: Dim("n", max=64)}]
    compiled = upraise.compile(function, (torch.ones(2, 5).long(),), dynamic_shapes=sizes)
    for shape in ((1, 1), (3, 21), (8, 64)):
        assert_agree(compiled, function, torch.randint(-9, 9, shape))


def test_a_computed_size_of_one_broadcasts():
    def function(x):
        one, rows = x.unflatten(0, (-1, 2))[:, 0], torch.tensor([2, 0, 1])
        table = torch.arange(9.0).view(3, 3)
        picked = table[(one[:, 0] * 0).long(), rows]
        return (
            one * table,
            table.index_put([rows], one),
            picked,
            one[:, None] @ table.expand(4, 3, 3),
        )

    x = torch.randn(2, 3)
    assert_agree(upraise.compile(function, (x,), dynamic_shapes=[{0: Dim.AUTO}]), function, x)


def test_indexed_values_broadcast_or_fail_a_check():
    def function(x):
        return torch.zeros(4, 2).index_put([torch.tensor([3, 0, 1])], x)

    compiled = upraise.compile(function, (torch.ones(3, 2),), dynamic_shapes=[{0: Dim.AUTO}])
    for rows in (1, 3):
        assert_agree(compiled, function, torch.randn(rows, 2))
    with pytest.raises(RuntimeError, match=r"sizes\.py:\d+.* values do not broadcast"):
        compiled(torch.ones(2, 2))


@pytest.mark.parametrize(
    "scatter", [lambda x, y: x.slice_scatter(y, 0), lambda x, y: x.select_scatter(y[:, 0], 1, 0)]
)
def test_a_scattered_slice_of_another_size_fails_a_check(scatter):
    compiled = upraise.compile(
        scatter, tuple(torch.ones(2, 4, 3)), dynamic_shapes=[{0: Dim.AUTO}] * 2
    )
    assert_agree(compiled, scatter, *torch.randn(2, 5, 3))
    with pytest.raises(RuntimeError, match="must have the shape of the slice"):
        compiled(torch.ones(3, 3), torch.ones(5, 3))


@pytest.mark.parametrize(
    "amount",
    [
        lambda n, _: (4 - n % 4) % 4,
        lambda n, _: math.ceil(n / 7) * 7 - n,
        lambda n, _: math.floor(n * 0.7) + round(n / 4),
        lambda n, _: math.floor(torch.sym_sqrt(n)),
        lambda n, _: ((n + 7) & ~7) - n + (n | 1) - n,
        lambda n, _: (20 - n) // 3 + n % -3,
        lambda n, m: -n % m,
    ],
)
def test_padding_by_a_computed_amount(amount):
    def function(x, y):
        return F.pad(x, (0, amount(x.shape[1], y.shape[0]))).cumsum(1) * 2

    example = torch.ones(2, 9), torch.ones(4)
    compiled = upraise.compile(function, example, dynamic_shapes=[{1: Dim.AUTO}, {0: Dim.AUTO}])
    assert compiled.report.arena_bytes < 2**16
    for n, m in ((3, 2), (10, 5), (14, 4), (16, 20), (90, 7)):
        assert_agree(compiled, function, torch.randn(2, n), torch.ones(m))


@pytest.mark.parametrize(("example", "lengths"), [(2, [2]), (4, [3, 9])])
def test_a_size_with_a_negative_term_takes_little_memory(example, lengths):
    def function(x):
        return torch.combinations(x)

    compiled = upraise.compile(function, (torch.ones(example),), dynamic_shapes=[{0: Dim.AUTO}])
    assert compiled.report.arena_bytes < 2**16
    for length in lengths:
        assert_agree(compiled, function, torch.randn(length))
