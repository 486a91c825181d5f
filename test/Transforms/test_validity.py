"""A rewrite leaves IR that verifies and can be expanded, and makes nothing trap."""

import re

import numpy as np
import pytest

from support.stock import Stock
from support.tools import attempt, opt, opt_each, run

RULES = 'include "upraise/Rules.td"\ninclude "mlir/Dialect/LLVMIR/LLVMIntrinsicOps.td"\n'


def function(t, body, result=None):
    return f"""!t = {t}
    func.func @main(%x: !t, %y: !t) -> {result or "!t"} {{ {body}
      return %r : {result or "!t"} }}"""


def in_body(t, scalar_ops):
    return f"""%r = linalg.map ins(%x : !t) outs(%y : !t) (%a: {t}, %b: {t}) {{ {scalar_ops}
      linalg.yield %c : {t} }}"""


@pytest.fixture
def with_rule(tmp_path):
    def flag(rule, more=""):
        (tmp_path / "rules.td").write_text(f"{RULES}def Mine : {rule};")
        return f"--up-raise=rules={tmp_path / 'rules.td'} shipped=false {more}"

    return flag


OR = "%r = arith.ori %x, %y : !t"


@pytest.mark.parametrize(
    ("rule", "made", "hits", "misses"),
    [
        (
            "Rule<(Arith_OrIOp $x, $y), (LLVM_FshlOp $x, $x, $y)>",
            "llvm.intr.fshl",
            [("i32", OR), ("vector<4xi8>", OR), ("tensor<?xi8>", in_body("i8", "%c = arith.ori %a, %b : i8"))],
            [("tensor<4xi32>", OR), ("index", OR), ("tensor<?xindex>", in_body("index", "%c = arith.ori %a, %b : index"))],
        ),
        (
            'Rule<(Arith_OrIOp $x, $y), (Arith_XOrIOp (Up_AddSatOp "signed", $x, $y), $y)>',
            "up.add_sat",
            [("i7", OR), ("tensor<?xi8>", OR), ('tensor<4xi8, "e">', OR)],
            [("index", OR), ("tensor<4xindex>", OR), ('tensor<?xi8, "e">', OR), ("tensor<*xi8>", OR)],
        ),
    ],
)  # fmt: skip
def test_a_result_is_built_only_where_it_is_valid(with_rule, rule, made, hits, misses):
    raised = opt_each([function(*each) for each in hits + misses], with_rule(rule))
    assert [made in text for text in raised] == [True] * len(hits) + [False] * len(misses)
    opt_each(raised, "--up-expand")


def test_why_a_result_is_declined(with_rule):
    rule = 'Rule<(Arith_OrIOp $x, $y), (Up_AddSatOp "signed", $x, $y)>'
    for t, reason in [("index", "would not verify"), ("tensor<*xi8>", "could not be lowered")]:
        done = attempt("upraise-opt", with_rule(rule, "why-not=2 summary"), text=function(t, OR))
        assert done.returncode == 0
        assert f"<stdin>:2:50: remark: 'Mine' matches, but its result {reason}" in done.stderr
        assert "remark: nothing fired" in done.stderr


def softmax(x, out):
    return f"""func.func @main(%x: {x}, %out: {out}) -> {out} {{
      %r = linalg.softmax dimension(0) ins(%x : {x}) outs(%out : {out}) -> {out}
      return %r : {out} }}"""


def test_shipped_rules_pass_over_what_they_cannot_name():
    difference = "%m = arith.maxui %x, %y : !t\n%r = arith.subi %m, %y : !t"
    hits = [function("i64", difference), softmax("tensor<?xf32>", "tensor<?xf32>")]
    misses = [
        function("index", difference),
        function("tensor<?xindex>", difference),
        softmax("tensor<?x8xf32>", "tensor<2x8xf32>"),
        softmax(*['tensor<4xf32, "e">'] * 2),
        softmax(*[f"tensor<{'2x' * 16}f32>"] * 2),
        """func.func @main(%x: vector<4xf32>, %out: tensor<vector<4xf32>>) -> tensor<vector<4xf32>> {
          %r = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
              ins(%x : vector<4xf32>) outs(%out : tensor<vector<4xf32>>) {
            ^bb0(%in: vector<4xf32>, %old: vector<4xf32>):
              linalg.yield %in : vector<4xf32>
          } -> tensor<vector<4xf32>>
          return %r : tensor<vector<4xf32>> }""",
    ]
    raised = opt_each(hits + misses, "--up-raise")
    assert ["up." in text for text in raised] == [True] * len(hits) + [False] * len(misses)
    opt_each(raised, "--up-expand")


