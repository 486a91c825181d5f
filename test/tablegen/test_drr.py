"""-gen-rewriters beside mlir-tblgen: the same flags, the same IR, and errors with a place."""

import os
import re
import shutil

import pytest

from fuzz.drr import compare, files
from support.tools import TESTS, attempt, run_tool

OPS = f"-I{compare.HERE}"


@pytest.fixture
def write(tmp_path):
    def write(text, name="My.td", start='include "Ops.td"\n'):
        (tmp_path / name).write_text(start + text)
        return tmp_path / name

    return write


def test_random_files_give_the_same_ir(tmp_path):
    fired = set()
    for options, stock, ours in compare.outputs(tmp_path, seeds=range(2), count=32):
        assert ours.splitlines() == stock.splitlines(), options
        assert "// fired" in ours, options
        fired |= {(options.split()[0], each) for each in re.findall(r"// fired (\d+)", ours)}
    assert len(fired) > 48, "too few of the 64 patterns were put to the test"


@pytest.mark.skipif(not shutil.which("g++"), reason="there is no g++")
def test_the_output_is_clean_with_gcc_and_needs_only_drr_h(tmp_path):
    compare.generate(tmp_path, [files.write(seed=2, count=12)[0]])
    (tmp_path / "Main.cpp").write_text(
        """#include "upraise/Match/Drr.h"
        #include "mlir/Bytecode/BytecodeOpInterface.h"
        #include "mlir/Interfaces/InferTypeOpInterface.h"
        #include <dialect-decls.inc>
        #include <enum-decls.inc>
        #define GET_OP_CLASSES
        #include <op-decls.inc>
        namespace mine::mlir {}
        namespace mine {
        bool said(const char *, bool);
        ::mlir::LogicalResult matchNum(::mlir::Operation *, ::mlir::Attribute &);
        ::mlir::LogicalResult matchFirst(::mlir::Operation *, ::mlir::Value &);
        ::mlir::Value wrap(::mlir::OpBuilder &, ::mlir::Location, ::mlir::Value);
        #include "ours/set.inc"
        }"""
    )
    (tmp_path / "ours").mkdir()
    (tmp_path / "set1.inc").rename(tmp_path / "ours/set.inc")
    includes = ["-isystem", compare.INCLUDE, "-isystem", tmp_path, f"-I{TESTS.parent}/include"]
    used = tmp_path / "used.d"
    compare.check(
        "g++",
        *compare.STRICT,
        *includes,
        "-fsyntax-only",
        "-MD",
        "-MF",
        used,
        tmp_path / "Main.cpp",
    )
    assert "mlir/Dialect/" not in used.read_text()


@pytest.mark.parametrize("dashes", ["-", "--"])
def test_the_flags_of_mlir_tblgen(write, tmp_path, dashes):
    included = write("def Always : Pat<(Neg $x), (Cast $x)>;", "More patterns.td", start="")
    source = write(
        'include "More patterns.td"\n#ifdef EXTRA\ndef Extra : Pat<(Cast $x), (Neg $x)>;\n#endif\n'
    )
    output, depfile = tmp_path / "My.inc", tmp_path / "My.d"
    flags = [f"{dashes}gen-rewriters", "-I", compare.HERE, source, "-o", output, "-d", depfile]
    flags += [f"{dashes}{flag}" for flag in ("write-if-changed", "no-warn-on-unused-template-args")]
    run_tool("upraise-tblgen", *flags)
    assert re.findall(r"^struct (\w+)", output.read_text(), re.MULTILINE) == ["Always"]
    target, _, sources = depfile.read_text().partition(":")
    assert target == str(output)
    assert str(included).replace(" ", r"\ ") in sources

    os.utime(output, (0, 0))
    run_tool("upraise-tblgen", *flags)
    assert output.stat().st_mtime == 0
    run_tool("upraise-tblgen", *flags, "-DEXTRA")
    assert "struct Extra " in output.read_text()


def test_a_header_is_found_in_the_working_directory(write, tmp_path, monkeypatch):
    shutil.copy(compare.HERE / "Ops.td", tmp_path)
    (tmp_path / "Ops.h").touch()
    source = write("def A : Pat<(Neg $x), (Cast $x)>;")
    monkeypatch.chdir(tmp_path)
    assert '#include "Ops.h"' in run_tool("upraise-tblgen", source)


def test_it_reads_stdin():
    text = 'include "Ops.td"\ndef : Pat<(Neg $x), (Cast $x)>;'
    assert "struct GeneratedConvert0 " in run_tool(
        "upraise-tblgen", "-gen-rewriters", OPS, text=text
    )


