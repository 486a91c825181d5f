"""Reductions and moves whose vectors have to find the order of memory."""

import math

import pytest
import torch
from eager import assert_agree, kernels_of
from torch import nn
from torch.export import Dim

import upraise

EXACT = {"rtol": 0, "atol": 0}
IMAGE = [{2: Dim.AUTO, 3: Dim.AUTO}]


def test_a_sum_over_lines_counts_each_element_once():
    def function(x):
        return x.sum((2, 3)), (x > 0).sum((2, 3)), x.amin((2, 3))

    compiled = upraise.compile(function, (torch.ones(2, 3, 14, 45),), dynamic_shapes=IMAGE)
    for shape in ((14, 45), (2, 3), (5, 8), (3, 15), (2, 64), (200, 33), (2, 5001)):
        x = torch.randint(-99, 99, (2, 3, *shape)).float()
        assert_agree(compiled, function, x, **EXACT)
        x[0, 0, -1, -1], x[0, 1, 0, -2] = math.inf, math.nan
        assert_agree(compiled, function, x, **EXACT)


@pytest.mark.parametrize(("columns", "kernel"), [(1, "product_loops"), (2, "tile")])
def test_a_product_of_one_column(columns, kernel):
    model, x = nn.Linear(37, columns), torch.randn(70, 37)
    x[1, 36], x[2, 0] = math.inf, math.nan
    compiled = upraise.compile(model, (x,))
    assert kernels_of(compiled) == {kernel}
    assert_agree(compiled, model, x)


@pytest.mark.parametrize(("channels", "kernel"), [(1, "product_loops"), (2, "window")])
def test_a_pool_of_one_channel(channels, kernel):
    model = nn.AvgPool2d(3, 2, 1)
    compiled = upraise.compile(model, (torch.randn(1, channels, 9, 70),), dynamic_shapes=IMAGE)
    assert kernel in kernels_of(compiled)
    for shape in ((9, 70), (3, 4)):
        assert_agree(compiled, model, torch.randn(1, channels, *shape))


@pytest.mark.parametrize("groups", [1, 3, 12, 24])
def test_a_group_norm_of_an_image_whose_channels_lie_last(groups):
    model = nn.Sequential(nn.Conv2d(5, 24, 1), nn.GroupNorm(groups, 24), nn.Conv2d(24, 5, 1))
    compiled = upraise.compile(model, (torch.randn(2, 5, 6, 19),), dynamic_shapes=IMAGE)
    for shape in ((6, 19), (3, 2)):
        assert_agree(compiled, model, torch.randn(2, 5, *shape))


@pytest.mark.parametrize("factor", [2, 3])
def test_a_pixel_shuffle_of_a_dynamic_image(factor):
    model = nn.PixelShuffle(factor)
    compiled = upraise.compile(model, (torch.randn(2, 36, 5, 19),), dynamic_shapes=IMAGE)
    for shape in ((5, 19), (2, 3), (3, 32)):
        assert_agree(compiled, model, torch.randn(2, 36, *shape), **EXACT)


def test_complex_products_and_sums_have_no_general_code():
    def function(a, b):
        return a @ b, a[0].mH @ a[1], a.sum(1), b.sum()

    a, b = torch.randn(3, 5, 19, dtype=torch.cfloat), torch.randn(19, 7, dtype=torch.cfloat)
    compiled = upraise.compile(function, (a, b))
    assert "general" not in kernels_of(compiled)
    assert_agree(compiled, function, a, b)
