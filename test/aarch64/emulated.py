"""Deploys models for AArch64, and runs them under QEMU. Only `./dev aarch64` collects this file."""

import functools
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from torch import nn
from torchao import quantization as ao
from torchao.quantization.pt2e.quantize_pt2e import convert_pt2e, prepare_pt2e
from torchao.quantization.pt2e.quantizer import x86_inductor_quantizer as x86

# LLVM's name, and QEMU's. The first has neither sdot nor bfdot, and the second only sdot.
CPUS = {"cortex-a53": "cortex-a53", "neoverse-n1": "neoverse-n1", "neoverse-v1": "max"}


def convolutions():
    layers = [nn.Conv2d(3, 20, 3, 2), nn.ReLU(), nn.Conv2d(20, 20, 3, padding=1, groups=20)]
    layers += [nn.Conv2d(20, 17, 3), nn.ReLU(), nn.MaxPool2d(2), nn.Conv2d(17, 9, 1)]
    return nn.Sequential(*layers).eval(), torch.randn(2, 3, 21, 19)


def linears():
    layers = [nn.Linear(96, 64), nn.GELU(), nn.LayerNorm(64), nn.Linear(64, 21)]
    return nn.Sequential(*layers).eval(), torch.randn(13, 96)


def encoder():
    return nn.TransformerEncoderLayer(32, 2, 70, batch_first=True).eval(), torch.randn(2, 11, 32)


class Waves(nn.Module):
    """It calls libm, which nothing else in the process has loaded."""

    def forward(self, x):
        return x.sin() + x.double().atan().float()


class Lines(nn.Module):
    """Sorts, scans, transforms, scatters and a loop."""

    def __init__(self):
        super().__init__()
        self.gru = nn.GRU(74, 9)

    def forward(self, x):
        parts = [
            x.sort().values, x.topk(3).values, x.median(1).values, x.cumsum(1), x.cummax(0).values,
            torch.fft.rfft(x).abs(), torch.fft.irfft(x * 1j, 60), self.gru(x)[0],
            torch.zeros(74, 74).index_add(0, x.argmax(1), x),
        ]  # fmt: skip
        return torch.cat([part.flatten() / part.norm() for part in parts])


def in_bf16(model, x):
    return model.bfloat16(), x.bfloat16()


def calibrated(model, x):
    quantizer = x86.X86InductorQuantizer()
    quantizer.set_global(x86.get_default_x86_inductor_quantization_config())
    observed = prepare_pt2e(torch.export.export(model, (x,)).module(), quantizer)
    observed(x)
    return convert_pt2e(observed), x


def quantized(recipe):
    model, x = linears()
    ao.quantize_(model, recipe)
    return model, x


# The error is the RMS of the difference over that of the result. A rounding may fall the other way.
MODELS = {
    "f32 convolutions": (convolutions, 1e-5),
    "f32 encoder": (encoder, 1e-5),
    "f32 libm": (lambda: (Waves(), torch.randn(37)), 1e-6),
    "f32 lines": (lambda: (Lines().eval(), torch.randn(11, 74)), 1e-5),
    "bf16 convolutions": (lambda: in_bf16(*convolutions()), 1e-2),
    "bf16 encoder": (lambda: in_bf16(*encoder()), 1e-2),
    "int8 static": (lambda: calibrated(*convolutions()), 2e-3),
    "int8 dynamic": (lambda: quantized(ao.Int8DynamicActivationInt8WeightConfig()), 2e-3),
    "int8 weights": (lambda: quantized(ao.Int8WeightOnlyConfig()), 1e-5),
    "int4 in groups": (
        lambda: quantized(ao.Int8DynamicActivationIntxWeightConfig(torch.int4, ao.PerGroup(32))),
        2e-3,
    ),
    "int4 weights": (lambda: quantized(ao.IntxWeightOnlyConfig(torch.int4, ao.PerGroup(32))), 1e-5),
}


@pytest.fixture(scope="module")
def deploy(tmp_path_factory):
    """From a model's name and a CPU to the folder, an input and eager's result."""

    @functools.cache
    def save(name):
        torch.manual_seed(0)
        archive = tmp_path_factory.mktemp("archive") / "model.pt2"
        with torch.no_grad():
            model, x = MODELS[name][0]()
            torch.export.save(torch.export.export(model, (x,)), archive)
            return archive, x, model(x)

    @functools.cache
    def deploy(name, cpu):
        (archive, x, y), folder = save(name), tmp_path_factory.mktemp("deployed")
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("UPRAISE_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "cache"))
            patch.setattr(
                sys, "argv", ["upraise", "compile", str(archive), f"-o{folder}", f"--cpu={cpu}"]
            )
            runpy.run_module("upraise", run_name="__main__")
        flags = ["--target=aarch64-linux-gnu", "-fuse-ld=lld", "-I.", "-L.", "-Wl,-rpath,$ORIGIN"]
        source = Path(__file__).with_name("pipe.c")
        subprocess.run(
            ["clang-22", *flags, source, "-lUpraiseRuntime", "-o", "pipe"], cwd=folder, check=True
        )
        return folder, x, y

    return deploy


def run(folder, cpu, x, threads=1):
    command = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", "-cpu", CPUS[cpu]]
    command += [folder / "pipe", folder, str(threads)]
    return subprocess.run(command, input=x.view(torch.uint8).numpy().tobytes(), capture_output=True)


@pytest.mark.parametrize("cpu", CPUS)
@pytest.mark.parametrize("name", MODELS)
def test_it_gives_eagers_values(deploy, name, cpu):
    folder, x, expected = deploy(name, cpu)
    done = run(folder, cpu, x)
    assert done.returncode == 0, done.stderr.decode()
    y = torch.frombuffer(bytearray(done.stdout), dtype=expected.dtype, count=expected.numel())
    expected = expected.flatten().double()
    assert (y - expected).norm() <= MODELS[name][1] * expected.norm()
    assert run(folder, cpu, x, threads=2).stdout == done.stdout


@pytest.mark.parametrize(
    ("name", "step", "cpus"),
    [("int8 dynamic", "[su]dot", list(CPUS)[1:]), ("bf16 encoder", "bfdot", list(CPUS)[2:])],
)
def test_the_dot_steps_are_what_has_run(deploy, name, step, cpus):
    for cpu in CPUS:
        command = ["llvm-objdump-22", "--disassemble", deploy(name, cpu)[0] / "model.so"]
        code = subprocess.check_output(command, text=True)
        assert bool(re.search(rf"\s{step}\s", code)) == (cpu in cpus)


@pytest.mark.parametrize(
    ("name", "cpu", "older", "features"),
    [
        ("int8 dynamic", "neoverse-n1", "cortex-a53", "dotprod|fullfp16|rdm"),
        ("bf16 encoder", "neoverse-v1", "neoverse-n1", "bf16"),
    ],
)
def test_an_older_cpu_is_refused(deploy, name, cpu, older, features):
    folder, x, _ = deploy(name, cpu)
    done = run(folder, older, x)
    assert done.returncode == 1
    assert re.search(
        f"compiled for a CPU with ({features}), which this one lacks", done.stderr.decode()
    )
