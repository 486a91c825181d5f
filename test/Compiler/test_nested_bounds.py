"""Each float bound around each other one. LLVM takes many such pairs for a single minimum or maximum."""

import pytest

from support import spelling
from support.layers import CPUS
from support.runtime import Model
from support.stock import Stock
from support.values import every_combination, has_same_bits

PREDICATES = ["ogt", "oge", "olt", "ole", "ugt", "uge", "ult", "ule"]
# Only LLVM can tell that it is a constant.
LATE_ZERO = "(sitofp:f32 (andi (shli (bitcast:i32 b) 1) 1))"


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
        results = zip(texts, actual, expected, strict=True)
        wrong += [(cpu, text) for text, x, y in results if not has_same_bits(x, y)]
    return wrong


@pytest.mark.parametrize("form", ["body", "scalar"])
@pytest.mark.parametrize("bound", [0, "-0", 1, "b", LATE_ZERO])
def test_both_bounds_act(bound, form):
    assert wrong_pairs(bound, bound, "f32", form) == []
