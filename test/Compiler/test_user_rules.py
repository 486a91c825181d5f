"""The user's own rules for fusion and kernels, and the C functions that rules call."""

import re
import subprocess

import numpy as np
import pytest

from support.layers import Network
from support.runtime import Model
from support.tools import TESTS, attempt, report

ROOT = TESTS.parent
HEAD = 'include "upraise/Algebra.td"\ninclude "lower/Backend.td"\n'
MERGE = "def Mine : Rule<(GroupOf<{1}Kind>:$b (Group<{0}Kind>:$a)), (group {2}Kind, $a, $b)>;"


@pytest.fixture
def given(tmp_path):
    """From the text of rules, whose first line is the third of the file, and of C to the flags."""

    def given(rules, c=None):
        (tmp_path / "Mine.td").write_text(HEAD + rules)
        (tmp_path / "mine.c").write_text(f"#include <stdint.h>\n{c}")
        return [f"--rules={tmp_path}/Mine.td", *([f"--link={tmp_path}/mine.c"] if c else [])]

    return given


@pytest.fixture
def error_of(tmp_path):
    def error_of(net, result, *flags):
        done = attempt(
            "upraise-compile", "-", "-o", tmp_path / "model.so", *flags, text=net.mlir(result)
        )
        assert done.returncode == 1, done.stderr
        assert not (tmp_path / "model.so").exists()
        return done.stderr

    return error_of


def in_the_manual(name):
    blocks = re.findall(
        r"```tablegen\n(.*?)```", (ROOT / "docs/lowering.md").read_text(), re.DOTALL
    )
    return next(block for block in blocks if f"def {name} " in block)


def tanh(net, x):
    return net.emit(f"math.tanh {x.name} : TYPE", np.tanh(x.data), x.dynamic)


def test_a_kernel_rule_goes_before_the_shipped_ones(given):
    net, flags = Network(), given(in_the_manual("Direct"))
    y = net.conv(net.conv(net.input(1, 16, 18, 18), 16, 3), 16, 3)
    model = net.check(y, *flags, roundings=200)
    assert model.kernels == ["winograd", "tile"]
    assert model.report["lowered"]["Direct"] == 1


def test_a_kernel_may_be_a_string(given):
    net = Network()
    rules = 'def Mine : Rule<(Up_GroupOp "contraction", (attr "kernel", absent), etc), (kernel "tile", 3, 0)>;'
    assert net.check(net.linear(net.input(5, 9), 200), *given(rules)).report["lowered"]["Mine"] == 1


def test_fusion_rules_keep_ops_apart_and_merge_them(given):
    net = Network()
    x = net.relu(net.input(7, 9, dynamic=(0,)))
    y = net.apply("add", tanh(net, net.linear(x, 9)), x)
    assert net.check(y).kernels == ["loops", "tile"]
    model = net.check(y, *given(in_the_manual("Recompute")))
    assert model.kernels == ["tile", "loops", "loops"]
    assert {"StartTanh", "LoopsForTanh", "Recompute"} <= set(model.report["lowered"])


def test_the_shipped_rules_for_anchors_and_kernels_work_as_a_users(given):
    net = Network()
    y = net.softmax(net.conv(net.input(1, 3, 6, 6), 4, 3))
    for name in ("fuse/Anchors", "lower/Kernels"):
        assert net.check(y, *given(f'include "{name}.td"')).kernels[:1] == ["tile"]


def test_a_guard_of_the_back_end_holds_inside_a_loop(given):
    rules = """def Mine : Rule<(where (Group<contractionKind>:$g), (hasRowsAtMost 2, $g)),
                               (kernel product_loops)>;"""
    model = Model(
        """!t = tensor<2x2xf32>
        func.func @main(%x: !t, %n: index) -> !t {
          %c0 = arith.constant 0 : index
          %c1 = arith.constant 1 : index
          %r = scf.for %i = %c0 to %n step %c1 iter_args(%a = %x) -> !t {
            %b = linalg.matmul ins(%a, %x : !t, !t) outs(%x : !t) -> !t
            scf.yield %b : !t
          }
          return %r : !t }""",
        (),
        *given(rules),
    )
    x = np.arange(4, dtype=np.float32).reshape(2, 2)
    np.testing.assert_array_equal(model(x, np.array(2))[0], (x @ x + x) @ x + x)
    assert "product_loops" in model.kernels


