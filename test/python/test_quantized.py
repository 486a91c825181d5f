"""Narrow models, as PyTorch's tools leave them, against eager."""

import copy
import warnings

import pytest
import torch
import torch.nn.functional as F
from eager import Holding, assert_agree
from torch import nn
from torch.export import Dim
from torchao import quantization as ao
from torchao.quantization.pt2e.quantize_pt2e import convert_pt2e, prepare_pt2e
from torchao.quantization.pt2e.quantizer import x86_inductor_quantizer as x86

import upraise

decomposed = torch.ops.quantized_decomposed
BATCH = ({0: Dim("batch", max=64)},)


def error(actual, expected):
    return float((actual.float() - expected.float()).norm() / expected.float().norm())


def size_of(tensors):
    return sum(x.nbytes for x in tensors)


class Block(nn.Module):
    """Direct, strided, grouped and depthwise convolutions, with a pool, an add and a concat."""

    def __init__(self):
        super().__init__()
        self.stem, self.direct = nn.Conv2d(3, 24, 5, 2, 2), nn.Conv2d(24, 24, 3, 1, 1)
        self.grouped = nn.Conv2d(24, 36, 3, 1, 1, groups=4)
        self.depthwise = nn.Conv2d(60, 60, 3, 2, 1, groups=60, bias=False)
        self.head = nn.Linear(60, 10)

    def forward(self, x):
        x = F.max_pool2d(self.stem(x).relu(), 3, 2, 1)
        x = (self.direct(x) + x).relu()
        x = self.depthwise(torch.cat([x, self.grouped(x).relu()], 1)).relu()
        return self.head(F.adaptive_avg_pool2d(x, 1).flatten(1))


def converted(model, x, dynamic_shapes=None, **options):
    config = x86.get_default_x86_inductor_quantization_config(**options)
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        graph = torch.export.export(model, (x,), dynamic_shapes=dynamic_shapes).module()
        observed = prepare_pt2e(graph, x86.X86InductorQuantizer().set_global(config))
        observed(x)
        return convert_pt2e(observed)


@pytest.mark.parametrize("dynamic_shapes", [None, BATCH])
def test_a_converted_network_sums_integers(dynamic_shapes):
    x = torch.randn(2, 3, 37, 30)
    model = converted(Block().eval(), x, dynamic_shapes)
    compiled = upraise.compile(model, (x,), dynamic_shapes=dynamic_shapes)
    # On a CPU with no dot step for bytes, the 3x3 convolution is faster by Winograd in f32.
    lowered = compiled.report.lowered
    assert (lowered["SumLevels"], lowered.get("Winograd", 0)) in [(5, 0), (4, 1)]
    x = torch.randn(5 if dynamic_shapes else 2, 3, 37, 30) * 2
    # A sum that is rounded otherwise moves a few results by one level.
    assert error(compiled(x), model(x)) < 2e-3


def test_what_lies_between_quantized_layers_stays_in_bytes():
    def real(q):
        return decomposed.dequantize_per_tensor(q, 0.25, 9, 0, 255, torch.uint8)

    def levels(x):
        return decomposed.quantize_per_tensor(x, 0.25, 9, 0, 255, torch.uint8)

    def network(self, q):
        def layer(q, w):
            w = decomposed.dequantize_per_tensor(w, 2.0**-9, 0, -128, 127, torch.int8)
            return levels(F.conv2d(real(q), w).relu())

        a = layer(q, self.first)
        b = levels(F.max_pool2d(real(a), 3, 1, 1))
        c = levels(real(a) + real(b))
        return layer(levels(torch.cat([real(b), real(c)], 1)), self.last)

    first, last = (torch.randint(-128, 128, (32, k, 1, 1), dtype=torch.int8) for k in (8, 64))
    model = Holding(network, first=first, last=last)
    q = torch.randint(0, 256, (1, 8, 128, 128), dtype=torch.uint8)
    compiled = upraise.compile(model, (q,))
    assert_agree(compiled, model, q, rtol=0, atol=0)
    # One tensor of 32 channels in f32 would take as much.
    assert compiled.report.arena_bytes < 32 * 128 * 128 * 4


@pytest.mark.parametrize("options", [{}, {"is_dynamic": True}])
def test_converted_layers_under_torch_compile(options):
    x, reports = torch.randn(11, 40), []
    model = converted(nn.Sequential(nn.Linear(40, 50), nn.ReLU(), nn.Linear(50, 7)), x, **options)
    given = {"strict": True, "freeze": True, "on_report": reports.append}
    with torch.no_grad():
        assert error(torch.compile(model, backend="upraise", options=given)(x), model(x)) < 2e-3
        assert error(upraise.compile(model, (x,))(x), model(x)) < 2e-3
    assert sum(each.lowered.get("SumLevels", 0) for each in reports) == 2


