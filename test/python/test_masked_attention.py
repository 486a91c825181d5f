"""Attention for a few queries, for heads that share keys, and where a mask hides many keys."""

import pytest
import torch
import torch.nn.functional as F
from eager import assert_agree, check

import upraise


def attend(q, k, v, mask):
    return F.scaled_dot_product_attention(q, k, v, mask, enable_gqa=True)


def plain(q, k, v, mask):
    k, v = (x.repeat_interleave(q.shape[1] // k.shape[1], 1) for x in (k, v))
    return (q @ k.transpose(2, 3) * 0.25 + mask).softmax(-1) @ v


def operands(queries, keys, depth=16, columns=16, heads=(4, 2)):
    sizes = (heads[0], queries, depth), (heads[1], keys, depth), (heads[1], keys, columns)
    return [torch.randn(2, *each) for each in sizes]


@pytest.mark.parametrize(
    ("queries", "depth", "columns", "heads"),
    [
        (1, 64, 64, (9, 3)),
        (2, 80, 24, (8, 1)),
        (1, 12, 136, (2, 2)),
        (1, 6, 5, (4, 2)),
        (37, 16, 16, (6, 2)),
    ],
)
def test_heads_that_share_keys_at_each_length(queries, depth, columns, heads):
    def function(q, k, v, mask):
        length = mask.shape[-1]
        return attend(q, k[:, :, :length], v[:, :, :length], mask)

    q, k, v = operands(queries, 101, depth, columns, heads)
    shapes = [None, None, None, {2: torch.export.Dim("length", max=100)}]
    compiled = upraise.compile(
        function, (q, k, v, torch.ones(heads[0], queries, 9).bool()), dynamic_shapes=shapes
    )
    assert [step.kernel for step in compiled.report.steps] == ["attention"]
    for length in (100, 64, 33, 16, 15, 1):
        k[:, :, length:] = v[:, :, length:] = torch.nan
        mask = torch.rand(heads[0], queries, length) < 0.8
        torch.testing.assert_close(compiled(q, k, v, mask), function(q, k, v, mask))


def windows(queries, keys):
    """Each query sees 40 keys, and one sees none."""
    lead = torch.arange(queries)[:, None] + 300 - torch.arange(keys)
    return (lead >= 0) & (lead < 40) & (torch.arange(queries) != 90)[:, None]


@pytest.mark.parametrize("fill", [-torch.inf, torch.finfo(torch.float32).min, -1e4])
def test_hidden_keys_count_as_they_do_in_the_source(fill):
    q, k, v = operands(100, 701)
    mask = torch.where(windows(100, 701), 0, fill)
    compiled = check(plain, q, k, v, mask, atol=1e-3, rtol=1e-3)
    assert compiled.report.named_ops["up.attention"] == 1
    # Each of these shows through a mask.
    for tensor, key, value in (
        (k, 700, torch.nan),
        (v, 0, torch.inf),
        (k, 3, 1e6),
        (k, 650, -torch.inf),
    ):
        old = tensor[0, 1, key, 5].item()
        tensor[0, 1, key, 5] = value
        torch.testing.assert_close(
            compiled(q, k, v, mask), plain(q, k, v, mask), equal_nan=True, atol=1e-3, rtol=1e-3
        )
        tensor[0, 1, key, 5] = old


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_a_boolean_mask_with_dynamic_sizes(dtype):
    queries, keys = torch.export.Dim("queries"), torch.export.Dim("keys")
    shapes = [{2: queries}, {2: keys}, {2: keys}, {0: queries, 1: keys}]
    example = *(x.to(dtype) for x in operands(100, 701)), windows(100, 701)
    compiled = upraise.compile(attend, example, dynamic_shapes=shapes)
    tolerance = 3e-2 if dtype == torch.bfloat16 else 1e-5
    for sizes in ((100, 701), (33, 321), (70, 384), (5, 3)):
        q, k, v = (x.to(dtype) for x in operands(*sizes))
        for mask in (windows(*sizes), torch.ones(sizes).tril().bool()):
            expected = attend(q.float(), k.float(), v.float(), mask)
            torch.testing.assert_close(
                compiled(q, k, v, mask).float(), expected, atol=tolerance, rtol=tolerance
            )


@pytest.mark.parametrize("is_dynamic", [False, True])
def test_f64_is_fused_and_keeps_its_digits(is_dynamic):
    def function(q, k, v, mask):
        causal = F.scaled_dot_product_attention(-q, k, v, is_causal=True, enable_gqa=True)
        # These keys are far enough down to vanish in f32 only.
        faint = plain(
            q + 1, k, v * (~mask[0]).double().mul(1e130).add(1)[:, None], mask * 300.0 - 5090
        )
        return attend(q, k, v, mask), attend(q[:, :, :2], k, v, mask[:2]), causal, faint

    def arguments(queries, keys):
        return *(x.double() for x in operands(queries, keys, 16, 12)), windows(queries, keys)

    n, m = torch.export.Dim("n", min=3), torch.export.Dim("m", min=2)
    shapes = [{2: n}, {2: m}, {2: m}, {0: n, 1: m}] if is_dynamic else None
    compiled = upraise.compile(function, arguments(100, 701), dynamic_shapes=shapes)
    assert [step.kernel for step in compiled.report.steps].count("attention") == 4
    for sizes in [(100, 701), (33, 321), (5, 3)][: 3 if is_dynamic else 1]:
        given = arguments(*sizes)
        for actual, expected in zip(compiled(*given), function(*given), strict=True):
            tolerance = 1e-11 * expected.abs().amax(-1, keepdim=True)
            assert ((actual - expected).abs() <= tolerance).all()


def test_attentions_with_equal_scores_are_each_fused():
    def function(q, k, v, mask):
        return attend(q, k, v, None), attend(q, k, v, mask)

    given = *operands(5, 9, heads=(2, 2)), torch.randn(5, 9)
    compiled = upraise.compile(function, given)
    assert [step.kernel for step in compiled.report.steps] == ["attention"] * 2
    assert_agree(compiled, function, *given)


def test_a_mask_of_dynamic_sizes_takes_a_byte_for_each_score():
    def function(q, k, v, rows, columns):
        mask = (rows[:, None] >= columns).cummax(-1).values
        return attend(q, k, v, mask) + attend(q, v, k, mask)

    def arguments(queries, keys):
        return *operands(queries, keys), torch.randn(queries), torch.randn(keys)

    n, m = torch.export.Dim("n", min=2), torch.export.Dim("m", min=2)
    shapes = [{2: n}, {2: m}, {2: m}, {0: n}, {0: m}]
    compiled = upraise.compile(function, arguments(100, 1000), dynamic_shapes=shapes)
    assert 100 * 1000 <= compiled.report.arena_bytes < 20 * 100 * 1000
    for sizes in ((3, 5), (33, 65), (130, 63)):
        assert_agree(compiled, function, *arguments(*sizes))
