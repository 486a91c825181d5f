"""A seeded sample of PyTorch's OpInfo database, against what docs/operators.md says."""

import random
from pathlib import Path

import pytest
import torch
from torch.testing._internal.common_methods_invocations import op_db

from operators.check import MATCHES, NO_EXPORT, REFUSED, SKIPPED, check, name_of

PAGE = Path(__file__).parents[2] / "docs" / "operators.md"


@pytest.mark.parametrize("op", random.Random(0).sample(op_db, 70), ids=name_of)
def test_an_op_matches_eager_or_is_listed(op):
    outcome = check(op, torch.float32, 3, seed=0)
    is_listed = f"`{outcome.name}`" in PAGE.read_text()
    assert outcome.status in (
        (MATCHES, REFUSED, NO_EXPORT, SKIPPED) if is_listed else (MATCHES,)
    ), outcome.reason
