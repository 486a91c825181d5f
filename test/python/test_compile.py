"""upraise.compile against eager PyTorch."""

import gc
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
import transformers
from eager import check
from torch import nn

import upraise
from models import demo, zoo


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
    module = zoo.MINILM.build(False)
    report = compile_and_compare(module, zoo.MINILM.make_inputs)
    assert report.named_ops == {"up.gelu": 6, "up.layer_norm": 13, "up.attention": 6}
    # The other five layers reuse the kernels of the first.
    del module.model.encoder.layer[1:]
    one_layer = compile_and_compare(module, zoo.MINILM.make_inputs)
    assert one_layer.calls < report.calls
    assert one_layer.kernels == report.kernels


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


def test_each_kind_of_state_stays_outside_the_ir(capsys):
    module = Stateful()
    compile_and_compare(module, lambda: (torch.randn(4, 2).T,))
    upraise.compile(module, (torch.randn(2, 4),), print_after="linalg")
    mlir = capsys.readouterr().err
    assert "dense" not in mlir
    assert mlir.count("up.weight") == 6


def test_uint8_is_unsigned():
    def function(x):
        return x / 255, x * 0.5, x.sum(), x.abs(), x // 3, x % 7, x + x, x > 150, x.max()

    x = torch.tensor([200, 100, 255, 0], dtype=torch.uint8)
    torch.testing.assert_close(upraise.compile(function, (x,))(x), function(x))


def test_a_pad_that_shifts():
    check(lambda x: nn.functional.pad(x, (-2, 1, 1, -1), value=7.0), torch.randn(3, 5))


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
    with pytest.raises(TypeError, match="the argument 'input' is missing"):
        compiled()
    with pytest.raises(RuntimeError, match=r"\.py:\d+.*check failed: index out of range"):
        compiled(torch.full((50,), 10))


def test_concurrent_calls(embedding):
    module, compiled = embedding
    inputs = [torch.randint(10, (50,)) for _ in range(200)]
    with ThreadPoolExecutor(4) as pool:
        for tokens, result in zip(inputs, pool.map(compiled, inputs), strict=True):
            torch.testing.assert_close(result, module(tokens))


def test_the_module_is_not_kept():
    module, x = nn.Linear(64, 64), torch.randn(2, 64)
    expected, weight = module(x).detach(), weakref.ref(module.weight)
    compiled = upraise.compile(module, x)
    del module
    gc.collect()
    assert weight() is None
    torch.testing.assert_close(compiled(x), expected)


def test_recurrent_layers():
    lstm, gru = nn.LSTM(4, 3, bidirectional=True), nn.GRU(6, 2)
    check(lambda x: gru(lstm(x)[0]), torch.randn(3, 2, 4))


def test_the_report_and_the_profile_name_the_source_ops():
    class Module(nn.Module):
        def __init__(self):
            super().__init__()
            self.project = nn.Linear(64, 48)

        def forward(self, x):
            return torch.searchsorted(self.project(x).relu(), x)

    x = torch.randn(32, 64)
    compiled = upraise.compile(Module(), x)
    report = compiled.report
    (fused,) = report.fused
    assert fused.sources == ["project:aten.linear", "aten.relu"]
    assert fused.flops >= 2 * 32 * 64 * 48
    assert {source for step in report.generic for source in step.sources} == {"aten.searchsorted"}
    assert (
        "raised: up.relu x1\nfused: (aten.linear + aten.relu) x1\nleft generic: (aten.searchsorted)"
        in str(report)
    )
    profile = compiled.profile(x)
    assert len(profile.seconds) == report.calls and 0 < sum(profile.seconds) < 1
    assert "project:aten.linear, aten.relu" in str(profile)


def test_the_users_rules_fire(tmp_path):
    (rules := tmp_path / "Mine.td").write_text(
        'include "upraise/Rules.td"\n'
        "def SumLessMin : Rule<(Arith_SubIOp (Arith_AddIOp $a, $b), (Arith_MinSIOp $a, $b)), (Arith_MaxSIOp $a, $b)>;"
    )
    a, b = torch.randint(-9, 9, (2, 20))
    compiled = upraise.compile(lambda a, b: a + b - a.minimum(b), (a, b), rules=rules)
    assert compiled.report.raised["SumLessMin"] == 1
    assert torch.equal(compiled(a, b), a.maximum(b))
    rules.write_text('include "upraise/Rules.td"\ndef Bad : Rule<(Nothing $a), $a>;')
    with pytest.raises(upraise.CompileError, match=r"Mine\.td:2:\d+: error: .*Nothing"):
        upraise.compile(nn.ReLU(), a, rules=rules)


def test_the_ir_is_printed_after_the_chosen_stages(capsys):
    upraise.compile(
        lambda x: x.exp().relu(), torch.ones(3), print_after=["torch", "linalg", "raise"]
    )
    _, in_torch, in_linalg, raised = capsys.readouterr().err.split("// After the stage")
    assert "math.exp" in in_torch and "arith.select" in in_linalg and "up.relu" in raised


def test_the_demo_says_when_it_falls_back_to_random_weights(monkeypatch, capsys):
    def unreachable(name):
        raise OSError(name)

    monkeypatch.setattr(transformers.AutoModel, "from_pretrained", unreachable)
    assert demo.load(zoo.MINILM).model.config.hidden_size == 384
    assert (
        "the model hub is out of reach (OSError): using random weights" in capsys.readouterr().out
    )


def test_only_files_in_the_torch_dialect_need_torch_mlir(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "torch_mlir", None)
    x = torch.randn(1, 1, 4, 4)
    model = nn.Sequential(nn.Conv2d(1, 2, 3), nn.MaxPool2d(2), nn.GELU())
    torch.testing.assert_close(upraise.compile(model, (x,))(x), model(x))
    (path := tmp_path / "model.mlir").touch()
    with pytest.raises(upraise.CompileError, match=r"model\.mlir: .*\n.*pip install torch-mlir=="):
        upraise.compile(path)


def test_a_factor_that_is_broadcast_along_a_batch_keeps_its_kernel():
    a, b = torch.randn(3, 1, 9, 8), torch.randn(1, 2, 8, 20)
    compiled = upraise.compile(torch.matmul, (a, b))
    torch.testing.assert_close(compiled(a, b), a @ b)
    assert "dots" in [step.kernel for step in compiled.report.steps]
