"""python -m upraise compile, and a C program that runs what it writes."""

import ctypes
import os
import platform
import re
import runpy
import shutil
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import pytest
import torch
from eager import scaled
from torch import nn

import upraise


def command(*arguments):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "argv", ["upraise", "compile", *map(str, arguments)])
        runpy.run_module("upraise", run_name="__main__")


def deploy(module, directory, *flags):
    shapes = [{0: torch.export.Dim("rows", max=100)}]
    program = torch.export.export(module, (torch.ones(2, 6),), dynamic_shapes=shapes)
    torch.export.save(program, archive := directory.with_suffix(".pt2"))
    command(archive, "-o", directory, *flags)
    return directory


@pytest.fixture(scope="module")
def module():
    return nn.Sequential(nn.Linear(6, 33), nn.GELU(), nn.LayerNorm(33), nn.Linear(33, 3)).eval()


@pytest.fixture(scope="module")
def deployed(module, tmp_path_factory):
    return deploy(module, tmp_path_factory.mktemp("deployed") / "model")


@pytest.fixture(scope="module")
def run(deployed):
    program = deployed / "deployed"
    flags = [
        "-std=c99",
        "-Wall",
        "-Wextra",
        "-Werror",
        "-pedantic",
        f"-I{deployed}",
        f"-L{deployed}",
    ]
    source = Path(__file__).with_name("deployed.c")
    subprocess.run(
        ["clang-22", *flags, source, "-lUpraiseRuntime", "-Wl,-rpath,$ORIGIN", "-o", program],
        check=True,
    )

    def run(directory, rows=5, calls=1, **environment):
        arguments = [program, directory, str(rows), str(calls)]
        return subprocess.run(
            arguments, capture_output=True, text=True, env=environment, check=False
        )

    return run


def counting(rows):
    return torch.arange(rows * 6.0).view(rows, 6) / 16


def printed(done):
    assert done.returncode == 0, done.stderr
    return torch.tensor([float(word) for word in done.stdout.split()])


def test_c_runs_it_with_no_python_torch_or_llvm(module, deployed, run):
    for rows in (1, 19):
        done = run(deployed, rows, LD_DEBUG="files")
        torch.testing.assert_close(printed(done), module(counting(rows)).flatten())
    # The model itself comes from memory.
    loaded = set(re.findall(r"file=(?:\S*/)?([^/\s]+?)\.so", done.stderr))
    assert "libUpraiseRuntime" in loaded
    assert loaded <= {"libUpraiseRuntime", "libc", "libm", "libgcc_s", "libgomp"}
    assert "input 0: float32 [?, 6], 'input'" in (deployed / "model.h").read_text()
    assert run(deployed, 101).returncode == 1


