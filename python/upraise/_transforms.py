"""Tracers and transforms follow PyTorch's ops, so they cannot see what compiled code does."""

from typing import Any

from torch.autograd import forward_ad

from upraise._torch import active_tracer, is_thread_plain
from upraise._trace.callbacks import tensors_in


def _onlooker(arguments: Any) -> str | None:
    # Under vmap, the checks on the arguments refuse those that are batched.
    if tracer := active_tracer():
        return tracer
    if any(forward_ad.unpack_dual(each).tangent is not None for each in tensors_in(arguments)):
        return "forward-mode differentiation"
    return None


def refuse_transforms(arguments: Any) -> None:
    if not is_thread_plain() and (onlooker := _onlooker(arguments)):
        raise RuntimeError(f"a compiled model cannot run under {onlooker}; use the original there")
