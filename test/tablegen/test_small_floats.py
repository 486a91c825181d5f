"""The prover computes in each small float as ml_dtypes does."""

import re

import ml_dtypes
import numpy as np
import pytest

from support.tools import attempt

TYPES = {
    "f4E2M1FN": ml_dtypes.float4_e2m1fn,
    "f6E2M3FN": ml_dtypes.float6_e2m3fn,
    "f6E3M2FN": ml_dtypes.float6_e3m2fn,
    "f8E3M4": ml_dtypes.float8_e3m4,
    "f8E4M3": ml_dtypes.float8_e4m3,
    "f8E4M3FN": ml_dtypes.float8_e4m3fn,
    "f8E4M3FNUZ": ml_dtypes.float8_e4m3fnuz,
    "f8E4M3B11FNUZ": ml_dtypes.float8_e4m3b11fnuz,
    "f8E5M2": ml_dtypes.float8_e5m2,
    "f8E5M2FNUZ": ml_dtypes.float8_e5m2fnuz,
}
OPS = {
    "Arith_AddFOp": np.add,
    "Arith_SubFOp": np.subtract,
    "Arith_MulFOp": np.multiply,
    "Arith_DivFOp": np.divide,
    "Arith_NegFOp": np.negative,
    "Math_SqrtOp": np.sqrt,
    "Math_CeilOp": np.ceil,
    "Math_RoundEvenOp": np.rint,
}


def real(value):
    return f'Real<"{float(value)!r}">'


def computations(dtype):
    """Ops on constants, each with its real value."""
    every = np.arange(2 ** ml_dtypes.finfo(dtype).bits, dtype="u1").view(dtype).astype("f8")
    finite = np.unique(every[np.isfinite(every)])
    rng = np.random.default_rng(0)
    for op, function in OPS.items():
        edges = [(finite[-1], finite[-1]), (finite[0], finite[-1]), (0.0, 0.0), (1.0, 0.0)]
        for a, b in [*edges, *rng.choice(finite, (6, 2))]:
            if function.nin == 1:
                yield f"({op}:$r {real(a)})", function(a)
            else:
                yield f"({op}:$r {real(a)}, {real(b)})", function(a, b)
    beyond = 2 * finite[-1] - finite[-2]
    ties = (finite + np.append(finite[1:], beyond)) / 2
    middle = len(ties) // 2
    for tie in [*ties[middle - 2 : middle + 2], *ties[-2:], *rng.choice(ties, 4), np.inf, 1e-20]:
        for wide in np.float32([tie, tie * (1 + 2**-20), tie * (1 - 2**-20)]):
            operand = f'(where {real(wide)}:$a, (hasType $a, "f32"))'
            yield f"(Arith_TruncFOp:$r {operand})", wide
    for whole in [0, 5, -7, 17, 29, 31, 247, 249, 465, -61441]:
        operand = f'(where {whole}:$a, (hasType $a, "i32"))'
        yield f"(Arith_SIToFPOp:$r {operand})", float(whole)


@pytest.mark.parametrize("name", TYPES)
def test_each_op_rounds_overflows_and_signs_its_zero_rightly(name, tmp_path):
    dtype, facts = TYPES[name], []
    with np.errstate(all="ignore"):
        for op, exact in computations(dtype):
            rounded = np.float32(exact).astype(dtype)
            if np.isnan(rounded):
                facts.append(f"(Math_IsNaNOp {op})")
            elif not np.isnan(exact):
                facts.append(f'(Arith_CmpIOp "eq", (Arith_BitcastOp {op}), {rounded.view("u1")})')
    (path := tmp_path / "Facts.td").write_text(f"""include "upraise/Rules.td"
        def Facts : Rule<(where (oneOf {", ".join(facts)}), (hasType $r, "{name}")), (same 1)>;""")

    done = attempt("upraise-tblgen", path, "--prove")
    assert re.match(rf"Facts: proved: {len(facts)} variants", done.stdout), (
        done.stdout + done.stderr
    )
