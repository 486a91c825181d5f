"""Scatters, segments, samplers and experts: the ops whose positions come from data."""

import math

import pytest
import torch
import torch.nn.functional as F
from eager import Holding, assert_agree
from torch.export import Dim

import upraise


def kernels(compiled):
    return [step.kernel for step in compiled.report.steps]


def agree_on_any_threads(compiled, function, *args, **tolerances):
    assert_agree(compiled, function, *args, **tolerances)
    threads, results = torch.get_num_threads(), []
    try:
        for count in (1, 3):
            torch.set_num_threads(count)
            results.append(compiled(*args))
    finally:
        torch.set_num_threads(threads)
    torch.testing.assert_close(*results, rtol=0, atol=0, equal_nan=True)


def graph(nodes, edges, width):
    x = torch.randn(nodes, width)
    x[1, 2] = math.nan
    return x, torch.randint(nodes, (edges,)), torch.randint(nodes - 2, (edges,)), torch.randn(edges)


def scatters(x, source, target, weight):
    messages = x[source] * weight[:, None]
    expanded = target[:, None].expand_as(messages)
    each = (expanded + torch.arange(x.shape[1])) % x.shape[0]
    return (
        torch.zeros_like(x).index_add(0, target, x[source] * weight[:, None].exp()),
        x.t().index_add(1, target, messages.t(), alpha=2),
        x.index_reduce(0, target, messages, "amin"),
        x.scatter_reduce(0, expanded, messages, "mean", include_self=False),
        x.scatter_reduce(0, each, messages, "amax", include_self=False),
        x.scatter(0, each[:, :3], messages),
        x.index_put((target, source % x.shape[1]), weight, accumulate=True),
        (x > 0).index_fill(0, target[:2] - 1, False),
        torch.histc(weight, 7, -1, 1),
    )


@pytest.mark.parametrize("is_dynamic", [False, True])
def test_scatters(is_dynamic):
    edges = {0: Dim.AUTO}
    shapes = [{0: Dim.AUTO, 1: Dim.AUTO}, edges, edges, edges] if is_dynamic else None
    compiled = upraise.compile(scatters, graph(50, 700, 72), dynamic_shapes=shapes)
    assert kernels(compiled).count("scatter_loops") == compiled.report.lowered["GateByKey"] == 11
    sizes = (9, 21, 19) if is_dynamic else (50, 700, 72)
    agree_on_any_threads(compiled, scatters, *graph(*sizes))


def test_a_scatter_computes_its_terms_and_checks_their_places():
    def function(x, source, target, weight):
        return torch.zeros_like(x).index_add(0, target, x[source] * weight[:, None])

    x, source, target, weight = graph(20, 30, 16)
    compiled = upraise.compile(function, (x, source, target, weight))
    assert kernels(compiled) == ["scatter_loops"]
    for wrong in ((source + 20, target), (source, target - 20)):
        with pytest.raises(RuntimeError, match=r"test_indexed.py:\d+.*out of range.* size 20"):
            compiled(x, *wrong, weight)


def test_scatters_of_complex_numbers_and_in_branches():
    def function(x, at):
        z = torch.complex(x, x + 1)
        return z.index_add(0, at, z), torch.cond(x[0] > 0, torch.neg, lambda x: x.put(at, x), (x,))

    x, at = -torch.rand(30), torch.randperm(30)
    compiled = upraise.compile(function, (x, at))
    assert compiled.report.lowered["GateByKey"] == 2
    assert_agree(compiled, function, x, at)


def test_a_mean_of_bytes_in_some_of_the_columns():
    def function(x, at):
        return x.scatter_reduce(0, at, x, "mean")

    args = torch.randint(-9, 9, (5, 4), dtype=torch.int8), torch.randint(5, (5, 3))
    assert_agree(upraise.compile(function, args), function, *args)


def bags(table, positions, offsets, weights):
    lengths = torch.cat([offsets, offsets.new_full([1], len(positions))]).diff()
    return (
        F.embedding_bag(positions, table, offsets, mode="sum", per_sample_weights=weights),
        F.embedding_bag(positions, table, offsets, mode="mean", padding_idx=3),
        F.embedding_bag(positions, table, offsets, mode="max", padding_idx=3),
        F.embedding_bag(positions.int().view(-1, 4), table.double(), mode="max"),
        torch.segment_reduce(table[positions], "max", lengths=lengths),
        torch.segment_reduce(weights, "mean", offsets=offsets),
    )


def test_segments():
    table, positions, weights = torch.randn(6, 70), torch.randint(6, (40,)), torch.randn(40)
    table[4, 1], positions[:2] = math.nan, 3
    offsets = torch.tensor([0, 1, 1, 9, 30, 40])
    compiled = upraise.compile(bags, (table, positions, offsets, weights))
    assert compiled.report.lowered["GateByRange"] >= 6
    agree_on_any_threads(compiled, bags, table, positions, offsets, weights)


