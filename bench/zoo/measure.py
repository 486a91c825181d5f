"""Compiles one architecture, checks it against eager, and times it beside its peers."""

import statistics
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import nn
from torch._inductor import config
from torch.export import Dim, ShapesCollection
from torch.utils import _pytree as pytree

import upraise
from zoo.architecture import Architecture, Inputs

OURS, PEERS = "upraise", ("eager", "inductor")
_SECONDS_A_TURN = 0.02


@dataclass(frozen=True)
class Result:
    model: str
    is_dynamic: bool
    error: float
    """The largest difference from eager, over the largest output."""
    compile_seconds: float
    untuned_share: float
    """Of the time, what callbacks and plain loops take."""
    callbacks: list[str]
    milliseconds: float
    speedups: dict[str, float | None]
    """Each peer's time over ours, if it can run the model."""
    profile: str


def _error(compiled: Callable[..., Any], model: nn.Module, inputs: Inputs) -> float:
    pairs = zip(*(pytree.tree_leaves(f(*inputs)) for f in (compiled, model)), strict=True)
    return float(torch.stack([(a - b).abs().max() / b.abs().max() for a, b in pairs]).max())


def _inductor(model: nn.Module, inputs: Inputs, varying: Sequence[list[int]]) -> Any:
    # As an option of torch.compile it comes too late: Dynamo has made the weights inputs.
    config.freezing = True
    for x, dims in zip(inputs, varying, strict=False):
        torch._dynamo.maybe_mark_dynamic(x, dims)
    return torch.compile(model)


def _seconds(f: Callable[..., Any], inputs: Inputs) -> float:
    # The first call takes the caches back from the other engines.
    f(*inputs)
    times: list[float] = []
    while sum(times) < _SECONDS_A_TURN:
        start = time.perf_counter()
        f(*inputs)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def measure(
    name: str, architecture: Architecture, is_dynamic: bool, peers: Sequence[str], rounds: int
) -> Result:
    torch.manual_seed(0)
    model, inputs = architecture.build().eval(), architecture.inputs(*architecture.sizes)
    varying = architecture.varying() if is_dynamic else []
    shapes = ShapesCollection()
    for x, dims in zip(inputs, varying, strict=False):
        shapes[x] = dict.fromkeys(dims, Dim.DYNAMIC)
    start = time.perf_counter()
    compiled = upraise.compile(model, inputs, dynamic_shapes=shapes if is_dynamic else None)
    compile_seconds = time.perf_counter() - start
    checked = [inputs, architecture.inputs(*architecture.other_sizes)][: 1 + is_dynamic]
    errors = torch.tensor([_error(compiled, model, each) for each in checked])

    engines: dict[str, Any] = {OURS: compiled}
    for peer in peers:
        engine = _inductor(model, inputs, varying) if peer == "inductor" else model
        try:
            engine(*inputs)
            engines[peer] = engine
        except Exception as error:  # Inductor's faults are of every type.
            print(f"{peer} fails on {name}: {str(error).splitlines()[0]}", file=sys.stderr)
    turns = [{key: _seconds(f, inputs) for key, f in engines.items()} for _ in range(rounds)]
    profile = compiled.profile(*inputs)
    steps = zip(profile.report.steps, profile.seconds, strict=True)
    return Result(
        name,
        is_dynamic,
        float(errors.max()),
        compile_seconds,
        sum(seconds for step, seconds in steps if step.is_untuned) / sum(profile.seconds),
        compiled.report.callbacks,
        statistics.median(turn[OURS] for turn in turns) * 1e3,
        {
            peer: statistics.median(t[peer] / t[OURS] for t in turns) if peer in engines else None
            for peer in peers
        },
        str(profile),
    )
