"""Each rule for an activation, in each form and type, executed before and after."""

import itertools
import re

import numpy as np
import pytest

from support import spelling
from support.activations import CASES, SOFTPLUS, above
from support.stock import Stock
from support.tools import TESTS, opt, opt_each, run
from support.values import convert, every_combination, numbers

UNUSUAL = [0.0, -0.0, np.nan, np.inf, -np.inf]
EPSILON = {"f16": 2**-10, "bf16": 2**-7, "f32": 2**-23, "f64": 2**-52}


def inputs_in(element):
    values = [*np.linspace(-8, 8, 257), *UNUSUAL]
    return [convert(values, element), *[convert(np.resize([0.25, 2], len(values)), element)] * 2]


def assert_as_close(actual, expected, element, name):
    """Close, with the same NaNs and infinities."""
    actual, expected = (numbers(each).astype(np.float64) for each in (actual, expected))
    tolerance = 8 * EPSILON[element]
    np.testing.assert_allclose(actual, expected, tolerance, tolerance, err_msg=name)


def compare(expressions, element, forms, *, compiles=False):
    inputs = inputs_in(element)
    source = spelling.module(expressions, element, len(inputs[0]), forms)
    expected = Stock(source)(*inputs)
    results = (
        run(source, inputs, results=len(expected))
        if compiles
        else Stock(opt(source, "--up-raise", "--up-expand"))(*inputs)
    )
    names = [expression for expression in expressions for _ in forms]
    for actual, reference, name in zip(results, expected, names, strict=True):
        assert_as_close(actual, reference, element, name)


def raised(expressions, element, forms, fp="rounding"):
    sources = [spelling.module([each], element, 4, forms) for each in expressions]
    return opt_each(sources, f"--up-raise=fp={fp}")


@pytest.mark.parametrize("element", EPSILON)
def test_each_spelling_is_raised_whole(element):
    expressions = [expression for _, expression, _, _ in CASES]
    for (op, *_), text, expression in zip(
        CASES, raised(expressions, element, spelling.FORMS), expressions, strict=True
    ):
        assert text.count(f"up.{op} ") == len(spelling.FORMS), expression
        assert len(re.findall(r"= (?:arith\.(?!constant)|math\.|up\.)", text)) == len(
            spelling.FORMS
        ), expression
    compare(expressions, element, spelling.FORMS if element == "f32" else ["chain"])


@pytest.mark.parametrize("element", ["bf16", "f32", "f64"])
def test_compiled_activations(element):
    compare([expression for _, expression, _, _ in CASES], element, ["chain"], compiles=True)


def side(kind, x, bound):
    """A maximum or minimum in each way of treating a NaN in `x`."""
    test = {"max": "gt", "min": "lt"}[kind]
    return [
        *(f"({kind}{suffix} {x} {bound})" for suffix in ("imumf", "numf")),
        *(f"(select (cmpf.{nan}{test} {x} {bound}) {x} {bound})" for nan in "ou"),
        *(f"(select (cmpf.{nan}{test} {bound} {x}) {bound} {x})" for nan in "ou"),
    ]


def test_a_nan_that_the_source_drops_stays_dropped():
    ramp, bowl, curve = "(addf a 3)", "(divf (mulf a (addf a 3)) 6)", "(mulf 2 (expm1 {}))".format
    clamps = [both for one in side("max", ramp, 0) for both in side("min", one, 6)]
    clamps += [both for one in side("min", ramp, 6) for both in side("max", one, 0)]
    parts = list(itertools.product(side("max", "a", 0), side("min", "a", 0)))
    tests = list(itertools.product(["ogt", "uge"], repeat=2))
    spellings = {
        "hardsigmoid": [f"(divf {each} 6)" for each in clamps],
        "leaky_relu": [f"(addf {high} (mulf {low} 0.25))" for high, low in parts],
        "elu": [f"(addf {high} {curve(low)})" for high, low in parts]
        + [above(0, "a", curve(above(0, 0, "a", q)), p) for p, q in tests],
        "hardswish": [above(3, "a", above(-3, bowl, 0, q), p) for p, q in tests]
        + [above(-3, above(3, "a", bowl, q), 0, p) for p, q in tests],
    }
    for op, expressions in spellings.items():
        for text, expression in zip(raised(expressions, "f32", ["body"]), expressions, strict=True):
            assert f"up.{op} " in text, expression
    compare([each for some in spellings.values() for each in some], "f32", ["body"])


