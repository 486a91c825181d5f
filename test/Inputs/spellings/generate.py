"""Writes idioms as model code spells them, through each front end that can lower them.

Each file is named OP.SPELLING.ROUTE.mlir, where OP is the `up` op that it computes. Beyond the
project's own packages this needs jax and onnx. With arguments, it writes only the spellings whose
names contain them all.
"""

import math
import subprocess
import sys
from pathlib import Path

import jax
import jax.numpy as jnp
import torch
import torch.nn.functional as F
from jaxlib.mlir.dialects import stablehlo
from jaxlib.mlir.passmanager import PassManager
from onnx import parser as onnx_parser
from onnx import shape_inference
from torch_mlir import fx, ir
from torch_mlir.compiler_utils import run_pipeline_with_repro_report as run_pipeline
from torch_mlir.dialects import torch as torch_dialect
from torch_mlir.extras import onnx_importer

INF = math.inf
ROOT_2_PI = math.sqrt(2 / math.pi)
X, W = (4, 8), (8,)
Q, K, V = (2, 3, 4, 8), (2, 3, 5, 8), (2, 3, 5, 6)
SQUARE = (2, 2, 4, 4)


def scores(q, k):
    return q @ k.transpose(-1, -2)


def centred(x):
    return x - x.mean(-1, keepdim=True)


def share(e, axis=-1):
    return e / e.sum(axis, keepdim=True)


def shifted(x, axis=-1):
    return x - x.amax(axis, keepdim=True)


def cubic(x):
    return x + 0.044715 * x * x * x


def llama_norm(x, w):
    wide = x.float()
    return w * (wide * torch.rsqrt(wide.pow(2).mean(-1, keepdim=True) + 1e-6)).to(x.dtype)


def heads(x):
    return x.view(2, 4, 2, 4).transpose(1, 2)


def lowest(x):
    return torch.finfo(x.dtype).min


