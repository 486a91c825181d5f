"""Promotion, casts and bytes."""

import math

import pytest
import torch
import torch.nn.functional as F
from eager import assert_agree, check

import upraise

EXACT = {"rtol": 0, "atol": 0}
HALVES = [torch.float16, torch.bfloat16]
BEYOND = [math.nan, math.inf, -math.inf, -1.5, 300, -300, 7e4, 3e9 + 7, -3e9 - 7, 1e19, -1e19, 2e19]


@pytest.mark.parametrize(("dtype", "n"), [(torch.bfloat16, 0.3), (torch.float16, 70000)], ids=str)
def test_only_a_factor_or_a_divisor_keeps_its_precision(dtype, n):
    def function(x, single):
        ops = torch.add, torch.sub, torch.mul, torch.div, torch.remainder, torch.floor_divide
        pairs = (x, n), (n, x), (x, single), (single, x)
        compared = x + n < 0, x == n, x >= single
        return [op(*pair) for op in ops for pair in pairs], compared, n**x, x.addcmul(x, single)

    x = torch.tensor([0.3, -0.3, 0.9, 3, 30, -1000, 1e-3, 0, 60000, math.inf]).to(dtype)
    check(function, x, torch.tensor(float(n)), **EXACT)


@pytest.mark.parametrize("dtype", HALVES, ids=str)
def test_the_parameters_of_an_op_round_as_in_eager(dtype):
    def function(x, y):
        quotients = (60 * x).div(y, rounding_mode="trunc"), (60 * x) // y
        return torch.add(x, y.sign(), alpha=0.3), x**0.3, x**0.5, x.logit(1e-6).isinf(), quotients

    x, y = torch.randn(2, 64).to(dtype)
    x[:3] = torch.tensor([-math.inf, 0.3, 1])
    check(function, x, y, **EXACT)


def test_a_mean_over_more_elements_than_f16_can_count():
    x, mask = torch.full((70000,), 0.5).half(), torch.ones(70000, dtype=torch.bool)
    check(lambda x, mask: (x * mask).sum() / mask.sum(), x, mask)


@pytest.mark.parametrize("dtype", [torch.float16, torch.float32, torch.float64], ids=str)
def test_floats_beyond_an_integer_type(dtype):
    targets = [torch.int8, torch.uint8, torch.int16, torch.int32, torch.int64, torch.uint64]

    def function(x):
        constant = x.masked_fill(x > 0, -math.inf), torch.full_like(x, math.nan)
        return [each.to(target) for each in (x, *constant) for target in targets]

    check(function, torch.tensor(BEYOND, dtype=torch.float64).to(dtype))


def test_gcd_of_the_least_integer():
    a = torch.arange(-128, 128, dtype=torch.int8)
    check(lambda a, b: (a.gcd(b), a.lcm(b)), a[:, None], a)


def test_ldexp_where_only_the_power_overflows():
    x = torch.tensor([1e-30, 1e30, 0, 1])
    check(torch.ldexp, x, torch.tensor([200, -200, 2**40, -149]), **EXACT)


def test_complex_functions_near_their_zeros_and_poles():
    def function(z):
        return z**2.5, 0**z, z**0, 1**z, z**z, z.sin(), z.log1p(), (1 / z).nan_to_num().real > 0

    z = torch.tensor([0, 2, -1, 1e-6j, -1 + 1e-5j], dtype=torch.complex64)
    check(function, z, rtol=1e-4, atol=0)


def test_the_angle_of_constant_zeros():
    check(lambda x: torch.atan2(torch.zeros_like(x), torch.full_like(x, -0.0)), torch.ones(2))


@pytest.mark.parametrize("dtype", [*HALVES, torch.float32, torch.float64], ids=str)
def test_equal_elements_have_no_variance(dtype):
    x = torch.tensor([[0.1], [3.3], [torch.finfo(dtype).max]], dtype=dtype).repeat(1, 9001)
    check(lambda x: (x.std(1), torch.var_mean(x, 1)), x, **EXACT)


def test_a_deviation_holds_at_any_scale_and_mean():
    x = torch.randn(3, 64) * torch.tensor([[1e30], [1e-30], [1]]) + torch.tensor([[0], [0], [1e6]])
    check(lambda x: torch.std_mean(x, 1), x, rtol=1e-5, atol=0)


def test_a_variance_along_a_dynamic_size():
    def function(x):
        return x.std(1, correction=0), torch.var_mean(x.double(), 1), x.half().var(0)

    sizes = [[torch.export.Dim.DYNAMIC] * 2]
    compiled = upraise.compile(function, (torch.ones(3, 4),), dynamic_shapes=sizes)
    assert_agree(compiled, function, torch.randn(2, 33))
    assert_agree(compiled, function, torch.full((5, 900), 0.1), **EXACT)


def test_matrix_norms_and_factors_hold_at_any_scale():
    def function(x):
        values = torch.linalg.matrix_norm(x, 2), torch.linalg.eigvalsh(x)
        return values, torch.linalg.qr(x), torch.linalg.pinv(x)

    scales = torch.tensor([1e200, 1e-200, 0], dtype=torch.float64)[:, None, None]
    check(function, torch.randn(3, 3, 3).double() * scales, rtol=1e-9, atol=0)


def test_a_layer_norm_written_with_var_is_still_found():
    def function(x):
        variance, mean = torch.var_mean(x, -1, correction=0, keepdim=True)
        return (x - mean) / (variance + 1e-5).sqrt()

    assert check(function, torch.randn(4, 64)).report.named_ops == {"up.layer_norm": 1}