def test_a_slope_that_is_not_finite_reaches_only_its_own_side():
    expressions = [
        *(above(0, "a", "(mulf a b)", p) for p in ("ogt", "uge")),
        *(f"(mulf a {above(0, 1, 'b', p)})" for p in ("ugt", "oge")),
        "(addf (maxnumf a 0) (mulf (minnumf a 0) b))",
    ]
    inputs = every_combination(["f32"] * 2)
    inputs.append(inputs[0])
    source = spelling.module(expressions, "f32", len(inputs[0]), ["body"])
    assert opt(source, "--up-raise").count("up.leaky_relu ") == len(expressions)
    expanded = Stock(opt(source, "--up-raise", "--up-expand"))
    np.testing.assert_array_equal(expanded(*inputs), Stock(source)(*inputs))


def test_near_misses():
    misses = [expression.replace(old, new) for _, expression, old, new in CASES]
    assert not set(misses) & {expression for _, expression, _, _ in CASES}
    for (op, *_), text, miss in zip(
        CASES, raised(misses, "f32", ["body", "chain"]), misses, strict=True
    ):
        assert f"up.{op} " not in text, miss
    compare(misses, "f32", ["body", "chain"])


def test_exact_raising_leaves_them_alone():
    expressions = [expression for _, expression, _, _ in CASES]
    for (op, *_), text in zip(CASES, raised(expressions, "f32", ["chain"], "exact"), strict=True):
        assert f"up.{op} " not in text


@pytest.mark.parametrize(("wide", "absorbs"), [("f32", True), ("f64", False)])
def test_casts_to_f32_are_taken_in(wide, absorbs):
    unary = {op: each for op, each, _, _ in CASES if " b" not in each and "(sqrt" not in each}
    widened = [
        f"(truncf:f16 {re.sub(r'(?<= )a(?=[ )])', f'(extf:{wide} a)', each)})"
        for each in unary.values()
    ]
    for op, text in zip(unary, raised(widened, "f16", ["chain"]), strict=True):
        assert f"up.{op} " in text
        # A cast that is left on its own is a linalg.copy.
        assert ("extf" not in text and "linalg.copy" not in text) == absorbs, op
    compare(widened, "f16", ["chain"])


@pytest.mark.parametrize(
    "name",
    [
        "stablehlo/gelu_erf",
        "stablehlo/gelu_erf_f64",
        "spellings/gelu.erfc_f32.jax",
        "spellings/gelu.erfc_f64.jax",
    ],
)
def test_a_polynomial_with_any_other_constant_is_no_erf(name):
    source = (TESTS / "Inputs" / f"{name}.mlir").read_text()
    constants = list(re.finditer(r"(?<=arith.constant )-?\d\S*", source))
    assert len(constants) > 15
    mutants = [
        f"{source[: c.start()]}{float(c[0]) * 1.001 + 1e-12:.9e}{source[c.end() :]}"
        for c in constants
    ]
    assert not any("up.gelu" in text for text in opt_each(mutants, "--up-raise"))


@pytest.mark.parametrize(
    ("expression", "left"),
    [
        ("(divf (log1p (exp (mulf a b))) b)", "arith.divf"),
        (f"(select (cmpf.ogt a b) a {SOFTPLUS})", "arith.select"),
    ],
)
def test_a_parameter_that_varies_stays_outside_softplus(expression, left):
    (text,) = raised([expression], "f32", ["body"])
    assert "up.softplus" in text
    assert left in text


def test_a_type_without_infinities_gets_no_infinite_threshold():
    source = spelling.module([SOFTPLUS], "f8E4M3FN", 4, ["body"])
    assert "up.softplus" not in opt(source, "--up-raise")


def test_a_scalar_input_beside_a_tensor_of_slopes():
    source = """
    !t = tensor<3xf32>
    func.func @main(%slopes: !t, %held: tensor<f32>) -> !t {
      %x = tensor.extract %held[] : tensor<f32>
      %zero = arith.constant 0.0 : f32
      %e = tensor.empty() : !t
      %r = linalg.map ins(%slopes : !t) outs(%e : !t) (%slope: f32, %init: f32) {
        %above = arith.cmpf ogt, %x, %zero : f32
        %scaled = arith.mulf %x, %slope : f32
        %y = arith.select %above, %x, %scaled : f32
        linalg.yield %y : f32
      }
      return %r : !t
    }"""
    assert "up.leaky_relu" in opt(source, "--up-raise")
    assert run(source, [np.float32([1, 2, 3]), np.float32(-2)])[0].tolist() == [-2, -4, -6]
