"""Generics become the named linalg op that means the same, and keep their values."""

import re

import numpy as np
import pytest

from support.generics import (
    Case,
    Program,
    assert_same_values,
    linalg_ops,
    names_by_case,
    special_numbers,
    whole_numbers,
)
from support.linalg_cases import INTEGER_MAC, MAC, NAMED, NEAR_MISSES, PRODUCTS, RESPELLED
from support.tools import TESTS, opt
from support.values import random_array

INTERPRETED = f"--up-raise=shipped=false rules={TESTS.parent / 'patterns/raise/Raise.td'}"
VARIANTS = {
    "square": {"square": True},
    "dynamic": {"dynamic": True},
    "buffers": {"buffers": True},
}


def program_of(cases, seed=0, as_named=False, **variant):
    program = Program(np.random.default_rng(seed), **variant)
    for case in cases:
        program.add(case, as_named)
    return program


@pytest.mark.parametrize("variant", VARIANTS)
def test_each_generic_gets_its_name(variant):
    seed = list(VARIANTS).index(variant)
    program = program_of(NAMED + RESPELLED, seed, **VARIANTS[variant])
    source = program.text()
    raised = opt(source, "--up-raise")
    program.assert_names(raised)
    assert opt(raised, "--up-raise") == opt(raised)
    assert_same_values(source, raised, [program.inputs(whole_numbers) for _ in range(3)])


@pytest.mark.parametrize("variant", VARIANTS)
def test_interpreted_rules_agree(variant):
    source = program_of(NAMED + RESPELLED, **VARIANTS[variant]).text()
    assert opt(source, INTERPRETED) == opt(source, "--up-raise")


def test_exact_raising_keeps_every_bit():
    program = program_of(NAMED + RESPELLED, seed=7)
    source = program.text()
    draws = [program.inputs(make) for make in [random_array, special_numbers] * 3]
    assert_same_values(source, opt(source, "--up-raise=fp=exact"), draws)


def test_exact_raising_reorders_only_what_cannot_round():
    indexing = PRODUCTS["conv_1d_nwc_wcf"]
    floats, integers = Case("", indexing, MAC), Case("", indexing, INTEGER_MAC, "i32")
    names = names_by_case(opt(program_of([floats, integers] * 12).text(), "--up-raise=fp=exact"))
    assert {names[n] for n in range(0, 24, 2)} == {"generic", "conv_1d_nwc_wcf"}
    assert {names[n] for n in range(1, 24, 2)} == {"conv_1d_nwc_wcf"}


@pytest.mark.parametrize("variant", VARIANTS)
def test_near_misses_stay_as_they_are(variant):
    source = program_of(NEAR_MISSES, **VARIANTS[variant]).text()
    assert opt(source, "--up-raise").splitlines() == opt(source).splitlines()


def test_other_element_types_are_only_moved():
    computed = [
        Case("generic", indexing, body, element)
        for element in ["index", "vector<2xi32>"]
        for indexing, body in [
            ("ij,j->ij", "arith.muli %a, %b : $T"),
            ("ij,ij->ij", "arith.maxsi %a, %b : $T"),
            ("bmk,bkn->bmn", INTEGER_MAC),
        ]
    ]
    moved = [
        Case(name, indexing, "%a", element)
        for element in ["index", "complex<f32>", "vector<2xi32>"]
        for name, indexing in [("copy", "i->i"), ("transpose", "ji->ij")]
    ]
    program = program_of(computed + moved)
    program.assert_names(opt(program.text(), "--up-raise"))


def test_a_sum_of_two_bits_is_a_sum():
    program = program_of([Case("add", "ij,ij->ij", "arith.addi %a, %b : $T", "i2")])
    program.assert_names(opt(program.text(), "--up-raise"))


@pytest.mark.parametrize("then", [[], ["--canonicalize"], ["--linalg-fuse-elementwise-ops"]])
def test_generalizing_is_undone(then):
    # Those passes erase a plain copy.
    cases = [case for case in NAMED if not then or (case.expected, case.body) != ("copy", "%a")]
    source = program_of(cases, as_named=True).text()
    raised = opt(source, "--linalg-generalize-named-ops", *then, "--up-raise=fp=exact")
    assert linalg_ops(raised) == [case.expected for case in cases]


def test_named_ops_are_left_alone():
    source = program_of(NAMED, as_named=True).text()
    assert opt(source, "--up-raise") == opt(source)


