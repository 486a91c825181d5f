"""The headers and generated code under the flags of a strict project, with the compiler and the
MLIR of this build. mlir21.py does the same for the second toolchain."""

import pytest

from support.stock import TOOLS
from support.strict import MODES, SSA, command_for
from support.tools import SETTINGS


@pytest.mark.parametrize("mode", MODES)
def test_the_headers_are_clean(workshop, mode):
    command = command_for(workshop, mode, SETTINGS["CMAKE_CXX_COMPILER"], TOOLS.parent)
    if mode == "libraries":
        workshop.shell(f"{command} -fsyntax-only")
        return

    # Only the linker would miss a definition.
    libraries = TOOLS.parent / "lib"
    mlir, llvm = (min(libraries.glob(f"lib{name}.so*")) for name in ("MLIR", "LLVM"))
    workshop.shell(f"{command} -MD -o program {mlir} {llvm} -Wl,-rpath,{libraries}")
    assert ("Dialect/Linalg" in workshop.shell("cat program*.d")) == (mode == "headers")
    for argument in range(6) if mode == "headers" else ["--simplify"]:
        rewritten = workshop.shell(f"./program {argument} < {SSA}/input.mlir")
        assert "arith.andi" in rewritten
        assert "arith.remui" not in rewritten
