"""A seeded sample of PyTorch's OpInfo database, against what docs/operators.md says."""

import random
from pathlib import Path

import pytest
import torch
from torch.testing._internal.common_methods_invocations import op_db

from operators.check import MATCHES, NO_EXPORT, REFUSED, SKIPPED, Sweep, check
from operators.timing import time_entries

PAGE = Path(__file__).parents[2] / "docs" / "operators.md"
OPS = random.Random(0).sample(op_db, 70)


def assert_match_or_are_listed(entries, sweep):
    for outcome in check(entries, sweep):
        is_listed = f"`{outcome.name}`" in PAGE.read_text()
        allowed = (MATCHES, REFUSED, NO_EXPORT, SKIPPED) if is_listed else (MATCHES,)
        assert outcome.status in allowed, outcome


@pytest.mark.parametrize("start", range(0, len(OPS), 10))
def test_ops_match_eager_or_are_listed(start):
    assert_match_or_are_listed([(op, torch.float32) for op in OPS[start : start + 10]], Sweep(3))


def test_samples_grow_until_an_input_or_the_result_is_large():
    ops = [op for op in op_db if op.full_name in ("outer", "nn.functional.layer_norm", "arange")]
    outcomes = time_entries([(op, torch.float32) for op in ops], Sweep(1, timed=True))
    statuses = {each.name: (each.status, each.seconds > 0) for each in outcomes}
    assert statuses.pop("arange") == (SKIPPED, False)
    assert list(statuses.values()) == [(MATCHES, True)] * 2
