"""Tracers and transforms follow PyTorch's ops, so they cannot see what compiled code does."""

from typing import Any

import torch
from torch._C import DispatchKey, DispatchKeySet, _dispatch_tls_local_include_set
from torch._C._functorch import TransformType, get_interpreter_stack
from torch.autograd import forward_ad

from upraise._trace.callbacks import tensors_in

# What a thread has when no mode, tracer or transform is active, outside and in inference mode.
_INFERENCE = DispatchKeySet(DispatchKey.BackendSelect)
_PLAIN = {_INFERENCE.raw_repr(), _INFERENCE.add(DispatchKey.ADInplaceOrView).raw_repr()}


def _onlooker(arguments: Any) -> str | None:
    keys, modes = _dispatch_tls_local_include_set(), torch._C._TorchDispatchModeKey
    if torch.jit.is_tracing():
        return "torch.jit.trace"
    if keys.has(DispatchKey.PreDispatch) or torch._C._get_dispatch_mode(modes.PROXY):
        return "make_fx or torch.export"
    if torch._C._get_dispatch_mode(modes.FAKE):
        return "fake tensors"
    if keys.has(DispatchKey.Functionalize) or torch._C._get_dispatch_mode(modes.FUNCTIONAL):
        return "functionalization"
    # Under vmap, the checks on the arguments refuse those that are batched.
    if any(each.key() != TransformType.Vmap for each in get_interpreter_stack() or ()):
        return "a transform of torch.func"
    if any(forward_ad.unpack_dual(each).tangent is not None for each in tensors_in(arguments)):
        return "forward-mode differentiation"
    return None


def refuse_transforms(arguments: Any) -> None:
    if _dispatch_tls_local_include_set().raw_repr() in _PLAIN and forward_ad._current_level < 0:
        return
    if onlooker := _onlooker(arguments):
        raise RuntimeError(f"a compiled model cannot run under {onlooker}; use the original there")
