"""upraise.compile against eager PyTorch."""

import copy
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
import transformers
from torch import nn

import upraise
from models import demo, zoo


class Lambda(nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, *args):
        return self.function(*args)


def compile_and_compare(module, make_inputs):
    compiled = upraise.compile(module.eval(), make_inputs())
    # Not the example, which a compiler could have folded in.
    inputs = make_inputs()
    with torch.no_grad():
        expected = module(*inputs)
    assert (compiled(*inputs) - expected).abs().max() <= 1e-5 * expected.abs().max()
    return compiled.report


def test_resnet18():
    module = zoo.RESNET18.build(False)
    # A fresh batch norm is nearly the identity, or zero.
    for layer in module.modules():
        if isinstance(layer, nn.BatchNorm2d):
            for tensor in (layer.weight, layer.bias, layer.running_mean, layer.running_var):
                tensor.data.uniform_(0.5, 1.5)
    report = compile_and_compare(module, lambda: (torch.randn(2, 3, 65, 49),))
    assert report.named_ops == {"up.relu": 17}


def test_minilm():
    report = compile_and_compare(zoo.MINILM.build(False), zoo.MINILM.make_inputs)
    assert report.named_ops == {"up.gelu": 6, "up.layer_norm": 13, "up.attention": 6}
    assert report.kernels < report.calls / 3


def test_grouped_and_depthwise_convolutions():
    module = nn.Sequential(
        nn.Conv2d(3, 12, 3, padding=1),
        nn.ReLU6(),
        nn.Conv2d(12, 12, 3, groups=12, stride=2),
        nn.Hardswish(),
        nn.Conv2d(12, 18, 2, groups=3),
        nn.AvgPool2d(2),
        nn.Flatten(2),
        nn.Conv1d(18, 5, 2),
        nn.LayerNorm([5, 8]),
    )
    compile_and_compare(module, lambda: (torch.randn(2, 3, 15, 15),))


class Stateful(nn.Module):
    def __init__(self):
        super().__init__()
        self.first, self.second = nn.Linear(4, 4), nn.Linear(4, 4)
        self.second.weight = self.first.weight
        self.unused = nn.Parameter(torch.ones(3))
        self.register_buffer("kept", torch.randn(4))
        self.register_buffer("passing", torch.randn(4, 2).T, persistent=False)
        self.plain = torch.randn(4)

    def forward(self, x):
        return self.second(self.first(x)) * self.kept + self.passing - self.plain


def test_each_kind_of_state_stays_outside_the_ir():
    module = Stateful()
    compile_and_compare(module, lambda: (torch.randn(4, 2).T,))
    exported = upraise._export.export(module, (torch.randn(2, 4),))
    assert "dense" not in exported.mlir
    assert exported.mlir.count("up.weight") == 6


def test_nested_inputs_and_outputs():
    def function(pair, scale):
        return {"sum": pair[0] + pair[1] * scale, "rest": (pair[0] > 0, None)}

    same = torch.randn(3)
    compiled = upraise.compile(Lambda(function), ([same, same], 2))
    pair = [torch.randn(3), torch.randn(3)]
    torch.testing.assert_close(compiled(pair, 2), function(pair, 2))
    with pytest.raises(ValueError, match="was compiled as 2, but is 3"):
        compiled(pair, 3)


def test_uint8_is_unsigned():
    def function(x):
        return x / 255, x * 0.5, x.sum(), x.abs(), x // 3, x % 7, x + x, x > 150, x.max()

    x = torch.tensor([200, 100, 255, 0], dtype=torch.uint8)
    torch.testing.assert_close(upraise.compile(Lambda(function), (x,))(x), function(x))


def test_a_pad_that_shifts():
    module = Lambda(lambda x: nn.functional.pad(x, (-2, 1, 1, -1), value=7.0))
    compile_and_compare(module, lambda: (torch.randn(3, 5),))


@pytest.fixture(scope="module")
def embedding():
    module = nn.Sequential(nn.Embedding(10, 64), nn.Linear(64, 64), nn.GELU(), nn.Linear(64, 4))
    return module, upraise.compile(module, (torch.zeros(50, dtype=torch.int64),))


def test_wrong_calls(embedding):
    _, compiled = embedding
    with pytest.raises(ValueError, match=r"'input' must have the shape \(50,\), but has \(4,\)"):
        compiled(torch.zeros(4, dtype=torch.int64))
    with pytest.raises(TypeError, match=r"'input' must be torch\.int64, but is torch\.float32"):
        compiled(torch.zeros(50))
    with pytest.raises(TypeError, match="'input' must be a tensor, but is list"):
        compiled([0] * 50)
    with pytest.raises(TypeError, match="do not nest as the example's did"):
        compiled()
    with pytest.raises(RuntimeError, match=r"\.py:\d+.*check failed: index out of range"):
        compiled(torch.full((50,), 10))
    with pytest.raises(TypeError, match="cannot be copied"):
        copy.deepcopy(compiled)


def test_concurrent_calls(embedding):
    module, compiled = embedding
    inputs = [torch.randint(10, (50,)) for _ in range(200)]
    with ThreadPoolExecutor(4) as pool:
        for tokens, result in zip(inputs, pool.map(compiled, inputs), strict=True):
            torch.testing.assert_close(result, module(tokens))


def test_the_demo_says_when_it_falls_back_to_random_weights(monkeypatch, capsys):
    def unreachable(name):
        raise OSError(name)

    monkeypatch.setattr(transformers.AutoModel, "from_pretrained", unreachable)
    assert demo.load(zoo.MINILM).model.config.hidden_size == 384
    assert (
        "the model hub is out of reach (OSError): using random weights" in capsys.readouterr().out
    )
