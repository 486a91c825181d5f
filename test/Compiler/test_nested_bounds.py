"""Each float bound around each other one. LLVM takes many such pairs for a single minimum or maximum."""

import pytest

from support import spelling
from support.layers import CPUS
from support.runtime import Model
from support.stock import Stock
from support.values import assert_same_bits, every_combination

PREDICATES = ["ogt", "oge", "olt", "ole", "ugt", "uge", "ult", "ule"]


def bounds(x, c):
    """The arms need no swap, as each predicate has its opposite in the list."""
    return [f"(select (cmpf.{p} {x} {c}) {x} {c})" for p in PREDICATES] + [
        f"({op} {x} {c})" for op in ("maximumf", "minimumf")
    ]


def wrong_pairs(inner, outer, element, form):
    texts = [text for x in bounds("a", inner) for text in bounds(x, outer)]
    a, b = every_combination([element] * 2)
    source = spelling.module(texts, element, len(a), [form])
    expected, wrong = Stock(source)(a, b, b), []
    for cpu in CPUS:
        actual = Model(source, (), "--fp=exact", f"--cpu={cpu}")(a, b, b)
        for text, x, y in zip(texts, actual, expected, strict=True):
            try:
                assert_same_bits(x, y)
            except AssertionError:
                wrong.append((cpu, text))
    return wrong


@pytest.mark.parametrize("form", ["body", "scalar"])
@pytest.mark.parametrize(("inner", "outer"), [(0, 0), ("-0", "-0"), (1, 1), ("b", "b")])
def test_both_bounds_act(inner, outer, form):
    assert wrong_pairs(inner, outer, "f32", form) == []
