"""Writes docs/reference.md from the .td files of the ops and the passes."""

import re
import subprocess

from support.stock import TOOLS
from support.tools import TESTS

INCLUDE = TESTS.parent / "include"
PAGE = TESTS.parent / "docs/reference.md"
SECTIONS = {
    "Ops": ("op", "Dialect/UpOps.td"),
    "Enums": ("enum", "Dialect/UpOps.td"),
    "Passes": ("pass", "Transforms/Passes.td"),
}


def _section(kind, file):
    command = [
        TOOLS / "mlir-tblgen",
        f"-gen-{kind}-doc",
        "-I",
        INCLUDE,
        "-I",
        TOOLS.parent / "include",
    ]
    text = subprocess.check_output([*command, INCLUDE / "upraise" / file], text=True)
    text = re.sub(r"<!--.*-->|^(Traits|Interfaces|Effects):.*| +$", "", text, flags=re.MULTILINE)
    return re.sub(r"\n{3,}", "\n\n", text).strip()


def page():
    sections = [f"## {title}\n\n{_section(*source)}\n" for title, source in SECTIONS.items()]
    about = (
        "`./dev reference` writes this from `include/upraise/`. [Named ops](ops.md) is the guide.\n"
    )
    return "\n".join(["# Reference\n", about, *sections])


if __name__ == "__main__":
    PAGE.write_text(page())