def test_no_segments():
    def function(table, positions, offsets):
        bags = F.embedding_bag(positions, table, offsets, mode="sum", include_last_offset=True)
        return bags, torch.segment_reduce(table, "sum", offsets=offsets)

    args = torch.randn(3, 4), torch.arange(0), torch.tensor([0])
    assert_agree(upraise.compile(function, args), function, *args)


def test_wrong_bags_fail_the_run():
    model, positions = torch.nn.EmbeddingBag(9, 16), torch.arange(8)
    compiled = upraise.compile(model, (positions, torch.tensor([0, 2, 4])))
    assert set(kernels(compiled)) == {"loops"}
    for offsets in ([1, 2, 4], [0, 4, 2], [0, 2, 9]):
        with pytest.raises(RuntimeError, match=r"sparse.py:\d+.*the offsets must rise from 0"):
            compiled(positions, torch.tensor(offsets))
    with pytest.raises(RuntimeError, match=r"sparse.py:\d+.*out of range.* size 9"):
        compiled(positions + 2, torch.tensor([0, 2, 4]))


def experts(self, x, chosen):
    first = chosen[:, 0]
    return (
        torch.bmm(x[:, None], self.w[first]).relu(),
        torch.bmm(self.w.transpose(1, 2)[first], x[..., None]),
        torch.einsum("td,tkdh->tkh", x, self.w[chosen]),
    )


@pytest.mark.parametrize(
    ("dtype", "tokens", "depth"),
    [(torch.float32, 1, 33), (torch.float32, 70, 1300), (torch.bfloat16, 70, 33)],
    ids=str,
)
def test_experts_are_read_where_they_lie(dtype, tokens, depth):
    model = Holding(experts, w=torch.randint(-2, 3, (5, depth, 70)).to(dtype))

    def inputs(count):
        return torch.randint(-2, 3, (count, depth)).to(dtype), torch.randint(-1, 3, (count, 2))

    count = {0: Dim("tokens", max=500)} if depth > 1000 else None
    compiled = upraise.compile(model, inputs(tokens), dynamic_shapes=[(count, count)])
    assert kernels(compiled).count("tile") == compiled.report.lowered["RouteRows"] == 3
    for each in (1, 9, 400) if count else (tokens,):
        agree_on_any_threads(compiled, model, *inputs(each))
    x, chosen = inputs(tokens)
    with pytest.raises(RuntimeError, match=r"test_indexed.py:\d+.*out of range.* size 5"):
        compiled(x, chosen + 6)


def test_experts_stay_narrow():
    def step(self, x, chosen):
        scaled = self.levels.float() * self.scales
        tables = self.halves[chosen].float(), self.levels[chosen].float(), scaled[chosen]
        return [torch.bmm(table, x[..., None]) for table in tables]

    levels = torch.randint(-9, 9, (4, 32, 64), dtype=torch.int8)
    model = Holding(step, halves=levels.half(), levels=levels, scales=torch.rand(4, 32, 1))
    args = torch.randn(50, 64), torch.randint(4, (50,))
    compiled = upraise.compile(model, args)
    assert compiled.report.lowered["RouteRows"] == 3
    assert compiled.report.prepared_bytes < 5 * levels.numel()
    assert_agree(compiled, model, *args, rtol=1e-4, atol=1e-4)


def test_other_products_with_lookups():
    def function(x, w, chosen):
        routed = torch.bmm(x[:, None], w[chosen])
        return routed, torch.einsum("td,tdh->h", x, w[chosen]), x @ w[chosen, :, 0].t()

    args = torch.randn(6, 40), torch.randn(5, 40, 24), torch.randint(5, (6,))
    compiled = upraise.compile(function, args)
    assert compiled.report.lowered["RouteRows"] == compiled.report.lowered["RoutedLoops"] == 1
    assert_agree(compiled, function, *args)


def test_grouped_products():
    def function(a, b, c, ends):
        return (
            torch._grouped_mm(a, b, offs=ends),
            torch._grouped_mm(b, a.t(), offs=ends),
            torch._grouped_mm(a.t(), c, offs=ends),
            torch._grouped_mm(b, b),
        )

    args = [torch.randint(-2, 3, shape).bfloat16() for shape in ((32, 16), (3, 16, 16), (32, 8))]
    ends = torch.tensor([8, 8, 32], dtype=torch.int32)
    compiled = upraise.compile(function, (*args, ends))
    assert_agree(compiled, function, *args, ends)
    with pytest.raises(RuntimeError, match=r"test_indexed.py:\d+.*the offsets must rise"):
        compiled(*args, ends.flip(0))


def test_samplers_of_many_channels():
    def function(x, places):
        return [
            F.grid_sample(x, places, mode, padding, align_corners=False)
            for mode, padding in (("bilinear", "zeros"), ("nearest", "reflection"))
        ]

    x, places = torch.randn(2, 19, 5, 6), torch.randn(2, 7, 9, 2)
    x[0, 0, 0, 0] = math.inf
    agree_on_any_threads(upraise.compile(function, (x, places)), function, x, places)
