"""Files in the torch dialect."""

import math
import re

import pytest
import torch
from eager import assert_agree
from torch import nn
from torch_mlir import fx

import upraise

PRELUDE = """
%none = torch.constant.none
%true = torch.constant.bool true
%zero = torch.constant.int 0
%one = torch.constant.int 1
%two = torch.constant.int 2
"""


@pytest.fixture
def compile_text(tmp_path):
    """V stands for a value tensor of four floats, and M for a mutable tensor."""

    def run(signature, body, *examples):
        text = f"func.func @main{signature} {{{PRELUDE}{body}\n}}"
        for short, type_ in {
            "V": "vtensor<[4],f32>",
            "M": "tensor<[4],f32>",
            "T": "tensor",
            "U": "vtensor",
            "I": "int",
        }.items():
            text = re.sub(rf"\b{short}\b", f"!torch.{type_}", text)
        (path := tmp_path / "model.mlir").write_text(text)
        return upraise.compile(path, examples or None)

    return run


@pytest.mark.parametrize("stage", ["raw", "torch"])
def test_what_torch_mlir_imports(stage, tmp_path):
    module = nn.Sequential(
        nn.Conv2d(2, 4, 3), nn.BatchNorm2d(4), nn.ReLU6(), nn.MaxPool2d(2), nn.Flatten(),
        nn.Linear(16, 8), nn.GELU("tanh"), nn.LayerNorm(8), nn.Softmax(-1),
    ).eval()  # fmt: skip
    shapes = [{0: torch.export.Dim("batch")}]
    imported = fx.export_and_import(
        module, torch.ones(2, 2, 6, 6), output_type=stage, dynamic_shapes=shapes
    )
    (path := tmp_path / "model.mlir").write_text(str(imported))
    compiled = upraise.compile(path)
    for batch in (1, 5):
        x = torch.randn(batch, 2, 6, 6)
        x[1:2, 0, 0, 0] = math.nan
        assert_agree(compiled, module, x)


def test_mutable_tensors(compile_text):
    body = """
    %v = torch.vtensor.literal(dense<[1.0, 0x7F800000, -2.5e-1, 3.0]> : tensor<4xf32>) : V
    %t = torch.copy.to_tensor %v : M
    %s = torch.aten.slice.Tensor %x, %zero, %one, %none, %two : M, I, I, !torch.none, I -> T
    %a = torch.aten.add_.Scalar %s, %two, %one : T, I, I -> T
    %b = torch.aten.mul_.Tensor %t, %x : M, M -> M
    %c = torch.copy.to_vtensor %t : V
    torch.overwrite.tensor.contents %v overwrites %t : V, M
    return %c, %t : V, M"""

    def function(x):
        v = torch.tensor([1, math.inf, -0.25, 3])
        x[1::2] += 2
        return v * x, v

    assert_agree(compile_text("(%x: M) -> (V, M)", body), function, torch.randn(4))


def test_an_argument_needs_a_rank_and_a_dtype_from_somewhere(compile_text):
    body = "%r = torch.aten.tanh %x : T -> T\nreturn %r : T"
    x = torch.randn(4)
    with pytest.raises(
        upraise.CompileError, match=r"mlir:1: .*argument 0 has an unknown rank and dtype"
    ):
        compile_text("(%x: T) -> T", body)
    assert_agree(compile_text("(%x: T) -> T", body, x), torch.tanh, x)
    assert_agree(compile_text("(%x: T {torch.type_bound = V}) -> T", body), torch.tanh, x)


def test_loops_and_branches(compile_text):
    body = """
    %l = torch.prim.Loop %two, %true, init(%x) {
    ^bb0(%i: I, %y: V):
      %z = torch.aten.add.Scalar %y, %i, %two : V, I, I -> V
      torch.prim.Loop.condition %true, iter(%z : V)
    } : (I, !torch.bool, V) -> V
    %c = torch.aten.Bool.Tensor %flag : !torch.vtensor<[],i1> -> !torch.bool
    %r = torch.prim.If %c -> (V) {
      torch.prim.If.yield %l : V
    } else {
      torch.prim.If.yield %x : V
    }
    return %r : V"""
    compiled = compile_text("(%x: V, %flag: !torch.vtensor<[],i1>) -> V", body)
    for flag in (True, False):
        assert_agree(compiled, lambda x, flag: x + 2 * flag, torch.randn(4), torch.tensor(flag))


def test_a_write_that_cannot_be_removed_is_explained(compile_text):
    body = """%c = torch.aten.Bool.Tensor %flag : !torch.vtensor<[],i1> -> !torch.bool
    torch.prim.If %c -> () {
      %a = torch.aten.relu_ %x : M -> M
      torch.prim.If.yield
    } else {
      torch.prim.If.yield
    }
    return %x : M"""
    with pytest.raises(upraise.CompileError) as caught:
        compile_text("(%x: M, %flag: !torch.vtensor<[],i1>) -> M", body)
    cause, line, advice = str(caught.value).splitlines()
    assert "model.mlir:9: unsupported by backend contract: a mutable tensor" in cause
    assert "torch.aten.relu_" in line
    assert "(!torch.tensor)" in advice and "(!torch.vtensor)" in advice


def test_unknown_operators_are_the_causes_and_their_unknown_ranks_are_not(compile_text):
    body = """%a = torch.operator "aten.foo"(%x) : (V) -> U
    %b = torch.aten.tanh %a : U -> U
    %c = torch.operator "torch.aten.bar"(%b) : (U) -> U
    %d = torch.tensor_static_info_cast %c : U to V
    return %d : V"""
    with pytest.raises(upraise.CompileError) as caught:
        compile_text("(%x: V) -> V", body)
    assert [line.split("/")[-1] for line in str(caught.value).splitlines()[::3]] == [
        "model.mlir:7: unsupported by backend contract: unimplemented operator 'aten.foo'",
        "model.mlir:9: unsupported by backend contract: unimplemented operator 'aten.bar'",
    ]


def test_an_operator_with_typed_results_calls_back(compile_text):
    body = '%a = torch.operator "torch.upraise_late.twice"(%x) : (V) -> V\nreturn %a : V'
    compiled, x = compile_text("(%x: V) -> V", body), torch.randn(4)
    assert compiled.report.callbacks == ["upraise_late.twice"]
    with pytest.raises(RuntimeError, match=r"'upraise_late\.twice', which is not registered"):
        compiled(x)
    library = torch.library.Library("upraise_late", "DEF")
    library.define("twice(Tensor x) -> Tensor")
    library.impl("twice", lambda x: x * 2, "CPU")
    assert torch.equal(compiled(x), x * 2)


def test_bad_text(compile_text):
    with pytest.raises(
        upraise.CompileError, match=r"(?s)not valid torch-dialect MLIR.*:7:.*undeclared"
    ):
        compile_text("() -> V", "return %nothing : V")