# name: (function, shapes). A shape that starts with a dtype has that type in every case.
TORCH = {
    "leaky_relu.where": (lambda x: torch.where(x > 0, x, 0.2 * x), X),
    "leaky_relu.where_negative": (lambda x: torch.where(x < 0, x / 10, x), X),
    "leaky_relu.maximum": (lambda x: torch.maximum(x, 0.1 * x), X),
    "leaky_relu.two_relus": (lambda x: F.relu(x) - 0.01 * F.relu(-x), X),
    "leaky_relu.clamps": (lambda x: x.clamp(min=0) + 0.3 * x.clamp(max=0), X),
    "leaky_relu.gate": (lambda x: x * torch.where(x >= 0, 1.0, 0.25), X),
    "leaky_relu.prelu": (F.prelu, X, W),
    "elu.alpha": (lambda x: F.elu(x, 0.5), X),
    "elu.where": (lambda x: torch.where(x > 0, x, 1.5 * (x.exp() - 1)), X),
    "elu.expm1": (lambda x: torch.where(x <= 0, torch.expm1(x), x), X),
    "elu.clamps": (lambda x: F.relu(x) + (x.exp() - 1).clamp(max=0), X),
    "sigmoid.divide": (lambda x: 1 / (1 + torch.exp(-x)), X),
    "sigmoid.tanh": (lambda x: 0.5 * torch.tanh(0.5 * x) + 0.5, X),
    "sigmoid.branches": (
        lambda x: torch.where(x >= 0, torch.sigmoid(x), x.exp() / (1 + x.exp())),
        X,
    ),
    "silu.divide": (lambda x: x / (1 + torch.exp(-x)), X),
    "silu.swapped": (lambda x: torch.sigmoid(x) * x, X),
    "hardsigmoid.relu6": (lambda x: F.relu6(x + 3) / 6, X),
    "hardsigmoid.slope": (lambda x: (x / 6 + 0.5).clamp(0, 1), X),
    "hardsigmoid.inside": (lambda x: F.hardtanh((x + 3) * (1 / 6), 0, 1), X),
    "hardswish.relu6": (lambda x: x * (F.relu6(x + 3) / 6), X),
    "hardswish.hardsigmoid": (lambda x: F.hardsigmoid(x) * x, X),
    "hardswish.pieces": (
        lambda x: torch.where(x <= -3, 0, torch.where(x >= 3, x, x * (x + 3) / 6)),
        X,
    ),
    "softplus.log": (lambda x: torch.log(1 + x.exp()), X),
    "softplus.beta": (lambda x: F.softplus(x, beta=2, threshold=10), X),
    "softplus.stable": (lambda x: F.relu(x) + torch.log1p(torch.exp(-x.abs())), X),
    "mish.log": (lambda x: torch.tanh(torch.log1p(x.exp())) * x, X),
    "gelu.erf": (lambda x: x * 0.5 * (1.0 + torch.erf(x / 1.41421)), X),
    "gelu.distributed": (lambda x: 0.5 * x + 0.5 * x * torch.erf(x * 2**-0.5), X),
    "gelu.fast": (
        lambda x: 0.5 * x * (1.0 + torch.tanh(x * 0.7978845608 * (1.0 + 0.044715 * x * x))),
        X,
    ),
    "gelu.multiplied": (
        lambda x: x * (0.5 + 0.5 * torch.tanh(ROOT_2_PI * x + 0.035677408 * x**3)),
        X,
    ),
    "gelu.by_sigmoid": (lambda x: x * torch.sigmoid(2 * ROOT_2_PI * cubic(x)), X),
    "softmax.by_hand": (lambda x: share(shifted(x, 0).exp(), 0), X),
    "softmax.unshifted": (lambda x: share(x.exp()), X),
    "softmax.logsumexp": (lambda x: (x - x.logsumexp(-1, keepdim=True)).exp(), X),
    "softmax.middle": (lambda x: x.softmax(1), (3, 3, 3)),
    "softmax.exp_of_log": (lambda x: x.log_softmax(-1).exp(), X),
    "log_softmax.logsumexp": (lambda x: x - x.logsumexp(0, keepdim=True), X),
    "log_softmax.log": (lambda x: x.softmax(-1).log(), X),
    "layer_norm.sqrt": (
        lambda x, w, b: (
            w * centred(x) / (centred(x).pow(2).mean(-1, keepdim=True) + 1e-12).sqrt() + b
        ),
        *(X, W, W),
    ),
    "layer_norm.var": (
        lambda x: centred(x) * (x.var(-1, unbiased=False, keepdim=True) + 1e-5) ** -0.5,
        X,
    ),
    "layer_norm.two_axes": (lambda x, w: F.layer_norm(x, X, w), (3, *X), X),
    "layer_norm.affine": (lambda x, w, b: F.layer_norm(x, W, w, b), X, W, W),
    "rms_norm.builtin": (lambda x, w: F.rms_norm(x, W, w, 1e-5), X, W),
    "rms_norm.llama": (llama_norm, X, W),
    "rms_norm.sqrt": (lambda x, w: x / ((x * x).sum(-1, keepdim=True) / 8 + 1e-6).sqrt() * w, X, W),
    "rms_norm.first_axis": (lambda x: x * (x.square().mean(0) + 1e-6).rsqrt(), (4, 4)),
    "attention.sdpa": (F.scaled_dot_product_attention, Q, K, V),
    "attention.eager": (lambda q, k, v: (scores(q, k) / math.sqrt(8)).softmax(-1) @ v, Q, K, V),
    "attention.bias": (
        lambda q, k, v, b: (
            F.softmax(scores(q * 0.3, k) + b, -1, dtype=torch.float32).to(q.dtype) @ v
        ),
        *(Q, K, V, (2, 1, 1, 5)),
    ),
    "attention.masked_fill": (
        lambda q, k, v, m: scores(q, k).masked_fill(m, lowest(q)).softmax(-1) @ v,
        *(Q, K, V, (torch.bool, 2, 1, 4, 5)),
    ),
    "attention.triu": (
        lambda q, k, v: (scores(q, k) + torch.full((4, 4), -INF).triu(1)).softmax(-1) @ v,
        *[SQUARE] * 3,
    ),
    "attention.tril": (
        lambda q, k, v: (
            (scores(q, k) * 0.5).masked_fill(torch.ones(4, 4).tril() == 0, -INF).softmax(-1) @ v
        ),
        *[SQUARE] * 3,
    ),
    "attention.einsum": (
        lambda q, k, v: torch.einsum(
            "bij,bjd->bid", torch.einsum("bid,bjd->bij", q, k).softmax(-1), v
        ),
        *[(3, 4, 4)] * 3,
    ),
    "attention.heads": (
        lambda q, k, v: F.scaled_dot_product_attention(
            heads(q), heads(k), heads(v), is_causal=True
        ),
        *[(2, 4, 8)] * 3,
    ),
    "attention.one_query": (F.scaled_dot_product_attention, (1, 3, 1, 8), (1, *K[1:]), (1, *V[1:])),
}
NARROW = [
    "elu.alpha",
    "silu.swapped",
    "layer_norm.affine",
    "rms_norm.builtin",
    "attention.sdpa",
    "attention.bias",
]
DYNAMIC = ["elu.alpha", "hardswish.relu6", "log_softmax.log", "rms_norm.llama", "attention.eager"]


