"""What the report and the profile say of time and work."""

import gzip
import itertools
import json
import re

import pytest
import torch
from torch import nn
from torch._higher_order_ops import while_loop
from torch.export import Dim

import upraise
from upraise import Profile


@torch.library.custom_op("report::doubled", mutates_args=())
def doubled(x: torch.Tensor) -> torch.Tensor:
    return x * 2


doubled.register_fake(torch.empty_like)


def test_a_profile_counts_the_flops_of_its_call():
    model = nn.Sequential(nn.Conv1d(4, 8, 3, stride=2, bias=False))
    shapes = [{0: Dim("batch"), 2: Dim.DYNAMIC}]
    compiled = upraise.compile(model, torch.randn(2, 4, 21), dynamic_shapes=shapes)
    assert sum(step.flops for step in compiled.report.steps) == 2 * (2 * 8 * 10) * (4 * 3)
    assert sum(compiled.profile(torch.randn(7, 4, 100)).flops) == 2 * (7 * 8 * 49) * (4 * 3)


def test_a_profile_counts_the_trips_that_ran():
    def powers(x, trips):
        return while_loop(
            lambda i, y: i < trips, lambda i, y: (i + 1, y @ x), (torch.tensor(0), x + 1)
        )[1]

    x = torch.rand(16, 16) / 16
    compiled = upraise.compile(powers, (x, torch.tensor(2)))
    for trips in (0, 5):
        assert max(compiled.profile(x, torch.tensor(trips)).flops) == max(trips * 2 * 16**3, 16**2)


@pytest.mark.parametrize(
    ("f", "culprit"),
    [(doubled, "report.doubled"), (lambda x: torch.linalg.eigvalsh(x), "aten.linalg_eigvalsh")],
)
def test_the_report_names_what_takes_over_a_tenth(f, culprit):
    report = upraise.compile(lambda x: f(x @ x), torch.randn(32, 32)).report
    assert re.search(rf"will take roughly \d+% of the time, most in \({culprit}\)", str(report))


def test_a_cheap_callback_is_no_news_until_it_is_slow():
    report = upraise.compile(lambda x: doubled(x[0]) + x @ x @ x.T, torch.randn(512, 512)).report
    assert "of the time" not in str(report)
    kernels = [step.kernel for step in report.steps]

    def text(share):
        seconds = [
            share if kernel == "callback" else (1 - share) / (len(kernels) - 1)
            for kernel in kernels
        ]
        return str(Profile(report, seconds, [0] * len(kernels)))

    assert "of the time" not in text(0.09)
    assert "callbacks and plain loops take 40% of the time, most in (report.doubled)" in text(0.4)
    tiles = kernels.count("tile")
    assert tiles > 1
    totals = text(0.4).partition("\nsteps")[2]
    assert re.search(rf"^ +{tiles} +{600 * tiles / (len(kernels) - 1):.3f} .* tile", totals, re.M)


def test_a_trace_has_a_slice_for_each_step(tmp_path):
    x = torch.randn(32, 32)
    profile = upraise.compile(lambda x: doubled(x @ x).softmax(1), x).profile(x)
    for name in ("trace.json", "trace.json.gz"):
        profile.export_chrome_trace(tmp_path / name)
    text = (tmp_path / "trace.json").read_bytes()
    assert gzip.decompress((tmp_path / "trace.json.gz").read_bytes()) == text
    slices = [event for event in json.loads(text)["traceEvents"] if event["ph"] == "X"]
    assert [each["name"] for each in slices] == [step.kernel for step in profile.report.steps]
    assert [each["dur"] / 1e6 for each in slices] == pytest.approx(profile.seconds, abs=1e-9)
    assert all(a["ts"] + a["dur"] == pytest.approx(b["ts"]) for a, b in itertools.pairwise(slices))
    (product,) = (each["args"] for each in slices if "matmul" in each["args"]["ops"])
    assert product["flops"] == 2 * 32**3
    assert __file__ in product["lines"]
