// Leaky relu and elu: x above zero, and another curve below.

include "raise/Reals.td"

// x, perhaps times one.
def Copy : Fragment<(ins $x), (product $x)>;

// With a slope of 0 or -1 it is a relu or an absolute value, which have to keep every bit.
defvar Leaks = [(not (equal $slope, 0)), (not (equal $slope, -1))];

// x > 0 ? x : slope x  =  max(x, 0) + slope min(x, 0)
def LeakyRelu : Rule<
  (where (oneOf (Past $x, (Zero), $x, (product $x, (rest $slope))),
                (sum (Copy (PositivePart $x)), (product (NegativePart $x), (rest $slope)))), Leaks),
  (Up_LeakyReluOp $x, (constant $slope)), Rounding>;
def LeakyReluByTensor : Rule<
  (where (oneOf (Past $x, (Zero), $x, (Arith_MulFOp $x, $slope)),
                (Arith_AddFOp (PositivePart $x), (Arith_MulFOp (NegativePart $x), $slope))),
         (not (isConstant $slope))),
  (Up_LeakyReluOp $x, $slope), Rounding>;

// x (x > 0 ? 1 : slope)
def LeakyReluByGate : Rule<(where (Arith_MulFOp $x, (Past $x, (Zero), 1, $slope)), Leaks),
                           (Up_LeakyReluOp $x, $slope), Rounding>;

// relu(x) - slope relu(-x)
def LeakyReluByRelus : Rule<
  (where (sum (PositivePart $x), (minus (product (PositivePart (Opposite $x)), (rest $slope)))), Leaks),
  (Up_LeakyReluOp $x, (constant $slope)), Rounding>;

// max(x, slope x), where 0 < slope < 1. It could be read as a clamp if x is a minimum.
let priority = 1 in
def LeakyReluByMax : Rule<
  (where (Larger $x, (product $x, (rest $slope))), (less 0, $slope), (less $slope, 1)),
  (Up_LeakyReluOp $x, (constant $slope)), Rounding>;

def ExpLessOne : Fragment<(ins $x), (oneOf (Math_ExpM1Op $x), (sum (Math_ExpOp $x), -1))>;
// Where only a negative x counts, code keeps the others from overflowing.
def IfNegative : Fragment<(ins $x), (oneOf $x, (Past $x, (Zero), (Zero), $x), (NegativePart $x))>;

// x > 0 ? x : alpha (exp(x) - 1)  =  max(x, 0) + alpha (exp(min(x, 0)) - 1)
def Elu : Rule<
  (oneOf (Past $x, (Zero), $x, (product (ExpLessOne (IfNegative $x)), (rest $alpha))),
         (sum (Copy (PositivePart $x)), (product (ExpLessOne (Copy (NegativePart $x))), (rest $alpha)))),
  (Up_EluOp $x, (constant $alpha)), Rounding>;
def EluUnscaled : Rule<(sum (PositivePart $x), (Math_ExpOp (NegativePart $x)), -1),
                       (Up_EluOp $x, 1), Rounding>;

// max(x, 0) + min(alpha (exp(x) - 1), 0), where alpha > 0
def EluByClamps : Rule<
  (where (sum (PositivePart $x), (NegativePart (product (ExpLessOne $x), (rest $alpha)))), (less 0, $alpha)),
  (Up_EluOp $x, (constant $alpha)), Rounding>;

def LeakyReluThroughF32 : ThroughF32<(Up_LeakyReluOp (InF32 $wide, $x), $a), (Up_LeakyReluOp $x, $a)>;
def EluThroughF32 : ThroughF32<(Up_EluOp (InF32 $wide, $x), $a), (Up_EluOp $x, $a)>;
