"""The files of the wheel, away from the checkout and with no compiler on the path."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import torch

import upraise
from upraise._native import COMPILER, built_file

SCRIPT = """
import pathlib, torch, upraise
from upraise._native import runtime_header
assert runtime_header().is_relative_to(pathlib.Path.cwd())
pathlib.Path("Mine.td").write_text('include "upraise/Rules.td"')
x = torch.randn(5)
torch.testing.assert_close(upraise.compile(torch.nn.GELU(), x, rules="Mine.td")(x), torch.nn.GELU()(x))
"""


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    """Laid out as setup.py has it. Building the wheel itself compiles all C++ again."""
    package = tmp_path_factory.mktemp("site") / "upraise"
    shutil.copytree(Path(upraise.__file__).parent, package)
    build = built_file(COMPILER).parents[1]
    subprocess.run(
        ["cmake", "--install", build, "--component", "Wheel", "--prefix", package / "native"],
        check=True,
    )
    return package


def test_it_compiles_on_its_own(package):
    environment = {"PATH": "", "UPRAISE_CACHE_DIR": "cache", "HOME": os.fspath(package.parent)}
    environment["ASAN_OPTIONS"] = os.environ.get("ASAN_OPTIONS", "")
    subprocess.run([sys.executable, "-c", SCRIPT], cwd=package.parent, env=environment, check=True)


@pytest.mark.parametrize(
    ("library", "command"), [("libMLIR.so.22", "libmlir-22"), ("libLLVM.so.22", "libllvm22")]
)
def test_a_missing_system_library_is_named(package, library, command, tmp_path, monkeypatch):
    compiler = shutil.copytree(package / "native", tmp_path / "native") / COMPILER
    absent = library.replace("22", "99")
    compiler.write_bytes(compiler.read_bytes().replace(library.encode(), absent.encode()))
    monkeypatch.setenv("UPRAISE_BUILD_DIR", str(tmp_path / "native"))
    with pytest.raises(
        upraise.CompileError, match=f"needs {absent}.* sudo apt-get install {command}$"
    ):
        upraise.compile(torch.nn.ReLU(), torch.ones(1))
