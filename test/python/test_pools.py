"""Pools against eager, with the same kernels for static and dynamic images."""

import math

import pytest
import torch
import torch.nn.functional as F
from eager import assert_agree

import upraise


def sliding(x):
    return (
        F.max_pool2d(x, 3, 2, 1, ceil_mode=True, return_indices=True),
        F.max_pool2d(x, (2, 3), 1, 1, (3, 2), return_indices=True),
        F.max_pool1d(x[0], 2, 3, 1, ceil_mode=True, return_indices=True),
        F.max_pool3d(x, 2, padding=1, return_indices=True),
        F.avg_pool2d(x, 3, 2, 1, ceil_mode=True),
        F.avg_pool3d(x, 3, 1, 1, count_include_pad=False),
    )


def adaptive(x):
    return (
        F.adaptive_max_pool2d(x, (4, 7), return_indices=True),
        F.adaptive_avg_pool2d(x, (3, 20)),
        F.adaptive_avg_pool3d(x, (2, 5, 3)),
    )


def image(height, width):
    """With ties, NaNs, and windows that hold nothing above the padding."""
    x = torch.randint(4, (2, 3, height, width)).float()
    x[0, 0], x[0, 1, ::2, ::3] = -math.inf, math.nan
    return x


@pytest.mark.parametrize("dynamic", [False, True])
@pytest.mark.parametrize("pools", [sliding, adaptive])
def test_values_and_indices(pools, dynamic):
    any_ = torch.export.Dim.AUTO
    shapes = [{2: any_, 3: any_}] if dynamic else None
    compiled = upraise.compile(pools, (image(9, 70),), dynamic_shapes=shapes)
    for sides in [(9, 70), (12, 83), (4, 5)][: 3 if dynamic else 1]:
        assert_agree(compiled, pools, image(*sides))
    windows = [step for step in compiled.report.steps if step.kernel == "window"]
    assert len(windows) == (6 if pools is sliding else 0)
