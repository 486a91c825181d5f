"""A function under torch.compile, in the middle of a program that computes gradients."""

import pytest
import torch
from torch.autograd import forward_ad
from torch.nn.functional import batch_norm
from torch.utils import _pytree as pytree


def observe(function):
    """What becomes of the function's results and arguments when a program goes on with them."""
    w, scale = torch.arange(1.0, 7).view(2, 3).requires_grad_(), torch.tensor(2.0).requires_grad_()
    h, buffer = w * 3, torch.ones(2, 3)
    results = [x for x in pytree.tree_leaves(function(w, h, buffer)) if x is not None]
    tensors = [w, h, buffer, *results]
    facts = [(x.requires_grad, x.is_leaf, x.detach().clone()) for x in tensors]
    versions = [x._version > 0 for x in (w, h, buffer)]
    if results and not results[-1].requires_grad:
        results[-1].mul_(scale)
    sum((x * x).sum() * i for i, x in enumerate(tensors, 1)).backward()
    later = (
        [(x.requires_grad, x._version > 0) for x in tensors[:3]],
        [x.requires_grad for x in results],
    )
    return facts, versions, later, w.grad, scale.grad


def compiled(function, strict):
    torch.compiler.reset()
    return torch.compile(function, backend="upraise", options={"strict": strict, "fallback": True})


def assign_a_number(w, h, buffer):
    h[0] = 5


def assign_a_weight(w, h, buffer):
    buffer[:] = w


def write_a_list(w, h, buffer):
    torch._foreach_add_([buffer], [h])


@torch.no_grad()
def make_a_leaf(w, h, buffer):
    return torch.ones(3, requires_grad=True)


@torch.no_grad()
def switch_gradients_on(w, h, buffer):
    with torch.enable_grad():
        return h.sin()


def assign_data(w, h, buffer):
    w.data = buffer * 2


@pytest.mark.filterwarnings("ignore:upraise")
@pytest.mark.parametrize(
    "function",
    [assign_a_number, assign_a_weight, write_a_list, make_a_leaf, switch_gradients_on, assign_data],
)
def test_what_eager_records_runs_in_eager(function):
    torch.testing.assert_close(observe(compiled(function, strict=False)), observe(function))


def aliases(w, h, buffer):
    y = buffer + 1
    with torch.no_grad():
        row = w[0]
        h[1] = 7
    return w.float(), row, w.detach(), h.detach().T, y, y.detach(), y[0]


def views_of_a_hidden_result(w, h, buffer):
    y = (w.detach() + buffer).T
    return y[1], y.detach(), y[:, 0]


def uncounted_writes(w, h, buffer):
    w.data.add_(1)
    with torch.no_grad():
        batch_norm(h, buffer[0], buffer[1], training=True)
    return h.data[0]


@pytest.mark.parametrize(
    "function",
    [
        aliases,
        views_of_a_hidden_result,
        uncounted_writes,
        torch.no_grad()(write_a_list),
        torch.no_grad()(lambda w, h, buffer: (w.add_(1), buffer.mul_(2), h.T * 2)),
        lambda w, h, buffer: (w > h, buffer[0]),
    ],
)
def test_what_eager_does_not_record_is_compiled(function):
    torch.testing.assert_close(observe(compiled(function, strict=True)), observe(function))


def test_a_result_of_no_grad_can_be_written_to_with_gradients():
    function, w = compiled(lambda x: x.T * 2, strict=True), torch.ones(3, 2, requires_grad=True)
    with torch.no_grad():
        y = function(torch.ones(2, 3))
    y.mul_(w).sum().backward()
    assert w.grad.unique().tolist() == [2]


def test_a_result_that_leaves_inference_mode_can_be_saved_for_gradients():
    def function(x):
        with torch.inference_mode(False):
            return x * 2

    x, w = torch.ones(3), torch.ones(3, requires_grad=True)
    with torch.inference_mode():
        y = compiled(function, strict=True)(x)
    (y * w).sum().backward()
    assert w.grad.unique().tolist() == [2]


def test_forward_mode():
    function, x = compiled(lambda x: x * x, strict=False), torch.arange(3.0)
    function(x)
    with forward_ad.dual_level(), pytest.warns(UserWarning, match="forward-mode gradient"):
        y = function(forward_ad.make_dual(x, torch.ones(3)))
        torch.testing.assert_close(forward_ad.unpack_dual(y).tangent, 2 * x)
