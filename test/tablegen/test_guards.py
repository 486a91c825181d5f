"""The prover and the matcher agree on each guard.

A guard that held only for the matcher would get a false rule proved.
"""

import itertools
import re

import pytest

from support import spelling
from support.tools import attempt, opt

GUARDS = [
    "(isNonzeroNumber $c)",
    "(isPowerOfTwo $c)",
    "(less $c, 128)",
    '(less Real<"0.25">, $c)',
    '(lessOrEqual $c, Real<"-0.5">)',
    "(lessOrEqual (bitWidth $c), $c)",
    "(isSum 128, $c, 1, 0)",
    "(isSum 0, $c, $c, 256)",
    '(isSum 1, $c, Real<"0.5">, 0)',
    "(isScaledSum 1, 7, $c, 1, 0)",
    "(isScaledSum -1, 7, $c, 0, 0)",
    '(isScaledSum Real<"0.5">, 8, $c, 1, 0)',
    '(isScaledSum Real<"-0.5">, (bitWidth $c), $c, 0, 0)',
    '(isScaledSum Real<"0.25">, 1, $c, 0, 0)',
    "(isScaledSum $c, 25, 2, 0, 0)",
    "(isScaledSum $c, 2, 1, 1, 0)",
    '(neverUnderflows "unsigned", $c, $c)',
    '(neverOverflows "signed", $c, $c)',
    "(roundsTo $c, $c)",
]
WHOLE = [-32768, -128, -1, 0, 1, 16, 127, 128]


@pytest.mark.parametrize("element", ["i16", "i64", "f16"])
def test_a_false_rule_is_refuted_exactly_where_it_fires(element, tmp_path):
    is_float = "f" in element
    cases = list(itertools.product(GUARDS, WHOLE + [-0.5, 0.5, 2**-24] * is_float))
    outer, inner = ("SubF", "MaximumF") if is_float else ("SubI", "MaxSI")
    rules, functions = ['include "upraise/Rules.td"'], []
    # The number of a case is in its pattern, so that no other rule matches.
    for n, (guard, c) in enumerate(cases, 1):
        rules.append(f"""def R{n} : Rule<
            (where (Arith_{outer}Op (Arith_{inner}Op $x, {n}), $c),
                   (hasType $c, "{element}"), (equal $c, Real<"{c}">), {guard}), (same $x)>;""")
        text = f"({outer.lower()} ({inner.lower()} a {n}) {c})"
        functions.append(spelling.module([text], element, 4, ["body"]).replace("@main", f"@f{n}"))
    (path := tmp_path / "Guarded.td").write_text("\n".join(rules))

    raised = opt("\n".join(functions), f"--up-raise=shipped=false rules={path}")
    fires = [f"arith.{outer.lower()}" not in body for body in raised.split("func.func")[1:]]
    verdicts = dict(
        re.findall(r"^R(\d+): (\w+)", attempt("upraise-tblgen", path, "--prove").stdout, re.M)
    )
    refuted = [verdicts[str(n + 1)] == "false" for n in range(len(cases))]
    assert 0 < sum(fires) < len(cases)
    assert [case for case, x, y in zip(cases, fires, refuted, strict=True) if x != y] == []