def test_each_guard_of_the_back_end_takes_any_value(given):
    """None may crash, and each must be lent to the user's rules."""
    declared = re.findall(
        r"(?:foreach name = \[([^]]*)\] in\s+def name|def (\w+)) : \w+Guard<\[([^]]*)\]>",
        (ROOT / "patterns/fuse/Groups.td").read_text(),
    )
    guards = []
    for names, name, takes in declared:
        spelt = takes.replace("aString", '"k"').replace("anInteger", "2")
        for order in ("ab", "ba"):
            arguments = spelt.replace("aValue", "${}").format(*order)
            guards += [f"({each} {arguments})" for each in re.findall(r"\w+", names + name)]
    assert len(guards) > 40
    pair = "(oneOf (Up_GroupOp:$b $_, (anyOperand $a)), (GenericOp:$b (anyOperand $a)))"
    rules = "def : FirstRuleWins;\n" + "".join(
        f"def R{i} : Rule<(where {pair}, {guard}, (less (rank $b), -{i + 1})), (group mapKind, $b)>;\n"
        for i, guard in enumerate(guards)
    )
    net = Network()
    net.check(
        net.softmax(net.relu(net.max_pool(net.conv(net.pad(net.input(1, 3, 6, 6), 1), 4, 3), 2))),
        *given(rules),
    )


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        (
            'def Mine : Rule<(Group<rowsKind>), (kernel "tlie", 2)>;',
            "there is no kernel called 'tlie'; choose from tile, ",
        ),
        (
            'def Mine : Rule<(Group<rowsKind>), (kernel "tile", 2)>;',
            "the kernel 'tile' takes 2 parameter(s)",
        ),
        (
            'def Mine : Rule<(Group<rowsKind>), (kernel "tile", 0, 0)>;',
            "parameter 1 of the kernel 'tile' is one of 1, 2, 3, 4",
        ),
        (
            "def Mine : Rule<(Group<contractionKind>), (kernel winograd)>;",
            "the kernel 'winograd' cannot build this group of the kind 'contraction'",
        ),
        (
            "def Mine : Rule<(Group<contractionKind>), (kernel external)>;",
            "the kernel 'external' cannot build this group",
        ),
        (
            MERGE.format("contraction", "contraction", "contraction"),
            "a group can have only one anchor",
        ),
        (MERGE.format("contraction", "map", "map"), "the ops of this group do not fit its kind"),
        (
            MERGE.format("map", "contraction", "contraction"),
            "it computes an operand that the kernel takes packed",
        ),
        (
            MERGE.format("contraction", "map", "window"),
            "a group with an anchor has its kernel by now, and must keep its kind",
        ),
        (
            "def Mine : Rule<(Group<mapKind>), (group mapKind)>;",
            "it names a GroupKind or a guard of the back end, so its result must be",
        ),
        (
            'def Mine : Rule<(Up_GroupOp "wave", (attr "kernel", absent), etc), (kernel loops)>;\ndef Wave : Rule<(sin $x), (group "wave")>;',
            "the groups that 'Wave' makes are inlined after raising",
        ),
    ],
)
def test_a_fault_is_reported_at_the_rule(given, error_of, rules, message):
    net = Network()
    y = net.relu(net.linear(net.matmul(net.input(4, 5), net.relu(net.input(5, 6))), 7))
    assert f"Mine.td:3:5: error: in 'Mine': {message}" in error_of(net, y, *given(rules))


def test_an_epilogue_must_work_element_by_element(given, error_of):
    net = Network()
    y = net.pad(net.conv(net.input(1, 2, 5, 5), 3, 1), 1)
    said = error_of(net, y, *given(MERGE.format("contraction", "splice", "contraction")))
    assert (
        "Mine.td:3:5: error: in 'Mine': the ops after the anchor do not work element by element"
        in said
    )
    assert re.search(r"<stdin>:\d+:\d+: note: it has matched here", said)


