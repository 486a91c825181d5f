"""What the rule compiler and the pass tell the author of a rule."""

import re

import pytest

from support.tools import TESTS, attempt, run_tool

ALGEBRA = 'include "upraise/Algebra.td"\n'


@pytest.fixture
def write(tmp_path):
    def write(text, name="My.td", start=ALGEBRA):
        (tmp_path / name).write_text(start + text)
        return tmp_path / name

    return write


# A line with ^ before its faulty part, and what the message says.
FAULTS = [
    ("def A : Rule<(mulf $x, ^0.5), (same $x)>;", 'write Real<"0.5">'),
    ("def A : Rule<(negf (negf $x)), ^$x>;", "write (same $x)"),
    ("def A : Rule<(^Arith_SelectOp $c, $x, $x), (same $x)>;", "is called 'SelectOp'"),
    ("def A : Rule<(negf (negf $x)), ^(replaceWithValue $x)>;", "DRR's spelling: write (same $x)"),
    ("def A : Rule<(subi ^(either $x, 0)), (same $x)>;", "DRR's spelling: commutative ops"),
    (
        "def A : Rule<(^Tensor_CastOp $x), (same $x)>;",
        'include "mlir/Dialect/Tensor/IR/TensorOps.td"',
    ),
    ("def A : Rule<(^sqrtt $x), (same $x)>;", "did you mean 'sqrt'?"),
    ("def A : Rule<(exp (log ^(addf $x))), (same $x)>;", "takes 2 argument(s)"),
    (
        "def A : Rule<(exp (oneOf (addf $x, $y), (without $y, $x))), ^(subf $x, $y)>;",
        "may be absent",
    ),
    *(
        (
            f"def A : Rule<{use.format('(exp (oneOf (addf $x, $y), (without $y, $x)))')}, (same $x)>;",
            "$y may be absent here",
        )
        for use in [
            "(where {}, (isFloat ^$y))",
            "(where {}, (not (less 1, (bitWidth ^$y))))",
            "(subf {}, (log ^$y))",
            "(subf {}, (oneOf (log ^$y), (sin $x)))",
        ]
    ),
    ('def A : Rule<(exp ^(with $oder, "signed", $x)), (same $x)>;', "is never an op's attribute"),
    ("def A : Rule<(exp ^(together (log $x), (sin $x))), (same $x)>;", "must be at the root"),
    ("def A : Rule<(^arith.addi $x, 0), (same $x)>;", "is called 'addi'"),
    ("def A : Rule<(^atan $x), (same $x)>;", "is called 'Math_AtanOp'"),
    ("def A : Rule<(^add $x, 0), (same $x)>;", "'addi' or 'addf'"),
    ("def A : Rule<(addi ^x, 0), (same $x)>;", "as in $x"),
    ("def A : Rule<(addi $x, 0), (^$x)>;", "write (same $x)"),
    ("def A : Rule<(muli $x, 0), ^0>;", "write (same 0)"),
    ('def A : Rule<(mulf $x, ^"2.5"), (same $x)>;', 'write Real<"2.5">'),
    ("def A : Rule<(exp $x, (typeOf ^I32)), (same $x)>;", "'math.exp' cannot give i32"),
    ("def A : Rule<(negf $x), (sitofp (fptosi $x, (typeOf ^F16)))>;", "cannot give f16"),
    (
        "def A : Rule<(where (exp:$e $x), (isResultUnused $e, ^-1)), (same $x)>;",
        "needs a result's number",
    ),
    ("def A : Rule<(where (exp:$e $x), ^(isResultUnused $e, 1)), (same $x)>;", "has no result 1"),
    ('def A : Rule<(exp $x), (call ^"", $x)>;', "needs the name of a function"),
    ('def A : NamedOp<"a", (ins $x), (addf $x, ^$y)>;', "uses $y, which is no parameter"),
    (
        'def A : NamedOp<"a", (ins $x, $y), (exp (oneOf (addf $x, $y), ^(without $y, $x)))>;',
        "cannot be absent",
    ),
    (
        'def A : NamedOp<"a", (ins $x, $k), ^(recurrence $k, (carry $s, 0, (addi $s, $x)), (carry $t, 0, (ori $t, $x)))>;',
        "has one result",
    ),
    ('def ^A : NamedOp<"a", (ins $x, $y), (exp $x)>;', "does not use $y"),
]


