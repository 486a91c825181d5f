"""The user's C function, through each way of compiling a model."""

import re
import runpy
import shutil
import subprocess
from pathlib import Path

import torch
from eager import assert_agree
from torch import nn

import upraise

EXAMPLE = Path(__file__).parents[2] / "examples/c_function"
RULES = EXAMPLE / "LinearRelu.td"


def test_the_example():
    report = runpy.run_path(str(EXAMPLE / "run.py"))["compiled"].report
    assert [step.kernel for step in report.steps] == ["external", "tile"]


def test_under_torch_compile():
    model, reports = nn.Sequential(nn.Linear(6, 5), nn.ReLU()), []
    options = {"rules": RULES, "link": [EXAMPLE / "linear_relu.c"], "on_report": reports.append}
    with torch.no_grad():
        assert_agree(
            torch.compile(model, backend="upraise", options=options), model, torch.randn(2, 3, 6)
        )
    assert [step.kernel for step in reports[0].steps] == ["external"]


def test_the_key_of_the_cache_has_the_source_and_its_headers(tmp_path):
    source = Path(shutil.copy(EXAMPLE / "linear_relu.c", tmp_path))
    source.write_text('#include "my floor.h"\n' + source.read_text().replace("? 0 :", "? FLOOR :"))
    model, x = nn.Sequential(nn.Linear(6, 5), nn.ReLU()), torch.randn(9, 6)
    for floor, is_cached in [(-1, False), (-2, False), (-1, True)]:
        (tmp_path / "my floor.h").write_text(f"#define FLOOR {floor}\n")
        compiled = upraise.compile(model, (x,), rules=RULES, link=source)
        assert (compiled(x).min(), compiled.report.cached) == (floor, is_cached)


def test_a_deployed_folder_needs_no_glibc_after_2_34(tmp_path):
    """The newest `hypot` is that of 2.35, and the older one has to be taken."""
    source = Path(shutil.copy(EXAMPLE / "linear_relu.c", tmp_path))
    source.write_text(
        "#include <math.h>\n" + source.read_text().replace("? 0 :", "? hypot(sum, 3) :")
    )
    model, x = nn.Sequential(nn.Linear(6, 5), nn.ReLU()), torch.randn(9, 6)
    upraise.compile(model, (x,), rules=RULES, link=source).save(tmp_path / "model")
    y = model[0](x)
    expected = torch.where(y < 0, y.hypot(torch.tensor(3.0)), y)
    torch.testing.assert_close(upraise.load(tmp_path / "model")(x), expected)
    libraries = (tmp_path / "model").glob("*.so")
    symbols = subprocess.check_output(["llvm-nm-22", "--dynamic", *libraries], text=True)
    assert "hypot@GLIBC_" in symbols
    assert max(map(int, re.findall(r"@GLIBC_2\.(\d+)", symbols))) <= 34
