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
