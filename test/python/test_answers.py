"""The places where a front end is likely to differ from eager."""

import math

import pytest
import torch
import torch.nn.functional as F
from eager import assert_agree, check

import upraise

EXACT = {"rtol": 0, "atol": 0}
EDGES = torch.tensor([math.nan, -math.inf, -7, -3, -1, -0.0, 0, 0.5, 1, 3, 7, math.inf])
FLOATS = [torch.float16, torch.bfloat16, torch.float32, torch.float64]
INTEGERS = [torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64]


@pytest.mark.parametrize("dtype", FLOATS, ids=str)
def test_nans_survive_bounds(dtype):
    def function(x, y):
        return {
            "maximum": torch.maximum(x, y), "minimum": torch.minimum(x, y), "fmax": torch.fmax(x, y),
            "clamp": x.clamp(-1, 2), "clamp by NaN": x.clamp(math.nan, 2), "clamp by y": x.clamp(y, y + 1),
            "relu": x.relu(), "relu6": F.relu6(x), "hardtanh": F.hardtanh(x), "hardsigmoid": F.hardsigmoid(x),
            "hardswish": F.hardswish(x), "leaky": F.leaky_relu(x), "elu": F.elu(x), "softplus": F.softplus(x),
            "shrink": F.hardshrink(x), "soft shrink": F.softshrink(x), "threshold": F.threshold(x, 1, 5), "sign": x.sign(),
            "amax": (x * y).amax(1), "argmin": (x * y).argmin(1), "sort": (x + y).sort(1)[0],
            "cummax": (x + y).cummax(1)[0], "pool": F.max_pool2d((x + y)[None, None], 2),
        }  # fmt: skip

    check(function, EDGES.to(dtype)[:, None], EDGES.to(dtype))


def test_division_by_zero_gives_infinities():
    def function(x):
        return 1 / x, x.reciprocal(), x / 0, x**-1, x.rsqrt(), x.log(), x // 0, x % 0

    check(function, EDGES)
    assert_agree(upraise.compile(function, (EDGES,), fp="exact"), function, EDGES)


def test_tanh_gelu_has_the_right_constant():
    x = torch.linspace(-5, 5, 1001)
    compiled = check(lambda x: F.gelu(x, approximate="tanh"), x, rtol=0, atol=2e-6)
    assert compiled.report.named_ops == {"up.gelu": 1}
    check(lambda x: F.gelu(x, approximate="tanh"), x.double(), rtol=0, atol=1e-13)


@pytest.mark.parametrize("dtype", INTEGERS, ids=str)
def test_integers_never_pass_through_floats(dtype):
    def function(x):
        arithmetic = -x, x.abs(), x * 3 + 1, x // 7, x % 7, x.fmod(7), x**2, x >> 1, ~x
        return *arithmetic, x.sum(), x.max(), x.cumsum(0), x > 100, x.clamp(1, 120), x[None] @ x

    info = torch.iinfo(dtype)
    x = torch.tensor([info.min, info.min + 1, 0, 1, 101, info.max - 2, info.max], dtype=dtype)
    check(function, x, **EXACT)


def test_clamp_takes_tensor_bounds_of_any_precision():
    def function(x, low, high, each):
        mixed = x.clamp(low, high), x.clamp_min(low), x.clamp_max(high), x.clamp(high, low)
        return *mixed, x.clamp(each, high), x.long().clamp(low, high), x.clamp(min=each.double())

    bounds = torch.tensor([-0.3, 0.7], dtype=torch.float64)
    check(function, torch.randn(4, 5) * 2, *bounds, torch.randn(5), **EXACT)


def test_ops_that_torch_mlir_leaves_to_tm_tensor():
    def function(x, i):
        put = x.index_put((i[0],), x[:1], accumulate=True)
        return x.cumsum(1), *x.sort(0), *x.topk(2), x.scatter_add(0, i, x), put

    check(function, torch.randn(4, 5), torch.randint(4, (4, 5)))