@pytest.mark.parametrize(
    ("dtype", "low", "high"),
    [(torch.uint8, 0, 255), (torch.int8, -127, 127), (torch.int32, -999, 999)],
)
def test_each_quantization_gives_eagers_levels(dtype, low, high):
    def function(x, scales, zeros):
        bounds = low, high, dtype
        whole = decomposed.quantize_per_tensor(x, 0.1, 3, *bounds)
        given = decomposed.quantize_per_tensor.tensor(x, scales[0], zeros[0], *bounds)
        apart = decomposed.quantize_per_channel(x, scales, zeros, 1, *bounds)
        fine = decomposed.quantize_per_channel(x, scales.double(), zeros, 1, *bounds)
        rows = decomposed.quantize_per_token(x.t(), scales[:, None], zeros[:, None], *bounds)
        return (
            *(whole, given, apart, fine, rows),
            *decomposed.choose_qparams.tensor(x[3:], low, high, 1e-7, dtype),
            *decomposed.choose_qparams_symmetric.tensor(x[3:], low, high, 1e-7, dtype),
            decomposed.dequantize_per_tensor(whole, 0.1, 3, *bounds),
            decomposed.dequantize_per_tensor.tensor(given, scales[0], zeros[0], *bounds),
            decomposed.dequantize_per_channel(apart, scales, zeros, 1, *bounds),
        )

    x = torch.randn(41, 3) * 20
    x[:3] = torch.tensor([[torch.inf, -torch.inf, 1e30], [0.05, 0.15, 0.25], [-0.0, -0.05, 1e-40]])
    arguments = x, torch.tensor([0.1, 0.5, 2.0]), torch.tensor([0, 7, 127])
    assert_agree(upraise.compile(function, arguments), function, *arguments, rtol=0, atol=0)


def _layer(self, q):
    x = decomposed.dequantize_per_tensor(q, 0.5, 100, 0, 255, torch.uint8)
    w = decomposed.dequantize_per_channel(
        self.levels, self.scales, self.zeros, 0, -8, 7, torch.int8
    )
    return F.linear(x, w)


@pytest.mark.parametrize(("zero", "level"), [(0, 7), (-128, 7), (300, 7), (0, 100)])
def test_zero_points_and_levels_are_taken_as_they_are(zero, level):
    levels = torch.randint(-8, 8, (20, 33), dtype=torch.int8).index_fill(1, torch.tensor(5), level)
    zeros = torch.zeros(20, dtype=torch.int64).index_fill(0, torch.tensor(19), zero)
    model = Holding(_layer, levels=levels, scales=torch.rand(20), zeros=zeros)
    q = torch.randint(0, 256, (9, 33), dtype=torch.uint8)
    assert error(upraise.compile(model, (q,))(q), model(q)) < 1e-6


def test_zero_points_that_the_model_changes():
    def step(self, q):
        y = _layer(self, q)
        self.zeros += 1
        return y

    weights = {"levels": torch.ones(4, 3, dtype=torch.int8), "scales": torch.ones(4)}
    model = Holding(step, **weights, zeros=torch.zeros(4, dtype=torch.int64))
    twin, q = copy.deepcopy(model), torch.ones(2, 3, dtype=torch.uint8)
    compiled = upraise.compile(model, (q,))
    for _ in range(3):
        torch.testing.assert_close(compiled(q), twin(q))


