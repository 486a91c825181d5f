"""The forms that an example and its `dynamic_shapes` may take."""

import collections
import dataclasses
import pickle
import types

import numpy as np
import pytest
import torch
from torch import nn, randn
from torch.export import AdditionalInputs, Dim, ShapesCollection
from torch.fx.experimental.dynamic_spec import IntVar, ShapesSpec, ShapeVar, TensorSpec
from transformers import BatchEncoding

import upraise

N, B = Dim("n", max=64), ShapeVar("b", min=1, max=64)


@dataclasses.dataclass
class Pair:
    first: torch.Tensor
    second: torch.Tensor


torch.export.register_dataclass(Pair)


def check(function, call, shapes, example=1, sizes=(1, 2, 7)):
    """`call(n)` gives the arguments and the keywords for the size `n`."""
    args, kwargs = call(example)
    shapes = shapes(*args) if isinstance(shapes, types.FunctionType) else shapes
    compiled = upraise.compile(function, args, kwargs, dynamic_shapes=shapes)
    for args, kwargs in map(call, sizes):
        with torch.no_grad():
            torch.testing.assert_close(compiled(*args, **kwargs), function(*args, **kwargs))
    return compiled


def collected(x, y):
    shapes = ShapesCollection()
    shapes[x], shapes[y] = (N, None), {0: 2 * N + 1}
    return shapes


def additional(x, y):
    shapes = AdditionalInputs()
    shapes.add((randn(5, 3), randn(11)))
    return shapes


@pytest.mark.parametrize(
    "shapes",
    [
        {"y": [2 * N + 1], "x": {-2: N}},
        ((N, 3), {0: 2 * N + 1}),
        [[Dim.DYNAMIC(max=9), Dim.STATIC], {0: Dim.AUTO(min=1)}],
        collected,
        additional,
        ShapesSpec({"x": TensorSpec([B, None]), "y": TensorSpec([2 * B + 1])}),
    ],
)
def test_each_form_of_dynamic_shapes(shapes):
    check(lambda x, y: (x * 2, y.sum()), lambda n: ((randn(n, 3), randn(2 * n + 1)), {}), shapes)


@pytest.mark.parametrize(
    "shapes",
    [
        {"rest": ({0: N}, [{0: N}, None]), "a": {"k": [(N,)]}},
        [({0: N}, [{0: N}, None]), {"a": {"k": [(N,)]}, "b": None}],
        [{0: N}, [{0: N}, None], None, {"k": [(N,)]}],
    ],
)
def test_nested_and_starred_arguments(shapes):
    def function(*rest, **others):
        return rest[0] + rest[1].first * others["a"]["k"][0], rest[1].second + others["b"]

    def call(n):
        return (randn(n), Pair(randn(n), randn(2))), {"b": randn(2), "a": {"k": [randn(n)]}}

    check(function, call, shapes)


@pytest.mark.parametrize("kind", [BatchEncoding, types.MappingProxyType, collections.UserDict])
def test_any_mapping_serves_as_keywords_and_as_an_argument(kind):
    def function(ids, mask):
        return ids * mask

    def inside(batch):
        assert isinstance(batch, kind)
        return function(batch.ids if kind is BatchEncoding else batch["ids"], batch["mask"])

    batch = kind({"mask": randn(3), "ids": randn(3)})
    torch.testing.assert_close(upraise.compile(function, batch)(**batch), function(**batch))
    torch.testing.assert_close(upraise.compile(function, (), batch)(**batch), function(**batch))
    torch.testing.assert_close(upraise.compile(inside, (batch,))(batch), function(**batch))


class Scaled(dict):
    scale = 1


class Doubling(collections.UserDict):
    def __getitem__(self, key):
        return self.data[key] * 2