@pytest.mark.parametrize("dtype", [torch.bool, *INTEGERS, *FLOATS, torch.complex64], ids=str)
def test_each_common_dtype_passes_and_converts(dtype):
    def function(x):
        converted = [
            x.to(other) for other in (torch.bool, torch.int32, torch.bfloat16, torch.cdouble)
        ]
        return x, x + x, x * 2.5, torch.cat([x, x.flip(0)]).T, x.where(x == x[0], x[1]), converted

    check(function, (torch.rand(3, 4) * 3).floor().to(dtype))


def test_strided_and_empty_tensors():
    def function(x, nothing):
        return (
            x.relu() @ x.T,
            nothing + 1,
            nothing.sum(0),
            nothing.T @ nothing,
            torch.cat([nothing, x]),
        )

    compiled = upraise.compile(function, (torch.ones(3, 4), torch.ones(0, 4)))
    base = torch.randn(8, 9)
    for x in (
        base[1:7:2, 2:6],
        base[:4, :3].T,
        base[0, :4].expand(3, 4),
        torch._neg_view(base[:3, :4]),
    ):
        torch.testing.assert_close(compiled(x, base[:0, :4]), function(x, base[:0, :4]))


def test_keywords_and_nesting():
    def function(pair, *, scale, extra):
        return {"sum": pair[0] + pair[1] * scale + extra["bias"], "rest": (pair[0] > 0, None)}

    same = torch.ones(3)
    compiled = upraise.compile(function, ([same, same],), {"scale": 2, "extra": {"bias": same}})
    pair, extra = [torch.randn(3), torch.randn(3)], {"bias": torch.randn(3)}
    expected = function(pair, scale=2, extra=extra)
    torch.testing.assert_close(compiled(pair, extra=extra, scale=2), expected)
    with pytest.raises(ValueError, match="was compiled as 2, but is 3"):
        compiled(pair, scale=3, extra=extra)
    with pytest.raises(TypeError, match="the argument 'extra' is missing"):
        compiled(pair, scale=2)


def test_a_nan_stays_in_its_place_when_an_image_is_resampled():
    def function(x, grid):
        return F.interpolate(x, (3, 5), mode="bilinear", antialias=True), F.grid_sample(
            x, grid, align_corners=False
        )

    x = torch.randn(1, 2, 8, 8)
    x[0, 0, 0, 0] = math.nan
    check(function, x, torch.randn(1, 5, 5, 2))


def test_an_integer_linspace_cuts_its_ends_first():
    check(lambda x: x + torch.linspace(4.3, 50, 50, dtype=torch.int32), torch.tensor(0), **EXACT)


def test_a_branch_on_data():
    def function(x):
        return torch.cond(x.sum() > 0, lambda x: x.sin(), lambda x: x @ x, (x,))

    compiled = check(function, torch.rand(3, 3))
    assert_agree(compiled, function, -torch.rand(3, 3))


@pytest.mark.parametrize(
    ("function", "bad", "message"),
    [
        (lambda x, i: x[i], -5, "index out of range"),
        (lambda x, i: x.gather(0, i), -1, "index out of range"),
        (lambda x, i: x.index_add(0, i, x[:2]), 2**40, "index out of range"),
        (lambda x, i: F.cross_entropy(x.expand(2, 4), i), 4, "index out of range"),
        (lambda x, i: 7 // i, 0, "integer division by zero"),
    ],
)
def test_a_failed_check_raises_and_spoils_nothing(function, bad, message):
    x, good = torch.randn(4), torch.tensor([1, 3])
    compiled = upraise.compile(function, (x, good))
    with pytest.raises(RuntimeError, match=rf"test_answers\.py:\d+.*{message}"):
        compiled(x, torch.tensor([1, bad]))
    assert_agree(compiled, function, x, good)