RECIPES = {
    "int8": (ao.Int8WeightOnlyConfig(), 1, "DecodeIn_contraction"),
    "dynamic": (ao.Int8DynamicActivationInt8WeightConfig(), 1, "IntegerTile"),
    "int8 groups": (ao.IntxWeightOnlyConfig(torch.int8, ao.PerGroup(32)), 1, "DecodeIn_contraction"),
    "int4 groups": (ao.IntxWeightOnlyConfig(torch.int4, ao.PerGroup(32)), 0.5, "DecodeIn_contraction"),
    "int4 asymmetric": (ao.IntxWeightOnlyConfig(torch.int4, ao.PerGroup(32), ao.MappingType.ASYMMETRIC), 0.5, "DecodeIn_contraction"),
    "dynamic int4": (ao.Int8DynamicActivationIntxWeightConfig(torch.int4, ao.PerGroup(32)), 0.5, "DecodeIn_contraction"),
    "dynamic rows": (ao.Int8DynamicActivationIntxWeightConfig(torch.int8, ao.PerAxis(0)), 1, "IntegerTile"),
}  # fmt: skip


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
@pytest.mark.parametrize("recipe", RECIPES)
def test_torchao_weights_stay_narrow(recipe, dtype):
    config, width, rule = RECIPES[recipe]
    model, x = nn.Sequential(nn.Linear(256, 128), nn.GELU()), torch.randn(3, 7, 256)
    with torch.no_grad():
        exact, x = model(x), x.to(dtype)
        ao.quantize_(model.to(dtype), config)
        compiled = upraise.compile(model, (x,), dynamic_shapes=BATCH if width == 1 else None)
        assert error(compiled(x), model(x)) < (1e-5 if dtype == torch.float32 else 1e-2)
        assert error(compiled(x), exact) < 1.25 * error(model(x), exact)
    weight = model[0].weight
    narrow = weight.numel() * width + size_of([weight.scale, weight.zero_point, model[0].bias])
    assert compiled.report.prepared_bytes <= 1.15 * narrow
    # Dequantizing to bf16 rounds each factor.
    assert rule in compiled.report.lowered or (recipe, dtype) == ("dynamic rows", torch.bfloat16)


@pytest.mark.parametrize("recipe", RECIPES)
def test_torchao_under_torch_compile(recipe):
    config, width, rule = RECIPES[recipe]
    model, x, reports = nn.Sequential(nn.Linear(256, 128)), torch.randn(21, 256), []
    ao.quantize_(model, config)
    options = {"strict": True, "freeze": True, "on_report": reports.append}
    compiled, weight = torch.compile(model, backend="upraise", options=options), model[0].weight
    with torch.no_grad():
        assert error(compiled(x), model(x)) < 1e-5
        assert rule in reports[0].lowered
        assert reports[0].prepared_bytes < 1.15 * (
            weight.numel() * width + size_of([weight.scale, weight.zero_point, model[0].bias])
        )
        if width < 1:
            weight.qdata[5, 5] = 8
            with pytest.raises(RuntimeError, match="a level is outside its range of -8 to 7"):
                compiled(x)


def test_a_quantized_table_stays_narrow():
    model, ids = nn.Sequential(nn.Embedding(500, 64)), torch.randint(0, 500, (2, 9))
    ao.quantize_(
        model, RECIPES["int8 groups"][0], lambda module, _: isinstance(module, nn.Embedding)
    )
    compiled = upraise.compile(model, (ids,))
    assert_agree(compiled, model, ids)
    assert compiled.report.prepared_bytes < 1.15 * 500 * (64 + 2 * 4)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_packed_products(dtype):
    def step(self, x, a):
        aten = torch.ops.aten
        nibbles = aten._weight_int4pack_mm_for_cpu(x, self.packed, 32, self.table)
        return (
            aten._weight_int8pack_mm(x, self.levels, self.scales),
            nibbles,
            torch._int_mm(a, self.levels.t()),
        )

    packed = torch.ops.aten._convert_weight_to_int4pack_for_cpu(
        torch.randint(0, 16, (240, 128), dtype=torch.int32), 1
    )
    levels, a = (torch.randint(-128, 128, (rows, 128), dtype=torch.int8) for rows in (64, 19))
    model = Holding(
        step,
        packed=packed,
        table=torch.randn(4, 240, 2).to(dtype),
        levels=levels,
        scales=torch.rand(64).to(dtype),
    )
    x = torch.randn(19, 128).to(dtype)
    compiled = upraise.compile(model, (x, a))
    *reals, sums = zip(compiled(x, a), model(x, a), strict=True)
    assert torch.equal(*sums)
    assert max(error(*pair) for pair in reals) < (1e-5 if dtype == torch.float32 else 5e-3)
    # The bytes are there twice, once for each product.
    assert compiled.report.prepared_bytes < 1.15 * size_of([*model.buffers(), levels])


@pytest.mark.parametrize("form", ["bfloat16", "half", "autocast"])
def test_16_bit_networks(form):
    model, x = Block().eval(), torch.randn(2, 3, 37, 30)
    with torch.no_grad():
        exact = model(x)
        if form != "autocast":
            model, x = getattr(model, form)(), getattr(x, form)()
        with torch.autocast("cpu", enabled=form == "autocast"):
            compiled, eager = upraise.compile(model, (x,)), model(x)
            assert error(compiled(x), exact) < 1.25 * error(eager, exact)
    assert compiled.report.lowered["SumNarrowFloats"] == 4


