"""Writes small networks as MLIR, and computes them in f64 beside."""

import platform
from dataclasses import dataclass

import numpy as np

from support.runtime import Model
from support.values import assert_close

# Each has its own tile. The last is the host.
CPUS = ["x86-64", "x86-64-v3", ""] if platform.machine() == "x86_64" else [""]
FUNCTIONS = {"add": np.add, "sub": np.subtract, "mul": np.multiply, "div": np.divide}


@dataclass
class Value:
    name: str
    data: np.ndarray
    dynamic: tuple = ()
    """The dimensions that the type leaves open."""

    @property
    def type(self):
        sizes = ["?" if i in self.dynamic else size for i, size in enumerate(self.data.shape)]
        return f"tensor<{''.join(f'{size}x' for size in sizes)}f32>"


def _windows(x, window, stride, dilation):
    span = [(size - 1) * dilation + 1 for size in window]
    windows = np.lib.stride_tricks.sliding_window_view(x, span, axis=(2, 3))
    return windows[:, :, ::stride, ::stride, ::dilation, ::dilation]


class Network:
    def __init__(self, seed=1):
        self.rng = np.random.default_rng(seed)
        self.lines, self.inputs, self.weights = [], [], []

    def _argument(self, kind, data, dynamic=()):
        name = f"%a{len(self.inputs) + len(self.weights)}"
        kind.append(Value(name, data.astype(np.float32).astype(np.float64), dynamic))
        return kind[-1]

    def input(self, *shape, dynamic=()):
        return self._argument(self.inputs, self.rng.standard_normal(shape), dynamic)

    def weight(self, *shape, low=-1):
        return self._argument(self.weights, self.rng.uniform(low, 1, shape))

    def _line(self, text):
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}"

    def emit(self, text, data, dynamic=()):
        """`text` has TYPE for the result's type."""
        value = Value("", data, dynamic)
        value.name = self._line(text.replace("TYPE", value.type))
        return value

    def _empty(self, data, like):
        """It takes its dynamic dimensions from `like`."""
        indices = [self._line(f"arith.constant {i} : index") for i in like.dynamic]
        sizes = [self._line(f"tensor.dim {like.name}, {i} : {like.type}") for i in indices]
        return self.emit(f"tensor.empty({', '.join(sizes)}) : TYPE", data, like.dynamic)

    def _linalg(self, op, x, w, data, start="0.0"):
        empty, first = self._empty(data, x), self._line(f"arith.constant {start} : f32")
        init = self._line(
            f"linalg.fill ins({first} : f32) outs({empty.name} : {empty.type}) -> {empty.type}"
        )
        operands = f"ins({x.name}, {w.name} : {x.type}, {w.type}) outs({init} : TYPE)"
        return self.emit(f"linalg.{op} {operands} -> TYPE", data, x.dynamic)

    def _slide(self, op, x, w, spec, stride, dilation, start="0.0"):
        windows = _windows(x.data, w.data.shape[-2:], stride, dilation)
        data = np.einsum(spec, windows, w.data, optimize=True) if spec else windows.max((4, 5))
        steps = f"dense<{stride}> : vector<2xi64>", f"dense<{dilation}> : vector<2xi64>"
        op = f"{op} {{strides = {steps[0]}, dilations = {steps[1]}}}"
        return self._linalg(op, x, w, data, start)

    def conv(self, x, channels, side, stride=1, dilation=1):
        w = self.weight(channels, x.data.shape[1], side, side)
        return self._slide("conv_2d_nchw_fchw", x, w, "nchwij,fcij->nfhw", stride, dilation)

    def depthwise(self, x, side, stride=1, dilation=1):
        w = self.weight(x.data.shape[1], side, side)
        op = "depthwise_conv_2d_nchw_chw"
        return self._slide(op, x, w, "nchwij,cij->nchw", stride, dilation)

    def max_pool(self, x, side, stride=1, dilation=1):
        w = self.emit("tensor.empty() : TYPE", np.ones((side, side)))
        return self._slide("pooling_nchw_max", x, w, None, stride, dilation, "0xFF800000")

    def matmul(self, x, w):
        op = "batch_matmul" if x.data.ndim == 3 else "matmul"
        return self._linalg(op, x, w, x.data @ w.data)

    def linear(self, x, columns):
        return self.matmul(x, self.weight(x.data.shape[1], columns))

    def relu(self, x):
        return self.emit(f"up.relu propagate_nan {x.name} : TYPE", np.maximum(x.data, 0), x.dynamic)

    def apply(self, op, x, y):
        data = FUNCTIONS[op](x.data, y.data)
        return self.emit(f"arith.{op}f {x.name}, {y.name} : TYPE", data, x.dynamic)

    def per_channel(self, op, x, along=1):
        """With the broadcast in the map, as front ends write it."""
        w, rank = self.weight(x.data.shape[along], low=0.5), x.data.ndim
        loops = ", ".join(f"d{i}" for i in range(rank))
        maps = ", ".join(f"affine_map<({loops}) -> ({m})>" for m in (loops, f"d{along}", loops))
        data = FUNCTIONS[op](x.data, np.expand_dims(w.data, [i for i in range(rank) if i != along]))
        kinds = ", ".join(['"parallel"'] * rank)
        return self.emit(
            f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}} "
            f"ins({x.name}, {w.name} : {x.type}, {w.type}) outs({self._empty(data, x).name} : TYPE)"
            f"{{ ^bb0(%x: f32, %w: f32, %o: f32): %y = arith.{op}f %x, %w : f32 "
            "linalg.yield %y : f32 } -> TYPE",
            data,
            x.dynamic,
        )

    def batch_norm(self, x):
        for op in ("sub", "div", "mul", "add"):
            x = self.per_channel(op, x)
        return x

    def pad(self, x, amount):
        amounts = [0, 0, amount, amount]
        zero = self._line("arith.constant 0.0 : f32")
        return self.emit(
            f"tensor.pad {x.name} low{amounts} high{amounts} {{ "
            f"^bb0(%n: index, %c: index, %h: index, %w: index): tensor.yield {zero} : f32 }} "
            f": {x.type} to TYPE",
            np.pad(x.data, [(each, each) for each in amounts]),
            x.dynamic,
        )

    def unpad(self, x, amount):
        data = x.data[:, :, amount:-amount, amount:-amount]
        box = f"{[0, 0, amount, amount]} {list(data.shape)} [1, 1, 1, 1]"
        return self.emit(f"tensor.extract_slice {x.name}{box} : {x.type} to TYPE", data)

    def softmax(self, x):
        powers = np.exp(x.data - x.data.max(-1, keepdims=True))
        text = f"up.softmax {x.name} along [{x.data.ndim - 1}] : TYPE"
        return self.emit(text, powers / powers.sum(-1, keepdims=True), x.dynamic)

    def layer_norm(self, x):
        scale, bias = self.weight(x.data.shape[-1]), self.weight(x.data.shape[-1])
        centred = x.data - x.data.mean(-1, keepdims=True)
        data = centred / np.sqrt(x.data.var(-1, keepdims=True) + 2**-10) * scale.data + bias.data
        epsilon = self._line(f"arith.constant {2**-10} : f32")
        return self.emit(
            f"up.layer_norm {x.name}, {scale.name}, {bias.name}, {epsilon} "
            f"along [{x.data.ndim - 1}] : TYPE, {scale.type}, {bias.type}, f32",
            data,
            x.dynamic,
        )

    def mlir(self, result):
        arguments = [f"{w.name}: {w.type} {{up.weight}}" for w in self.weights]
        arguments += [f"{x.name}: {x.type}" for x in self.inputs]
        header = f"func.func @main({', '.join(arguments)}) -> {result.type} {{"
        return "\n".join([header, *self.lines, f"return {result.name} : {result.type} }}"])

    def arrays(self):
        return [x.data.astype(np.float32) for x in self.inputs]

    def compile(self, result, *flags):
        return Model(self.mlir(result), [w.data.astype(np.float32) for w in self.weights], *flags)

    def check(self, result, *flags, roundings=32):
        """Compiles and runs it, also on three threads, which must change nothing."""
        model = self.compile(result, *flags)
        (actual,) = model(*self.arrays())
        assert_close(actual, result.data, roundings)
        np.testing.assert_array_equal(model(*self.arrays(), threads=3)[0], actual)
        return model