def flax_layer_norm(x, w, b):
    mean = x.mean(-1, keepdims=True)
    variance = jnp.maximum(0, (x * x).mean(-1, keepdims=True) - mean * mean)
    return (x - mean) * (jax.lax.rsqrt(variance + 1e-6) * w) + b


JAX = {
    "leaky_relu.nn": (jax.nn.leaky_relu, X),
    "elu.nn": (jax.nn.elu, X),
    "sigmoid.nn": (jax.nn.sigmoid, X),
    "silu.nn": (jax.nn.silu, X),
    "hardsigmoid.nn": (jax.nn.hard_sigmoid, X),
    "hardswish.nn": (jax.nn.hard_swish, X),
    "softplus.nn": (jax.nn.softplus, X),
    "mish.nn": (jax.nn.mish, X),
    "gelu.nn": (jax.nn.gelu, X),
    "gelu.erfc": (lambda x: jax.nn.gelu(x, approximate=False), X),
    "softmax.nn": (jax.nn.softmax, X),
    "log_softmax.nn": (lambda x: jax.nn.log_softmax(x, 0), X),
    "layer_norm.standardize": (jax.nn.standardize, X),
    "layer_norm.flax": (flax_layer_norm, X, W, W),
    "layer_norm.var": (
        lambda x: (x - x.mean(-1, keepdims=True)) / jnp.sqrt(x.var(-1, keepdims=True) + 1e-5),
        X,
    ),
    "rms_norm.by_hand": (
        lambda x, w: x * jax.lax.rsqrt(jnp.mean(x**2, -1, keepdims=True) + 1e-6) * w,
        *(X, W),
    ),
    "attention.nn": (jax.nn.dot_product_attention, (2, 4, 3, 8), *[(2, 5, 3, 8)] * 2),
    "attention.causal": (
        lambda q, k, v: jax.nn.dot_product_attention(q, k, v, is_causal=True),
        *[(2, 4, 3, 8)] * 3,
    ),
    "attention.by_hand": (lambda q, k, v: jax.nn.softmax(q @ k.T / jnp.sqrt(8)) @ v, X, X, X),
}
JAX_TYPES = ["gelu.erfc", "softmax.nn", "softplus.nn"]

ONNX = {
    "leaky_relu.op": "LeakyRelu<alpha=0.1>(x)",
    "elu.op": "Elu<alpha=0.7>(x)",
    "hardsigmoid.op": "HardSigmoid<alpha=0.16666667, beta=0.5>(x)",
    "hardswish.op": "HardSwish(x)",
    "softplus.op": "Softplus(x)",
    "mish.op": "Mish(x)",
    "gelu.op": 'Gelu<approximate="tanh">(x)',
    "log_softmax.op": "LogSoftmax<axis=0>(x)",
    "layer_norm.op": "LayerNormalization(x, w, w)",
}

