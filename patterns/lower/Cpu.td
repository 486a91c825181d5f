// Cheaper equals of some ops. What is left is expanded by its definition.

include "upraise/Rules.td"

// Against +0 these orders are a single compare and select.
foreach row = [["propagate_nan", "nan_lhs_tie_rhs"], ["nan_any_tie_lhs", "nan_lhs_tie_lhs"],
               ["nan_any_tie_rhs", "nan_lhs_tie_rhs"], ["ignore_nan", "nan_rhs_tie_rhs"],
               ["prefer_number", "nan_rhs_tie_rhs"], ["nan_both_tie_lhs", "nan_rhs_tie_lhs"],
               ["nan_both_tie_rhs", "nan_rhs_tie_rhs"]] in
  def Relu_ # row[0] : Rule<(Up_ReluOp row[0], $x), (Up_ReluOp row[1], $x)>;

// Either zero will do, so clear the sign.
def AbsOfEitherZero : Rule<(Up_AbsOp "either_zero", $x), (Math_AbsFOp $x)>;

// Upstream's own expansion of this op is wrong.
def ClampF : Rule<(Math_ClampFOp $x, $lo, $hi), (Arith_MaximumFOp (Arith_MinimumFOp $x, $hi), $lo)>;

def Square : Rule<(oneOf (Math_FPowIOp $x, 2), (Math_PowFOp $x, 2)), (Arith_MulFOp $x, $x)>;
def Cube : Rule<(Math_FPowIOp $x, 3), (Arith_MulFOp (Arith_MulFOp $x, $x), $x), Rounding>;

// Upstream has no lowering for it.
def IsInf : Rule<(Math_IsInfOp $x), (Arith_CmpFOp "oeq", (Math_AbsFOp $x), Real<"inf">)>;
