"""Tracers and transforms follow PyTorch's ops, so they cannot see what compiled code does."""

from collections.abc import Sequence
from typing import Any

from torch import Tensor
from torch.autograd import forward_ad

from upraise._torch import active_tracer, is_thread_plain


def _onlooker(leaves: Sequence[Any]) -> str | None:
    # Under vmap, the checks on the arguments refuse those that are batched.
    if tracer := active_tracer():
        return tracer
    tensors = (leaf for leaf in leaves if isinstance(leaf, Tensor))
    if any(forward_ad.unpack_dual(each).tangent is not None for each in tensors):
        return "forward-mode differentiation"
    return None


def refuse_transforms(leaves: Sequence[Any]) -> None:
    if not is_thread_plain() and (onlooker := _onlooker(leaves)):
        raise RuntimeError(f"a compiled model cannot run under {onlooker}; use the original there")