class Running(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("total", torch.randn(6))

    def forward(self, x):
        return x * self.total.add_(x.sum(0))


def test_a_name_stays_in_the_comment_of_the_header(tmp_path):
    class Counter(nn.Module):
        name = "a */ b /* c *\\\n/ #error é"

        def __init__(self):
            super().__init__()
            self.register_buffer(self.name, torch.zeros(1))

        def forward(self, x):
            return x + getattr(self, self.name).add_(1)

    torch.export.save(torch.export.export(Counter(), (torch.ones(2),)), tmp_path / "m.pt2")
    command(tmp_path / "m.pt2", "-o", tmp_path)
    assert "the state 'a _/ b /_ c ___/ #error _'" in (tmp_path / "model.h").read_text()
    flags = ["-std=c99", "-Wcomment", "-Werror", "-fsyntax-only"]
    subprocess.run(["clang-22", *flags, tmp_path / "model.h"], check=True)


def test_a_c_function_is_deployed_with_the_model(run, tmp_path):
    example = Path(__file__).parents[2] / "examples/c_function"
    module = nn.Sequential(nn.Linear(6, 3), nn.ReLU())
    flags = "--rules", example / "LinearRelu.td", "--link", example / "linear_relu.c"
    directory = deploy(module, tmp_path / "model", *flags)
    assert b"linear_relu" in (directory / "model.so").read_bytes()
    torch.testing.assert_close(printed(run(directory, 4)), module(counting(4)).flatten())


def test_state_is_an_input_and_an_output(run, tmp_path):
    module = Running()
    directory = deploy(module, tmp_path / "model")
    expected = torch.cat([module(counting(5)).flatten() for _ in range(3)])
    torch.testing.assert_close(printed(run(directory, calls=3)), expected)
    torch.testing.assert_close(upraise.load(directory)(x=counting(5)).flatten(), expected[:30])
    assert "output 1: the new value of input 1" in (directory / "model.h").read_text()


def test_c_takes_the_variant_for_a_size_of_one_if_its_tensors_are_alike(run, tmp_path):
    both, single = nn.Linear(6, 6), nn.Linear(6, 6)

    def save(function):
        shapes = [{0: torch.export.Dim("rows")}]
        upraise.compile(function, counting(2), dynamic_shapes=shapes).save(tmp_path)
        return function

    function = save(lambda x: both(x) if x.shape[0] > 1 else single(both(x)))
    for rows in (1, 2):
        torch.testing.assert_close(printed(run(tmp_path, rows)), function(counting(rows)).flatten())
    save(lambda x: x * 2 if x.shape[0] > 1 else x[0])
    assert "size 0 of input 0 must not be 1" in run(tmp_path, 1).stderr


def test_a_folder_of_each_version_opens(run):
    if platform.machine() != "x86_64":
        pytest.skip("it is for x86-64")
    weight = torch.arange(18.0).view(3, 6) / 8 - 1
    expected = (counting(5) @ weight.T + torch.tensor([1, 0, -1])).relu()
    for version in (1, 2):
        folder = Path(__file__).parents[1] / f"Package/released/model-v{version}"
        assert (folder / "model.weights").read_bytes()[8] == version
        assert printed(run(folder)).equal(expected.flatten())


def test_large_weights_are_mapped_and_each_byte_is_checked(run, tmp_path):
    module = nn.Sequential(nn.Linear(6, 3001), nn.Linear(3001, 3))
    path = deploy(module, tmp_path / "model") / "model.weights"
    torch.testing.assert_close(printed(run(path.parent)), module(counting(5)).flatten())
    runtime = ctypes.CDLL(str(path.with_name("libUpraiseRuntime.so")))
    runtime.upraiseOpen.restype = ctypes.c_void_p
    error, whole = ctypes.create_string_buffer(512), path.read_bytes()
    model = ctypes.c_void_p(runtime.upraiseOpen(bytes(path.parent), error))
    assert re.search(rf" r--s .* {path}\n", Path("/proc/self/maps").read_text())
    runtime.upraiseUnload(model)
    assert str(path) not in Path("/proc/self/maps").read_text()
    for position in (*range(16, len(whole), 997), *range(-9, 0)):
        path.write_bytes(flip(position)(whole))
        assert not runtime.upraiseOpen(bytes(path.parent), error)
        assert error.value.endswith(b"model.weights is damaged")
    runtime.upraiseLastError.restype = ctypes.c_char_p
    assert not runtime.upraiseOpen(bytes(tmp_path), None)
    assert runtime.upraiseLastError() == bytes(tmp_path / "model.weights cannot be read")


def flip(position):
    return lambda data: data[:position] + bytes([data[position] ^ 1]) + data[position:][1:]


def rewritten(position, number):
    """With a right checksum, as a faulty writer would leave it."""

    def damage(data):
        rest = data[16:position] + struct.pack("<I", number) + data[position + 4 :]
        return data[:12] + struct.pack("<I", zlib.crc32(rest)) + rest

    return damage


def rewritten_version(data):
    return data[:8] + struct.pack("<I", 3) + data[12:]


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("model.weights", flip(-1), "model.weights is damaged"),
        ("model.weights", flip(35), "model.weights is damaged"),
        ("model.weights", lambda data: data[:-4], "model.weights is damaged"),
        ("model.weights", rewritten(20, 2**31), "model.weights is damaged"),
        ("model.weights", rewritten(32, 2**31), "model.weights is damaged"),
        ("model.weights", rewritten(20, 0), "does not have the model's weights"),
        ("model.weights", rewritten(40, 4), "does not have the model's weights"),
        ("model.weights", rewritten_version, "has a version that this runtime cannot read"),
        ("model.weights", lambda data: b"", "is not a weights file"),
        ("model.so", lambda data: data[:2000], "model.so is damaged, or belongs to other weights"),
        ("model.so", None, "model.so cannot be read"),
    ],
)
def test_a_damaged_file_is_refused(deployed, run, tmp_path, name, damage, message):
    path = shutil.copytree(deployed, tmp_path / "copy") / name
    path.write_bytes(damage(path.read_bytes())) if damage else path.unlink()
    done = run(path.parent)
    assert done.returncode == 1
    assert message in done.stderr


