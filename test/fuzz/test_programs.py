"""A seeded sample of the hunt, and a check that the hunt can find a fault."""

import functools
from dataclasses import replace

import pytest

from fuzz import programs
from fuzz.samples import sample
from support.tools import opt_each


@pytest.mark.parametrize(("route", "count"), [("raising", 400), ("back-end", 100)])
def test_random_programs_keep_their_values(route, count):
    findings = programs.hunt(range(count), route)
    assert findings.programs > count / 2
    assert not findings.files, findings.files[0]


def test_a_false_rule_is_found_and_its_program_shrunk(tmp_path, monkeypatch):
    (rules := tmp_path / "False.td").write_text(
        """include "upraise/Rules.td"
        let priority = 9 in
        def False : Rule<(SelectOp (Arith_CmpFOp "ogt", $a, $b), $a, $b), (Arith_MaximumFOp $a, $b)>;"""
    )

    def with_false_rule(sources, *passes):
        return opt_each(sources, *(f"{p} rules={rules}" if "raise" in p else p for p in passes))

    monkeypatch.setattr(programs, "opt_each", with_false_rule)
    find_faults = functools.partial(programs.faults, route="raising")
    faults = find_faults(programs.valid([sample(seed) for seed in range(100)]))
    found, message = faults[0]
    large = replace(found, sizes=(3, 17, 5))
    small, _ = programs.shrink(large, message, find_faults)
    assert len(small.source) < len(large.source)
    assert "arith.select" in small.source
