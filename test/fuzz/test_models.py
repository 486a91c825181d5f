"""A seeded sample of the hunt among PyTorch modules, and a check that it can find a fault."""

import os
import signal

import pytest

import upraise
from fuzz import models


def test_random_modules_give_eagers_results():
    findings = models.hunt(range(40))
    assert not findings.files, findings.files[0]
    assert findings.counts["programs"] >= 35
    assert findings.counts["calls"] >= 60


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda y: y + 1e-3, "Tensor-likes are not close"),
        (lambda _: os.kill(os.getpid(), signal.SIGKILL), "ended with status -9"),
    ],
)
def test_a_wrong_result_and_a_crash_are_found(spoil, message, monkeypatch):
    monkeypatch.setattr(upraise, "compile", lambda module, *_, **__: lambda x: spoil(module(x)))
    (file,) = models.hunt([0]).files
    assert message in file
    assert "class Net" in file