@pytest.mark.parametrize(("line", "message"), FAULTS)
def test_an_error_points_at_the_fault(write, line, message):
    done = attempt("upraise-tblgen", write(line.replace("^", "")))
    assert done.returncode == 1
    assert message in done.stderr
    column = int(re.search(r"My\.td:2:(\d+): error", done.stderr)[1])
    # TableGen's parser takes 0.5 for a 0 and something else.
    assert column - 1 - line.index("^") in range(3 if "0.5" in line else 1)


def test_a_missing_include_is_named(write):
    rules = write(
        "def A : Rule<(choose $c, $x, $x), (same $x)>;", start='include "upraise/Rules.td"\n'
    )
    assert 'include "upraise/Algebra.td"' in attempt("upraise-tblgen", rules).stderr


def test_a_private_fragment_stays_in_its_file(write):
    write(
        "def Twice : Private<(ins $x), (addf $x, $x)>;\ndef A : Rule<(exp (Twice $x)), (same $x)>;",
        "Other.td",
    )
    other = 'include "Other.td"\n'
    own = "def Twice : Private<(ins $x), (mulf $x, 2)>;\n"
    user = "def B : Rule<(log (Twice $x)), (same $x)>;"
    catalogue = run_tool("upraise-tblgen", write(other + own + user), "--emit=catalogue")
    assert "(addf $x, $x)" in catalogue
    assert "(mulf $x, 2)" in catalogue
    assert re.search(
        r"My.td:3:\d+: error: .*'Twice'", attempt("upraise-tblgen", write(other + user)).stderr
    )


def test_a_family_of_private_fragments_is_private(write):
    family = "class Of<Op op> : Private<(ins $x), (op $x)>;\ndef Inner : Of<%s>;\n"
    write(family % "sin" + "def A : Rule<(exp (Inner $x)), (same $x)>;", "Other.td")
    own = family % "cos" + "def B : Rule<(log (Inner $x)), (same $x)>;"
    catalogue = run_tool("upraise-tblgen", write('include "Other.td"\n' + own), "--emit=catalogue")
    assert "(sin $x)" in catalogue
    assert "(cos $x)" in catalogue


def test_shared_values_are_not_unfolded(write):
    pattern, lines = "(exp:$t0 $x)", ["%t0 = math.exp %x : f32"]
    for i in range(40):
        pattern = f"(subf:$t{i + 1} {pattern}, $t{i})"
        lines.append(f"%t{i + 1} = arith.subf %t{i}, %t{i} fastmath<nsz> : f32")
    source = "func.func @f(%x: f32) -> f32 {\n" + "\n".join(lines) + "\nreturn %t40 : f32 }"
    rules = write(f'def A : Rule<{pattern}, (group "a")>;')
    raised = run_tool("upraise-opt", f"--up-raise=rules={rules} shipped=false", text=source)
    assert raised.partition('up.group "a"')[2].count("arith.subf") == 40
    named = write(f'def A : NamedOp<"a", (ins $x), {pattern}>;')
    assert "once its names are spelled out" in attempt("upraise-tblgen", named).stderr


def test_raising_and_expanding_rules_can_share_a_file(write):
    rules = write(
        'include "raise/Raise.td"\ninclude "lower/Expand.td"\ninclude "lower/Cpu.td"\ndef : FirstRuleWins;'
    )
    assert not re.search("already|redefin", attempt("upraise-tblgen", rules).stderr)


def test_rules_may_overlap_if_the_first_wins(write):
    rules = "def A : Rule<(subi (addi $a, $b), $c), (same $a)>;\ndef B : Rule<(subi $a, (muli $b, $c)), (same $b)>;\n"
    assert "is ambiguous with 'A'" in attempt("upraise-tblgen", write(rules)).stderr
    run_tool("upraise-tblgen", write(rules + "def : FirstRuleWins;"))


def test_rules_are_printed_as_written_with_their_fragments(write):
    rules = write(
        "class Power<int n> : Fragment<(ins $v), (powf $v, n)>;\n"
        "def A : Rule<(choose (ogt $x, 0), (sqrt (Power<2> $x)), $x), (same $x), Rounding>;"
    )
    for emit in ("catalogue", "cpp"):
        text = run_tool("upraise-tblgen", rules, f"--emit={emit}")
        assert "(choose (ogt $x, 0), (sqrt (Power<2> $x)), $x)" in text
        assert re.search(r"\(Power<2> \$v\).*?= \(powf \$v, 2\)", text, re.DOTALL)


