"""The files of the wheel, away from the checkout and with no compiler on the path.

Building the wheel itself compiles all C++ again, so `./dev chroot` tries that.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import upraise
from support.tools import BUILD, TESTS


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    shutil.copytree(Path(upraise.__file__).parent, site / "upraise")
    shutil.copytree(TESTS.parent / "examples/plugin", site, dirs_exist_ok=True)
    shutil.copy(TESTS / "wheel/user.py", site)
    subprocess.run(["cmake", "--build", BUILD, "--target", "UpraiseWheel"], check=True)
    where = ["--component", "Wheel", "--prefix", site / "upraise/native"]
    subprocess.run(["cmake", "--install", BUILD, *where], check=True)
    yield site
    shutil.rmtree(site)


def python(site, *arguments):
    environment = {"PATH": "", "UPRAISE_CACHE_DIR": "cache", "HOME": os.fspath(site)}
    environment["ASAN_OPTIONS"] = os.environ.get("ASAN_OPTIONS", "")
    # With -S, the editable package of the checkout cannot take the place of the copy.
    environment["PYTHONPATH"] = sysconfig.get_path("purelib")
    command = [sys.executable, "-S", *arguments]
    return subprocess.check_output(command, cwd=site, env=environment, text=True)


def test_it_compiles_on_its_own(site):
    python(site, "user.py")


@pytest.mark.parametrize(
    ("flags", "expected"),
    [([], {"ld.lld", "libLLVM", "libMLIR"}), (["--rules=Swish.td"], {"Algebra.td", "OpBase.td"})],
)
def test_the_compiler_takes_llvm_and_the_rule_files_from_the_package(site, flags, expected):
    script = "from upraise._tools import compile; compile()"
    listing = python(site, "-c", script, "-", "-o=-", "--print-dependencies", *flags)
    files = [Path(name) for name in listing.split("\0")]
    assert expected <= {file.name.split(".so")[0] for file in files if file.is_relative_to(site)}