@pytest.mark.parametrize("is_causal", [False, True])
def test_attention_in_bf16(is_causal):
    def attend(q, k, v):
        return F.scaled_dot_product_attention(q, k, v, is_causal=is_causal)

    def operands(length):
        return [torch.randn(2, length, width).bfloat16() for width in (21, 21, 19)]

    sizes = [{1: Dim("length", max=512)}] * 3
    general = upraise.compile(attend, tuple(operands(40)), dynamic_shapes=sizes)
    fixed = upraise.compile(attend, tuple(operands(77)))
    for compiled, length in [*((general, n) for n in (2, 3, 16, 33, 130)), (fixed, 77)]:
        q, k, v = operands(length)
        if is_causal:
            v[0, -1], k[1, -1] = torch.nan, torch.inf
        actual, known = compiled(q, k, v), slice(length - is_causal)
        exact = attend(*(x[:, known].double() for x in (q, k, v)))
        assert error(actual[:, known], exact) < 4e-3
        assert bool(actual[0, -1].isnan().all()) == is_causal
    assert [step.kernel for step in general.report.steps] == ["attention"]


@pytest.mark.parametrize("dtype", [torch.uint8, torch.int8])
@pytest.mark.parametrize(("scale", "dilation"), [(0.3, 1), (-0.3, 1), (0.3, 2)])
def test_a_pool_compares_levels(dtype, scale, dilation):
    low, high = torch.iinfo(dtype).min, torch.iinfo(dtype).max

    def pool(q):
        x = decomposed.dequantize_per_tensor(q, scale, 100, low, high, dtype)
        return F.max_pool2d(x, 3, 2, 1, dilation)

    q = torch.randint(low, high + 1, (2, 67, 9, 12), dtype=dtype)
    q[0, :, :4], q[1, :, 4:, 6:] = low, high
    compiled = upraise.compile(pool, (q,))
    assert_agree(compiled, pool, q, rtol=0, atol=0)
    # A negative scale turns the order round, and a dilated window may hold only padding.
    assert ("PoolLevels" in compiled.report.lowered) == (scale > 0 and dilation == 1)


@pytest.mark.parametrize("floor", [0.0, 0.5])
def test_the_largest_magnitude_of_a_row(floor):
    def largest(x):
        zero = torch.zeros(len(x))
        return torch.max(-torch.min(x.amin(1), zero), torch.max(x.amax(1), zero + floor))

    x = torch.randn(7, 37) / 10
    x[0], x[1, 36], x[2, 0], x[3, 17], x[4] = -0.0, -torch.inf, -torch.nan, 1e38, -x[4].abs()
    compiled = upraise.compile(largest, (x,))
    assert_agree(compiled, largest, x, rtol=0, atol=0)
    assert ("LargestMagnitude" in compiled.report.lowered) == (floor == 0)


@pytest.mark.parametrize("readers", [1, 2])
def test_rows_are_quantized_by_their_only_reader(readers):
    class Layers(nn.ModuleList):
        def forward(self, x):
            return [layer(x) for layer in self]

    model, x = Layers(nn.Linear(67, 40) for _ in range(readers)), torch.randn(50, 67)
    ao.quantize_(model, RECIPES["dynamic"][0])
    compiled = upraise.compile(model, (x,), dynamic_shapes=BATCH)
    for rows in (1, 7, 50):
        assert max(map(error, compiled(x[:rows]), model(x[:rows]))) < 1e-5
    assert ("loops" in [step.kernel for step in compiled.report.steps]) == (readers > 1)


@pytest.mark.parametrize(("fp", "expected"), [("rounding", 2.0**-9), ("exact", 0.0)])
def test_a_bf16_epilogue_rounds_once(fp, expected):
    def step(self, x):
        return x @ self.weight - 1

    model = Holding(step, weight=torch.ones(2, 1).bfloat16())
    x = torch.tensor([[1, 2.0**-9]]).bfloat16()
    assert upraise.compile(model, (x,), fp=fp)(x).item() == expected


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16, torch.float16, torch.float64])
def test_a_pool_compares_floats_as_integers(dtype):
    def pool(x):
        return F.max_pool2d(x, 3, 2, 1)

    x = torch.randn(2, 35, 9, 12).to(dtype)
    x[0, :9], x[0, 9], x[1, :, 0, 0], x[1, :, 8, 5] = (
        -x[0, :9].abs(),
        -torch.inf,
        torch.inf,
        -torch.nan,
    )
    compiled = upraise.compile(pool, (x,))
    assert_agree(compiled, pool, x, rtol=0, atol=0)
    assert ("PoolKeys" in compiled.report.lowered) == (dtype != torch.float64)
