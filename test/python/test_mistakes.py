"""What the errors of a first attempt say, and where they point."""

import dataclasses
import re
import runpy
import sys
import zipfile
from pathlib import Path

import pytest
import safetensors.torch
import torch
from causal_models import causal_model
from torch import nn
from torch.export import Dim

import upraise

N, X = Dim("n"), torch.ones(6, 4)
FOREIGN = re.compile(r"L\[|\b[su]\d+\b|<string>:1|<eval_with|/upraise/_|TORCH_LOGS")


def error_of(*args, **kwargs):
    with pytest.raises(upraise.CompileError) as caught:
        upraise.compile(*args, **kwargs)
    assert not FOREIGN.search(str(caught.value))
    return str(caught.value)


COMPILING_LINE = f"{__file__}:{error_of.__code__.co_firstlineno + 2}: "
LINEAR = nn.Linear(4, 3)


@pytest.mark.parametrize(
    ("function", "shape", "parts"),
    [
        (lambda x: LINEAR(x), {1: N}, ["fixes the size n,", "Take it out"]),
        (lambda x: x.view(len(x), 2, 2), {0: Dim.DYNAMIC}, ["the size x.shape[0],", "len(x)"]),
        (lambda x: x + torch.ones(9, 4)[: x.shape[0]], {0: N}, ["n <= 9", "Dim('n', max=9)"]),
        (lambda x: x @ x, {0: N, 1: Dim.AUTO}, ["[n, x.shape[1]]", "(x: float32[6, 4])"]),
        (lambda x: x * {6: 1}[x.shape[0]], {0: N}, ["needs a plain int"]),
        (lambda x: torch.cond(x.any(), lambda: x + 1, lambda: x > 1), None, ["same dtype"]),
        (lambda x: x.numpy(), None, ["outside PyTorch", "custom_op"]),
        (lambda x: x if x.any() else -x, None, ["depends on the values", "torch.where"]),
    ],
)
def test_a_fault_in_the_model_is_at_its_line(function, shape, parts):
    error = error_of(function, X, dynamic_shapes=[shape])
    assert error.startswith(f"{__file__}:{function.__code__.co_firstlineno}: ")
    assert all(part in error for part in parts), error


def test_sizes_that_must_be_equal_are_named_and_those_that_are_get_no_blame():
    def function(x, y):
        both = x + y
        return both + torch.ones(9, 4)[: x.shape[0]]

    line, n, m = function.__code__.co_firstlineno, Dim("n", max=9), Dim("m", max=9)
    error = error_of(function, (X, X), dynamic_shapes=[{0: n}, {0: m}])
    assert re.match(rf".*:{line + 1}: the model needs n == m,.*write m = n", error, re.S)
    error = error_of(function, (X, X), dynamic_shapes=[{0: N}, {0: N}])
    assert error.startswith(f"{__file__}:{line + 2}: the model needs n <= 9,")


@pytest.mark.parametrize(
    ("shapes", "message"),
    [
        ({"x": {0: N}}, "has an entry for 'x', but the example has only 'input'"),
        ([{0: N}, None], "has 2 entries for the example, which has 1: 'input'"),
        ([N], "for the tensor 'input'"),
        ([(N,)], "has rank 1 for 'input', whose shape is (6, 4)"),
        ([{2: N}], "has a dimension 2 for 'input'"),
        ([{0: "batch"}], "has 'batch' for input.shape[0]"),
        ([{0: Dim("b", max=4)}], "input.shape[0] is at most 4, but in the example it is 6"),
        ([{0: N - 1}], "has n - 1 for input.shape[0], which could be negative"),
        ([{0: 4 * N}], "input.shape[0] is 4*n, but in the example it is 6"),
        ([(N, N)], "input.shape[1] is n, but in the example it is 4, and input.shape[0] makes n 6"),
    ],
)
def test_wrong_dynamic_shapes(shapes, message):
    error = error_of(LINEAR, X, dynamic_shapes=shapes)
    assert error.startswith(f"{COMPILING_LINE}dynamic_shapes ")
    assert message in error


@dataclasses.dataclass
class Scores:
    values: torch.Tensor


