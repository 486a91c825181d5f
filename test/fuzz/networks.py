"""Writes random PyTorch modules on images, as source text that reproduces them."""

import random
from dataclasses import dataclass

CHANNELS = [1, 2, 3, 5, 8, 9, 16, 17, 24, 33, 65]
ACTIVATIONS = ["relu", "gelu", "silu", "hardswish", "elu", "tanh", "sigmoid", "leaky_relu"]
LARGEST = {0: 3, 2: 20, 3: 35}


@dataclass(frozen=True)
class Network:
    seed: int
    source: str
    """Defines `Net`."""
    example: tuple
    dynamic: dict
    """The largest size of each dimension that varies."""
    shapes: list
    """Those to call it with."""


class _Writer:
    """Each step takes the image `x`, which has `channels`, to another."""

    def __init__(self, rng, channels):
        self.rng, self.pick, self.channels = rng, rng.choice, channels
        self.members, self.lines = [], []

    def member(self, text):
        self.members.append(f"self.m{len(self.members)} = {text}")
        return f"self.m{len(self.members) - 1}"

    def layer(self, text):
        return f"{self.member(f'nn.{text}')}(x)"

    def divisor(self):
        return self.pick([n for n in range(1, self.channels + 1) if self.channels % n == 0])

    def convolution(self):
        before, self.channels = self.channels, self.pick(CHANNELS)
        side = self.pick([1, 2, 3, 3, 3, 5])
        mode = self.pick(["zeros"] * 5 + ["reflect", "replicate", "circular"])
        return self.layer(
            f"Conv2d({before}, {self.channels}, {side}, {self.pick([1, 1, 1, 2])}, "
            f"{self.pick([side // 2, side // 2, (1, 2), 0])}, {self.pick([1, 1, 1, 2])}, "
            f"bias={self.pick([True, False])}, padding_mode={mode!r})"
        )

    def grouped_convolution(self):
        c, groups, side = self.channels, self.divisor(), self.pick([3, 5])
        return self.layer(
            f"Conv2d({c}, {c}, {side}, {self.pick([1, 2])}, {side // 2}, 1, {groups})"
        )

    def transposed_convolution(self):
        before, self.channels = self.channels, self.pick(CHANNELS[:7])
        window = self.pick(["2, 2", "3, 1, 1", "3, 2, 1, 1", "4, 2, 1"])
        return self.layer(f"ConvTranspose2d({before}, {self.channels}, {window})")

    def pad(self):
        mode = self.pick(["value=0.0", "value=0.0", "value=1.5", "'reflect'", "'replicate'"])
        least = -1 if "value" in mode else 0
        return f"F.pad(x, {[self.rng.randint(least, 3) for _ in range(4)]}, {mode})"

    def pool(self):
        window = (
            f"{self.pick(['2', '2, 1', '3, 1, 1', '3, 2, 1'])}, ceil_mode={self.pick([0, 1]) == 1}"
        )
        return self.pick(
            [
                f"F.max_pool2d(x, {window})",
                f"F.avg_pool2d(x, {window}, count_include_pad={self.pick([True, False])})",
                "x * F.adaptive_avg_pool2d(x, 1).sigmoid()",
                f"F.interpolate(x, scale_factor=2, mode={self.pick(['nearest', 'bilinear'])!r})",
            ]
        )

    def attention(self):
        heads, c = self.divisor(), self.channels
        self.lines += [
            f"t = {self.member(f'nn.Linear({c}, {3 * c})')}(x.mean(2).transpose(1, 2))",
            f"q, k, v = t.unflatten(2, (3, {heads}, {c // heads})).permute(2, 0, 3, 1, 4)",
        ]
        attended = self.pick(
            [
                "F.scaled_dot_product_attention(q, k, v)",
                "F.scaled_dot_product_attention(q, k, v, is_causal=True)",
                "F.scaled_dot_product_attention(q, k, v, torch.arange(k.shape[2])[None] % 3 != 1)",
                "((q @ k.mT * 0.3).softmax(-1) @ v)",
            ]
        )
        return f"x + {attended}.transpose(2, 3).flatten(1, 2).unsqueeze(2)"

    def norm(self):
        c, kind = self.channels, self.rng.randrange(5)
        if kind < 2:
            layer = self.member(f"nn.{['LayerNorm', 'RMSNorm'][kind]}({c}, eps=1e-3)")
            return f"{layer}(x.permute(0, 2, 3, 1)).permute(0, 3, 1, 2)"
        if kind < 4:
            return self.layer(
                [f"GroupNorm({self.divisor()}, {c}, 1e-3)", f"BatchNorm2d({c})"][kind - 2]
            )
        return f"x.{self.pick(['softmax', 'log_softmax'])}({self.rng.randint(1, 3)})"

    def activation(self):
        return f"F.{self.pick(ACTIVATIONS)}(x)"

    def view(self):
        dim = self.pick([2, 3])
        return self.pick(
            [
                "x.transpose(2, 3)",
                f"x.flip({dim})",
                f"x.roll(1, {dim})",
                "x[:, :, ::2, 1:]",
                "x[..., :-1] - x[..., 1:]",
                f"torch.cat([x, x.cos()], {self.pick([0, 2, 3])})",
                f"x.unflatten(1, ({self.divisor()}, -1)).transpose(1, 2).flatten(1, 2)",
                "x.flatten(2).unsqueeze(2)",
                f"x - x.amax({dim}, keepdim=True)",
                f"x.cumsum({dim})",
            ]
        )

    def write(self):
        if self.rng.random() < 0.25:
            total = self.member(f"nn.Buffer(torch.zeros({self.channels}, 1, 1))")
            return f"x + {total}.add_(x.mean((0, 2, 3))[:, None, None])"
        # Without a copy, the first step writes to the caller's image.
        self.lines += ["x = x * 1"] if self.lines else []
        self.lines.append(
            self.pick(
                [
                    "x[:, :, 0] = 0.5",
                    "x[..., 1::2] *= -2",
                    "x[:, 0] += x[:, -1].sin()",
                    "x.transpose(1, 3)[:, -1].relu_()",
                    "x[0].fill_(1).mul_(x[-1].cos())",
                ]
            )
        )
        return "x"

    def step(self):
        steps = [self.convolution] * 3 + [self.pad, self.pool, self.norm, self.view, self.write] * 2
        steps += [self.grouped_convolution, self.transposed_convolution]
        result = self.pick([*steps, self.attention, self.activation])()
        self.lines.append(f"x = {result}")


