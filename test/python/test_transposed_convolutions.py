"""ConvTranspose against eager, through the lowering that TOSA's gets."""

import pytest
import torch
from eager import check
from torch import nn

import upraise


@pytest.mark.parametrize(
    ("layer", "shape"),
    [
        (lambda: nn.ConvTranspose1d(4, 6, 5, 3, 2, 1, groups=2), (2, 4, 7)),
        (lambda: nn.ConvTranspose2d(5, 19, 4, 2, 1), (1, 5, 6, 7)),
        (
            lambda: nn.ConvTranspose2d(6, 3, (3, 2), (2, 3), (3, 0), (1, 2), 3, dilation=2),
            (2, 6, 5, 4),
        ),
        (lambda: nn.ConvTranspose2d(3, 4, 3, 1, 1, bias=False), (1, 3, 5, 5)),
        (lambda: nn.ConvTranspose2d(8, 4, 4), (2, 8, 1, 1)),
        (lambda: nn.ConvTranspose2d(2, 9, (9, 3), 2, (4, 0), 1, bias=False), (1, 2, 2, 20)),
        (
            lambda: nn.ConvTranspose3d(4, 4, 2, (2, 1, 3), dilation=(1, 2, 1), groups=2),
            (1, 4, 3, 4, 2),
        ),
    ],
)
def test_layer(layer, shape):
    torch.manual_seed(1)
    module, x = layer().eval(), torch.randn(shape)
    compiled = upraise.compile(module, (x,))
    torch.testing.assert_close(compiled(x), module(x))
    kernels = [step.kernel for step in compiled.report.steps]
    assert "tile" in kernels
    assert "general" not in kernels


def test_dynamic_image():
    module, any_ = nn.ConvTranspose2d(3, 5, 3, 2, 1, 1).eval(), torch.export.Dim.DYNAMIC
    sizes = ({0: any_, 2: any_, 3: any_},)
    compiled = upraise.compile(module, (torch.randn(2, 3, 4, 5),), dynamic_shapes=sizes)
    x = torch.randn(3, 3, 7, 2)
    torch.testing.assert_close(compiled(x), module(x))


def test_depthwise_in_each_dtype_with_an_infinite_weight():
    def function(x, w):
        spread = [
            nn.functional.conv_transpose2d(x.to(dtype), w.to(dtype), None, (2, 3), 1, 1, 9, (3, 1))
            for dtype in (torch.float32, torch.float64)
        ]
        return *spread, nn.functional.conv_transpose2d(x.long(), w.clamp(max=5).long(), None, 2)

    x, w = torch.randn(2, 9, 4, 11) * 3, torch.randn(9, 2, 3, 4) * 3
    w[0, 0, 0, 0] = torch.inf
    check(function, x, w)