@pytest.mark.skipif(
    platform.machine() != "x86_64" or " xop " in Path("/proc/cpuinfo").read_text(),
    reason="it needs an x86 CPU that lacks Bulldozer's instructions",
)
def test_the_wrong_cpu_is_refused(module, run, tmp_path):
    done = run(deploy(module, tmp_path / "model", "--cpu", "bdver2"))
    assert done.returncode == 1
    assert "CPU" in done.stderr
    with pytest.raises(RuntimeError, match=r"model/model\.so: it was compiled for a CPU with"):
        upraise.load(tmp_path / "model")


@pytest.mark.skipif(platform.machine() != "x86_64", reason="AArch64 must be another architecture")
@pytest.mark.parametrize(
    "compiler", [None, "echo \"fatal error: 'array' file not found\" >&2; exit 1"]
)
def test_without_a_cross_compiler_nothing_is_deployed(module, tmp_path, monkeypatch, compiler):
    if compiler:
        (tmp_path / "clang++-22").write_text(f"#!/bin/sh\n{compiler}\n")
        (tmp_path / "clang++-22").chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(
        SystemExit, match=r"apt-get install clang-22 libstdc\+\+-12-dev-arm64-cross"
    ):
        deploy(module, tmp_path / "model", "--cpu", "neoverse-n1")
    assert not (tmp_path / "model").exists()


def test_a_model_that_needs_a_callback_is_refused(tmp_path):
    class Module(nn.Module):
        def forward(self, x):
            return scaled(x, 2.0)

    with pytest.raises(
        SystemExit, match=r"needs a callback into PyTorch for 'upraise_test\.scaled'"
    ):
        deploy(Module(), tmp_path / "model")
    assert not (tmp_path / "model").exists()


def test_so_is_one_whose_op_the_command_does_not_know(tmp_path):
    class Module(nn.Module):
        def forward(self, x):
            return scaled(x, 2.0)

    torch.export.save(torch.export.export(Module(), (torch.ones(2),)), tmp_path / "model.pt2")
    done = subprocess.run(
        [sys.executable, "-m", "upraise", "compile", "model.pt2", "-o", "out"],
        cwd=tmp_path, env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}, capture_output=True, text=True, check=False,
    )  # fmt: skip
    assert done.returncode == 1
    assert done.stderr.startswith(
        "error: model.pt2: the model needs a callback into PyTorch for 'upraise_test.scaled'"
    )


def test_a_model_that_needs_other_strides_than_c_gives_is_refused(tmp_path):
    class Module(nn.Module):
        def forward(self, x):
            return x.reshape(-1).relu_()

    torch.export.save(torch.export.export(Module(), (torch.ones(3, 3).T,)), tmp_path / "m.pt2")
    with pytest.raises(SystemExit, match="depends on the strides of 'x'"):
        command(tmp_path / "m.pt2", "-o", tmp_path / "model")


def test_a_damaged_archive_is_refused(tmp_path, capfd):
    (archive := tmp_path / "model.pt2").write_bytes(b"PK, and no more")
    with pytest.raises(SystemExit, match=r"model\.pt2: torch\.export\.load cannot read it"):
        command(archive, "-o", tmp_path / "model")
    assert capfd.readouterr().err == ""


def test_the_examples_in_the_docs_run(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs" / "pytorch.md").read_text()
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(block, names)
    assert names["y"].shape == (8, 256)
    command("model.pt2", "-o", "out")
    Path("main.c").write_text(re.search(r"```c\n(.*?)```", page, re.DOTALL)[1])
    flags = re.search(r"^cc (.*)", page, re.MULTILINE)[1]
    subprocess.run(f"clang-22 {flags} && ./main", shell=True, check=True)
