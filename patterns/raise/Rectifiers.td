// Leaky relu and elu: x above zero, and another curve below.

include "raise/Nans.td"

// x, perhaps times one.
def Copy : Fragment<(ins $x), (product $x)>;

// With a slope of 0 or -1 it is a relu or an absolute value, which have to keep every bit.
defvar Leaks = [(not (equal $slope, 0)), (not (equal $slope, -1))];

// A sum of one part for each side of zero. It drops a NaN only if both parts do.
class Sides<string nanCase, Fragment abovePart, Fragment belowPart, Fragment mirroredPart> {
  string nan = nanCase;
  Fragment above = abovePart;
  Fragment below = belowPart;
  Fragment mirrored = mirroredPart;
}
defvar AllSides = [Sides<"nan", PositivePartOrNan, NegativePart, PositivePart>,
                   Sides<"nan", PositivePartOrZero, NegativePartOrNan, PositivePartOrNan>,
                   Sides<"zero", PositivePartOrZero, NegativePartOrZero, PositivePartOrZero>];

// x > 0 ? above : below, where $pieces keeps the test for the sake of an infinite slope
def BySign : Fragment<(ins $pieces, $x, $above, $below),
  (oneOf !foreach(test, ["gt", "ge"], (with $pieces, test, (PastBy<["o" # test, "u" # test]> $x, (Zero), $above, $below))))>;

// x > 0 ? x : slope x  =  max(x, 0) + slope min(x, 0)
def LeakyRelu : Rule<
  (where (oneOf (with $nan, "nan", (Past $x, (Zero), $x, (product $x, (rest $slope)))),
                !foreach(s, AllSides, (with $nan, s.nan, (sum (Copy (s.above $x)), (product (s.below $x), (rest $slope)))))),
         Leaks),
  (Up_LeakyReluOp $x, (constant $slope), AsNan), Rounding>;
def LeakyReluByTensor : Rule<
  (where (oneOf (with $nan, "nan", (BySign $pieces, $x, $x, (Arith_MulFOp $x, $slope))),
                !foreach(s, AllSides, (with $pieces, "none", (with $nan, s.nan,
                  (Arith_AddFOp (s.above $x), (Arith_MulFOp (s.below $x), $slope)))))),
         (not (isConstant $slope))),
  (Up_LeakyReluOp $x, $slope, AsNan, InPieces), Rounding>;

// x (x > 0 ? 1 : slope)
def LeakyReluByGate : Rule<(where (Arith_MulFOp $x, (BySign $pieces, $x, 1, $slope)), Leaks),
                           (Up_LeakyReluOp $x, $slope, InPieces), Rounding>;

// relu(x) - slope relu(-x)
def LeakyReluByRelus : Rule<
  (where (oneOf !foreach(s, AllSides,
           (with $nan, s.nan, (sum (s.above $x), (minus (product (s.mirrored (Opposite $x)), (rest $slope))))))), Leaks),
  (Up_LeakyReluOp $x, (constant $slope), AsNan), Rounding>;

// max(x, slope x), where 0 < slope < 1. It could be read as a clamp if x is a minimum.
let priority = 1 in
def LeakyReluByMax : Rule<
  (where (Larger $x, (product $x, (rest $slope))), (less 0, $slope), (less $slope, 1)),
  (Up_LeakyReluOp $x, (constant $slope)), Rounding>;

def ExpLessOne : Fragment<(ins $x), (oneOf (Math_ExpM1Op $x), (sum (Math_ExpOp $x), -1))>;
// Where only a negative x counts, code keeps the others from overflowing.
def IfNegative : Fragment<(ins $x), (oneOf $x, (Past $x, (Zero), (Zero), $x), (NegativePart $x))>;
def IfNegativeAs : Fragment<(ins $nan, $x),
  (oneOf (with $nan, "nan", (oneOf $x, (PastWithNanBelow $x, (Zero), (Zero), $x), (NegativePartOrNan $x))),
         (with $nan, "zero", (oneOf (PastWithNanAbove $x, (Zero), (Zero), $x), (NegativePartOrZero $x))))>;

// x > 0 ? x : alpha (exp(x) - 1)  =  max(x, 0) + alpha (exp(min(x, 0)) - 1)
def Elu : Rule<
  (oneOf (with $nan, "nan", (PastWithNanAbove $x, (Zero), $x, (product (ExpLessOne (IfNegative $x)), (rest $alpha)))),
         (PastWithNanBelow $x, (Zero), $x, (product (ExpLessOne (IfNegativeAs $nan, $x)), (rest $alpha))),
         !foreach(s, AllSides,
           (with $nan, s.nan, (sum (Copy (s.above $x)), (product (ExpLessOne (Copy (s.below $x))), (rest $alpha)))))),
  (Up_EluOp $x, (constant $alpha), AsNan), Rounding>;
def EluUnscaled : Rule<
  (oneOf !foreach(s, AllSides, (with $nan, s.nan, (sum (s.above $x), (Math_ExpOp (s.below $x)), -1)))),
  (Up_EluOp $x, 1, AsNan), Rounding>;

// max(x, 0) + min(alpha (exp(x) - 1), 0), where alpha > 0
def EluByClamps : Rule<
  (where (oneOf !foreach(s, AllSides,
           (with $nan, s.nan, (sum (s.above $x), (s.below (product (ExpLessOne $x), (rest $alpha))))))),
         (less 0, $alpha)),
  (Up_EluOp $x, (constant $alpha), AsNan), Rounding>;

def LeakyReluThroughF32 : ThroughF32<(Up_LeakyReluOp (InF32 $wide, $x), $a, AsNan, InPieces),
                                     (Up_LeakyReluOp $x, $a, AsNan, InPieces)>;
def EluThroughF32 : ThroughF32<(Up_EluOp (InF32 $wide, $x), $a, AsNan), (Up_EluOp $x, $a, AsNan)>;
