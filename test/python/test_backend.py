"""torch.compile(model, backend="upraise"). Nothing here imports upraise: the entry point does."""

import os
import sys
import warnings
from pathlib import Path

import pytest
import torch
from torch import nn
from torch._subclasses.fake_tensor import FakeTensorMode


@pytest.fixture(autouse=True)
def fresh():
    torch.compiler.reset()
    with torch.no_grad():
        yield


def strict(model, dynamic=None, **options):
    """Also gives the reports of the graphs that have been compiled."""
    reports = []
    options = {"strict": True, "on_report": reports.append, **options}
    return torch.compile(model, backend="upraise", dynamic=dynamic, options=options), reports


def layers():
    return nn.Sequential(
        nn.Linear(8, 16), nn.GELU(), nn.LayerNorm(16), nn.Dropout(), nn.Linear(16, 2)
    ).eval()


@pytest.mark.parametrize("dynamic", [None, True])
def test_changing_batch_sizes_share_a_library(dynamic):
    model = layers()
    compiled, reports = strict(model, dynamic)
    for batch in (2, 3, 5, 17, 4, 9):
        x = torch.randn(batch, 8)
        torch.testing.assert_close(compiled(x), model(x))
    assert len(reports) == (1 if dynamic else 2)
    assert reports[-1].named_ops == {"up.gelu": 1, "up.layer_norm": 1}


@pytest.mark.parametrize("norm_first", [False, True])
def test_the_fused_transformer_ops_of_eager(norm_first):
    layer = nn.TransformerEncoderLayer(
        8, 2, 16, activation="gelu", batch_first=True, norm_first=norm_first
    ).eval()

    def function(x, padding):
        y = layer(x, src_key_padding_mask=padding) + layer(x, padding[[0, 1, 1]])
        return layer.self_attn(y, y, y, key_padding_mask=padding)

    inputs = torch.randn(2, 3, 8), torch.tensor([[False, False, True], [False, True, False]])
    torch.testing.assert_close(strict(function)[0](*inputs), function(*inputs))


def test_changing_numbers():
    def function(x, n, scale):
        return x[n] * scale + n, x.new_ones(n), x.shape[0] + n

    compiled, _ = strict(function)
    for n in range(2, 6):
        x = torch.randn(n + 3, 2)
        torch.testing.assert_close(compiled(x, n, n / 3), function(x, n, n / 3))


def test_a_transposed_input_is_read_where_it_lies(monkeypatch):
    compiled, _ = strict(lambda x, w: (x @ w, w * 2))
    for rows, depth in ((1, 40), (3, 24), (5, 33)):
        x, w = torch.randn(rows, depth), torch.randn(20, depth).T
        compiled(x, w)
        with monkeypatch.context() as patch:
            patch.setattr(torch.Tensor, "contiguous", None)
            actual = compiled(x, w)
        torch.testing.assert_close(actual, (x @ w, w * 2), check_stride=True)


def test_graph_breaks_keep_views_and_strides():
    def function(x):
        y = x.T * 2
        row, column = y[0], x[:, 1]
        if y.sum() > 0:
            row.add_(1)
        torch._dynamo.graph_break()
        column.zero_()
        torch._dynamo.graph_break()
        return y.T.view(-1), x + 1

    compiled, reports = strict(function)
    for x in (torch.rand(3, 4), -torch.rand(3, 4), torch.rand(5, 4)):
        ours = x.clone()
        torch.testing.assert_close((compiled(ours), ours), (function(x), x))
    assert len(reports) >= 3


@pytest.mark.parametrize("freeze", [False, True])
def test_weights_may_change(freeze):
    models, x = [layers(), layers()], torch.randn(4, 8)
    pairs = [(strict(model, freeze=freeze)[0], model) for model in models]
    changes = [
        lambda: models[0][0].weight.mul_(2),
        lambda: models[0][4].weight.data.add_(1),
        lambda: models[1].load_state_dict(layers().state_dict()),
        lambda: setattr(models[0][4], "weight", nn.Parameter(torch.randn(2, 16))),
    ]
    for change in [lambda: None, *changes]:
        change()
        for compiled, model in pairs:
            torch.testing.assert_close(compiled(x), model(x))


def step(optimizer, model):
    with torch.enable_grad():
        model(torch.tensor([77, 77])).square().sum().backward()
    optimizer([model[0].weight], lr=0.1, fused=True).step()


def prune(weight):
    weight[weight.abs() == weight.abs().min()] = 0