@pytest.mark.parametrize(
    ("producer", "consumer", "merged"),
    [
        ("loops", "contraction", "contraction"),
        ("contraction", "loops", "contraction"),
        ("map", "window", "window"),
        ("window", "move", "window"),
        ("loops", "map", "loops"),
        ("loops", "rows", "rows"),
        ("rows", "loops", "rows"),
        ("splice", "loops", "loops"),
    ],
)
def test_a_merge_without_guards_is_right_or_refused(given, error_of, producer, consumer, merged):
    def summed(x):
        zeros = net.emit("arith.constant dense<0.0> : TYPE", x.data[0])
        operands = f"ins({x.name} : {x.type}) outs({zeros.name} : TYPE)"
        return net.emit(
            f"linalg.reduce {{ arith.addf }} {operands} dimensions = [0]", x.data.sum(0)
        )

    net, flags = Network(), given(MERGE.format(producer, consumer, merged))
    x = net.unpad(net.depthwise(net.relu(net.input(2, 3, 9, 9)), 3), 1)
    x = summed(summed(net.pad(x, 1)))
    y = net.apply("add", summed(net.linear(x, 7)), summed(net.softmax(x)))
    if producer in ("contraction", "rows"):
        assert "in 'Mine': a reduction cannot follow an anchor" in error_of(net, y, *flags)
    else:
        assert "Mine" in net.check(y, *flags).report["lowered"]


def test_a_kind_of_ones_own_needs_a_kernel(given, error_of):
    net = Network()
    rules = 'def own : GroupKind<"own">;\ndef Mine : Rule<(GenericOp:$op etc), (group own, $op)>;'
    said = error_of(net, net.relu(net.input(4)), *given(rules))
    assert re.search(
        r"<stdin>:2:\d+: error: no rule chooses a kernel for this group of the kind 'own'", said
    )


# Its symbol is also the name of a kernel.
PRODUCT = """def Product : CFunction<"tile", "f32[Mk], f32[nk] -> f32[Mn]", (ins $x, $w, $k),
  (tanh (reduce addf, (mulf $x, $w), $k, 0))>;"""
PRODUCT_C = """#include <math.h>
int tile(const float *x, const float *w, float *y, int64_t m, int64_t k, int64_t n, int64_t thread, int64_t threads) {
  for (int64_t at = thread; at < m * n; at += threads) {
    double sum = 0;
    for (int64_t i = 0; i < k; ++i)
      sum += x[at / n * k + i] * w[at % n * k + i];
    y[at] = tanh(sum);
  }
  return x[0] == 1234;
}"""


def product():
    net = Network()
    return net, tanh(net, net.linear(net.linear(net.input(6, 5, dynamic=(0,)), 7), 3))


def test_a_c_function_gets_its_operands_as_its_signature_says(given):
    """The weight is transposed at load, and each call of the function has its own sizes."""
    net, y = product()
    model = net.check(net.linear(tanh(net, net.linear(y, 9)), 4), *given(PRODUCT, PRODUCT_C))
    assert model.kernels == ["tile", "external", "external", "tile"]


def test_it_is_called_only_where_its_signature_fits(given):
    net, flags = Network(), given(PRODUCT, PRODUCT_C)
    assert (
        net.check(tanh(net, net.matmul(net.input(2, 3, 3), net.input(2, 3, 3))), *flags).kernels[-1]
        == "dots"
    )
    net, y = product()
    assert "tile" not in report(net.mlir(y).replace("f32", "f64"), *flags)["named_ops"]


