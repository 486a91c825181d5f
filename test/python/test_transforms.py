"""Calls of a compiled model under PyTorch's tracers and transforms."""

import pytest
import torch
from eager import Holding
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.autograd import forward_ad
from torch.fx.experimental.proxy_tensor import make_fx
from torch.utils.flop_counter import FlopCounterMode

import upraise

NEEDS_JIT = pytest.mark.skipif(
    not hasattr(torch.jit, "trace"), reason="this PyTorch has no such tracer"
)


@pytest.fixture(scope="module")
def doubled():
    return upraise.compile(lambda x: x * 2, torch.ones(3))


def under_fake_tensors(f, x):
    with FakeTensorMode(allow_non_fake_inputs=True):
        return f(x)


def with_a_tangent(f, x):
    with forward_ad.dual_level():
        return f(forward_ad.make_dual(x, x))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("run", "message"),
    [
        (lambda f, x: make_fx(f)(x), "under make_fx"),
        (lambda f, x: make_fx(f, pre_dispatch=True)(x), "under make_fx"),
        (lambda f, x: torch.export.export(Holding(lambda m, y: f(y)), (x,)), "under make_fx or torch.export"),
        pytest.param(lambda f, x: torch.jit.trace(f, x), "under torch.jit.trace", marks=NEEDS_JIT),
        (under_fake_tensors, "under fake tensors"),
        (with_a_tangent, "under forward-mode differentiation"),
        (lambda f, x: torch.func.jvp(f, (x,), (x,)), "under a transform of torch.func"),
        (lambda f, x: torch.func.functionalize(f)(x), "under a transform of torch.func"),
        (lambda f, x: torch.vmap(f)(x.repeat(2, 1)), "must be a dense tensor"),
    ],
)  # fmt: skip
def test_what_cannot_see_the_model_is_refused(doubled, run, message):
    with pytest.raises((RuntimeError, TypeError), match=message):
        run(lambda x: doubled(x), torch.ones(3))


def test_what_need_not_see_the_model_gets_its_answer(doubled):
    x = torch.randn(3)
    with FlopCounterMode(display=False), forward_ad.dual_level():
        torch.testing.assert_close(doubled(x), x * 2)
    torch.testing.assert_close(torch.vmap(lambda y: y + doubled(x))(x), x[:, None] + x * 2)
    around = torch.compile(lambda x: doubled(x + 1) - 1, backend="eager")
    for each in (x, x * 5):
        torch.testing.assert_close(around(each), each * 2 + 1)
