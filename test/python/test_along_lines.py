"""Sorts, selections, scans and Fourier transforms."""

import math

import pytest
import torch
from eager import assert_agree, kernels_of
from torch import fft
from torch.export import Dim
from torch.utils import _pytree as pytree

import upraise

EXACT = {"rtol": 0, "atol": 0}
BOTH_DYNAMIC = [{0: Dim.AUTO, 1: Dim.AUTO}]


def with_edges(x):
    """Each row gets another kind of data. Ties are common in all but the first."""
    x = x.clone()
    if x.is_floating_point():
        edges = torch.tensor([math.nan, -math.nan, math.inf, -math.inf, 0.0, -0.0], dtype=x.dtype)
    else:
        edges = torch.tensor([torch.iinfo(x.dtype).min, torch.iinfo(x.dtype).max], dtype=x.dtype)
    x[1, ::3] = edges[torch.randint(len(edges), x[1, ::3].shape)]
    x[2] = x[2].sign()
    x[3] = x[3].sort().values
    x[4] = -torch.arange(x.shape[1])
    x[5, ::8] = 100
    return x


def lines(length, dtype=torch.float32):
    x = torch.randn(7, length, dtype=torch.float64) * 40
    return with_edges((x if dtype.is_floating_point else x.long()).to(dtype))


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64, torch.bfloat16, torch.int64])
def test_the_first_extreme_of_lines_of_each_length(dtype):
    def function(x):
        return x.argmax(1), x.argmin(1), x.argmax(0), x.argmin(), x.max(1).indices

    compiled = upraise.compile(
        function, (torch.ones(9, 70, dtype=dtype),), dynamic_shapes=BOTH_DYNAMIC
    )
    assert "general" not in kernels_of(compiled)
    least = -math.inf if dtype.is_floating_point else torch.iinfo(dtype).min
    for length in (2, 7, 8, 9, 33, 70):
        x = (torch.randn(9, length) * 3).to(dtype)
        for each in (x, with_edges(x), torch.full_like(x, least)):
            assert_agree(compiled, function, each, **EXACT)


