"""Each elementwise rule, in each form, executed before and after."""

import itertools

import numpy as np
import pytest

from support import spelling
from support.stock import Stock
from support.tools import opt, run
from support.values import assert_close, assert_same_bits, convert, every_combination, numbers

ERF = "(mulf (mulf a 0.5) (addf 1 (erf (divf a (sqrt 2)))))"
TANH = "(mulf (divf a 2) (addf (tanh (mulf 0.7978845608 (addf a (mulf 0.044715 {})))) 1))"
SIGMOID = "(divf a (addf (exp (negf (mulf 1.702 a))) 1))"
GELUS = [
    (ERF, "erf", ERF.replace("(sqrt 2)", "1.39")),
    (ERF.replace(" a", " (mulf a 3)"), "erf", ERF.replace("(divf a", "(divf b")),
    (TANH.format("(mulf a (mulf a a))"), "tanh", TANH.format("(mulf a a)")),
    (TANH.format("(powf a 3)"), "tanh", TANH.format("(powf a 2)")),
    (TANH.format("(fpowi a 3:i32)"), "tanh", TANH.format("(fpowi b 3:i32)")),
    (SIGMOID, "sigmoid", SIGMOID.replace("1.702", "1")),
]


def raise_and_compare(expressions, element, forms, compare=assert_same_bits, inputs=None):
    inputs = inputs or every_combination([element] * 3)
    source = spelling.module(expressions, element, len(inputs[0]), forms)
    raised = opt(source, "--up-raise")
    expected = Stock(source)(*inputs)
    expanded = Stock(opt(raised, "--up-expand"))(*inputs)
    compiled = run(source, inputs, results=len(expected))
    for results in (expanded, compiled):
        for actual, reference in zip(results, expected, strict=True):
            compare(actual, reference)
    # A named linalg op does not print its body.
    return opt(raised, "--linalg-generalize-named-ops")


ORDERINGS = [kind + relation for kind in "ou" for relation in ("gt", "ge", "lt", "le")]


def selects(x, y):
    """Each way to choose between two floats by comparing them."""
    for predicate, (yes, no) in itertools.product(ORDERINGS, [(x, y), (y, x)]):
        yield f"(select (cmpf.{predicate} {x} {y}) {yes} {no})"


@pytest.mark.parametrize("other", ["b", "0", "-0", "2.5", "0x7FC00000", "0xFF800000"])
def test_every_compare_and_select_is_raised(other):
    expressions = [*selects("a", other), *selects(other, "a")]
    assert "arith.select" not in raise_and_compare(expressions, "f32", ["body"])


@pytest.mark.parametrize(("first", "second"), [("b", "c"), ("0", "6"), ("2.5", "0"), ("-0", "b")])
def test_every_pair_of_selects_keeps_its_bits(first, second):
    pairs = [outer for inner in selects("a", first) for outer in selects(inner, second)]
    sample = np.random.default_rng(1).choice(pairs, 48, replace=False)
    assert "arith.select" not in raise_and_compare(sample, "f32", ["body"])


@pytest.mark.parametrize("element", ["f16", "bf16", "f32", "f64"])
@pytest.mark.parametrize(("expression", "form", "near_miss"), GELUS)
def test_gelu(element, expression, form, near_miss):
    inputs = [convert([*np.linspace(-6, 6, 301), 0.0, -0.0, np.nan, np.inf, -np.inf], element)] * 3
    assert np.isnan(numbers(inputs[0])).any()

    def compare(actual, expected):
        # The source's constants have ten digits.
        assert_close(actual, expected, 1e6 if element == "f64" and form == "tanh" else 4)

    raised = raise_and_compare([expression], element, spelling.FORMS, compare, inputs)
    assert raised.count(f"up.gelu {form}") == len(spelling.FORMS)
    assert "math." not in raised

    assert "up.gelu" not in opt(spelling.module([near_miss], element, 4, ["chain"]), "--up-raise")
    source = spelling.module([expression], element, 4, ["chain"])
    assert "up.gelu" not in opt(source, "--up-raise=fp=exact")
