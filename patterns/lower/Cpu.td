// Cheaper equals of some ops. What is left is expanded by its definition.

include "upraise/Rules.td"

// Against +0 these orders are a single compare and select.
def ReluKeepingNan : Rule<(Up_ReluOp "propagate_nan", $x), (Up_ReluOp "nan_lhs_tie_rhs", $x)>;
def ReluDroppingNan : Rule<(Up_ReluOp "ignore_nan", $x), (Up_ReluOp "nan_rhs_tie_rhs", $x)>;

// Upstream's own expansion of this op is wrong.
def ClampF : Rule<(Math_ClampFOp $x, $lo, $hi), (Arith_MaximumFOp (Arith_MinimumFOp $x, $hi), $lo)>;

def Square : Rule<(oneOf (Math_FPowIOp $x, 2), (Math_PowFOp $x, 2)), (Arith_MulFOp $x, $x)>;
def Cube : Rule<(Math_FPowIOp $x, 3), (Arith_MulFOp (Arith_MulFOp $x, $x), $x), Rounding>;

// Upstream has no lowering for it.
def IsInf : Rule<(Math_IsInfOp $x), (Arith_CmpFOp "oeq", (Math_AbsFOp $x), Real<"inf">)>;