@pytest.mark.parametrize("inference", [False, True])
def test_freeze_packs_again_after_each_change_and_only_then(monkeypatch, inference):
    with torch.inference_mode(inference):
        model = nn.Sequential(nn.Embedding(999, 64), nn.Linear(64, 300), nn.BatchNorm1d(300)).eval()
        model[1].weight = nn.Parameter(torch.randn(64, 900).T[::3])
    weight = model[1].weight.data
    changes = [
        lambda: (model.train()(torch.arange(9)), model.eval()),
        lambda: weight.clamp_(max=weight.max() - 0.01),
        lambda: prune(weight),
        lambda: weight[:, :32].neg_(),
        lambda: weight.zero_()[123, 45].fill_(1),
        lambda: weight.mul_(2),
        lambda: model[1].bias.data.copy_(torch.randn(300)),
    ]
    if not inference:
        changes[1:1] = [lambda: step(torch.optim.SGD, model), lambda: step(torch.optim.Adam, model)]
    packs = []
    compiled, x = strict(model, freeze=True)[0], torch.arange(70, 80)
    compiled(x)
    library = sys.modules["upraise._call.runtime"].Library
    monkeypatch.setattr(
        library, "__init__", lambda *given, init=library.__init__: packs.append(init(*given))
    )
    for count, change in enumerate(changes, 1):
        with torch.inference_mode(inference), torch.no_grad():
            change()
        for _ in range(2):
            torch.testing.assert_close(compiled(x), model(x), atol=1e-4, rtol=1e-4)
        assert len(packs) == count


def test_frozen_graphs_of_one_model_share_its_packed_weights():
    def resident_bytes():
        return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")

    model = nn.Linear(4096, 8192)
    compiled, reports = strict(model, dynamic=False, freeze=True)
    compiled(torch.ones(20, 4096))
    before = resident_bytes()
    for rows in (1, 3):
        compiled(torch.ones(rows, 4096))
    assert len(reports) == 3
    assert resident_bytes() - before < model.weight.nbytes / 2
    # No graph may take the stale weights of another.
    for rows, change in ((1, model.weight.neg_), (5, model.weight.data.abs_), (20, lambda: None)):
        change()
        x = torch.randn(rows, 4096)
        torch.testing.assert_close(compiled(x), model(x), atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("freeze", [False, True])
def test_buffers_change_in_inference_mode(freeze):
    model, twin = nn.BatchNorm1d(3), nn.BatchNorm1d(3)
    compiled, _ = strict(model, freeze=freeze)
    with torch.inference_mode():
        for rows in (4, 4, 5):
            x = torch.randn(rows, 3)
            torch.testing.assert_close(compiled(x), twin(x))
    torch.testing.assert_close(model.state_dict(), twin.state_dict())


def test_training_falls_back_with_one_warning():
    model = layers()

    def loss(x):
        y = model(x)
        torch._dynamo.graph_break()
        return y.square().sum()

    compiled, x = torch.compile(loss, backend="upraise"), torch.randn(4, 8)
    with torch.enable_grad(), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        ours, theirs = (torch.autograd.grad(f(x), model.parameters()) for f in (compiled, loss))
    torch.testing.assert_close(ours, theirs)
    assert ["inference only" in str(w.message) for w in caught if "upraise" in str(w.message)] == [
        True
    ]
    torch.compiler.reset()
    with torch.enable_grad(), pytest.raises(Exception, match=r"CompileError: .*inference only"):
        strict(model)[0](x)


def test_an_unimplemented_op_runs_in_pytorch_unless_strict():
    def function(x):
        return torch.linalg.eigvals(x).abs().sum()

    x = torch.randn(3, 3)
    with pytest.warns(UserWarning, match="run in PyTorch: aten.linalg_eigvals"):
        torch.testing.assert_close(torch.compile(function, backend="upraise")(x), function(x))
    torch.compiler.reset()
    with pytest.raises(
        Exception, match=r"test_backend\.py:\d+: .* operator 'aten\.linalg_eigvals'"
    ):
        strict(function)[0](x)


def test_overlapping_inputs_that_are_written_run_in_eager():
    compiled, x = torch.compile(lambda a, b: a.add_(1) * b, backend="upraise"), torch.ones(4)
    assert compiled(torch.ones(3), torch.ones(3)).tolist() == [2, 2, 2]
    with pytest.warns(UserWarning, match="shares memory"):
        assert compiled(x[:3], x[1:]).tolist() == [4, 4, 2]


def test_autocast_and_grad_mode():
    def function(x):
        torch.set_grad_enabled(False)
        with torch.autocast("cpu"):
            y = x @ x
        return y, x @ x

    x = torch.randn(4, 4)
    with torch.enable_grad():
        ours = strict(function)[0](x)
        assert not torch.is_grad_enabled()
    torch.testing.assert_close(ours, function(x))


def test_fake_tensors_and_transforms_see_eagers_ops():
    compiled, x = torch.compile(lambda x: x * 2, backend="upraise"), torch.ones(3)
    compiled(x)
    with pytest.warns(UserWarning, match="see each op"), FakeTensorMode(allow_non_fake_inputs=True):
        assert compiled(x).shape == (3,)
    with pytest.warns(UserWarning, match="has no memory"):
        assert torch.func.functionalize(compiled)(x).tolist() == [2, 2, 2]


def test_an_unknown_option_is_named():
    with pytest.raises(Exception, match="there is no option 'freezing'"):
        strict(torch.nn.ReLU(), freezing=True)[0](torch.ones(2))
