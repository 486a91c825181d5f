"""An installed package, and projects built against it outside the source tree."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from support.stock import TOOLS
from support.tools import BUILD, SETTINGS, TESTS


class Workshop:
    def __init__(self, prefix, directory):
        self.prefix, self.directory = prefix, directory
        tools = [prefix / "bin", TOOLS, Path(SETTINGS.get("UPRAISE_FILECHECK", "")).parent]
        self.environment = {
            **os.environ,
            "PATH": os.pathsep.join([*map(str, tools), os.environ["PATH"]]),
            "PREFIX": str(prefix),
            "CMAKE_PREFIX_PATH": str(prefix),
            "CMAKE_GENERATOR": "Ninja",
            "CC": SETTINGS["CMAKE_C_COMPILER"],
            "CXX": SETTINGS["CMAKE_CXX_COMPILER"],
            "BUILD": "build",
        }

    def copy_example(self, name):
        shutil.copytree(TESTS.parent / "examples" / name, self.directory, dirs_exist_ok=True)

    def shell(self, command):
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            cwd=self.directory,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        assert done.returncode == 0, f"{command}\n{done.stdout}"
        return done.stdout

    def build(self):
        return self.shell("cmake -B build && cmake --build build")


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """Moved after it is installed, to a path that needs quoting."""
    root = tmp_path_factory.mktemp("package")
    subprocess.run(["cmake", "--install", BUILD, "--prefix", root / "first"], check=True)
    return (root / "first").rename(root / "déjà installé")


@pytest.fixture
def workshop(prefix, tmp_path):
    (tmp_path / "my café").mkdir()
    return Workshop(prefix, tmp_path / "my café")
