// Leaky relu and elu: x above zero, and another curve below.

include "raise/Nans.td"

// With a slope of 0 or -1 it is a relu or an absolute value, which have to keep every bit.
defvar Leaks = [(not (equal $slope, 0)), (not (equal $slope, -1))];

// The second part of a sum whose first part makes $first of a NaN. The sum drops it only if both do.
class Second<Fragment any, Fragment as> : Private<(ins $nan, $first, $x),
  (oneOf (with $first, "nan", (with $nan, "nan", (any $x))), (with $first, "zero", (as $nan, $x)))>;
defvar Up = (PositivePartAs $first, $x);
defvar Down = (Second<NegativePart, NegativePartAs> $nan, $first, $x);

// x > 0 ? above : below, where $pieces keeps the test for the sake of an infinite slope
def BySign : Private<(ins $pieces, $x, $above, $below),
  (choose (oneOf (with $pieces, "gt", (oneOf (ogt $x, (Zero)), (cmpf "ugt", $x, (Zero)))),
                 (with $pieces, "ge", (oneOf (oge $x, (Zero)), (cmpf "uge", $x, (Zero))))), $above, $below)>;

// x > 0 ? x : slope x  =  max(x, 0) + slope min(x, 0). A product of one factor may have a 1 beside it.
def LeakyRelu : Rule<
  (where (oneOf (with $nan, "nan", (Past $x, (Zero), $x, (product $x, (rest $slope)))),
                (sum (product Up), (product Down, (rest $slope)))), Leaks),
  (Up_LeakyReluOp $x, (constant $slope), AsNan), Rounding>;
def LeakyReluByTensor : Rule<
  (where (oneOf (with $nan, "nan", (BySign $pieces, $x, $x, (mulf $x, $slope))),
                (with $pieces, "none", (addf Up, (mulf Down, $slope)))), (not (isConstant $slope))),
  (Up_LeakyReluOp $x, $slope, AsNan, InPieces), Rounding>;
def LeakyReluByGate : Rule<(where (mulf $x, (BySign $pieces, $x, 1, $slope)), Leaks),
                           (Up_LeakyReluOp $x, $slope, InPieces), Rounding>;

// relu(x) - slope relu(-x)
def LeakyReluByRelus : Rule<
  (where (sum Up, (minus (product (Second<PositivePart, PositivePartAs> $nan, $first, (Opposite $x)), (rest $slope)))),
         Leaks),
  (Up_LeakyReluOp $x, (constant $slope), AsNan), Rounding>;

// max(x, slope x), where 0 < slope < 1. It could be read as a clamp if x is a minimum.
let priority = 1 in
def LeakyReluByMax : Rule<(where (Larger $x, (product $x, (rest $slope))), (less 0, $slope), (less $slope, 1)),
                          (Up_LeakyReluOp $x, (constant $slope)), Rounding>;

def Dip : Private<(ins $x, $alpha), (product (oneOf (expm1 $x), (sum (exp $x), -1)), (rest $alpha))>;
// Where only a negative x counts, code keeps the others from overflowing.
def IfNegative : Private<(ins $x), (oneOf $x, (Past $x, (Zero), (Zero), $x), (NegativePart $x))>;
def IfNegativeAs : Private<(ins $nan, $x),
  (oneOf (with $nan, "nan", (oneOf $x, (choose (Passes "below", $x, (Zero)), (Zero), $x))),
         (with $nan, "zero", (choose (Passes "above", $x, (Zero)), (Zero), $x)), (NegativePartAs $nan, $x))>;

// x > 0 ? x : alpha (exp(x) - 1)  =  max(x, 0) + alpha (exp(min(x, 0)) - 1)
def Elu : Rule<
  (oneOf (with $nan, "nan", (choose (Passes "above", $x, (Zero)), $x, (Dip (IfNegative $x), $alpha))),
         (choose (Passes "below", $x, (Zero)), $x, (Dip (IfNegativeAs $nan, $x), $alpha)),
         (sum (product Up), (Dip (product Down), $alpha))),
  (Up_EluOp $x, (constant $alpha), AsNan), Rounding>;
def EluUnscaled : Rule<(sum Up, (exp Down), -1), (Up_EluOp $x, 1, AsNan), Rounding>;

// max(x, 0) + min(alpha (exp(x) - 1), 0), where alpha > 0
def EluByClamps : Rule<
  (where (sum Up, (Second<NegativePart, NegativePartAs> $nan, $first, (Dip $x, $alpha))), (less 0, $alpha)),
  (Up_EluOp $x, (constant $alpha), AsNan), Rounding>;

def LeakyReluThroughF32 : ThroughF32<(Up_LeakyReluOp (InF32 $wide, $x), $a, AsNan, InPieces),
                                     (Up_LeakyReluOp $x, $a, AsNan, InPieces)>;
def EluThroughF32 : ThroughF32<(Up_EluOp (InF32 $wide, $x), $a, AsNan), (Up_EluOp $x, $a, AsNan)>;
