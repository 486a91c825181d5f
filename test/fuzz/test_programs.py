"""A seeded sample of the hunt, and a check that the hunt can find a fault."""

import functools
from dataclasses import replace

import numpy as np
import pytest

from fuzz import programs, terms
from fuzz.samples import Idiom, sample
from support.stock import Stock
from support.tools import opt_each


@pytest.mark.parametrize(("route", "count"), [("raising", 400), ("back-end", 100)])
def test_random_programs_keep_their_values(route, count):
    findings = programs.hunt(range(count), route)
    assert findings.counts["programs"] > count / 2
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
    faults = find_faults(programs.valid([sample(seed) for seed in range(200)]))
    found, message = faults[0]
    large = replace(found, sizes=(3, 17, 5))
    small, _ = programs.shrink(large, message, find_faults)
    assert len(small.source) < len(large.source)
    assert "arith.select" in small.source


def test_an_overflow_may_give_way_only_to_the_right_value():
    x = "(mulf a 300)"
    text = f"(divf {x} (sqrt (divf (along.addf.0 (mulf {x} {x}) 0) (sitofp:f16 (count.0:i64)))))"
    program = Idiom(terms.read(text), "f16", False, (33,), frozenset(), 0, None)
    overflowing = Stock(program.source)

    def norm(a, *_, power=2):
        return [(a / np.sqrt(np.mean(abs(a.astype(float)) ** power))).astype(np.float16)]

    assert not overflowing(*program.inputs(np.random.default_rng(0), False))[0].any()
    programs.compare_closely(program, overflowing, norm)
    with pytest.raises(AssertionError, match="result 0 has"):
        programs.compare_closely(program, overflowing, functools.partial(norm, power=3))