def test_a_rule_on_whole_ops_sees_a_new_name(tmp_path):
    (rules := tmp_path / "Twice.td").write_text("""
        include "mlir/Dialect/Linalg/IR/LinalgStructuredOps.td"
        include "upraise/Algebra.td"
        def Twice : Rule<(TransposeOp (TransposeOp $x, $_, $inner), $init, $outer),
                         (TransposeOp $x, $init, (permuted $inner, $outer))>;""")
    source = """
        !t = tensor<3x3x3xf32>
        func.func @main(%a: tensor<3x3x3xf32>) -> tensor<3x3x3xf32> {
          %e = tensor.empty() : !t
          %0 = linalg.generic {
              indexing_maps = [affine_map<(i, j, k) -> (j, i, k)>, affine_map<(i, j, k) -> (i, j, k)>],
              iterator_types = ["parallel", "parallel", "parallel"]} ins(%a : !t) outs(%e : !t) {
          ^bb0(%x: f32, %out: f32):
            linalg.yield %x : f32
          } -> !t
          %1 = linalg.transpose ins(%0 : !t) outs(%e : !t) permutation = [0, 2, 1]
          return %1 : !t
        }"""
    raised = opt(source, f"--up-raise=rules={rules}")
    assert linalg_ops(raised) == ["transpose"]
    assert_same_values(source, raised, [[np.arange(27, dtype=np.float32).reshape(3, 3, 3)]])


def test_one_name_serves_generics_of_many_sizes():
    shapes = ["2x3", "5x7", "1x3", "2x1", "1x1", "?x3", "0x3", "4x4"]
    source = "".join(
        f"""
        func.func @f{n}(%a: tensor<{shape}xf32>, %b: tensor<{shape}xf32>) -> tensor<{shape}xf32> {{
          %0 = linalg.generic {{indexing_maps = [#same, #same, #same],
                               iterator_types = ["parallel", "parallel"]}}
              ins(%a, %b : tensor<{shape}xf32>, tensor<{shape}xf32>) outs(%a : tensor<{shape}xf32>) {{
          ^bb0(%x: f32, %y: f32, %out: f32):
            %z = arith.subf {"%y, %x" if n % 2 else "%x, %y"} : f32
            linalg.yield %z : f32
          }} -> tensor<{shape}xf32>
          return %0 : tensor<{shape}xf32>
        }}"""
        for n, shape in enumerate(shapes)
    )
    raised = opt(f"#same = affine_map<(i, j) -> (i, j)>{source}", "--up-raise")
    assert re.findall(r"linalg.sub ins\((%\w+), .* -> tensor<(.*)xf32>", raised) == [
        (f"%arg{n % 2}", shape) for n, shape in enumerate(shapes)
    ]


@pytest.mark.parametrize("name", ["layer_norm", "rms_norm", "softmax"])
def test_idioms_are_found_in_named_ops(name):
    for route in ["torch", "tosa", "stablehlo"]:
        named = opt((TESTS / "Inputs" / route / f"{name}.mlir").read_text(), "--up-raise=fp=exact")
        assert set(linalg_ops(named)) - {"generic", "fill"}, route
        raised = opt(named, "--up-raise")
        assert f"up.{name}" in raised, route
        assert linalg_ops(raised) == [], route


TRAPS = {
    "conv_zero_extended": "generic",
    "copy_yields_constant": "fill",
    "fill_diagonal_only": "generic",
    "fuse_second_result": "generic sub",
    "map_reads_init": "map",
    "matmul_bitcast_operands": "generic",
    "matmul_bool_parity": "generic",
    "matmul_lhs_transposed": "matmul",
    "matmul_negated_product": "generic",
    "matmul_rhs_transposed": "matmul",
    "matmul_zero_extended": "matmul",
    "scalar_operand_transposed": "elementwise",
    "sub_operands_swapped": "sub",
}
STABLEHLO = {
    "avg_pool2d": "broadcast pooling_nchw_sum fill broadcast div",
    "clamp_min": "fill max",
    "conv2d": "fill conv_2d_nchw_fchw broadcast add",
    "depthwise_conv2d": "fill depthwise_conv_2d_nchw_chw",
    "linear": "transpose fill matmul broadcast add",
    "max_pool2d": "broadcast pooling_nchw_max",
}
FILES = {
    **{f"traps/{name}": ops for name, ops in TRAPS.items()},
    **{f"stablehlo/{name}": ops for name, ops in STABLEHLO.items()},
}


@pytest.mark.parametrize("name", FILES)
def test_file(name):
    """test_front_ends.py checks the values."""
    source = (TESTS / "Inputs" / f"{name}.mlir").read_text()
    raised = opt(source, "--up-raise=fp=exact")
    assert linalg_ops(raised) == FILES[name].split()
