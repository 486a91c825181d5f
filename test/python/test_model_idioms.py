"""The idioms of language models and quantized ones, from PyTorch to running code."""

import math

import pytest
import torch
import torch.nn.functional as F
import transformers
from eager import assert_agree, check

import upraise


def halves(x, cos, sin):
    a, b = x.chunk(2, -1)
    return x * cos + torch.cat([-b, a], -1) * sin


def halves_by_formula(x, cos, sin):
    (a, b), cos, sin = x.chunk(2, -1), cos[:, :4], sin[:, :4]
    return torch.cat([a * cos - b * sin, a * sin + b * cos], -1)


def pairs(x, cos, sin):
    return x * cos + torch.stack([-x[..., 1::2], x[..., ::2]], -1).flatten(-2) * sin


def pairs_by_formula(x, cos, sin):
    (a, b), cos, sin = x.unflatten(-1, (4, 2)).unbind(-1), cos[:, :4], sin[:, :4]
    return torch.stack([a * cos - b * sin, b * cos + a * sin], -1).flatten(-2)


def partial(x, cos, sin):
    return torch.cat([halves(x[..., :4], cos[:, :4], sin[:, :4]), x[..., 4:]], -1)


def turned_back(x, cos, sin):
    a, b = x.chunk(2, -1)
    return x * cos + torch.cat([b, -a], -1) * sin


def uneven(x, cos, sin):
    return x * cos + torch.cat([-x[..., 3:], x[..., :3]], -1) * sin


def of_another(x, cos, sin):
    a, b = (x + 1).chunk(2, -1)
    return x * cos + torch.cat([-b, a], -1) * sin


ROTARIES = [halves, halves_by_formula, pairs, pairs_by_formula, partial]


@pytest.mark.parametrize("function", [*ROTARIES, turned_back, uneven, of_another])
def test_rotary(function):
    x = torch.randn(2, 3, 5, 8)
    x[0, 0, 0, 1], x[1, 1, 1, 6] = math.nan, math.inf
    report = check(function, x, torch.randn(5, 8), torch.randn(5, 8)).report
    assert ("up.rotary" in report.named_ops) == (function in ROTARIES)


@pytest.mark.parametrize(
    ("function", "size", "repeat"),
    [
        (halves, 6, lambda t: t[:, :3].repeat_interleave(2, -1)),
        (pairs, 6, lambda t: t[:, :3].repeat(1, 2)),
        (pairs, 12, lambda t: t[:, :4].repeat_interleave(3, -1)),
    ],
)
def test_rotary_tables_that_repeat_out_of_step(function, size, repeat):
    inputs = torch.randn(3, 4, size).unbind()
    report = check(lambda x, cos, sin: function(x, repeat(cos), repeat(sin)), *inputs).report
    assert "up.rotary" in report.named_ops


def test_an_extreme_along_a_repeated_axis():
    def places(x, y):
        return (
            x.repeat_interleave(2, 1).argmax(1),
            x.repeat(1, 2).argmin(1),
            y.expand(3, 5).argmax(),
        )

    check(places, torch.randn(3, 4), torch.randn(3, 1))


@pytest.mark.parametrize("function", [torch.argmax, torch.argmin])
@pytest.mark.parametrize("dtype", [torch.float32, torch.int8, torch.uint8])
def test_the_index_of_an_extreme(function, dtype):
    x = torch.randint(0, 4, (9, 21)).mul(85).to(dtype)
    if dtype.is_floating_point:
        x[0, 3] = x[0, 9] = x[1, 0] = math.nan
        x[2], x[3], x[4, 5:] = -math.inf, math.inf, math.inf
    report = check(lambda x: (function(x, 1), function(x, 0)), x).report
    assert report.named_ops == {f"up.{function.__name__}": 2}


def by_hand(x, weight, bias):
    grouped = x.reshape(len(x), 2, -1)
    centred = grouped - grouped.mean(-1, keepdim=True)
    unit = centred * torch.rsqrt(centred.square().mean(-1, keepdim=True) + 1e-5)
    return unit.reshape(x.shape) * weight[:, None, None] + bias[:, None, None]


@pytest.mark.parametrize(
    "function", [lambda x, weight, bias: F.group_norm(x, 2, weight, bias), by_hand]
)
def test_group_norm(function):
    report = check(
        function, torch.randn(3, 6, 4, 5) + 7, torch.randn(6), torch.randn(6), atol=1e-5, rtol=1e-5
    ).report
    assert report.named_ops == {"up.group_norm": 1}