def guarded(op):
    """`op` on %a and %b, unless %b is negative or zero."""
    return f"""func.func @main(%x: tensor<3xi32>, %y: tensor<3xi32>) -> tensor<3xi32> {{
      %zero = arith.constant 0 : i32
      %three = arith.constant 3 : i32
      %true = arith.constant true
      %e = tensor.empty() : tensor<3xi32>
      %r = linalg.map ins(%x, %y : tensor<3xi32>, tensor<3xi32>) outs(%e : tensor<3xi32>) (%a: i32, %b: i32, %old: i32) {{
        %is_bad = arith.cmpi sle, %b, %zero : i32
        %is_good = arith.xori %is_bad, %true : i1
        %c = scf.if %is_good -> i32 {{
          %i = arith.index_castui %b : i32 to index
          {op}
          scf.yield %q : i32
        }} else {{
          scf.yield %a : i32
        }}
        linalg.yield %c : i32
      }}
      return %r : tensor<3xi32> }}"""


def on_index(op):
    return f"""%j = arith.index_cast %a : i32 to index
      %k = {op}
      %q = arith.index_cast %k : index to i32"""


TRAPPING = [
    *(f"%q = arith.{name} %a, %b : i32" for name in ["remsi", "remui", "divsi", "floordivsi"]),
    "%q = llvm.srem %a, %b : i32",
    "%q = math.ipowi %a, %b : i32",
    "%q = tensor.extract %x[%i] : tensor<3xi32>",
    on_index("index.rems %j, %i"),
    on_index("affine.apply affine_map<()[j, i] -> (j mod i)>()[%j, %i]"),
]


def test_what_can_trap_stays_in_its_branch():
    harmless = ["%q = arith.remsi %a, %three : i32", "%q = arith.shli %a, %b : i32"]
    raised = opt_each(map(guarded, TRAPPING + harmless), "--up-raise")
    assert ["scf.if" in text for text in raised] == [True] * len(TRAPPING) + [False] * 2


@pytest.mark.parametrize(
    ("op", "last"), [(TRAPPING[0], 1), (TRAPPING[1], 1), (TRAPPING[6], 7)], ids=["s", "u", "read"]
)
def test_a_guarded_op_runs(op, last):
    inputs = np.int32([5, -(2**31), 7]), np.int32([0, -1, 2])
    expected = [5, -(2**31), last]
    assert Stock(opt(guarded(op), "--up-raise", "--up-expand"))(*inputs)[0].tolist() == expected
    assert run(guarded(op), inputs)[0].tolist() == expected


def with_index_of(bits, text):
    return f"module attributes {{dlti.dl_spec = #dlti.dl_spec<index = {bits} : i32>}} {{ {text} }}"


def test_an_index_constant_has_the_width_of_its_layout(with_rule):
    # With 32 bits, the bound of the test is the least index, and no neighbour of the greatest.
    least = """func.func @main(%x: index) -> index {
      %bound = arith.constant 2147483648 : index
      %top = arith.constant 2147483647 : index
      %is_over = arith.cmpi sge, %x, %bound : index
      %r = arith.select %is_over, %top, %x : index
      return %r : index }"""
    both = opt(with_index_of(64, least) + with_index_of(32, least), "--up-raise")
    assert re.findall(r"arith.minsi|arith.select", both) == ["arith.minsi", "arith.select"]

    add = """func.func @main(%x: index) -> index {
      %c = arith.constant 4294967296 : index
      %r = arith.addi %x, %c : index
      return %r : index }"""
    for rule in [
        "Rule<(Arith_AddIOp $x, 4294967296), (Arith_XOrIOp $x, $x)>",
        "Rule<(where (Arith_AddIOp $x, $c), (less 0, $c)), (Arith_XOrIOp $x, $c)>",
        "Rule<(where (Arith_AddIOp $x, (Arith_ConstantOp $c)), (less 0, $c)), (Arith_XOrIOp $x, $x)>",
        "Rule<(Arith_AddIOp $x, $_), (Arith_XOrIOp $x, 4294967296)>",
    ]:
        wide, narrow = opt_each([with_index_of(bits, add) for bits in (64, 32)], with_rule(rule))
        assert "arith.xori" in wide, rule
        assert "arith.xori" not in narrow, rule


def test_a_pass_on_a_group_keeps_the_group():
    source = """func.func @main(%x: i8) -> i8 {
      %r = up.group "mine"(%x) : (i8) -> i8 {
        ^bb0(%a: i8):
          %b = up.relu signed %a : i8
          up.yield %b : i8 }
      return %r : i8 }"""
    expanded = opt(source, "--pass-pipeline=builtin.module(func.func(up.group(up-expand)))")
    assert re.findall(r"up\.\w+|arith.maxsi", expanded) == ["up.group", "arith.maxsi", "up.yield"]
