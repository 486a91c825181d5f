"""What CI checks of the second toolchain, without building for it. `./dev headers` runs this."""

import pytest

from support.stock import TOOLS
from support.strict import MODES, command_for
from support.tools import SETTINGS, TESTS

CONDA = TESTS.parent / "build/conda"
GXX = CONDA / "bin/x86_64-conda-linux-gnu-g++"
MISFIT = "The compiler does not fit this MLIR"


def refusal(workshop, command):
    return " ".join(workshop.shell(f"! {command}").split())


@pytest.mark.parametrize("mode", MODES)
def test_the_headers_are_clean(workshop, mode):
    workshop.shell(f"{command_for(workshop, mode, GXX, CONDA)} -fsyntax-only")


@pytest.mark.parametrize(
    ("compiler", "mlir", "builder"),
    [(GXX, TOOLS.parent, "clang"), (SETTINGS["CMAKE_CXX_COMPILER"], CONDA, "g++")],
    ids=["g++ on clang's", "clang on g++'s"],
)
def test_a_compiler_that_does_not_fit_cannot_build_the_library(workshop, compiler, mlir, builder):
    settings = f"-DUPRAISE_LIBRARY_ONLY=ON -DMLIR_DIR={mlir}/lib/cmake/mlir"
    message = refusal(workshop, f"CXX={compiler} cmake -S {TESTS.parent} -B build {settings}")
    assert MISFIT in message
    assert f"the compiler that built MLIR, which looks like {builder}." in message


def test_a_compiler_that_does_not_fit_cannot_use_the_package(workshop):
    workshop.copy_example("ssa")
    message = refusal(workshop, f"CXX={GXX} cmake -B build")
    assert f"'simplify-opt' cannot use Upraise. {MISFIT}" in message
