// MLIR's sparsifier does not know that these ops keep zero at zero, and refuses them.

#ifndef UPRAISE_PATTERNS_RAISE_SPARSE_TD
#define UPRAISE_PATTERNS_RAISE_SPARSE_TD

include "Orders.td"

class KeepsZero<dag op> : Rule<(where (oneOf:$op op), (isSparse $op)), (stored)>;

def Varying : Fragment<(ins $x), (where $x, (not (isConstant $x)))>;
// Guards read an integer as signed, which an unsigned order does not.
def AtMostZero : Fragment<(ins $c), (where $c, (lessOrEqual $c, 0))>;
def AtLeastZero : Fragment<(ins $c), (where $c, (lessOrEqual 0, $c))>;
defvar SignedOrders = !filter(o, !foreach(o, UpstreamOrders, o.order) # !foreach(o, SidedOrders, o.order) # ["prefer_number"],
                              !ne(o, "unsigned"));

// The other side is an input too, or a bound that zero is within.
class Beside<Fragment bound> : Fragment<(ins $x), (oneOf (bound $x), (Varying $x))>;

// The rules that name an idiom go first.
let priority = -2 in {
  def StoredRelu : KeepsZero<(oneOf (Up_ReluOp $_, $_), (Up_AbsOp $_, $_))>;
  def StoredClamp : KeepsZero<(oneOf (Up_ClampOp $_, $_, $_, $_, 0, (AtLeastZero $hi)),
    !foreach(o, SignedOrders, (Up_ClampOp o, $_, $_, $_, (AtMostZero $lo), (AtLeastZero $hi))))>;
  def StoredMax : KeepsZero<(oneOf (Arith_MaxUIOp (Varying $a), (Varying $b)),
    !foreach(op, [Arith_MaxSIOp, Arith_MaximumFOp, Arith_MaxNumFOp], (op (Beside<AtMostZero> $a), (Varying $b))),
    (Up_MaxOp $_, (Beside<AtMostZero> AnyFloat:$a), (Beside<AtMostZero> $b)))>;
  def StoredMin : KeepsZero<(oneOf (Arith_MinUIOp $a, $b),
    !foreach(op, [Arith_MinSIOp, Arith_MinimumFOp, Arith_MinNumFOp], (op (Beside<AtLeastZero> $a), (Varying $b))),
    (Up_MinOp $_, (Beside<AtLeastZero> $a), (Beside<AtLeastZero> $b)))>;
  def StoredSaturation
      : KeepsZero<(oneOf (Up_CastSatOp etc), (Up_AddSatOp $_, (Varying $a), (Varying $b)),
                         (Up_SubSatOp $_, (Varying $a), (Varying $b)))>;
}

#endif // UPRAISE_PATTERNS_RAISE_SPARSE_TD
