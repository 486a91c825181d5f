"""Weights that are tensor subclasses, and the other forms in which torchao leaves a model."""

import subprocess
import sys

import pytest
import torch
from eager import Holding, assert_agree
from torch.utils import _pytree as pytree
from torchao import quantization as ao
from torchao.quantization.pt2e.quantize_pt2e import convert_pt2e, prepare_pt2e
from torchao.quantization.pt2e.quantizer import x86_inductor_quantizer as x86

import upraise

RECIPES = {
    "int8 weights": ao.Int8WeightOnlyConfig(),
    "int8 dynamic": ao.Int8DynamicActivationInt8WeightConfig(),
    "int4 weights": ao.IntxWeightOnlyConfig(torch.int4, ao.PerGroup(32)),
    "int4 dynamic": ao.Int8DynamicActivationIntxWeightConfig(torch.int4, ao.PerGroup(32)),
}
ROWS = [{0: torch.export.Dim("rows", max=64)}]
BF16 = {"atol": 2e-2, "rtol": 2e-2}


@pytest.fixture(autouse=True)
def for_inference():
    torch._dynamo.reset()
    with torch.no_grad():
        yield


def quantized(recipe, dtype=torch.float32):
    model = torch.nn.Sequential(torch.nn.Linear(64, 24), torch.nn.ReLU()).to(dtype).eval()
    ao.quantize_(model, RECIPES[recipe])
    return model


def strictly(model, **options):
    return torch.compile(model, backend="upraise", options={"strict": True, **options})


@pytest.mark.parametrize("recipe", RECIPES)
def test_each_recipe_compiles(recipe):
    model = quantized(recipe)
    compiled = upraise.compile(model, (torch.ones(3, 64),))
    assert not compiled.report.callbacks
    assert_agree(compiled, model, torch.randn(3, 64))


def test_with_a_dynamic_size_in_bf16():
    model, x = quantized("int8 dynamic", torch.bfloat16), torch.randn(5, 64).bfloat16()
    compiled = upraise.compile(model, (x[:3],), dynamic_shapes=ROWS)
    for rows in (5, 1):
        assert_agree(compiled, model, x[:rows], **BF16)


@pytest.mark.parametrize("recipe, freeze", [("int8 weights", False), ("int4 weights", True)])
def test_torch_compile_follows_the_inner_tensors(recipe, freeze):
    model = quantized(recipe)
    compiled = strictly(model, freeze=freeze)
    for rows in (3, 5):
        assert_agree(compiled, model, torch.randn(rows, 64))
    model[0].weight.scale.mul_(2)
    assert_agree(compiled, model, torch.randn(7, 64))
    model[0].weight = quantized(recipe)[0].weight
    assert_agree(compiled, model, torch.randn(7, 64))


def test_a_program_and_its_file_compile(tmp_path):
    model, x, path = quantized("int4 dynamic"), torch.randn(3, 64), tmp_path / "model.pt2"
    program = torch.export.export(model, (x,))
    torch.export.save(program, path)
    for each in (program, path):
        assert_agree(upraise.compile(each), model, x)
    command = [sys.executable, "-m", "upraise", "compile", path, "-o", tmp_path]
    subprocess.run(command, check=True)
    floats = 4 * sum(each.numel() for each in model.parameters())
    assert (tmp_path / "model.weights").stat().st_size < floats / 2


def test_the_result_of_convert_pt2e_compiles(tmp_path):
    model = torch.nn.Sequential(torch.nn.Conv2d(3, 8, 3), torch.nn.ReLU()).eval()
    x, path = torch.randn(2, 3, 8, 8), tmp_path / "model.pt2"
    quantizer = x86.X86InductorQuantizer()
    quantizer.set_global(x86.get_default_x86_inductor_quantization_config())
    observed = prepare_pt2e(torch.export.export(model, (x,)).module(), quantizer)
    observed(x)
    converted = convert_pt2e(observed)
    assert_agree(upraise.compile(converted, (x,)), converted, x)
    torch.export.save(torch.export.export(converted, (x,)), path)
    assert_agree(upraise.compile(path), converted, x)


class Scaled(torch.Tensor):
    """`elements * factor`. It knows only what reaches `__torch_dispatch__` in eager."""

    def __new__(cls, elements, factor):
        return cls._make_wrapper_subclass(cls, elements.shape, dtype=elements.dtype)

    def __init__(self, elements, factor):
        self.elements, self.factor = elements, factor

    def __repr__(self):
        return f"Scaled({self.factor})"

    def __tensor_flatten__(self):
        return ["elements"], self.factor

    @staticmethod
    def __tensor_unflatten__(inner, factor, _shape, _strides):
        return Scaled(inner["elements"], factor)

    @classmethod
    def __torch_dispatch__(cls, op, _types, args, kwargs=None):
        aten = torch.ops.aten
        assert op is not aten.linear.default
        if op in (aten.detach.default, aten.t.default, aten.neg.default):
            return Scaled(op(args[0].elements), args[0].factor)
        if op is aten.mul_.Tensor:
            args[0].elements.mul_(args[1])
            return args[0]
        return op(
            *pytree.tree_map_only(Scaled, lambda x: x.elements * x.factor, args), **kwargs or {}
        )


def projecting(weight):
    return Holding(lambda self, x: torch.nn.functional.linear(x, self.weight), weight=weight)


@pytest.mark.parametrize("door", [upraise.compile, lambda model, _: strictly(model, freeze=True)])
def test_any_subclass_may_nest_and_the_cache_tells_them_apart(door):
    elements, x = torch.randn(4, 8), torch.randn(3, 8)
    for factor in (2.0, 3.0):
        model = projecting(Scaled(Scaled(elements, factor), 5.0))
        torch.testing.assert_close(door(model, (x,))(x), x @ (elements * factor * 5).T)


def test_torch_compile_takes_a_subclass_whose_size_varies():
    compiled = strictly(lambda x: x.sin() + 1)
    for rows in (3, 5, 7):
        elements = torch.randn(rows, 8)
        torch.testing.assert_close(compiled(Scaled(elements, 2.0)), (elements * 2).sin() + 1)


def test_a_result_that_is_a_subclass_stays_in_eager():
    x = Scaled(torch.randn(4), 2.0)
    with pytest.warns(UserWarning, match="runs in eager.*a result that is a Scaled"):
        y = torch.compile(lambda x: -x, backend="upraise")(x)
    torch.testing.assert_close((y.elements, y.factor), (-x.elements, 2.0))


def test_a_write_to_a_subclass_is_refused():
    def step(self, x):
        return x + self.weight.mul_(2)

    model = Holding(step, weight=Scaled(torch.ones(4), 1.0))
    line = step.__code__.co_firstlineno + 1
    with pytest.raises(
        upraise.CompileError,
        match=rf"subclasses.py:{line}: .*'aten.mul_' writes to a tensor subclass",
    ):
        upraise.compile(model, (torch.ones(4),))
    assert model.weight.elements.sum() == 4


def test_an_inner_tensor_of_a_rare_dtype_is_named():
    weight = Scaled(torch.ones(4, 8), 1.0)
    program = torch.export.export(projecting(weight), (torch.ones(3, 8),))
    program.state_dict["weight"].elements = torch.ones(4, 8, dtype=torch.float8_e4m3fn)
    with pytest.raises(
        upraise.CompileError, match=r"weight 'weight.elements' is a .*float8_e4m3fn"
    ):
        upraise.compile(program)