def test_a_mapping_has_its_items_as_attributes_and_nothing_that_a_call_would_not_check():
    mirrored, scaled = Scaled(x=randn(2)), Scaled(x=randn(2))
    mirrored.__dict__, scaled.scale = mirrored, 3
    compiled = upraise.compile(lambda batch: batch.x + batch.scale, (mirrored,))
    torch.testing.assert_close(compiled(scaled.copy()), scaled["x"] + 1)
    with pytest.raises(upraise.CompileError, match=r"examples\.py:\d+: .* attribute 'scale' of"):
        upraise.compile(lambda batch: batch["x"] * batch.scale, (scaled,))
    with pytest.raises(upraise.CompileError, match="Doubling, which changes its items"):
        upraise.compile(lambda batch: batch["x"], (Doubling(x=randn(2)),))


def test_a_change_to_a_mapping_is_refused():
    with pytest.raises(upraise.CompileError, match="changes its argument 'batch"):
        upraise.compile(lambda batch: batch.pop("x") + 1, (collections.UserDict(x=randn(2)),))


def test_an_array_stands_for_a_tensor():
    x = randn(3)
    torch.testing.assert_close(upraise.compile(torch.neg, np.ones(3, "f"))(x), -x)


def test_a_transformer_takes_any_target_mask():
    model = nn.Transformer(8, 2, 0, 1, 8, batch_first=True, custom_encoder=lambda x, **_: x).eval()
    x, y, causal = randn(2, 5, 8), randn(2, 4, 8), model.generate_square_subsequent_mask(4)
    compiled = upraise.compile(model, (x, y), {"tgt_mask": causal})
    for mask in (causal, randn(4, 4)):
        torch.testing.assert_close(compiled(x, y, tgt_mask=mask), model(x, y, tgt_mask=mask))


@pytest.mark.parametrize(
    ("function", "shapes", "values"),
    [
        (lambda x, k: (x[k : k + 2] * k, k // 2), {"k": Dim.DYNAMIC}, (0, 1, 6)),
        (lambda x, k: x[:k] + torch.arange(k) if k > 1 else -x, [None, Dim.AUTO], (1, 2, 8)),
        (lambda x, k: x * k if isinstance(k, int) else x, [None, Dim.DYNAMIC], (0, 5)),
        (lambda x, k: x / (k + 1), ShapesSpec({"k": IntVar("k")}), (0, 2**31 - 2)),
    ],
)
def test_an_int_may_vary(function, shapes, values):
    compiled = check(function, lambda k: ((randn(8), k), {}), shapes, sizes=values)
    x, least = randn(8), values[0]
    torch.testing.assert_close(pickle.loads(pickle.dumps(compiled))(x, k=2), function(x, 2))
    with pytest.raises(ValueError, match=f"input 'k' must be from {least} to .* is {least - 1};"):
        compiled(x, least - 1)
    with pytest.raises(TypeError, match="input 'k' must be an int, but is float"):
        compiled(x, 2.0)


def test_an_int_is_exact_or_the_call_fails():
    def function(x, k, e):
        return x, k * k * k, 3**e, 1 << 2 * e, 6 // k

    shapes = [None, Dim.DYNAMIC, Dim.DYNAMIC]
    compiled, x = upraise.compile(function, (randn(2), 3, 4), dynamic_shapes=shapes), randn(2)
    assert compiled(x, 2**20 + 1, 30)[1:] == function(x, 2**20 + 1, 30)[1:]
    for k, e, fault in [
        (2**21, 2, "62 bits"),
        (2, 35, "53 bits"),
        (2, 32, "62 bits"),
        (0, 2, "zero"),
    ]:
        with pytest.raises(RuntimeError, match=rf"examples\.py:\d+.* int argument .*{fault}"):
            compiled(x, k, e)


def test_an_automatic_int_that_the_model_fixes_keeps_the_examples_value():
    compiled = check(
        lambda x, k: x * len(range(k)), lambda k: ((randn(2), k), {}), [None, Dim.AUTO], sizes=[1]
    )
    with pytest.raises(ValueError, match="input 'k' was compiled as 1, but is 2"):
        compiled(randn(2), 2)