def test_a_wrong_example_or_result():
    assert "parameters (input): too many positional" in error_of(LINEAR, (X, X))
    assert "input 'b[0]' has the type object" in error_of(lambda a, b: a, (X, [object()]))
    assert "register_dataclass(Scores)" in error_of(lambda x: Scores(x + 1), X)
    with pytest.raises(TypeError, match="in one tuple"):
        upraise.compile(torch.add, X, X)
    with pytest.raises(TypeError, match="load a state dict into its module"):
        upraise.compile(LINEAR.state_dict(), X)


def test_a_change_of_state_is_at_the_line_that_makes_it():
    class Running(nn.Module):
        def forward(self, x):
            y = x + getattr(self, "last", 0)
            self.last = y
            return y

    total = torch.zeros(())

    def appending(items):
        items.append(X)
        return items[0] + 1

    line = Running.forward.__code__.co_firstlineno + 2
    error = error_of(nn.Sequential(Running()), X)
    assert error.startswith(f"{__file__}:{line}: the model assigns to '0.last'")
    assert "depends on the values" in error_of(lambda x: x * total.add_(1).item(), X)
    line = appending.__code__.co_firstlineno + 1
    assert error_of(appending, ([X],)).startswith(f"{__file__}:{line}: the model changes its")


def test_a_fault_in_a_library_starts_at_the_users_line():
    first, _, second, advice = error_of(nn.Sequential(nn.Dropout()), X).splitlines()
    assert first.startswith(COMPILING_LINE)
    assert first.endswith("(in '0')")
    assert re.match(r" +which leads to .*dropout\.py:\d+: return F.dropout", second)
    assert "call .eval()" in advice


def test_a_causal_model_is_sent_to_the_decoder():
    model, ids = causal_model("llama", num_hidden_layers=1), torch.ones(1, 3, dtype=torch.int64)
    assert re.search("DynamicCache.*compile_decoder.*use_cache", error_of(model, ids), re.S)

    def in_training(ids):
        return model(ids, use_cache=False).logits

    model.model.layers[0].self_attn.train().attention_dropout = 0.5
    error = error_of(in_training, ids)
    assert error.startswith(f"{__file__}:{in_training.__code__.co_firstlineno + 1}: ")
    assert re.search(r"which leads to .*transformers", error)


@pytest.mark.parametrize(
    ("file", "code", "start"),
    [
        ("<string>", "f = lambda x: x.nonzero()", COMPILING_LINE),
        ("<string>", "def f(x):\n  return x if x.any() else -x", "<string>:2: "),
        ("<stdin>", "f = lambda x: x.nonzero()", "<stdin>:1: "),
    ],
    ids=["one line", "lines", "stdin"],
)
def test_code_without_a_file(file, code, start):
    exec(compile(code, file, "exec"), scope := {})
    assert error_of(scope["f"], X).startswith(start)


def save_torchscript(path):
    """The members of such an archive. Later releases of PyTorch write none."""
    with zipfile.ZipFile(path, "w") as archive:
        for name in ("data.pkl", "code/__torch__.py", "constants.pkl"):
            archive.writestr(f"m/{name}", "")


def save_onnx(path):
    """A ModelProto with its version, a graph that has only a name, and an operator set."""
    Path(path).write_bytes(b"\x08\x0a" + b"\x3a\x03\x12\x01g" + b"\x42\x02\x10\x15")


@pytest.mark.parametrize(
    ("name", "write", "message"),
    [
        ("m.onnx", save_onnx, "ONNX model.*torch.export.save"),
        ("m.bin", save_onnx, "ONNX model"),
        ("m.pt2", lambda path: torch.save(LINEAR.state_dict(), path), "load_state_dict"),
        ("m.pt", save_torchscript, "TorchScript"),
        ("m.safetensors", lambda path: safetensors.torch.save_file({"x": X}, path), "no graph"),
        ("absent.pt2", str, "no such file.*working directory"),
    ],
)
def test_a_file_of_another_kind(name, write, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(name)
    assert re.match(f"{name}: .*{message}", error_of(name), re.S)
    monkeypatch.setattr(sys, "argv", ["upraise", "compile", name, "-o", "out"])
    with pytest.raises(SystemExit, match=f"(?s)error: {name}: .*{message}"):
        runpy.run_module("upraise", run_name="__main__")
    assert not (tmp_path / "out").exists()
