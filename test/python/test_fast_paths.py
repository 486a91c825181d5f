"""Inputs on which a fused kernel or a folded weight could change more than the rounding."""

import math

import pytest
import torch
import torch.nn.functional as F
from eager import assert_agree, check
from torch import nn
from torch.export import Dim

import upraise


def kernels(compiled):
    return [step.kernel for step in compiled.report.steps]


def test_padding_of_a_dynamic_image():
    """The first lane of a vector is padding, and the others are not."""
    model = nn.Sequential(nn.Conv2d(33, 1, 3, padding=1), nn.ZeroPad2d(1))
    sizes = [{0: Dim("n", max=4), 2: Dim("h", max=64), 3: Dim("w", max=64)}]
    compiled = upraise.compile(model, (torch.randn(2, 33, 28, 28),), dynamic_shapes=sizes)
    for side in (3, 8, 12, 35):
        assert_agree(compiled, model, torch.randn(2, 33, side, side + 2))


@pytest.mark.parametrize(
    "combine",
    [
        lambda y: y[:, 0] * y[:, 1],
        lambda y: y[:, 2:] - y[:, :1].relu(),
        lambda y: y[:, 1] * y[:, 1].sigmoid(),
        lambda y: y[0, 0] + y[1, 0],
        lambda y: torch.maximum(*y.transpose(0, 1)[1:]),
    ],
)
def test_slices_of_one_result_that_meet_again(combine):
    """An epilogue sees one element at a time."""
    layer, x = nn.Linear(8, 15), torch.randn(2, 8)
    check(lambda x: combine(layer(x).view(2, 3, 5)), x)
    check(lambda x: combine(x.softmax(1)[:, :6].reshape(2, 3, 2)), x)


def test_a_hole_in_a_mask_sums_to_zero():
    conv = nn.Conv2d(16, 16, 3, padding=1, bias=False)
    nn.init.ones_(conv.weight)
    mask = torch.ones(1, 16, 32, 32)
    mask[..., 9:22, 9:22] = 0
    compiled = upraise.compile(conv, (mask,))
    assert kernels(compiled) == ["winograd"]
    assert torch.equal(compiled(mask) == 0, conv(mask) == 0)


def test_a_dynamic_image_of_any_size_takes_the_kernels_of_its_example():
    model = nn.Sequential(
        nn.Conv2d(16, 24, 3, padding=1),
        nn.Conv2d(24, 24, 3, padding=1, groups=24),
        nn.Conv2d(24, 16, 3, stride=2, padding=1),
        nn.Conv2d(16, 16, 3, padding=1),
    )
    sizes = [dict.fromkeys((0, 2, 3), Dim.DYNAMIC)]
    compiled = upraise.compile(model, (torch.randn(2, 16, 12, 14),), dynamic_shapes=sizes)
    assert kernels(compiled) == ["winograd", "window", "tile", "winograd"]
    for n, h, w in ((1, 1, 1), (9, 2, 3), (2, 1, 9), (2, 12, 14), (3, 7, 150), (1, 91, 5)):
        x = torch.randn(n, 16, h, w)
        assert_agree(compiled, model, x, atol=1e-5, rtol=1e-5)
        x[-1, 3, -1, -1] = math.nan
        assert_agree(compiled, model, x, atol=1e-5, rtol=1e-5)


def test_functions_of_f64_keep_its_digits_and_its_edges():
    edges = [0, 5e-324, 1e-310, 1e-200, 1, 709.7, 710, 744, 746, 1023.5, 1074, 1e308, math.inf]
    x = torch.cat([torch.tensor([*edges, math.nan], dtype=torch.float64), 1 + torch.randn(99) / 99])
    x = torch.cat([x, torch.logspace(-8, 3, 9999, dtype=torch.float64)])
    x = torch.cat([x, -x])

    def functions(x):
        return x.exp(), x.exp2(), x.tanh(), x.erf(), x.log()

    for actual, expected in zip(upraise.compile(functions, (x,))(x), functions(x), strict=True):
        torch.testing.assert_close(actual, expected, rtol=7e-16, atol=1e-323, equal_nan=True)
        assert torch.equal(actual[expected == 0].signbit(), expected[expected == 0].signbit())


def test_a_scale_that_is_not_finite_stays_out_of_the_weights():
    class Head(nn.Linear):
        def forward(self, x):
            y = super().forward
            return y(x) / self.std, y(x + 1) * self.gain + 1, y(x + 2) + 1 / self.std

    head = Head(8, 4)
    head.register_buffer("std", torch.tensor([1, 0, -0.0, 2]))
    head.register_buffer("gain", torch.tensor([math.inf, math.nan, 3e38, 0]))
    with torch.no_grad():
        head.weight[2] = torch.tensor([4.0, -4, 0, 0, 0, 0, 0, 0])
    x = torch.randn(3, 8)
    x[:, 1] = x[:, 0] = 0.5
    check(head, x)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64], ids=str)