def test_merged_rows_are_no_groups():
    report = check(lambda x: F.layer_norm(x, [5]).flatten(0, 1), torch.randn(3, 4, 5)).report
    assert report.named_ops == {"up.layer_norm": 1}


def unpacked(q, join, signed):
    low, high = ((q << 4) >> 4, q >> 4) if signed else (q & 15, (q >> 4) & 15)
    return {
        "pairs": lambda: torch.stack([low, high], -1).flatten(-2),
        "swapped": lambda: torch.stack([high, low], -1).flatten(-2),
        "halves": lambda: torch.cat([low, high], -1),
        "twice": lambda: torch.cat([low, low], -1),
    }[join]()


@pytest.mark.parametrize("join", ["pairs", "swapped", "halves", "twice"])
@pytest.mark.parametrize("signed", [False, True])
def test_nibbles(join, signed):
    q = torch.arange(-128, 128, dtype=torch.int8).reshape(8, 32)
    report = check(
        lambda q, s: (unpacked(q, join, signed).float() - 8) * s,
        q,
        torch.randn(8, 1),
        atol=0,
        rtol=0,
    ).report
    assert report.named_ops == {"up.dequantize": 1}
    assert ("DequantizeNibbles" in report.raised) == (join != "twice")


def test_scales_and_zero_points_for_each_group():
    def there_and_back(x, scale, zero):
        q = (torch.round(x.unflatten(1, (3, 8)) / scale) + zero).clamp(0, 255).to(torch.uint8)
        return q, ((q.float() - zero) * scale).flatten(1)

    x, zero = torch.randn(5, 24) * 3, torch.randint(0, 255, (5, 3, 1)).float()
    x[0, :2] = torch.tensor([math.inf, -math.inf])
    report = check(there_and_back, x, torch.rand(5, 3, 1) / 10 + 0.01, zero, atol=0, rtol=0).report
    assert report.named_ops == {"up.quantize": 1, "up.dequantize": 1}


def attention(q, k, v, scale, bias, mask, *, parts):
    k, v = (each.repeat_interleave(3, 1) for each in (k, v))
    scores = q @ k.mT
    scores = scores * scale if "times" in parts else scores * 0.3
    scores = torch.tanh(scores / 2) * 2 if "cap" in parts else scores
    scores = scores + bias if "bias" in parts else scores
    scores = scores.masked_fill(mask, -math.inf) if "mask" in parts else scores
    if "causal" in parts:
        scores = scores.masked_fill(
            torch.ones(scores.shape[-2:], dtype=torch.bool).triu(1), -math.inf
        )
    return scores.softmax(-1) @ v


@pytest.mark.parametrize(
    "parts", ["", "times", "cap", "bias mask", "cap bias causal", "times cap bias mask"]
)
def test_attention_runs_in_one_kernel(parts):
    def inputs(queries, keys):
        mask = torch.rand(queries, keys) < 0.3
        mask[0] = queries > 1
        k, v = torch.randn(2, 2, 2, keys, 8).unbind()
        return (
            torch.randn(2, 6, queries, 8),
            k,
            v,
            torch.rand(6, 1, 1) + 0.5,
            torch.randn(6, queries, keys),
            mask,
        )

    def function(q, k, v, scale, bias, mask):
        return attention(q, k, v, scale, bias, mask, parts=parts)

    m, n = torch.export.Dim("m"), torch.export.Dim("n")
    sizes = ({2: m}, {2: n}, {2: n}, None, {1: m, 2: n}, {0: m, 1: n})
    compiled = upraise.compile(function, inputs(5, 7), dynamic_shapes=sizes)
    assert compiled.report.named_ops == {"up.attention": 1}
    assert [step.kernel for step in compiled.report.steps if step.kernel != "loops"] == [
        "attention"
    ]
    assert len(compiled.report.steps) <= 2
    for queries, keys in [(5, 7), (19, 37), (2, 2)]:
        assert_agree(compiled, function, *inputs(queries, keys), atol=1e-5, rtol=1e-5)


