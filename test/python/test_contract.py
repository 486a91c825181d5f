"""The errors of the backend contract, and the ops that run in PyTorch."""

import inspect
import math

import pytest
import torch
from eager import assert_agree, check, scaled
from torch import nn

import upraise


def error_of(function, *args, **options):
    with pytest.raises(upraise.CompileError) as caught:
        upraise.compile(function, args, **options)
    return str(caught.value)


class Faulty(nn.Module):
    def forward(self, x):
        values = torch.linalg.eigvals(x).abs()
        found = x.nonzero().float().cos().cumsum(0)
        noise = torch.rand_like(values.exp())
        return (noise + values).sum() + found.sum() + x


def test_each_root_cause_is_listed_once_and_no_consequence(capfd):
    lines = error_of(nn.Sequential(Faulty(), Faulty()), torch.randn(3, 3)).splitlines()
    first = inspect.getsourcelines(Faulty.forward)[1] + 1
    start = "unsupported by backend contract:"
    assert lines[::3] == [
        f"{__file__}:{first}: {start} unimplemented operator 'aten.linalg_eigvals' (in '0')",
        f"{__file__}:{first + 1}: {start} 'aten.nonzero' has a size or a branch that depends on data (in '0')",
        f"{__file__}:{first + 2}: {start} unimplemented operator 'aten.rand_like', which draws random numbers (in '0')",
    ]
    assert lines[1].strip() == "values = torch.linalg.eigvals(x).abs()"
    assert "fallback=True" in lines[2]
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda x: x if x.sum() > 0 else -x, "Use torch.where or torch.cond"),
        (lambda x: x[x > 0], "depends on data"),
        (lambda x: x.to(torch.float8_e5m2).float() + 1, "a tensor of torch.float8_e5m2"),
        (lambda x: x @ x, "torch.export cannot trace the model"),
        (nn.Dropout(), "call .eval()"),
    ],
)
def test_an_error_is_short_and_says_what_to_do(function, message, capfd):
    error = error_of(function, torch.randn(2, 3))
    assert message in error
    assert len(error.splitlines()) <= 4
    assert capfd.readouterr().err == ""


def test_only_dense_cpu_tensors_compile():
    assert "input 'x' is a torch.sparse_coo" in error_of(lambda x: -x, torch.eye(2).to_sparse())
    assert "tensor on meta" in error_of(torch.neg, torch.ones(2, device="meta"))


@torch.library.custom_op("upraise_test::bump", mutates_args=["counter"])
def bump(counter: torch.Tensor, parts: list[torch.Tensor]) -> tuple[torch.Tensor, torch.Tensor]:
    counter += len(parts)
    return torch.cat(parts).to(torch.uint8), parts[0] > 0


@bump.register_fake
def _(counter, parts):
    return torch.cat(parts).to(torch.uint8), parts[0] > 0


@torch.library.custom_op("upraise_test::liar", mutates_args=())
def liar(x: torch.Tensor) -> torch.Tensor:
    return x.repeat(2)


liar.register_fake(lambda x: torch.empty_like(x))


def test_custom_ops_call_back():
    def function(x, counter):
        return bump(counter[1:], [scaled(x.relu(), 3.0), x.abs()]), counter * 2

    compiled = check(function, torch.randn(5), torch.arange(3))
    assert compiled.report.callbacks == ["upraise_test.scaled", "upraise_test.bump"]
    with pytest.raises(ArithmeticError, match="scaled met a NaN"):
        compiled(torch.full((5,), math.nan), torch.arange(3))
    assert_agree(compiled, function, torch.randn(5), torch.arange(3))


def test_a_custom_op_on_weights_runs_in_each_call():
    class Module(nn.Linear):
        def forward(self, x):
            return x @ scaled(self.weight, 2.0)

    check(Module(3, 3), torch.randn(2, 3))


def test_a_custom_op_takes_dynamic_sizes():
    def function(x):
        return bump(torch.zeros(1), [scaled(x.exp(), 2.0), x * x])

    shapes = [{0: torch.export.Dim("n")}]
    compiled = upraise.compile(function, (torch.ones(3, 2),), dynamic_shapes=shapes)
    for rows in (1, 7):
        assert_agree(compiled, function, torch.rand(rows, 2))


def test_a_custom_op_that_breaks_its_word_raises():
    compiled = upraise.compile(lambda x: liar(x) + 1, (torch.ones(3),))
    with pytest.raises(RuntimeError, match=r"'upraise_test\.liar' gave .* shape \(6,\)"):
        compiled(torch.ones(3))


def test_on_request_an_unimplemented_op_runs_in_pytorch():
    compiled = check(
        lambda x: torch.linalg.eigh(x @ x.T)[1].abs(), torch.eye(3) * torch.arange(3), fallback=True
    )
    assert compiled.report.callbacks == ["aten.linalg_eigh"]
    assert "run in PyTorch: aten.linalg_eigh x1" in str(compiled.report)


def test_a_view_that_falls_back_is_still_a_view():
    def function(x):
        return x.view(torch.uint8).zero_()

    check(lambda x: x.view(torch.uint8) + 1, torch.randn(3), fallback=True)
    assert "a view of" in error_of(function, torch.randn(3), fallback=True)


def test_random_ops_that_fall_back_draw_as_eager_does():
    def function(x):
        return torch.rand(4) - torch.rand(4), nn.functional.dropout(x), x.clone().normal_()

    x = torch.randn(40)
    compiled, results = upraise.compile(function, (x,), fallback=True), []
    for run in (compiled, function):
        torch.manual_seed(1)
        results.append([run(x), run(x)])
    torch.testing.assert_close(*results)