def attention(heads, queries, keys, depth, columns, masking):
    def tensor(*shape, element="f32"):
        return f"tensor<{''.join(f'{size}x' for size in shape)}{element}>"

    operands = {
        "%q": (tensor(heads, queries, depth), "h, i, d"),
        "%k": (tensor(heads, keys, depth), "h, j, d"),
        "%v": (tensor(heads, keys, columns), "h, j, c"),
        "%scale": ("f32", ""),
    }
    if masking == "add":
        operands["%mask"] = tensor(queries, keys), "i, j"
    elif masking.endswith(("where", "unless")):
        operands["%mask"] = tensor(heads, keys, element="i1"), "h, j"
    if masking.startswith(("add_", "fill_")):
        operands["%fill"] = "f32", ""
    mask = f"({', '.join(list(operands)[4:])})" if len(operands) > 4 else ""
    maps = ", ".join(f"affine_map<(h, i, c, j, d) -> ({at})>" for _, at in operands.values())
    arguments = ", ".join(f"{name}: {t}" for name, (t, _) in operands.items() if t != "f32")
    result = tensor(heads, queries, columns)
    return f"""func.func @main({arguments}) -> {result} {{
      %scale = arith.constant 0.125 : f32
      %fill = arith.constant 0xFF800000 : f32
      %y = up.attention %q, %k, %v, %scale {masking} {mask} masked_rows zero keys [3] depth [4]
          {"queries [1]" if "causal" in masking else ""} maps [{maps}]
          : ({", ".join(t for t, _ in operands.values())}) -> {result}
      return %y : {result} }}"""
