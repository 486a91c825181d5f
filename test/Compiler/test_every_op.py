"""Each scalar op and reduction in each element type, on each vector unit, against stock loops."""

import functools
from dataclasses import dataclass

import numpy as np
import pytest

from support import spelling
from support.layers import CPUS
from support.runtime import Model
from support.stock import Stock
from support.tools import run_tool
from support.values import (
    assert_close,
    assert_same_bits,
    convert,
    every_combination,
    numbers,
    special,
)

FLOATS, INTEGERS = ["f16", "bf16", "f32", "f64"], ["i8", "i16", "i32", "i64"]
# LLVM has other code for narrow floats on these, which few machines can run.
FOREIGN_CPUS = ["alderlake", "sierraforest", "sapphirerapids", "neoverse-n1", "neoverse-v2"]

FLOAT_ARITHMETIC = "addf subf mulf divf remf maximumf minimumf"
FLOAT_PREDICATES = "oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno"
EXACT_FUNCTIONS = "absf ceil floor round roundeven trunc sqrt"
# Stock MLIR is no reference for expm1, which it computes as exp - 1.
LIBM_FUNCTIONS = "exp exp2 log log2 log10 log1p sin cos tan tanh atan erf rsqrt cbrt"
INTEGER_ARITHMETIC = "addi subi muli andi ori xori maxsi maxui minsi minui"
INTEGER_PREDICATES = "eq ne slt sle sgt sge ult ule ugt uge"


@dataclass
class Case:
    body: str
    """Computes %y from %x0, %x1 and so on."""
    elements: list
    result: str
    inputs: list
    is_exact: bool = True


def case(op, elements, result=None, is_defined=None, is_exact=True):
    inputs = every_combination(elements)
    if is_defined:
        keep = is_defined(*map(numbers, inputs))
        inputs = [x[keep] for x in inputs]
    operands = ", ".join(f"%x{i}" for i in range(len(elements)))
    types = f"{elements[0]} to {result}" if len(elements) == 1 and result else elements[0]
    return Case(
        f"%y = {op} {operands} : {types}", elements, result or elements[0], inputs, is_exact
    )


def bits(element):
    return int(element.lstrip("bfi"))


def float_cases(t):
    yield case("arith.negf", [t])
    yield case("math.copysign", [t, t], is_defined=lambda _, y: ~np.isnan(y))
    yield case("math.powf", [t, t], is_exact=False)
    yield case("math.fma", [t, t, t], is_exact=False)
    yield from (case(f"arith.{op}", [t, t]) for op in FLOAT_ARITHMETIC.split())
    yield from (case(f"arith.cmpf {each},", [t, t], "i1") for each in FLOAT_PREDICATES.split())
    yield from (case(f"math.{op}", [t]) for op in EXACT_FUNCTIONS.split())
    yield from (case(f"math.{op}", [t], is_exact=False) for op in LIBM_FUNCTIONS.split())
    for op in ("maxnumf", "minnumf"):
        yield case(f"arith.{op}", [t, t], is_defined=lambda x, y: (x != 0) | (y != 0))
    for other in FLOATS:
        if bits(other) != bits(t):
            yield case("arith.extf" if bits(other) > bits(t) else "arith.truncf", [t], other)
    for other in INTEGERS:
        top = 2.0 ** (bits(other) - 1)
        yield case("arith.fptosi", [t], other, lambda x, top=top: abs(x.astype(float)) < top)
        yield case(
            "arith.fptoui", [t], other, lambda x, top=top: (x >= 0) & (x.astype(float) < 2 * top)
        )
        yield from (case(op, [other], t) for op in ("arith.sitofp", "arith.uitofp"))


def integer_cases(t):
    yield from (case(f"math.{op}", [t]) for op in ("absi", "ctlz", "cttz", "ctpop"))
    yield from (case(f"arith.{op}", [t, t]) for op in INTEGER_ARITHMETIC.split())
    yield from (case(f"arith.cmpi {each},", [t, t], "i1") for each in INTEGER_PREDICATES.split())
    least = -(2 ** (bits(t) - 1))
    for op in ("divsi", "divui", "remsi", "remui"):
        yield case(f"arith.{op}", [t, t], None, lambda x, y: (y != 0) & ((x != least) | (y != -1)))
    for op in ("shli", "shrsi", "shrui"):
        yield case(f"arith.{op}", [t, t], None, lambda _, y: (y >= 0) & (y < bits(t)))
    for other in INTEGERS:
        casts = ["extsi", "extui"] if bits(other) > bits(t) else ["trunci"] * (other != t)
        yield from (case(f"arith.{op}", [t], other) for op in casts)


def elementwise_program(cases):
    """One generic and one result for each case."""
    arguments, lines, results = [], [], []
    for i, each in enumerate(cases):
        size, count = len(each.inputs[0]), len(each.inputs)
        names = [f"%in{i}_{j}" for j in range(count)]
        *types, result = (f"tensor<{size}x{t}>" for t in [*each.elements, each.result])
        maps = ", ".join(["affine_map<(i) -> (i)>"] * (count + 1))
        scalars = ", ".join(f"%x{j}: {t}" for j, t in enumerate([*each.elements, each.result]))
        arguments += [f"{name}: {t}" for name, t in zip(names, types, strict=True)]
        results.append(result)
        lines.append(f"""%e{i} = tensor.empty() : {result}
          %r{i} = linalg.generic {{indexing_maps = [{maps}], iterator_types = ["parallel"]}}
              ins({", ".join(names)} : {", ".join(types)}) outs(%e{i} : {result}) {{
          ^bb0({scalars}):
            {each.body}
            linalg.yield %y : {each.result} }} -> {result}""")
    return function(arguments, lines, results)