def test_orders_at_each_length():
    def function(x):
        return (
            x.sort(stable=True), x.topk(2).values, x.topk(x.shape[1] // 3, largest=False).values,
            x.median(1), x.nanmedian(1).values, x.kthvalue(2).values, x.nanmedian(),
        )  # fmt: skip

    compiled = upraise.compile(function, (lines(50),), dynamic_shapes=BOTH_DYNAMIC)
    assert {"sort", "selection"} <= kernels_of(compiled)
    for length in (6, 17, 33, 129, 700, 9000):
        assert_agree(compiled, function, lines(length), **EXACT)


def test_orders_of_each_type():
    def function(*tensors):
        return [x.T.sort(dim=0, descending=True, stable=True) for x in tensors], tensors[0].median(
            1
        )

    dtypes = (torch.int64, torch.float64, torch.bfloat16, torch.uint8)
    tensors = (*(lines(200, dtype) for dtype in dtypes), lines(9) > 0)
    assert_agree(upraise.compile(function, tensors), function, *tensors, **EXACT)


def test_scans_give_the_bits_of_eager():
    def function(x, n):
        return [(x.cumsum(d), x.cumprod(d), x.cummax(d), n.cumsum(d), n.cummin(d)) for d in (0, 1)]

    def inputs(rows, length):
        x, n = (lines(length, dtype).repeat(3, 1)[:rows] for dtype in (torch.float32, torch.uint8))
        return x, n

    compiled = upraise.compile(function, inputs(20, 30), dynamic_shapes=BOTH_DYNAMIC * 2)
    assert "general" not in kernels_of(compiled)
    for sizes in ((1, 1), (7, 16), (21, 43)):
        assert_agree(compiled, function, *inputs(*sizes), **EXACT)


def test_other_scans():
    def function(x, z):
        return (
            x.logcumsumexp(1),
            x.bfloat16().cumsum(1),
            x.half().cummin(0),
            z.cumsum(1),
            z.cumprod(0),
        )

    inputs = lines(19), torch.randn(5, 19, dtype=torch.complex64)
    assert_agree(upraise.compile(function, inputs), function, *inputs)


def assert_transforms_agree(compiled, function, x):
    for ours, theirs in zip(*(pytree.tree_leaves(f(x)) for f in (compiled, function)), strict=True):
        bound = 10 * torch.finfo(theirs.dtype).eps * theirs.abs().max().item()
        torch.testing.assert_close(ours, theirs, rtol=0, atol=bound)


def test_fourier_transforms_of_each_kind_of_length():
    def function(x):
        z = torch.complex(x, x.flip(0))
        return {
            "even": fft.rfft(x), "odd": fft.rfft(x, 15), "one": fft.fft(z, 1),
            "even, back": fft.irfft(z, 12, norm="ortho"), "odd, back": fft.irfft(z, 7),
            "outer": fft.ifft(z.cdouble(), dim=0), "prime": fft.ifft(z, 37), "long": fft.rfft(x.flatten(), 512),
        }  # fmt: skip

    x = torch.randn(11, 40)
    compiled = upraise.compile(function, (x,))
    assert "general" not in kernels_of(compiled)
    assert_transforms_agree(compiled, function, x)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
def test_a_fourier_transform_of_a_dynamic_length(dtype):
    def function(x):
        return fft.ifft(x * 1j, norm="ortho"), fft.irfft(fft.rfft(x) * 2j, x.shape[1])

    example = torch.randn(3, 20, dtype=dtype)
    compiled = upraise.compile(function, (example,), dynamic_shapes=BOTH_DYNAMIC)
    for shape in ((2, 3), (9, 64), (2, 101), (17, 210), (3, 74), (2, 105)):
        assert_transforms_agree(compiled, function, torch.randn(shape, dtype=dtype))


@pytest.mark.parametrize("lines", [1, 2, 3])
def test_a_transform_of_fewer_lines_than_a_vector_has_lanes(lines):
    def function(x):
        return fft.rfft(x), fft.irfft(x * 1j, 30), fft.fft(x.t(), 37, dim=0)

    x = torch.randn(lines, 74)
    assert_transforms_agree(upraise.compile(function, (x,)), function, x)


def test_a_spectrogram_of_any_number_of_frames_has_no_general_code():
    window = torch.hann_window(40)

    def function(x):
        return torch.stft(x, 40, 16, window=window, return_complex=True)[..., :-1].abs() ** 2

    compiled = upraise.compile(function, (torch.randn(2, 400),), dynamic_shapes=BOTH_DYNAMIC)
    assert kernels_of(compiled) == {"loops", "fourier"}
    for shape in ((2, 400), (3, 77)):
        assert_transforms_agree(compiled, function, torch.randn(shape))


def test_a_mask_on_a_spectrum_has_no_general_code():
    def function(x):
        z = fft.rfft(x)
        return fft.irfft(z.masked_fill(z.real > 0, 1j))

    x = torch.randn(3, 20)
    compiled = upraise.compile(function, (x,))
    assert "general" not in kernels_of(compiled)
    assert_transforms_agree(compiled, function, x)


def test_inside_a_branch():
    def function(x):
        return torch.cond(
            x[0, 0] > 0,
            lambda x: x.sort().values.cumsum(1),
            lambda x: x + fft.fft(x, dim=0).real,
            (x,),
        )

    x = torch.randn(6, 20)
    compiled = upraise.compile(function, (x,))
    for each in (x, -x):
        assert_agree(compiled, function, each)


def test_a_scalar_is_a_line():
    def function(x):
        return x.sort(), x.topk(1), x.median(0), x.cummax(0), x.cumsum(0), x.mode()

    x = torch.tensor(3.0)
    assert_agree(upraise.compile(function, (x,)), function, x)