def test_the_name_of_a_new_variadic_is_passed_over(write):
    outputs = {
        run_tool(
            "upraise-tblgen",
            "-gen-rewriters",
            OPS,
            write(f"def A : Pat<(Sum $x, (variadic:$v $y)), (Sum $y, (variadic{name} $x))>;"),
        )
        for name in ("", ":$v", ":$w")
    }
    assert len(outputs) == 1


FAULTS = [
    ("Pat<(Add $x), (Neg $x)>", "'t.add' is given 1 argument(s), but takes 2: a, b"),
    ("Pat<(Neg $x), (Neg $y)>", "$y is not bound before it is used"),
    ("Pat<(Neg $x), (Neg $x), [(SameType $x, $y)]>", "$y is not bound before it is used"),
    ("Pat<(Neg:$x (Neg $x)), (Neg $x)>", "$x is bound twice"),
    ("Pat<(Neg I32Attr:$x), (Neg $x)>", "'a' is an operand, which I32Attr:$x cannot match"),
    ("Pat<(Num (Neg $x)), (Neg $x)>", "'value' is an attribute, which (Neg $x) cannot match"),
    ("Pat<(Num $n), (Neg $n)>", "$n is an attribute or a property, but a value is needed"),
    ("Pat<(Neg (variadic $x)), (Neg $x)>", "'a' is not variadic"),
    ("Pat<(Sum $x, (Neg $y)), (Neg $x)>", "'rest' is not always one operand"),
    ("Pat<(Sum $x, I32:$y), (Neg $x)>", "so 'I32' cannot constrain it"),
    ("Pat<(Neg (either $x)), (Neg $x)>", "'either' takes two operands"),
    ("Pat<(Split $x, $y), (Neg $x)>", "its results give 1 value(s), but 't.split' has 2"),
    ("Pat<(Neg $x), (Split $x, $x)>", "only some results of 'Split' would replace the root"),
    ("Pat<(Neg (Split:$s $x, $y)), (Neg $s__2)>", "$s has 2 value(s), so there is no $s__2"),
    ("Pat<(Neg (Split:$s__1 $x, $y)), (Neg $x)>", "$s__1 has an index, so it cannot be bound here"),
    ("Pat<(Neg $x), (Cast $x, (returnType $x))>", "takes no 'returnType'"),
    ("Pat<(Neg $x), (location $x)>", "'location' can only follow the arguments of a new op"),
    ("Pat<(MatchFirst $x), (Neg $x)>", "the source must start with an op"),
    ("Pat<(Neg (TypeOf $x)), (Neg $x)>", "'TypeOf' must use $_self"),
    ('Pat<(Neg $x), (Neg (Say<"a">))>', "returns nothing, but a value is needed"),
    ("Pat<(Neg $x), (Neg 1)>", "'1' cannot be an argument"),
    ("Pat<(Neg $x), (I32 $x)>", "'I32' is not an op, a NativeCodeCall or a directive"),
    ("Pat<(Neg $x), (Neg $x), [(Neg $x)]>", "does not start with a constraint"),
    ("Pat<(Neg $x), (Neg $x), [(SameType $x)]>", "$1 stands for nothing"),
    ("Pat<(Neg $x), (Neg $x), [], [], (addBenefit $x)>", "'addBenefit' takes one integer"),
]


@pytest.mark.parametrize(("pattern", "message"), FAULTS)
def test_an_error_has_its_place_and_leaves_no_file(write, tmp_path, pattern, message):
    source = write(f"def Bad : {pattern};")
    done = attempt("upraise-tblgen", "-gen-rewriters", OPS, source, "-o", tmp_path / "My.inc")
    assert done.returncode == 1
    assert re.search(rf"My.td:2:5: error: in 'Bad': .*{re.escape(message)}", done.stderr), (
        done.stderr
    )
    assert not (tmp_path / "My.inc").exists()


@pytest.mark.parametrize(
    ("first", "second", "is_shadowed"),
    [
        ("(Add $x, $y)", "(Add $x, I32:$y)", True),
        ("(Add $x, I32:$y)", "(Add $x, $y)", False),
        ("(Add $x, $x)", "(Add $x, $y)", False),
        ("(Add (either (Neg $x), $y))", "(Add $y, (Neg $x))", True),
        ("(Add (Neg $x), $y)", "(Add $y, (Neg $x))", False),
        # More ops make a higher benefit.
        ("(Add $x, $y)", "(Add $x, (Neg $y))", False),
    ],
)
def test_a_pattern_that_can_never_fire_is_reported(write, first, second, is_shadowed):
    source = write(f"def A : Pat<{first}, (Neg $x)>;\ndef B : Pat<{second}, (Cast $x)>;")
    done = attempt("upraise-tblgen", "-gen-rewriters", OPS, source)
    assert done.returncode == 0
    assert ("My.td:3:5: warning: in 'B': it is shadowed by 'A'" in done.stderr) == is_shadowed
    assert ("warning" in done.stderr) == is_shadowed


