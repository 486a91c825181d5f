"""Writes random modules in which views of a few small tensors part and meet again.

Fusion has to follow each element through those, and sizes of 1 are where it can lose track.
"""

import contextlib
import random
import re
from collections import Counter

import torch
import torch.nn.functional as F
from torch import nn

from fuzz.networks import Network, module_source

SIZES = [1, 1, 2, 2, 3, 4, 5, 6, 8, 12, 16, 17, 24]
MAX_ELEMENTS = 20_000
# No such step amplifies a rounding by much, or makes an infinity.
UNARY = ["{}.relu()", "{}.tanh()", "{}.sigmoid()", "F.gelu({})", "-{}", "{} * 0.5 + 1", "{}.abs()"]
BINARY = ["{} + {}", "{} * {}.tanh()", "{} - {}", "torch.maximum({}, {})", "F.silu({}) * {}.sin()"]


class _Writer:
    """Each step proposes a line, which stays if eager can run it."""

    def __init__(self, rng, example):
        self.rng, self.pick = rng, rng.choice
        self.members, self.lines, self.names = [], [], ["x"]
        self.scope = {"torch": torch, "F": F, "nn": nn, "self": nn.Module()}
        self.scope["x"] = torch.zeros(example)

    def member(self, text):
        name = f"self.m{len(self.members)}"
        exec(f"{name} = {text}", self.scope)
        self.members.append(f"{name} = {text}")
        return name

    def tensor(self):
        """Its name, its shape and one of its dimensions."""
        name = self.names[-1] if self.rng.random() < 0.8 else self.pick(self.names)
        shape = self.scope[name].shape
        return name, shape, self.rng.randrange(len(shape))

    def linear(self, x, shape, _):
        return f"{self.member(f'nn.Linear({shape[-1]}, {self.pick(SIZES)})')}({x})"

    def convolution(self, x, shape, _):
        rank, side = len(shape) - 2, self.pick([1, 3])
        channels, groups = self.pick([(self.pick(SIZES), 1), (shape[1], shape[1])])
        layer = f"nn.Conv{rank}d({shape[1]}, {channels}, {side}, 1, {side // 2}, 1, {groups})"
        return f"{self.member(layer)}({x})"

    def product(self, x, *_):
        other = self.pick(self.names)
        return self.pick(
            [
                f"{x} @ {other}.tanh().mT",
                f"{x}.mT @ {other}.tanh()",
                f"F.scaled_dot_product_attention({x}, {other}.tanh(), {other})",
                f"F.scaled_dot_product_attention({other}.tanh(), {x}, {x}, is_causal=True)",
            ]
        )

    def along(self, x, shape, dim):
        keeps = self.pick([True, False])
        return self.pick(
            [
                f"{x}.{self.pick(['softmax', 'log_softmax', 'cumsum', 'flip'])}({dim})",
                f"{x}.{self.pick(['sum', 'mean', 'amax', 'logsumexp'])}({dim}, keepdim={keeps})",
                f"F.{self.pick(['layer_norm', 'rms_norm'])}({x}, [{shape[-1]}], eps=0.1)",
                f"F.{self.pick(['max', 'avg'])}_pool2d({x}, 3, {self.pick([1, 2])}, 1)",
            ]
        )

    def rearrange(self, x, shape, dim):
        other = self.rng.randrange(len(shape))
        factor = self.pick([n for n in range(1, shape[dim] + 1) if shape[dim] % n == 0])
        return self.pick(
            [
                f"{x}.transpose({dim}, {other})",
                f"{x}.unflatten({dim}, ({factor}, -1))",
                f"{x}.unflatten({dim}, (-1, {factor}))",
                f"{x}.flatten({dim}, {other})",
                f"{x}.unsqueeze({dim})",
                f"{x}.repeat_interleave(2, {dim})",
                f"{x}.diagonal(0, {dim}, {other})",
                f"{x}.unfold({dim}, {factor}, 1)",
                f"F.pad({x}, {[self.rng.randint(-1, 2) for _ in range(self.pick([2, 4]))]})",
            ]
        )

    def slices(self, x, shape, dim):
        """Two of one shape."""
        length, step = self.pick([1, self.rng.randint(1, shape[dim])]), self.pick([1, 1, 1, 2])
        starts = [self.rng.randint(0, shape[dim] - length) for _ in range(2)]
        drops = self.rng.random() < 0.4
        places = [i if drops else f"{i}:{i + length}:{step}" for i in starts]
        return [f"{x}[{':, ' * dim}{place}]" for place in places]

    def slice(self, *tensor):
        return self.slices(*tensor)[0]

    def meet(self, x, shape, dim):
        a, b = self.slices(x, shape, dim)
        a, b = self.pick([(a, b), (a, b), (x, a), (x, self.pick(self.names)), (x, f"{x}.mT")])
        joins = [f"torch.{join}([{{}}, {{}}], {dim})" for join in ("cat", "stack")]
        return self.pick([*BINARY, *joins]).format(a, b)

    def unary(self, x, *_):
        return self.pick(UNARY).format(x)

    def add(self, line):
        exec(line, self.scope)
        self.lines.append(line)

    def step(self):
        name, (x, shape, dim) = f"t{len(self.lines)}", self.tensor()
        if self.rng.random() < 0.08:
            self.add(f"{name} = {x}.clone()")
            place, source = self.slices(name, shape, dim)
            self.add(f"{place} {self.pick(['=', '+='])} {source}.cos()")
        else:
            steps = [self.linear, self.along, self.rearrange, self.rearrange, self.meet] * 2
            steps += [self.convolution, self.product, self.slice, self.unary, self.meet]
            text = self.pick(steps)(x, shape, dim)
            result = eval(text, self.scope)
            if not (0 < result.dim() <= 5 and 0 < result.numel() <= MAX_ELEMENTS):
                return
            self.add(f"{name} = {text}")
        self.names.append(name)


def tangle(seed):
    rng = random.Random(seed)
    example = (rng.randint(1, 3), *rng.choices(SIZES, k=rng.choice([1, 2, 2, 3])))
    writer, length = _Writer(rng, example), rng.randint(4, 14)
    while len(writer.names) <= length:
        with contextlib.suppress(AttributeError, IndexError, RuntimeError, ValueError):
            writer.step()
    words = Counter(re.findall(r"\w+", " ".join(writer.lines)))
    results = [name for name in writer.names[1:-1] if words[name] == 1] + writer.names[-1:]
    source = module_source(writer.members, [*writer.lines, f"return {', '.join(results)}"])
    dynamic = {0: 5} if example[0] > 1 and rng.random() < 0.3 else {}
    shapes = [(n, *example[1:]) for n in (1, 5) if dynamic]
    return Network(seed, source, example, dynamic, [example, *shapes])
