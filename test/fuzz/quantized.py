"""Writes random PyTorch modules on narrow numbers.

Scales are powers of two and sums stay below 2^24, so that f32 is exact and no level may differ.
"""

import random

from fuzz.networks import LARGEST, Network, module_source

CHANNELS = [1, 2, 3, 4, 5, 6, 7, 9, 16, 18, 31, 33, 64, 67]
RANGES = {"uint8": (0, 255), "int8": (-128, 127)}


class _Writer:
    """Each step takes the image `x`, which has `channels` and is near 1 in size, to another."""

    def __init__(self, rng, channels):
        self.rng, self.pick, self.channels = rng, rng.choice, channels
        self.members, self.lines = [], []

    def buffer(self, text):
        self.members.append(f"self.b{len(self.members)} = nn.Buffer({text})")
        return f"self.b{len(self.members) - 1}"

    def integers(self, low, high, shape):
        """Half of them are at a limit."""
        more = (high - low) // 2
        levels = f"torch.randint({low - more}, {high + more + 1}, {shape}).clamp({low}, {high})"
        return self.buffer(f"{levels}.to(torch.{'int8' if low < 0 else 'uint8'})")

    def narrowed(self, x):
        dtype = self.pick([*RANGES, *RANGES, "bfloat16", "float16"])
        if dtype not in RANGES:
            return f"(({x} * 16).round().clamp(-99, 99) / 16).to(torch.{dtype}).to(real)"
        low, high = RANGES[dtype]
        zero = self.pick([0, low, high, self.rng.randint(low, high)])
        self.lines.append(f"q = (({x} * 32).round() + {zero}).clamp({low}, {high})")
        self.lines.append(f"y{len(self.lines)} = (q.to(torch.{dtype}).to(real) - {zero}) * 0.03125")
        return f"y{len(self.lines) - 1}"

    def weight(self, *shape):
        kind, each = self.rng.randrange(6), (shape[0], *[1] * (len(shape) - 1))
        if kind == 0:
            dtype = self.pick(["bfloat16", "float16"])
            levels = f"(torch.randint(-99, 99, {shape}) / 512).to(torch.{dtype})"
            return f"{self.buffer(levels)}.to(real)"
        low, high = RANGES[self.pick(["int8", "int8", "uint8"])]
        levels, shift = self.integers(low, high, shape), 9
        if kind == 1:
            levels, shift = f"({levels} << 4 >> 4)" if low else f"({levels} & 15)", 5
        elif kind == 2:
            each = (*shape[:2], *each[2:])
        real = f"{levels}.to(real)"
        if kind > 1 and self.rng.random() < 0.4:
            real = f"({real} - {self.integers(low, high, each)}.to(real))"
        scales = self.buffer(f"0.5 ** torch.randint({shift}, {shift + 2}, {each})")
        return f"{real} * {scales}"

    def bias(self):
        return self.pick([None, self.buffer(f"torch.randint(-9, 9, ({self.channels}, 1)) / 8")])

    def convolution(self):
        before = self.channels
        groups = self.pick([1, 1, before, *(n for n in range(1, before) if before % n == 0)])
        self.channels = groups * self.pick(CHANNELS if groups == 1 else [1, 1, 2, 5])
        window = self.pick([(1, 1), (1, 1), (2, 3), (3, 3), (1, 5)])
        # Winograd's transforms are not exact.
        is_wide = window == (3, 3) and before // groups >= 16
        stride, dilation = 2 if is_wide else self.pick([1, 1, 2]), self.pick([1, 1, 1, 2])
        weight, bias = self.weight(self.channels, before // groups, *window), self.bias()
        return (
            f"F.conv2d({self.narrowed('x')}, {weight}, {bias and f'{bias}[:, 0]'}, {stride}, "
            f"{self.pick([0, 1, 1, (2, 0)])}, {dilation}, {groups})"
        )

    def linear(self):
        before, self.channels = self.channels, self.pick(CHANNELS)
        rows = self.narrowed(self.pick(["x", "x[:, :, :1, :1]"]) + ".permute(0, 2, 3, 1)")
        weight, bias = self.weight(self.channels, before), self.bias()
        return f"F.linear({rows}, {weight}, {bias and f'{bias}[:, 0]'}).permute(0, 3, 1, 2)"

    def between(self):
        x, kind = self.narrowed("x"), self.rng.randrange(4)
        if kind == 0:
            return f"F.max_pool2d({x}, {self.pick(['2', '3, 1, 1', '3, 2, 1, ceil_mode=True'])})"
        if kind == 1:
            return f"F.pad({x}, [1, 0, 2, 1], value={self.pick([0.0, 0.0, 0.5])})"
        other = self.narrowed("x.flip(3)")
        return f"({x} + {other}).relu()" if kind == 2 else f"torch.cat([{x}, {other}], 2)"

    def step(self):
        result = self.pick([self.convolution, self.convolution, self.linear, self.between])()
        self.lines.append(f"x = {result}{self.pick(['', '', '.relu()'])}")


def quantized(seed):
    rng = random.Random(seed)
    example = (rng.randint(1, 3), rng.choice(CHANNELS), rng.randint(6, 20), rng.randint(6, 35))
    writer = _Writer(rng, example[1])
    for _ in range(rng.randint(1, 3)):
        writer.step()
    dynamic = {dim: LARGEST[dim] for dim in rng.choice([(), (), (0,), (3,), (0, 2, 3)])}
    largest = tuple(dynamic.get(dim, size) for dim, size in enumerate(example))
    source = module_source(writer.members, ["real = x.dtype", *writer.lines, "return x"])
    return Network(seed, source, example, dynamic, list(dict.fromkeys([example, largest])))