def test_it_gets_broadcasts_constants_and_images_dense(given):
    rules = 'def Axpy : CFunction<"axpy", "f32[M], f32[M], f32[] -> f32[M]", (ins $x, $y, $a), (mulf (subf $x, $y), $a)>;'
    c = """int axpy(const float *x, const float *y, const float *a, float *z, int64_t n, int64_t thread, int64_t threads) {
      for (int64_t i = 0; i < n && thread == 0; ++i) z[i] = (x[i] - y[i]) * *a;
      return 0; }"""
    net = Network()
    x = net.per_channel("sub", net.relu(net.conv(net.input(2, 3, 6, 5), 20, 2)))
    y = net.apply(
        "mul", x, net.emit("arith.constant dense<0.5> : TYPE", np.full(x.data.shape, 0.5))
    )
    assert "external" in net.check(net.conv(y, 4, 1), *given(rules, c)).kernels
    # Here its scalar would vary.
    assert "external" not in net.check(net.apply("mul", x, x), *given(rules, c)).kernels


def test_it_may_work_on_rows(given):
    rules = """def Centre : CFunction<"centre", "f32[Mn] -> f32[Mn]", (ins $x, $n), (subf $x, (reduce addf, $x, $n, 0))>;"""
    c = """int centre(const float *x, float *y, int64_t m, int64_t n, int64_t thread, int64_t threads) {
      for (int64_t row = thread; row < m; row += threads) {
        float sum = 0;
        for (int64_t i = 0; i < n; ++i) sum += x[row * n + i];
        for (int64_t i = 0; i < n; ++i) y[row * n + i] = x[row * n + i] - sum;
      }
      return 0; }"""
    for axis, is_called in [(1, True), (0, False)]:
        net = Network()
        x = net.input(4, 4)
        zeros = net.emit("arith.constant dense<0.0> : TYPE", np.zeros(4))
        text = f"linalg.reduce {{ arith.addf }} ins({x.name} : {x.type}) outs({zeros.name} : TYPE) dimensions = [{axis}]"
        sums, empty = net.emit(text, x.data.sum(axis)), net.emit("tensor.empty() : TYPE", x.data)
        text = f"linalg.broadcast ins({sums.name} : {sums.type}) outs({empty.name} : TYPE) dimensions = [{axis}]"
        y = net.apply(
            "sub", x, net.emit(text, np.broadcast_to(x.data.sum(axis, keepdims=True), (4, 4)))
        )
        assert ("external" in net.check(y, *given(rules, c)).kernels) == is_called


def test_its_failure_fails_the_run(given):
    net = Network()
    model = net.compile(tanh(net, net.linear(net.input(2, 3), 4)), *given(PRODUCT, PRODUCT_C))
    with pytest.raises(
        RuntimeError,
        match=r"<stdin>:\d+:\d+: check failed: the C function 'tile' has returned an error",
    ):
        model(np.full((2, 3), 1234, np.float32))


def test_an_object_or_an_archive_may_have_it(given, tmp_path):
    rules, _ = given(PRODUCT, PRODUCT_C)
    subprocess.run(
        "clang-22 -fPIC -c mine.c && ar rcs mine.a mine.o", shell=True, cwd=tmp_path, check=True
    )
    net, y = product()
    for name in ("mine.o", "mine.a"):
        assert "external" in net.check(y, rules, f"--link={tmp_path / name}").kernels


@pytest.mark.parametrize(
    ("c", "more", "message"),
    [
        (
            None,
            [],
            r"<stdin>:\d+:\d+: error: a rule hands this to 'tile', which no linked file defines",
        ),
        (
            "static int tile(void) { return 0; }",
            [],
            r"<stdin>:\d+:\d+: error: a rule hands this to 'tile'",
        ),
        (
            "int tile(void) { return x; }",
            [],
            r"mine.c: it does not compile:\n.*mine.c:2:25: error: use of undeclared identifier 'x'",
        ),
        ("int other(void); int tile(void) { return other(); }", [], r"undefined symbol: other"),
        (PRODUCT_C, ["--link=absent.c"], r"cannot link absent.c: there is no such file"),
        (PRODUCT_C, [f"--link={__file__}"], r"rules.py: it is no .c file, object file or archive"),
    ],
)
def test_faulty_code_is_reported(given, error_of, c, more, message):
    assert re.search(message, error_of(*product(), *given(PRODUCT, c), *more))