def module_source(members, lines):
    def body(lines):
        return "".join(f"        {line}\n" for line in lines if line != "x = x")

    return (
        "import torch\nimport torch.nn.functional as F\nfrom torch import nn\n\n\n"
        "class Net(nn.Module):\n"
        f"    def __init__(self):\n{body(['super().__init__()', *members])}\n"
        f"    def forward(self, x):\n{body(lines)}"
    )


def network(seed):
    rng = random.Random(seed)
    example = (rng.randint(1, 3), rng.choice(CHANNELS), rng.randint(6, 20), rng.randint(6, 35))
    writer = _Writer(rng, example[1])
    for _ in range(rng.randint(1, 4)):
        writer.step()
    dims = rng.choice([(), (0,), (2,), (3,), (2, 3), (2, 3), (0, 2, 3), (0, 2, 3)])
    dynamic = {dim: LARGEST[dim] for dim in dims}

    def shape(size_of):
        return tuple(size_of(dim) if dim in dynamic else n for dim, n in enumerate(example))

    def odd(dim):
        return rng.randrange(3, dynamic[dim] + 1, 2)

    unit = rng.choice(dims or [None])
    shapes = [example, shape(odd), shape(dynamic.get), shape(lambda d: 1 if d == unit else odd(d))]
    source = module_source(writer.members, [*writer.lines, "return x"])
    return Network(seed, source, example, dynamic, list(dict.fromkeys(shapes)))