@pytest.mark.parametrize(
    "scaled",
    [
        lambda q, k, scale: q @ k.mT * scale,
        lambda q, k, scale: (q * scale) @ k.mT,
        lambda q, k, scale: (q * 0.5) @ k.mT * scale,
        lambda q, k, scale: q @ k.mT * 3e38,
    ],
)
@pytest.mark.parametrize("columns", [8, 1])
def test_a_soft_cap_takes_a_scale_that_overflows_as_eager_does(scaled, columns):
    def function(q, k, v, scale):
        return (torch.tanh(scaled(q, k, scale) / 2) * 2).softmax(-1) @ v

    q, k, v = torch.randn(2, 5, 8) * 8, torch.randn(2, 7, 8), torch.randn(2, 7, columns)
    compiled = upraise.compile(function, (q, k, v, torch.tensor(1.0)))
    assert compiled.report.named_ops == {"up.attention": 1}
    for scale in [0.03, math.inf, -math.inf, math.nan]:
        assert_agree(compiled, function, q, k, v, torch.tensor(scale), atol=1e-5, rtol=1e-5)


# For the queries, the keys and the values: the dimension that is repeated, if any.
@pytest.mark.parametrize(
    "dimensions",
    [
        (2, None, None),
        (None, None, 3),
        (0, 0, 0),
        (1, 1, 1),
        (None, 2, 2),
        (3, 3, None),
        (None, 2, None),
    ],
)
@pytest.mark.parametrize("is_causal", [False, True])
def test_attention_on_repeated_operands(dimensions, is_causal):
    def function(*operands):
        whole = (
            each if d is None else each.repeat_interleave(2, d)
            for each, d in zip(operands, dimensions, strict=True)
        )
        return F.scaled_dot_product_attention(*whole, is_causal=is_causal)

    shapes = [[size // (1 + (i == d)) for i, size in enumerate((4, 2, 6, 8))] for d in dimensions]
    check(function, *map(torch.randn, shapes), atol=1e-5, rtol=1e-5)


@pytest.mark.parametrize(
    "change",
    [
        lambda s: torch.tanh(s) * s,
        lambda s: (s * 0.3).bfloat16().float() * 2,
        lambda s: s * torch.arange(7.0),
        lambda s: torch.sin(s) * 2,
        lambda s: s / s.sum(),
    ],
)
def test_other_changes_to_the_scores_are_no_attention(change):
    q, k, v = torch.randn(2, 5, 8), torch.randn(2, 7, 8), torch.randn(2, 7, 8)
    report = check(
        lambda q, k, v: change(q @ k.mT).softmax(-1) @ v, q, k, v, atol=1e-4, rtol=1e-4
    ).report
    assert "up.attention" not in report.named_ops


class Logits(torch.nn.Module):
    def __init__(self, model):
        super().__init__()
        self.model = model

    def forward(self, tokens):
        return self.model(tokens, use_cache=False).logits


@pytest.mark.parametrize(
    ("family", "implementation", "dtype"),
    [
        ("Llama", "sdpa", torch.float32),
        ("Llama", "eager", torch.bfloat16),
        ("Gemma2", "eager", torch.float32),
        ("Gemma2", "eager", torch.bfloat16),
    ],
)
def test_each_rotary_and_attention_of_a_decoder_is_named(family, implementation, dtype):
    config = getattr(transformers, f"{family}Config")(
        vocab_size=50, hidden_size=64, intermediate_size=96, num_hidden_layers=2, num_attention_heads=4,
        num_key_value_heads=2, head_dim=16, sliding_window=4, attn_implementation=implementation,
    )  # fmt: skip
    model = Logits(getattr(transformers, f"{family}ForCausalLM")(config)).eval().to(dtype)
    sizes = ({1: torch.export.Dim("n", min=2, max=64)},)
    compiled = upraise.compile(model, (torch.randint(50, (2, 7)),), dynamic_shapes=sizes)
    assert (compiled.report.named_ops["up.rotary"], compiled.report.named_ops["up.attention"]) == (
        4,
        2,
    )
    tolerance = 1e-5 if dtype == torch.float32 else 2e-2
    assert_agree(compiled, model, torch.randint(50, (2, 11)), atol=tolerance, rtol=tolerance)


def test_a_named_op_from_a_rule_file(tmp_path):
    rules = tmp_path / "Own.td"
    rules.write_text(
        'include "upraise/Algebra.td"\n'
        'def Softsign : NamedOp<"softsign", (ins $x), (divf $x, (addf (absf $x), 1))>;'
    )
    compiled = upraise.compile(F.softsign, (torch.randn(4, 9),), rules=[rules])
    assert compiled.report.named_ops == {"softsign": 1}
    assert_agree(compiled, F.softsign, torch.randn(4, 9))
