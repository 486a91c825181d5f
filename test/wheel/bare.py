"""The wheel in dist/, in a Debian that has only Python. Only `./dev chroot` collects this file."""

import os
import re
import shutil
import ssl
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pytest

from support.tools import BUILD, TESTS

ROOT = BUILD / "chroot"
SUDO = [] if os.geteuid() == 0 else ["sudo"]
(WHEEL,) = (TESTS.parent / "dist").glob("upraise-*.whl")
# The package whose notice covers each library or program of others.
NOTICES = {
    "ld.lld": "lld-22",
    "libLLVM": "libllvm22",
    "libMLIR": "libmlir-22",
    "libgmp": "libgmp10",
    "libgomp": "libgomp1",
    "libmpfr": "libmpfr6",
    "libz3": "libz3-4",
    "libzstd": "libzstd1",
}
WITH_NUMPY_ALONE = """
import importlib.util, numpy, upraise
assert not importlib.util.find_spec("torch")
x, y = numpy.fromfile("x.raw", "f").reshape(-1, 8), numpy.fromfile("y.raw", "f").reshape(-1, 4)
for folder in "saved", "deployed":
    numpy.testing.assert_allclose(upraise.load(folder)(x), y, rtol=1e-5, atol=1e-6)
"""


def inside(command, venv="full"):
    """The output of a shell command, as a user of that environment would run it."""
    settings = ["HOME=/root", f"PATH=/opt/{venv}/bin:/usr/bin", "PIP_CERT=/mnt/trusted.pem"]
    settings += [f"{name}={os.environ[name]}" for name in os.environ if name == "PIP_INDEX_URL"]
    enter = ["unshare", "--mount-proc", f"--root={ROOT}", "--wd=/mnt", "env", "-i", *settings]
    done = subprocess.run([*SUDO, *enter, "sh", "-ec", command], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def work():
    """The folder that the commands start in. The system and PyTorch are kept for the next run."""
    if not (ROOT / "usr/bin/python3").exists():
        minimal = ["--variant=minbase", "--include=python3,python3-venv"]
        subprocess.run([*SUDO, "debootstrap", *minimal, "bookworm", ROOT], check=True)
    work = ROOT / "mnt"
    subprocess.run([*SUDO, "cp", "/etc/hosts", "/etc/resolv.conf", ROOT / "etc"], check=True)
    subprocess.run([*SUDO, "rm", "-rf", work, ROOT / "root/.cache/upraise"], check=True)
    subprocess.run([*SUDO, "install", "-d", "-o", str(os.getuid()), work], check=True)
    shutil.copytree(TESTS.parent / "examples/plugin", work, dirs_exist_ok=True)
    shutil.copy(ssl.get_default_verify_paths().cafile, work / "trusted.pem")
    for file in (WHEEL, Path(__file__).with_name("user.py")):
        shutil.copy(file, work)
    inside("python3 -m venv /opt/full && python3 -m venv /opt/slim")
    inside("pip uninstall --yes upraise && pip install --no-cache-dir *.whl")
    inside("pip install numpy && pip install --no-deps --force-reinstall *.whl", "slim")
    return work


def test_pypi_would_take_it():
    assert re.fullmatch(r"upraise-[\d.]+-py3-none-manylinux_2_3[0-5]_\w+\.whl", WHEEL.name)
    assert WHEEL.stat().st_size < 100e6


def test_it_has_the_licence_of_each_part():
    with zipfile.ZipFile(WHEEL) as wheel:
        texts = {
            name.split("/licenses/")[1]: wheel.read(name).decode()
            for name in wheel.namelist()
            if re.search(r"\.dist-info/licenses/.*[^/]$", name)
        }
        binaries = [name for name in wheel.namelist() if wheel.open(name).read(4) == b"\x7fELF"]
    parts = {re.split(r"-|\.so", Path(name).name)[0] for name in binaries}
    assert {part for part in parts if "upraise" not in part.lower()} == set(NOTICES)
    for package in NOTICES.values():
        for cited in re.findall(r"common-licenses/[-.\w]*\w", texts[f"{package}/copyright"]):
            assert f"common-licenses/{Path('/usr/share', cited).resolve().name}" in texts
    assert "END OF TERMS AND CONDITIONS" in texts["LICENSE"]


def test_the_system_has_no_toolchain(work):
    packages = inside("dpkg-query --show --showformat='${Package} '").split()
    assert "python3" in packages
    toolchain = "llvm|mlir|lld|clang|binutils|gomp|z3|mpfr|^(gcc|cpp|g..)(-[0-9]+)?$"
    assert [name for name in packages if re.search(toolchain, name)] == []


def test_a_model_compiles_with_rules_and_runs_where_torch_is_absent(work):
    inside("python user.py --deploy")
    (work / "slim.py").write_text(WITH_NUMPY_ALONE)
    inside("python slim.py", "slim")


def test_the_tools_are_on_the_path(work):
    raising = "upraise-opt input.mlir --up-raise='rules=Swish.td shipped=false summary'"
    assert "fired: Swish x1" in inside(raising, "slim")
    assert "struct SwishRules" in inside("upraise-tblgen Swish.td", "slim")
    assert "Swish" in inside("upraise-tblgen Swish.td --measure", "slim")
    (work / "Twice.td").write_text(
        'include "upraise/Algebra.td"\ndef Twice : Rule<(negf (negf $x)), (same $x)>;\n'
    )
    assert "proved" in inside("upraise-tblgen Twice.td --prove", "slim")

    (work / "exp.mlir").write_text("""
      func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
        %y = math.exp %x : tensor<?xf32>
        return %y : tensor<?xf32>
      }""")
    np.save(work / "x.npy", x := np.linspace(-9, 9, 100_001, dtype="f"))
    inside("upraise-run exp.mlir --input x.npy --output y.npy --num-threads=2", "slim")
    np.testing.assert_allclose(np.load(work / "y.npy"), np.exp(x), rtol=1e-6)
    inside("upraise-compile exp.mlir --cpu=neoverse-n1 -o arm.so", "slim")
    assert (work / "arm.so").read_bytes()[18] == 183  # ELF's number for AArch64
