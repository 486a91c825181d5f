"""Resizes, samplers and pools, where a last bit or a NaN decides what an output reads."""

import itertools
import math

import pytest
import torch
import torch.nn.functional as F
from eager import assert_agree, check
from torch.export import Dim

import upraise

aten = torch.ops.aten
NEAREST = ["nearest", "nearest-exact"]


def spotted(*shape, dtype=torch.float32):
    """An image with a few pixels that are not finite."""
    x = torch.randn(shape, dtype=dtype)
    for value in (math.inf, -math.inf, math.nan):
        x.view(-1)[torch.randint(x.numel(), (1 + x.numel() // 150,))] = value
    return x


def test_a_factor_that_keeps_the_size():
    def function(x):
        modes = [*NEAREST, "bilinear", "bicubic"]
        plain = [F.interpolate(x, scale_factor=1.05, mode=mode) for mode in modes]
        # Eager's choice of a kernel depends on the size of the result.
        wide = [F.interpolate(x, scale_factor=(2.06, 9.3), mode=mode) for mode in NEAREST]
        return plain, wide, F.interpolate(x, scale_factor=1.05, mode="bicubic", antialias=True)

    check(function, spotted(1, 2, 14, 14))


def test_factors_that_disagree_with_the_sizes():
    def function(x):
        return (
            aten.upsample_nearest2d(x, [7, 9], 2.2, 3.5),
            aten._upsample_nearest_exact2d(x.byte(), [7, 9], 1.2, None),
            aten.upsample_bilinear2d(x, [7, 9], False, 2.2, 3.5),
            aten.upsample_bicubic2d(x, [7, 9], False, 2.2, 0.5),
        )

    check(function, torch.rand(1, 1, 2, 2) * 9)


def test_infinities_keep_their_signs():
    def function(x):
        return (
            F.interpolate(x, (5, 9), mode="bilinear", align_corners=True),
            F.interpolate(x, (6, 41), mode="bicubic", antialias=True),
            F.interpolate(x[None], scale_factor=2.1, mode="trilinear"),
        )

    check(function, spotted(1, 2, 14, 14))


def test_each_linear_kernel_of_eager_finds_its_own_pixels():
    def function(x):
        image, volume = x[:, :, 0], x.contiguous(memory_format=torch.channels_last_3d)
        return (
            [F.interpolate(image, (2, n), mode="bilinear") for n in (77, 231)],
            [F.interpolate(each, (2, 2, 77), mode="trilinear") for each in (x, volume)],
        )

    check(function, torch.tensor([math.inf, 1, 2]).repeat(1, 4, 2, 2, 1))


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64], ids=str)
def test_lines_of_each_length(dtype):
    def function(x):
        amounts = {"scale_factor": 1.01}, {"size": 77}
        return [
            F.interpolate(x, mode=mode, **to) for mode in (*NEAREST, "linear") for to in amounts
        ]

    example = torch.ones(1, 2, 14, dtype=dtype)
    compiled = upraise.compile(function, (example,), dynamic_shapes=[{2: Dim.AUTO}])
    for length in (2, 3, 14, 21, 22, 35, 77, 99, 100, 154, 1000):
        assert_agree(compiled, function, spotted(1, 2, length, dtype=dtype))


def test_a_dynamic_image_shrinks():
    def function(x):
        smooth = F.interpolate(x, (7, 9), mode="bilinear", antialias=True)
        return F.interpolate(x, scale_factor=0.5), F.interpolate(x, scale_factor=0.7), smooth

    sides = [{2: Dim.AUTO, 3: Dim.AUTO}]
    compiled = upraise.compile(function, (torch.ones(1, 2, 8, 8),), dynamic_shapes=sides)
    # In f64, 90 * 0.7 is less than 63.
    for shape in ((11, 14), (7, 10), (90, 4)):
        assert_agree(compiled, function, spotted(1, 2, *shape))


@pytest.mark.parametrize("function", [lambda x: F.max_pool2d(x, 2), lambda x: F.avg_pool2d(x, 2)])
def test_an_image_must_fill_one_window(function):
    compiled = upraise.compile(function, (torch.ones(1, 2, 8, 8),), dynamic_shapes=[{2: Dim.AUTO}])
    with pytest.raises((ValueError, RuntimeError), match=r"smaller than the window|must"):
        compiled(torch.ones(1, 2, 1, 8))


def test_antialiasing_to_one_column_is_refused_where_eager_is_wrong():
    def function(x):
        return F.interpolate(x, (8, 1), mode="bilinear", antialias=True)

    x = torch.randn(1, 3, 10, 5)
    check(function, x.contiguous(memory_format=torch.channels_last))
    with pytest.raises(RuntimeError, match=r"test_resampling\.py:\d+.*more than one column"):
        upraise.compile(function, (x,))(x)


def test_unpooling_stays_in_its_channel():
    x, positions = torch.randn(1, 2, 1, 1), torch.tensor([3, 0]).view(1, 2, 1, 1)
    compiled = check(lambda x, i: F.max_unpool2d(x, i, 2), x, positions)
    with pytest.raises(RuntimeError, match=r"test_resampling\.py:\d+.*index out of range"):
        compiled(x, positions + 1)


@pytest.mark.parametrize(
    ("sides", "modes"),
    [((4, 5), ["bilinear", "nearest", "bicubic"]), ((4, 1, 3), ["bilinear", "nearest"])],
)
def test_a_grid_may_point_anywhere(sides, modes):
    def function(x, grid):
        ways = itertools.product(modes, ["zeros", "border", "reflection"], [False, True])
        return [F.grid_sample(x, grid, *way) for way in ways]

    edges = torch.tensor([math.nan, math.inf, -math.inf, -1, 1, 0, 0.25, -1.1, 1.3, 3, -7.7])
    grid = torch.stack(torch.meshgrid([edges] * len(sides), indexing="ij"), -1)[None]
    x = torch.randn(1, 2, *sides)
    compiled = check(function, x, grid)
    x.view(-1)[[0, 17]] = torch.tensor([math.inf, math.nan])
    assert_agree(compiled, function, x, grid)