def function(arguments, lines, results):
    values, types = ", ".join(f"%r{i}" for i in range(len(results))), ", ".join(results)
    header = f"func.func @main({', '.join(arguments)}) -> ({types}) {{"
    return "\n".join([header, *lines, f"return {values} : {types} }}"])


@functools.cache
def elementwise(element):
    cases = list((float_cases if element in FLOATS else integer_cases)(element))
    source, inputs = elementwise_program(cases), [x for each in cases for x in each.inputs]
    return cases, source, inputs, Stock(source)(*inputs)


def assert_each_close(actual, expected):
    for x, y in zip(actual[:, None], expected[:, None], strict=True):
        if x.tobytes() != y.tobytes():
            assert_close(x, y, 2)


@pytest.mark.parametrize("cpu", CPUS)
@pytest.mark.parametrize("element", FLOATS + INTEGERS)
def test_elementwise(element, cpu):
    cases, source, inputs, expected = elementwise(element)
    actual = Model(source, (), "--fp=exact", f"--cpu={cpu}")(*inputs)
    wrong = []
    for each, x, y in zip(cases, actual, expected, strict=True):
        try:
            (assert_same_bits if each.is_exact else assert_each_close)(x, y)
        except AssertionError as error:
            wrong.append(f"{each.body}{error}")
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize("cpu", FOREIGN_CPUS)
@pytest.mark.parametrize("element", ["f16", "bf16"])
def test_narrow_floats_compile_for_other_cpus(element, cpu, tmp_path):
    source = elementwise(element)[1]
    run_tool("upraise-compile", "-", "-o", tmp_path / "m.so", f"--cpu={cpu}", text=source)
    assert (tmp_path / "m.so").read_bytes().startswith(b"\x7fELF")


@pytest.mark.parametrize("size", [1, 33])
@pytest.mark.parametrize("element", ["f16", "bf16"])
def test_narrow_floats_are_chosen_in_a_lane_of_their_own(element, size, tmp_path):
    above = "(select (cmpf.ult a -128) -128 a)"
    clamp = f"(select (cmpf.ugt {above} 127) 127 {above})"
    source = spelling.module([clamp, f"(fptosi:i8 {clamp})"], element, size, ["body"])
    stock, models = Stock(source), [Model(source, (), f"--cpu={cpu}") for cpu in CPUS]
    for shift in range(len(values := special(element))):
        inputs = [np.resize(np.roll(values, shift), size)] * 3
        for model in models:
            for x, y in zip(model(*inputs), stock(*inputs), strict=True):
                assert_same_bits(x, y)
    for cpu in FOREIGN_CPUS:
        run_tool("upraise-compile", "-", "-o", tmp_path / "m.so", f"--cpu={cpu}", text=source)


def reductions_program(op, t, lengths):
    """Reduces two axes that cannot be merged, in a group and, with two results, outside one."""
    arguments, lines, results = [], [], []
    for i, length in enumerate(lengths):
        x, y = f"tensor<2x{length}x{length}x{t}>", f"tensor<{length}x{t}>"
        maps = "affine_map<(i, j, k) -> (j, i, k)>, affine_map<(i, j, k) -> (i)>"
        rest = f"""iterator_types = ["parallel", "reduction", "reduction"]}} ins(%x{i} : {x})"""
        arguments += [f"%x{i}: {x}", f"%y{i}: {y}"]
        results += [y] * 3
        lines.append(f"""%r{3 * i} = linalg.generic {{indexing_maps = [{maps}], {rest}
              outs(%y{i} : {y}) {{
          ^bb0(%a: {t}, %b: {t}):
            %c = arith.{op} %b, %a : {t}
            linalg.yield %c : {t} }} -> {y}
          %r{3 * i + 1}, %r{3 * i + 2} = linalg.generic {{
              indexing_maps = [{maps}, affine_map<(i, j, k) -> (i)>], {rest}
              outs(%y{i}, %y{i} : {y}, {y}) {{
          ^bb0(%a: {t}, %b: {t}, %c: {t}):
            %d = arith.{op} %b, %a : {t}
            %e = arith.{op} %a, %c : {t}
            linalg.yield %d, %e : {t}, {t} }} -> ({y}, {y})""")
    return function(arguments, lines, results)


REDUCTIONS = [
    *((op, t) for op in ["addf", "maximumf", "minimumf", "maxnumf", "minnumf"] for t in FLOATS),
    *((op, t) for op in ["addi", "muli", "xori", "maxsi", "minui"] for t in ["i8", "i64"]),
]


@pytest.mark.parametrize(("op", "element"), REDUCTIONS)
def test_reduction_takes_every_step(op, element):
    lengths, rng, inputs = [3, 5, 9, 19, 35], np.random.default_rng(1), []
    for n in lengths:
        # Row i has its extremes at step i. Sums of such small integers are exact.
        x = rng.choice([-1, 1], (2, n, n)) + np.eye(n) * np.array([9, -9])[:, None, None]
        inputs += [convert(x, element), convert(np.full(n, 3), element)]
    source = reductions_program(op, element, lengths)
    expected = Stock(source)(*inputs)
    for cpu in CPUS:
        for x, y in zip(Model(source, (), f"--cpu={cpu}")(*inputs), expected, strict=True):
            np.testing.assert_array_equal(numbers(x), numbers(y))