def test_norms_and_gelu_tell_infinities_from_nans():
    def function(x):
        lengths = [torch.linalg.vector_norm(x, p, 1) for p in (2, 0, 3, -1, math.inf)]
        norms = F.layer_norm(x, [8]), F.rms_norm(x, [8]), F.group_norm(x, 2), F.normalize(x)
        return lengths, norms, x.var(1), F.gelu(x, approximate="tanh")

    x = torch.randn(4, 8)
    x[0, 0], x[1, 7], x[2, 3] = math.inf, -math.inf, math.nan
    check(function, x)


def test_special_functions_at_extreme_arguments():
    def function(a, x):
        return torch.igamma(a, x), torch.igammac(a, x), x.mul(math.inf).polygamma(1)

    a = torch.tensor([9e5, 2e6, 1e13, 1e30], dtype=torch.float64)[:, None]
    check(function, a, a + a.sqrt() * torch.tensor([-2, 0, 1]), rtol=1e-6, atol=0)


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float32], ids=str)
def test_relu_keeps_the_sign_of_zero(dtype):
    def odd(x):
        return [f(x).signbit() & (x == 0) for f in (F.leaky_relu, F.elu, torch.erf, torch.tanh)]

    def function(x):
        return x.relu().signbit(), 1 / F.relu6(x), 1 / x.clone().relu_(), *odd(x)

    check(function, torch.tensor([-0.0, 0, -1, 1], dtype=dtype).repeat(9))


def test_any_nonzero_byte_is_true():
    def uses(m):
        return m.int(), ~m, m.sum(), m[1:5].all(), m.cumsum(0), m.flip(0) & m, torch.where(m, 3, 7)

    bytes_ = torch.tensor([0, 1, 2, 128, 254], dtype=torch.uint8).repeat(7)
    weight, given = bytes_.clone().view(torch.bool), bytes_.clone().view(torch.bool)

    def function(given, bytes_):
        return uses(given), uses(weight), uses(bytes_.view(torch.bool))

    results = upraise.compile(function, (given, bytes_))(given, bytes_)
    torch.testing.assert_close(results, [uses(bytes_ != 0)] * 3)


@pytest.mark.parametrize("bounds", [(-5, None), (3, 300), (-5, 300)], ids=str)
def test_a_bound_beyond_the_dtype_means_what_it_does_in_eager(bounds):
    def function(x):
        return x.clamp(*bounds)

    x = torch.tensor([0, 7, 100, 255], dtype=torch.uint8)
    try:
        function(x)
    except RuntimeError:  # Each release has its own rule.
        with pytest.raises(upraise.CompileError, match=r"test_dtypes\.py:\d+: .* eager rejects"):
            upraise.compile(function, (x,))
    else:
        check(function, x)


def test_the_angle_of_a_zero_is_eagers():
    check(torch.angle, torch.tensor([-0.0, 0.0, -1, 2, math.nan, -math.nan, -math.inf]))


def test_no_nan_that_the_compiler_can_see_becomes_leftover_memory():
    def function(x):
        x = x * math.nan
        return x.exp(), x.exp2(), x.sigmoid(), x.tanh(), x.erf(), x.softmax(0), F.gelu(x), x.int()

    check(function, torch.ones(19))


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda x: F.gelu(x.long()), "not implemented for 'Long'"),
        (lambda x: x.gcd(x), "not implemented for 'Float'"),
        (lambda x: x.half().masked_fill(x > 0, -1e9), "without overflow"),
        (lambda x: x.long().mul_(0.5), "can't be cast"),
        (lambda x: x.index_select(0, x), "Expected dtype"),
    ],
)
def test_what_eager_rejects_does_not_compile(function, message):
    with pytest.raises(RuntimeError, match=message):
        function(torch.zeros(3))
    where = r"test_dtypes\.py:\d+: .* operands that eager rejects"
    with pytest.raises(upraise.CompileError, match=f"{where} .*{message}"):
        upraise.compile(function, (torch.zeros(3),))


def test_a_complaint_about_other_sizes_rejects_nothing():
    def function(x):
        return x.stft(8, window=torch.ones(8), return_complex=True), x.half().topk(5).values

    check(function, torch.randn(16))


def test_a_result_that_is_traced_in_the_wrong_dtype_does_not_compile():
    def function(gradient, x):
        return torch.ops.aten.threshold_backward(gradient, x, 0.5)

    message = r"test_dtypes\.py:\d+: .* traces as torch.int64, but runs as torch.float32"
    with pytest.raises(upraise.CompileError, match=message):
        upraise.compile(function, (torch.arange(4), torch.rand(4)))
    check(function, torch.randn(4), torch.rand(4))


def test_autocast_reaches_into_composite_ops_and_not_into_lowerings():
    cell, a = torch.nn.RNNCell(8, 8), torch.randn(8, 8)

    def function(x):
        narrow = cell(x), torch.einsum("ab,bc->ac", x, a), torch.linalg.multi_dot([x, a, a])
        image = x[None, None]
        resized = torch.nn.functional.interpolate(image, (3, 5), mode="bicubic", antialias=True)
        return narrow, (resized, torch.cdist(x, a), torch.nn.functional.layer_norm(x, [8]))

    x = torch.randn(4, 8)
    with torch.autocast("cpu"), torch.no_grad():
        actual, expected = upraise.compile(function, x)(x), function(x)
    torch.testing.assert_close(actual[0], expected[0], atol=0.02, rtol=0.02)
    torch.testing.assert_close(actual[1], expected[1])