FROM_TOSA = (
    "--pass-pipeline=builtin.module(func.func(tosa-optional-decompositions,tosa-to-linalg-named,"
    "tosa-to-linalg),tosa-to-tensor,func.func(tosa-to-arith),canonicalize,cse)"
)
FROM_STABLEHLO = (
    "builtin.module(inline,func.func(stablehlo-aggressive-simplification),"
    "stablehlo-legalize-to-linalg,stablehlo-convert-to-signless,canonicalize,cse)"
)
FROM_ONNX = (
    "builtin.module(torch-onnx-to-torch-backend-pipeline,"
    "torch-backend-to-linalg-on-tensors-backend-pipeline)"
)


def reprint(module, *flags, tool="mlir-opt-22"):
    done = subprocess.run(
        [tool, *flags], input=str(module), text=True, capture_output=True, check=True
    )
    return done.stdout


def from_stablehlo(module):
    tool = Path(sys.executable).with_name("torch-mlir-opt")
    return reprint(reprint(module, f"--pass-pipeline={FROM_STABLEHLO}", tool=tool))


def from_torch(function, shapes, route, variant):
    module = torch.nn.Module()
    module.forward = lambda *inputs: function(*inputs)
    dtype = torch.bfloat16 if variant == "_bf16" else torch.float32
    inputs = tuple(
        torch.ones(s[1:], dtype=s[0]) if s[0] is torch.bool else torch.ones(s, dtype=dtype)
        for s in shapes
    )
    sizes = torch.export.ShapesCollection()
    for each in inputs if variant == "_dynamic" else ():
        sizes[each] = [torch.export.Dim.AUTO] * each.dim()
    program = torch.export.export(module, inputs, dynamic_shapes=sizes)
    kind = "linalg-on-tensors" if route == "torch" else route
    imported = fx.export_and_import(program, output_type=kind)
    if route == "stablehlo":
        return from_stablehlo(imported)
    return reprint(imported, *[FROM_TOSA] * (route == "tosa"))


def from_jax(function, shapes, dtype):
    with jax.enable_x64(dtype == "float64"):
        lowered = jax.jit(function).lower(*(jax.ShapeDtypeStruct(s, dtype) for s in shapes))
    module = lowered.compiler_ir()
    stablehlo.register_stablehlo_passes()
    with module.context:
        passes = PassManager.parse("builtin.module(func.func(chlo-legalize-to-stablehlo))")
        passes.run(module.operation)
    return from_stablehlo(module)


def from_onnx(node):
    model = onnx_parser.parse_model(
        '<ir_version: 9, opset_import: ["" : 20]>'
        f"main (float[4,8] x, float[8] w) => (float[4,8] y) {{ y = {node} }}"
    )
    context = ir.Context()
    torch_dialect.register_dialect(context)
    info = onnx_importer.ModelInfo(shape_inference.infer_shapes(model))
    module = info.create_module(context=context)
    onnx_importer.NodeImporter.define_function(info.main_graph, module.operation).import_all()
    run_pipeline(module, FROM_ONNX, "ONNX")
    return reprint(module)


def jobs():
    for name, (function, *shapes) in TORCH.items():
        for variant in ["", *["_bf16"] * (name in NARROW), *["_dynamic"] * (name in DYNAMIC)]:
            for route in ["torch", "tosa", "stablehlo"]:
                yield f"{name}{variant}.{route}", from_torch, (function, shapes, route, variant)
    for name, (function, *shapes) in JAX.items():
        for dtype in ["float32", *["float16", "float64"] * (name in JAX_TYPES)]:
            yield f"{name}_f{dtype[5:]}.jax", from_jax, (function, shapes, dtype)
    for name, node in ONNX.items():
        yield f"{name}.onnx", from_onnx, (node,)


def main():
    for name, lower, arguments in jobs():
        if not all(part in name for part in sys.argv[1:]):
            continue
        try:
            text = lower(*arguments)
        except Exception as error:  # Each front end fails in a way of its own.
            print(f"{name}: {' '.join(str(error).split())[:150]}")
            continue
        if "tosa." not in text:
            Path(__file__).with_name(f"{name}.mlir").write_text(text.rstrip() + "\n")


if __name__ == "__main__":
    main()
