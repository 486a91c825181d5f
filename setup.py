"""Builds the compiler and the runtime into the wheel. The rest is in pyproject.toml."""

import os
import shutil
import subprocess
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.bdist_wheel import bdist_wheel
from setuptools.command.build_py import build_py

TOOLS = ("cmake", "ninja", "clang++-22", "ld.lld-22", "llvm-config-22", "mlir-tblgen-22")
ADVICE = """To install what the build needs:
  sudo apt-get install clang-22 cmake libmlir-22-dev libmpfr-dev libz3-dev lld-22 llvm-22-dev \\
    mlir-22-tools ninja-build"""


class BuildWithNativeParts(build_py):
    def run(self) -> None:
        super().run()
        # An editable package uses the checkout's build, which ./dev makes.
        if self.editable_mode:
            return
        if missing := [tool for tool in TOOLS if not shutil.which(tool)]:
            raise SystemExit(f"error: {', '.join(missing)} not found. {ADVICE}")
        build = self.get_finalized_command("build").build_temp
        launcher = f"-DCMAKE_CXX_COMPILER_LAUNCHER={shutil.which('ccache') or ''}"
        configure = ["cmake", "--preset", "default", "-B", build, "-DBUILD_TESTING=OFF", launcher]
        if subprocess.call(configure):
            raise SystemExit(f"error: CMake cannot configure the build. {ADVICE}")
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(len(os.sched_getaffinity(0)))
        targets = ["--target", "upraise-compile", "UpraiseRuntime"]
        subprocess.check_call(["cmake", "--build", build, "--parallel", jobs, *targets])
        prefix = Path(self.build_lib, "upraise", "native").absolute()
        where = ["--component", "Wheel", "--prefix", prefix]
        subprocess.check_call(["cmake", "--install", build, "--strip", *where])


class PlatformDistribution(Distribution):
    def has_ext_modules(self) -> bool:
        return True


class WheelForAnyPython(bdist_wheel):
    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]


setup(
    distclass=PlatformDistribution,
    cmdclass={"build_py": BuildWithNativeParts, "bdist_wheel": WheelForAnyPython},
)