def test_patterns_share_the_tests_of_one_dag(write):
    source = write(
        "def A : Pat<(Add (Neg $x), (Cast $y)), (Neg $x)>;\n"
        "def B : Pat<(Add (Neg $x), (Num $n)), (Neg $x), [(OneUse:$x)]>;"
    )
    picture = run_tool("upraise-tblgen", OPS, source, "--emit=dot")
    assert [picture.count(f"'t.{op}'") for op in ("add", "neg", "cast", "num")] == [1] * 4
    assert all(f'"{name}", style=filled' in picture for name in "AB")
    assert "OneUse" in picture
    assert "DRR patterns: 2" in run_tool("upraise-tblgen", OPS, source, "--emit=stats")


def test_only_why_not_takes_patterns_at_run_time(write):
    source = write("def A : Pat<(Neg $x), (Cast $x)>;")
    done = attempt("upraise-opt", f"--up-raise=rules={source} include={compare.HERE}", text="")
    assert done.returncode == 1
    assert re.search("My.td:2:5: error: in 'A': it is a DRR pattern.*-gen-rewriters", done.stderr)


MODULE = """func.func @f(%a: i32, %b: i32, %wide: i64) {
  %n = "t.num"() <{value = 3 : i32}> : () -> i32
  %neg = "t.neg"(%a) : (i32) -> i32
  %add = "t.add"(%neg, %n) : (i32, i32) -> i32
  %sum = "t.sum"(%wide, %a, %b) : (i64, i32, i32) -> i32
  return
}"""


@pytest.mark.parametrize(
    ("source", "conditions", "said"),
    [
        ("(Add (Neg $x), (Num $n))", "", "4:10: remark: 'A' matches, but DRR is applied only"),
        ("(Add (Num $n), (Neg $x))", "", "3:10: note: expected 't.num', but found 't.neg'"),
        ("(Add (either (Num $n), (Neg $x)))", "", "4:10: remark: 'A' matches"),
        ("(Add (Neg I64:$x), $y)", "", "note: expected I64, but found i32"),
        (
            '(Add $x, (Num ConstantAttr<I32Attr, "4">))',
            "",
            "2:8: note: expected ConstantAttr<4>, but found 3 : i32",
        ),
        ("(Add $x, $x)", "", "4:10: note: expected each $x to be the same"),
        ("(Sum $x, (variadic $y))", "", "note: expected 1 operand(s) in 'rest', but found 2"),
        ("(Sum $x, (variadic $y, $z))", "(Alike $x, $y)", "5:10: note: expected Alike to hold"),
        ("(Sum $x, (variadic $y, $z))", "(Alike $y, $z)", "'A' matches, but DRR is applied only"),
        ("(Neg $x)", "(Secret $x)", "'A' matches, but the C++ of 'Secret' has not been run"),
    ],
)
def test_why_not(write, source, conditions, said):
    file = write(
        f"""def Alike : Constraint<CPred<"$0.getType() == $1.getType()">>;
        def Secret : Constraint<CPred<"isSecret($0)">>;
        def A : Pat<{source}, (Neg $x), [{conditions}]>;"""
    )
    options = f"--up-raise=rules={file} include={compare.HERE} shipped=false why-not=A"
    done = attempt("upraise-opt", "--allow-unregistered-dialect", options, text=MODULE)
    assert done.returncode == 0
    assert said in done.stderr
    assert "My.td:4:13: note: the rule is here" in done.stderr


@pytest.mark.parametrize("order", [1, -1])
def test_each_output_has_both_kinds(write, order):
    includes = ['include "upraise/Algebra.td"\n', 'include "mlir/IR/PatternBase.td"\n']
    source = write(
        "def Old : Pat<(SelectOp $c, $x, $x), (replaceWithValue $x)>;\n"
        "def New : Rule<(subi (addi $a, $b), $b), (same $a)>;",
        start="".join(includes[::order]),
    )
    for flag in ("-gen-rewriters", "--emit=cpp", "--emit=dot", "--emit=catalogue", "--prove"):
        output = run_tool("upraise-tblgen", source, flag)
        assert re.search(r"\bOld\b", output), flag
        assert re.search(r"\bNew\b", output), flag