@pytest.mark.parametrize("dim", [-1, 0])
def test_norms_of_constant_rows_large_means_and_extreme_scales(dim, dtype):
    """Along the first dimension there is no kernel, and the op's definition runs."""

    def norms(x):
        x = x.movedim(dim, -1)
        return F.layer_norm(x, [768], eps=1e-12), F.rms_norm(x[3:], [768], eps=1e-12)

    constant = torch.tensor([[0.1], [1234.567], [3e18]], dtype=dtype).repeat(1, 768)
    noise = torch.randn(768, dtype=dtype)
    x = torch.cat([constant, torch.stack([noise + 1e5, noise * 5e18, noise * 1e-30])])
    x = x.movedim(-1, dim).contiguous()
    compiled = upraise.compile(norms, (x,))
    assert compiled.report.named_ops == {"up.layer_norm": 1, "up.rms_norm": 1}
    for actual, expected in zip(compiled(x), norms(x.double()), strict=True):
        torch.testing.assert_close(actual, expected.to(dtype), rtol=1e-5, atol=1e-5)


def test_softmax_keeps_subnormal_probabilities():
    x = torch.tensor([[0, 1, -90, -95, -102, -110, -math.inf]])
    check(lambda x: (x.softmax(-1), x.exp(), x.exp2()), x, rtol=2e-5, atol=3e-45)


@pytest.mark.parametrize(
    ("function", "op"),
    [
        (lambda x: x.exp().log1p(), "up.softplus"),
        (lambda x: (1 + (2 * x).exp()).log() / 2, "up.softplus"),
        (lambda x: x.relu() + (-x.abs()).exp().log1p(), "up.softplus"),
        (lambda x: F.softplus(x, threshold=200), "up.softplus"),
        (lambda x: x.softmax(1).log(), "up.log_softmax"),
        (lambda x: x - x.exp().sum(1, keepdim=True).log(), "up.log_softmax"),
        (lambda x: x.log_softmax(1), "up.log_softmax"),
    ],
)
def test_a_raised_function_overflows_only_where_its_source_does(function, op):
    x = torch.tensor([[100.0, 1, -120], [50, -200, 3], [0.5, -1, 2]])
    assert check(function, x).report.named_ops[op] == 1


def attend_row_by_row(q, k, v):
    rows = [
        F.scaled_dot_product_attention(
            q[:, :, i, None], k[:, :, : i + 1], v[:, :, : i + 1], enable_gqa=True
        )
        for i in range(q.shape[2])
    ]
    return torch.cat(rows, 2)


@pytest.mark.parametrize(
    ("dtype", "shared_heads", "is_dynamic"),
    [(torch.float32, 4, False), (torch.float32, 2, True), (torch.float64, 4, False)],
    ids=str,
)
def test_keys_behind_a_causal_mask_cannot_reach_a_result(dtype, shared_heads, is_dynamic):
    def attend(q, k, v):
        return F.scaled_dot_product_attention(q, k, v, is_causal=True, enable_gqa=True)

    def inputs(queries, keys):
        k, v = torch.randn(2, 2, shared_heads, keys, 20, dtype=dtype)
        k[0, :, 4:], v[1, 0, 2, 3], v[1, 1, 65:] = math.nan, math.inf, math.nan
        return torch.randn(2, 4, queries, 20, dtype=dtype), k, v

    n, m = Dim("n", max=128), Dim("m", max=128)
    sizes = [{2: n}, {2: m}, {2: m}] if is_dynamic else None
    compiled = upraise.compile(attend, inputs(71, 90), dynamic_shapes=sizes)
    assert compiled.report.named_ops == {"up.attention": 1}
    for lengths in [(71, 90), (2, 128), (128, 5)] if is_dynamic else [(71, 90)]:
        assert_agree(compiled, attend_row_by_row, *inputs(*lengths))


def test_attention_written_by_hand_keeps_its_nans():
    def attend(q, k, v):
        is_late = torch.ones(9, 9, dtype=torch.bool).triu(1)
        return (q @ k.mT).masked_fill(is_late, -math.inf).softmax(-1) @ v

    q, k, v = torch.randn(3, 2, 9, 8)
    v[0, 8, 0] = math.nan
    assert kernels(check(attend, q, k, v))[-1] == "attention"
