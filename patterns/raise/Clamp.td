// A maximum and a minimum in either order. The outer one wins if the bounds cross.

include "raise/Extremum.td"

// Of the two sides of a maximum or minimum, a constant is the bound.
def Input : Fragment<(ins $x), (where $x, (not (isConstant $x)))>;

// min(max(x, lo), hi)
def Clamp : Rule<(Min $upper, (Max $lower, (Input $x), $lo), $hi),
                 (Up_ClampOp $lower, $upper, "upper", $x, $lo, $hi)>;
let priority = 1 in
def ClampOfRelu : Rule<(Min $upper, (Up_ReluOp $lower, $x), $hi),
                       (Up_ClampOp $lower, $upper, "upper", $x, 0, $hi)>;

// max(min(x, hi), lo)
def ClampMinFirst : Rule<(Max $lower, (Min $upper, (Input $x), $hi), $lo),
                         (Up_ClampOp $lower, $upper, "lower", $x, $lo, $hi)>;
def ReluOfMin : Rule<(Up_ReluOp $lower, (Min $upper, (Input $x), $hi)),
                     (Up_ClampOp $lower, $upper, "lower", $x, 0, $hi)>;
