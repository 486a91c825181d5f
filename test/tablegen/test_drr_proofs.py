"""--prove on DRR. Each group has patterns that differ in just what makes them true or false."""

import re

import pytest

from support.tools import IS_MLIR_21, attempt

START = """include "mlir/IR/PatternBase.td"
include "mlir/Dialect/Arith/IR/ArithOps.td"
include "mlir/Dialect/Math/IR/MathOps.td"
include "mlir/Dialect/Tensor/IR/TensorOps.td"
class Int<string n> : ConstantAttr<I8Attr, n>;
def I4Attr : SignlessIntegerAttrBase<I<4>, "4 bits">;
class Real<string x> : ConstantAttr<F32Attr, x>;
class Is<string predicate> : ConstantEnumCase<Arith_CmpIPredicateAttr, predicate>;
class Wraps<string flag> : ConstantEnumCase<Arith_IntegerOverflowAttr, flag>;
class Fast<string flag> : ConstantEnumCase<Arith_FastMathAttr, flag>;
class Holds<string test> : Constraint<CPred<test>>;
def SameType : Holds<"$0.getType() == $1.getType()">;
def Secret : Holds<"isSecret($0)">;
def Zero : NativeCodeCall<"$_builder.getZeroAttr($0.getType())">;
def Twice : NativeCodeCall<"twice($0)">;
def Vector : TypeConstraint<CPred<"::llvm::isa<::mlir::VectorType>($_self)">>;
"""
X = "(replaceWithValue $x)"
CONSTANT = "(ConstantLikeMatcher APIntAttr:$c)"
VALUE = "cast<IntegerAttr>($0).getValue()"
LESS = '(SelectOp (Arith_CmpIOp Is<"{}">, $x, $y), $x, $y), (Arith_MinSIOp $x, $y)'
HALF = "(Arith_MinUIOp $x, (Arith_AddIOp I8:$x, $y, {})), " + X
PLUS = '(Arith_AddFOp $x, (Arith_ConstantOp Real<"{}">), {}), ' + X
WIDER = "(Arith_AndIOp (Arith_ExtUIOp I8:$x), (Arith_ExtUIOp $y)), (Arith_ExtUIOp (Arith_AndIOp $x, $y))"
SUM = f'(Arith_AddUIExtendedOp:$r I8:$x, $y), [(Arith_AddIOp $x, $y, Wraps<"none">), {X}]'
HIGH = (
    "(Arith_AndIOp I<4>:$x, (Arith_SubIOp $x, $x, $_)),"
    '(Arith_MulUIExtendedOp:$r__{} $x, (Arith_ConstantOp ConstantAttr<I4Attr, "1">))'
)
MERGE = (
    f"(Arith_AddIOp (Arith_AddIOp $x, {CONSTANT}, $_), (ConstantLikeMatcher APIntAttr:$d), $_),"
    '(Arith_AddIOp $x, (Arith_ConstantOp (NativeCodeCall<"IntegerAttr::get($2.getType(),'
    f'{VALUE} {{}} cast<IntegerAttr>($1).getValue())"> $c, $d, $x)), Wraps<"none">)'
)
ZERO = "(Arith_XOrIOp $x, $x), (Arith_ConstantOp (Zero $x))"
SCALAR = "!isa<ShapedType>($0.getType())"
LOOSE = '(Arith_DivFOp F32:$x, $y, {}), (Arith_DivFOp $x, $y, Fast<"arcp">)'
PROVED, FALSE = "proved: ", "false: counterexample"


def depends(name):
    return f"unproved: it depends on the C++ {name}"


