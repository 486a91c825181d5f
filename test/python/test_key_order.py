"""A call whose keys come in another order than the example's gets eager's answer, or an error."""

import itertools
import pickle
from collections import UserDict

import pytest
import torch
from eager import Holding
from torch.testing import assert_close

import upraise


def batch(keys, kind=dict):
    return kind({key: torch.randn(2, 3) for key in keys})


def reads_in_each_way(looked_up, looped, middle, *, weighted, mapped, **rest):
    moved = {key: x.float() for key, x in looked_up.items()}
    _, second, _ = middle[0].values()
    return {
        "looked up": moved["a"] - moved["b"] * moved["c"],
        "looped": torch.cat([*looped.values(), second, *rest.values()]),
        "weighted": torch.cat([x * ord(key) for key, x in weighted.items()]),
        "mapped": mapped["a"],
    }


def arguments(**orders):
    keys = lambda name: orders.get(name, "abc")  # noqa: E731
    args = batch(keys("looked_up")), batch(keys("looped"), UserDict), [batch(keys("middle"))]
    return args, {"mapped": batch("a"), **batch(keys("rest")), "weighted": batch(keys("weighted"))}


@pytest.fixture(scope="module")
def models():
    compiled = upraise.compile(reads_in_each_way, *arguments())
    return compiled, pickle.loads(pickle.dumps(compiled))


@pytest.mark.parametrize("name", ["looked_up", "looped", "middle", "rest"])
def test_a_model_that_reads_only_keys_or_only_positions_takes_any_order(models, name):
    for model, order in itertools.product(models, itertools.permutations("abc")):
        args, kwargs = arguments(**{name: order})
        kwargs["mapped"] = kwargs.pop("mapped")
        assert_close(model(*args, **kwargs), reads_in_each_way(*args, **kwargs))


def test_one_that_reads_both_takes_only_the_examples(models):
    args, kwargs = arguments(weighted="bac")
    message = r"'weighted' must have its keys in the order \['a', 'b', 'c'\], .* \['b', 'a', 'c'\]"
    for model in models:
        with pytest.raises(TypeError, match=message):
            model(*args, **kwargs)


def test_so_does_one_whose_entries_differ_in_type():
    def model(x, **more):
        return x.to(next(iter(more.values())).dtype)

    x, more = torch.ones(2), {**batch("abcd"), "c": torch.ones(1, dtype=torch.int64)}
    compiled = upraise.compile(model, (x,), more)
    assert_close(compiled(**more, x=x), x)
    with pytest.raises(TypeError, match=r"'\*\*kwargs' must have its keys in the order"):
        compiled(x, c=more.pop("c"), **more)


def test_the_trials_of_other_orders_leave_the_module_as_it_was():
    def forward(module, d):
        return (d["a"] - module.calls.add_(1)) * d["b"].sum().item()

    module, given = Holding(forward), batch("ba")
    module.calls = torch.zeros(3)
    compiled = upraise.compile(module, (batch("ab"),))
    assert_close(compiled(given), (given["a"] - 1) * given["b"].sum())


def test_sizes_that_the_model_relates_or_branches_on():
    def model(related, branched):
        is_long = next(iter(branched.values())).shape[0] > 3
        return (related["a"].repeat(2, 1) - related["b"]) * (2 if is_long else 3)

    def rows(**counts):
        return {key: torch.randn(count, 3) for key, count in counts.items()}

    shapes = [{key: {0: torch.export.Dim.AUTO} for key in "ab"}] * 2
    compiled = upraise.compile(model, (rows(a=2, b=4), rows(a=5, b=6)), dynamic_shapes=shapes)
    given = rows(b=6, a=3), rows(a=4, b=2)
    assert_close(compiled(*given), model(*given))
    with pytest.raises(TypeError, match="'branched' must have its keys in the order"):
        compiled(given[0], rows(b=2, a=4))


def test_the_order_may_matter_only_at_a_size_of_one():
    def model(d):
        return d["a"] - d["b"] if d["a"].shape[0] > 1 else torch.cat([*d.values()])

    rows = {0: torch.export.Dim("rows")}
    compiled = upraise.compile(model, (batch("ab"),), dynamic_shapes=[{"a": rows, "b": rows}])
    with pytest.raises(TypeError, match="'d' must have its keys in the order"):
        compiled({"b": torch.ones(1, 3), "a": torch.zeros(1, 3)})
