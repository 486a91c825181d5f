"""Compares compiled functions with eager PyTorch."""

import torch
from torch.utils import _pytree as pytree

import upraise


class Holding(torch.nn.Module):
    """`step(self, *inputs)` as a module. The tensors among `members` are its buffers."""

    def __init__(self, step, **members):
        super().__init__()
        self.step = step
        for name, value in members.items():
            is_tensor = isinstance(value, torch.Tensor)
            (self.register_buffer if is_tensor else self.__setattr__)(name, value)

    def forward(self, *inputs):
        return self.step(self, *inputs)


def cloned(tree):
    return pytree.tree_map_only(torch.Tensor, torch.clone, tree)


def assert_agree(compiled, function, *args, **tolerances):
    """On the results, and on what becomes of the arguments."""
    ours, theirs = cloned(args), cloned(args)
    with torch.no_grad():
        expected = function(*theirs)
    torch.testing.assert_close(compiled(*ours), expected, equal_nan=True, **tolerances)
    torch.testing.assert_close(ours, theirs, equal_nan=True, **tolerances)


def check(function, *args, fallback=False, **tolerances):
    # The example is not the input, which a compiler could have folded in.
    example = pytree.tree_map_only(torch.Tensor, torch.ones_like, args)
    compiled = upraise.compile(function, example, fallback=fallback)
    assert_agree(compiled, function, *args, **tolerances)
    return compiled


@torch.library.custom_op("upraise_test::scaled", mutates_args=())
def scaled(x: torch.Tensor, factor: float) -> torch.Tensor:
    if x.isnan().any():
        raise ArithmeticError("scaled met a NaN")
    return torch.from_numpy(x.numpy() * factor)


scaled.register_fake(lambda x, factor: torch.empty_like(x))


def kernels_of(compiled):
    return {step.kernel for step in compiled.report.steps}
