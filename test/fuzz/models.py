"""Compiles random modules as users do, and compares them with eager PyTorch in f64."""

import copy
import functools
import multiprocessing
import os
import random
import re
import tempfile
import traceback
import warnings
from collections import Counter
from unittest import mock

import numpy as np
import torch
import torch._dynamo
from torch.export import Dim
from torch.utils import _pytree as pytree

import upraise
from fuzz.networks import network
from fuzz.programs import Findings
from fuzz.quantized import quantized
from fuzz.tangles import tangle
from support.layers import CPUS
from support.runtime import fenced
from upraise._options import Options

SECONDS = 600
# Only these errors say that a program is outside the contract. Others are faults.
REFUSAL = re.compile(r"(?:(?<=by backend contract: )|(?<=cannot trace the model: )).{,60}")


def _fenced_result(side, shape, _strides, dtype):
    """So that results too touch pages that they may not."""
    if dtype != torch.float32 or 0 in shape:
        return torch.empty(shape, dtype=dtype)
    return torch.from_numpy(fenced(shape, np.float32, side)).fill_(torch.nan)


def _module(source):
    names = {}
    exec(source, names)
    module = names["Net"]().eval()
    for name, tensor in module.state_dict().items():
        if tensor.dim() == 1:
            tensor.uniform_(0.5 if name.endswith("var") else -1, 1)
    return module


def _outcome(run, module, x):
    """The results, and all that the module may have written to."""
    return [*pytree.tree_leaves(run(x)), x, *module.buffers()]


def _assert_close(actual, eager, exact):
    """Eager's own error in f32 shows how much the program amplifies a rounding."""
    assert (actual.shape, actual.dtype) == (eager.shape, eager.dtype)
    if exact.numel() and exact.is_floating_point():
        scale, error = (x.abs().nan_to_num(0, 0).max() for x in (exact, eager - exact))
        bound = float(2e-5 * max(scale, 1) + 16 * error)
        torch.testing.assert_close(actual.double(), exact, rtol=0, atol=bound, equal_nan=True)


def _compile(net, module, door):
    if door == "torch.compile":
        torch._dynamo.reset()
        options = {"strict": True, "freeze": net.seed % 4 < 2}
        # By default, sizes become dynamic once they change.
        dynamic = True if net.dynamic and net.seed % 5 > 1 else None
        return torch.compile(module, backend="upraise", dynamic=dynamic, options=options)
    sizes = {dim: Dim.AUTO(max=largest) for dim, largest in net.dynamic.items()}
    return upraise.compile(module, (torch.randn(net.example),), dynamic_shapes=[sizes])


def _compare(net, door):
    rng, counts = random.Random(net.seed), Counter()
    module = _module(net.source)
    try:
        copy.deepcopy(module)(torch.randn(net.example))
    except (RuntimeError, IndexError):
        return Counter({"programs that eager rejects": 1})
    compiled = _compile(net, module, door)
    for shape in net.shapes:
        x, side = torch.randn(shape), rng.choice(["start", "end"])
        narrow, wide = copy.deepcopy(module), copy.deepcopy(module).double()
        try:
            expected = _outcome(narrow, narrow, x.clone()), _outcome(wide, wide, x.double())
        except (RuntimeError, IndexError):
            continue
        x = torch.from_numpy(fenced(shape, np.float32, side)).copy_(x)
        try:
            allocate = functools.partial(_fenced_result, side)
            with mock.patch("upraise._tensors.TENSORS.empty", allocate):
                actual = _outcome(compiled, module, x)
        except (ValueError, RuntimeError) as error:
            # Export may narrow an automatic size, but never away from the example.
            is_refusal = isinstance(error, ValueError) or "the sizes must satisfy" in str(error)
            if shape == net.example or not is_refusal:
                raise
            counts["calls refused"] += 1
            continue
        for results in zip(actual, *expected, strict=True):
            try:
                _assert_close(*results)
            except AssertionError as error:
                raise AssertionError(f"for the shape {shape}: {error}") from None
        counts["calls"] += 1
    return counts + Counter(programs=1)


def _program(seed):
    return [network, tangle, quantized][seed % 3](seed)


def _setting(seed):
    rng = random.Random(f"setting {seed}")
    return rng.choice(["upraise.compile"] * 3 + ["torch.compile"]), rng.choice(CPUS[-2:])


def _serve(pipe, seeds, cache):
    os.environ["UPRAISE_CACHE_DIR"] = cache
    warnings.simplefilter("ignore")
    torch.set_grad_enabled(False)
    torch.set_num_threads(1)
    for seed in seeds:
        door, cpu = _setting(seed)
        torch.manual_seed(seed)
        try:
            with mock.patch.object(Options, "of", functools.partial(Options.of, cpu=cpu)):
                pipe.send(_compare(_program(seed), door))
        except Exception as error:
            refusal = REFUSAL.search(str(error))
            pipe.send(Counter([f"refused ({refusal[0]})"]) if refusal else traceback.format_exc())


def _answers(seeds, cache):
    """Counts or a fault for each seed, up to the first one that ends the child process."""
    ours, theirs = multiprocessing.Pipe(duplex=False)
    child = multiprocessing.get_context("fork").Process(target=_serve, args=(theirs, seeds, cache))
    child.start()
    theirs.close()
    try:
        for _ in seeds:
            if not ours.poll(SECONDS):
                yield f"no answer in {SECONDS} s"
                return
            yield ours.recv()
    except EOFError:
        child.join()
        yield f"the process ended with status {child.exitcode}"
    finally:
        child.kill()
        child.join()


def _reproducer(seed, fault):
    net, (door, cpu) = _program(seed), _setting(seed)
    facts = f"Seed {seed}, through {door}, for {cpu or 'the host'}: {net.example}, {net.dynamic}"
    return "".join(f"# {line}\n" for line in [facts, *fault.splitlines()]) + net.source


def hunt(seeds):
    findings, seeds = Findings(), list(seeds)
    with tempfile.TemporaryDirectory() as cache:
        while seeds:
            for answer in _answers(list(seeds), cache):
                seed = seeds.pop(0)
                if isinstance(answer, str):
                    findings.files.append(_reproducer(seed, answer))
                else:
                    findings.counts += answer
    return findings