CASES = [
    (f"(Arith_XOrIOp (Arith_XOrIOp $x, $y), $y), {X}", PROVED),
    (f"(Arith_XOrIOp (Arith_XOrIOp $x, $y), $z), {X}", FALSE),
    (f'(Arith_XOrIOp (Arith_XOrIOp $x, $y), $z), {X}, [(Holds<"$0 == $1"> $y, $z)]', PROVED),
    (f'(Arith_XOrIOp (Arith_XOrIOp $x, $y), $z), {X}, [(Holds<"$0 == $1"> $x, $z)]', FALSE),
    (f'(Arith_AndIOp $x, $y), {X}, [(Holds<"$0 != $1"> $x, $y)]', FALSE),
    # Cases of an enum.
    (LESS.format("sle"), PROVED),
    (LESS.format("ult"), FALSE),
    ("(Arith_CmpIOp $p, $x, $y), (Arith_CmpIOp $p, $y, $x)", FALSE),
    (
        "(Arith_CmpIOp $p, $x, $y), (Arith_CmpIOp $p, $y, $x),"
        '[(Holds<"$0.getValue() == arith::CmpIPredicate::ne"> $p)]',
        PROVED,
    ),
    # Constants.
    (f'(Arith_AndIOp $x, (ConstantLikeMatcher Int<"-1">)), {X}', PROVED),
    (f'(Arith_AndIOp $x, (ConstantLikeMatcher Int<"127">)), {X}', FALSE),
    (f"(Arith_OrIOp $x, {CONSTANT}), {X}", FALSE),
    (f"(Arith_OrIOp $x, (ConstantLikeMatcher ElementsAttr:$c)), {X}", FALSE),
    (MERGE.format("+"), PROVED),
    (MERGE.format("-"), FALSE),
    (f'(Arith_OrIOp $x, {CONSTANT}), {X}, [(Holds<"{VALUE}.isZero()"> $c)]', PROVED),
    (f'(Arith_OrIOp $x, {CONSTANT}), {X}, [(Holds<"!{VALUE}.isNegative()"> $c)]', FALSE),
    (f'(Arith_OrIOp $x, $y), {X}, [(Holds<"matchPattern($0, m_Zero())"> $y)]', PROVED),
    (f'(Arith_OrIOp $x, $y), {X}, [(Holds<"matchPattern($0, m_One())"> $y)]', FALSE),
    # No constant has a dynamic shape.
    (ZERO, FALSE + ": with $x: tensor<?x"),
    (
        f'{ZERO}, [(Holds<"{SCALAR} || cast<ShapedType>($0.getType()).hasStaticShape()"> $x)]',
        PROVED,
    ),
    (f'{ZERO}, [(Holds<"{SCALAR} || cast<ShapedType>($0.getType()).hasRank()"> $x)]', FALSE),
    (f'{ZERO}, [(Holds<"matchPattern($0, m_One())"> $x)]', PROVED),
    (f"(Arith_AndIOp (Arith_XOrIOp $x, $x), {CONSTANT}), (Arith_ConstantOp (Zero $x))", PROVED),
    ("(Arith_SubFOp $x, $x, $_), (Arith_ConstantOp (Zero $x))", FALSE),
    # Flags, and poison.
    (HALF.format('Wraps<"nuw">'), PROVED),
    (HALF.format('Wraps<"nsw">'), FALSE),
    (HALF.format("$_"), FALSE),
    ("(Arith_AddIOp $x, $y, $f), (Arith_AddIOp $y, $x, $f)", PROVED),
    ('(Arith_AddIOp $x, $y, $_), (Arith_AddIOp $y, $x, Wraps<"nsw">)', FALSE),
    (PLUS.format("-0.0", "$_"), PROVED),
    (PLUS.format("0.0", "$_"), FALSE),
    (PLUS.format("0.0", 'Fast<"nsz">'), PROVED),
    (LOOSE.format("$_"), "unproved: its result has the flag 'arcp'"),
    (LOOSE.format('Fast<"arcp">'), PROVED),
    ("(Arith_AndIOp I1:$x, $y), (SelectOp $x, $y, $x)", PROVED),
    ("(SelectOp $x, $y, $x), (Arith_AndIOp $x, $y)", FALSE),
    # Types and shapes.
    ("(Arith_AddIOp I1:$x, $y, $_), (Arith_XOrIOp $x, $y)", PROVED),
    ("(Arith_AddIOp $x, $y, $_), (Arith_XOrIOp $x, $y)", FALSE),
    (f"(Arith_XOrIOp I<200>:$x, $y), {X}", FALSE),
    (f"(Arith_XOrIOp Vector:$x, $y), {X}", FALSE),
    (f"{WIDER}, [(SameType $x, $y)]", PROVED),
    (WIDER, FALSE),
    ('(Arith_XOrIOp I8:$x, $x), (Arith_ConstantOp Int<"0">)', PROVED),
    ('(Arith_XOrIOp $x, $x), (Arith_ConstantOp Int<"0">)', FALSE),
    (f"(Arith_BitcastOp (Arith_BitcastOp $x)), {X}", FALSE),
    # Each order of an `either`, and each result that has a use.
    (f"(Arith_AndIOp (either (Arith_OrIOp $x, $y), $x)), {X}", PROVED),
    (f'(Arith_SubIOp (either $x, (ConstantLikeMatcher Int<"0">)), $_), {X}', FALSE),
    ("(Arith_SubIOp (either I8:$x, $y), $f), (Arith_SubIOp $x, $y, $f)", PROVED),
    (f"(SelectOp (either I8:$x, $c), $y), {X}", FALSE),
    (f'{SUM}, [(Holds<"$0.use_empty()"> $r__1)]', PROVED),
    (f'{SUM}, [(Holds<"$0.use_empty()"> $r__0)]', FALSE),
    (HIGH.format(1), PROVED),
    (HIGH.format(0), FALSE),
    (f'(Arith_XOrIOp $x, $y), {X}, [(Holds<"$0.hasOneUse()"> $y)]', FALSE),
    # C++ that cannot be read supports neither a proof nor a counterexample.
    (f"(Arith_AndIOp $x, $x), {X}, [(Secret $x)]", PROVED),
    (f"(Arith_AndIOp $x, $y), {X}, [(Secret $y)]", depends("'Secret', which is `isSecret($0)`")),
    ("(Arith_AndIOp $x, $x), (Twice $x)", depends("'Twice'")),
    (f"(Arith_AndIOp $x, $x), {X}, [], [(Twice $x)]", depends("'Twice'")),
    (f'(Arith_AndIOp (NativeCodeCall<"find($_self, $0)"> $y), $x), {X}', depends("`find(")),
    (
        f"(Arith_AndIOp $x, {CONSTANT}), (Arith_AndIOp $x, (Arith_ConstantOp (Twice $c)))",
        depends("'Twice'"),
    ),
    ("(Arith_AndIOp $x, $y), (Arith_XOrIOp $x, (Arith_ConstantOp (Twice $x)))", depends("'Twice'")),
    (
        f"(Arith_OrIOp I8:$x, {CONSTANT}), (Arith_AndIOp $x, (Arith_ConstantOp (Twice $c)))",
        FALSE,
    ),
    (PLUS.format("0.0", 'Fast<"reassoc">'), "unproved: "),
    (f"(Math_ExpOp (Math_LogOp F32:$x, $_), $_), {X}", "unproved: it depends on the function"),
    (f"(Tensor_CastOp $x), {X}", "out of scope: 'tensor.cast' is of another dialect"),
]