# A rule, whether it holds, and what else it needs.
CLAIMS = [
    ("(choose (both (sgt $a, $b), (not (eq $a, 0))), $a, $b), (choose (eq $a, 0), $b, (maxsi $a, $b))", True, "--exhaustive"),
    ("(choose (not (ogt $a, $b)), $b, $a), (max \"nan_rhs_tie_rhs\", $a, $b)", True, "--exhaustive"),
    ("(choose (ole $a, $b), $b, $a), (max \"nan_rhs_tie_rhs\", $a, $b)", False, "--prove"),
    ("(sum $a, (minus $b), $b), (same $a)", True, "--prove"),
    ("(negf (Odd (negf F32:$x))), (Odd $x)", True, "--prove"),
    ("(negf (Odd $x)), (Odd $x)", False, "--prove"),
    ("(recurrence $k, (carry $best, $s, (maxsi $x, $best)), (carry $at, 0, (choose (sge $x, $best), (index $k), $at))),"
     ' (Up_ArgMaxOp "signed", "last", $x, $s, $k)', True, "--prove"),
    ("(recurrence $k, (carry $best, $s, (maxsi $x, $best)), (carry $at, 0, (choose (sge $x, $best), (index $k), $at))),"
     ' (Up_ArgMaxOp "signed", "first", $x, $s, $k)', False, "--prove"),
    ("(interleave $k, (odds $x, $k), (evens $x, $k)), (same $x)", False, "--prove"),
]  # fmt: skip


@pytest.mark.parametrize(("rule", "holds", "flag"), CLAIMS)
def test_the_prover_knows_the_new_forms(write, rule, holds, flag):
    rules = write(f'def Odd : NamedOp<"odd", (ins $x), (copysign 1, $x)>;\ndef A : Rule<{rule}>;')
    done = attempt("upraise-tblgen", rules, "--only=A", *{"--prove", flag})
    assert f"A: {'proved' if holds else 'false'}" in done.stdout, done.stderr


MLIR = """func.func @f(%x: tensor<4xf32>, %i: tensor<4xi8>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xi8>) {
  %a = math.exp %x : tensor<4xf32>
  %b = math.sqrt %a : tensor<4xf32>
  %c = math.absi %i : tensor<4xi8>
  return %a, %b, %c : tensor<4xf32>, tensor<4xf32>, tensor<4xi8> }"""


@pytest.mark.parametrize(
    ("rule", "remarks"),
    [
        (
            '(sqrt (exp $x)), (exp (mulf $x, Real<"0.5">)), Rounding',
            "3:8: remark: 'A' matches, but .*twice",
        ),
        (
            "(absi $x), (andi $x, 1000)",
            "4:8: remark: 'A' matches, but a number in its result is no constant",
        ),
        (
            "(absi $x), (extsi (trunci $x, (typeOf I16)))",
            "matches, but a cast in its result cannot convert",
        ),
        ('(absi $x), (group "a")', "'A' has fired 1 time"),
        (
            "(sqrt (log $x)), (same $x)",
            "3:8: remark: 'A' does not match.*expected 'math.log', but found 'math.exp'",
        ),
    ],
)
def test_why_one_rule_did_not_fire(write, rule, remarks):
    done = attempt(
        "upraise-opt", f"--up-raise=rules={write(f'def A : Rule<{rule}>;')} why-not=A", text=MLIR
    )
    assert re.search(remarks, done.stderr, re.DOTALL), done.stderr
    assert set(re.findall(r"remark: '(\w+)'", done.stderr)) == {"A"}


def test_why_another_reduction_did_not_fire(write):
    rules = write('def A : Rule<(reduce mulf, $x, $k, $_), (group "a")>;')
    source = (TESTS / "Inputs/torch/softmax.mlir").read_text()
    done = attempt("upraise-opt", f"--up-raise=rules={rules} shipped=false why-not=A", text=source)
    assert re.search("expected .*arith.mulf.*, but found a reduction", done.stderr), done.stderr


def test_a_shipped_rule_can_be_asked_about():
    source = (TESTS / "Inputs/torch/softmax.mlir").read_text()
    assert (
        "'Softmax' has fired 1 time"
        in attempt("upraise-opt", "--up-raise=why-not=Softmax", text=source).stderr
    )