@pytest.fixture(scope="module")
def done(tmp_path_factory):
    source = tmp_path_factory.mktemp("drr") / "My.td"
    lines = [
        f"def P{i} : {'Pattern' if SUM in text else 'Pat'}<{text}>;\n"
        for i, (text, _) in enumerate(CASES)
    ]
    source.write_text(START + "".join(lines))
    return attempt("upraise-tblgen", "--prove", source)


@pytest.mark.parametrize("number", range(len(CASES)))
def test_the_verdict(done, number):
    text, verdict = CASES[number]
    assert f"P{number}: {verdict}" in done.stdout, f"{text}\n{done.stdout or done.stderr}"
    place = f"My.td:{START.count(chr(10)) + number + 1}:5: error: in 'P{number}': "
    assert (place in done.stderr) == verdict.startswith(("false", "unproved"))
    assert done.returncode == 1


def test_a_counterexample_is_one(done):
    x, y, z, source, result = map(
        int,
        re.search(
            r"'P1': .*\n"
            + "".join(rf"  \$?{n} = (-?\d+).*\n" for n in [*"xyz", "source", "result"]),
            done.stderr,
        ).groups(),
    )
    assert source == x ^ y ^ z != result == x


@pytest.mark.skipif(IS_MLIR_21, reason="a division has no such flag")
def test_an_exact_division_must_keep_its_flag(tmp_path):
    (source := tmp_path / "My.td").write_text(
        f"""{START}def Keeps : Pat<(Arith_DivUIOp I8:$x, $y, $e), (Arith_DivUIOp $x, $y, $e)>;
        def Adds : Pat<(Arith_DivUIOp I8:$x, $y, $_), (Arith_DivUIOp $x, $y, ConstUnitAttr)>;"""
    )
    report = attempt("upraise-tblgen", "--prove", source).stdout
    assert "Keeps: proved" in report
    assert "Adds: false" in report


def test_only_code_that_holds_is_written(tmp_path):
    (source := tmp_path / "My.td").write_text(
        f"""{START}def Good : Pat<{CASES[0][0]}>;
        def Open : Pat<(Arith_AndIOp $x, $x), (Twice $x)>;"""
    )
    flags = ["-gen-rewriters", "--prove", source, "-o", output := tmp_path / "My.inc"]
    assert attempt("upraise-tblgen", *flags).returncode == 1
    assert not output.exists()
    for allowing in ("--allow-unproved", "--only=Good"):
        assert attempt("upraise-tblgen", *flags, allowing).returncode == 0
        assert "struct Open " in output.read_text()
        output.unlink()
