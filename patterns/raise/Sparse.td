// MLIR's sparsifier does not know that these ops keep zero at zero, and refuses them.

#ifndef UPRAISE_PATTERNS_RAISE_SPARSE_TD
#define UPRAISE_PATTERNS_RAISE_SPARSE_TD

include "Orders.td"

class KeepsZero<dag op> : Rule<(where (oneOf:$op op), (isSparse $op)), (stored)>;

def Varying : Private<(ins $x), (where $x, (not (isConstant $x)))>;
// Guards read an integer as signed, which an unsigned order does not.
def AtMostZero : Private<(ins $c), (where $c, (lessOrEqual $c, 0))>;
def AtLeastZero : Private<(ins $c), (where $c, (lessOrEqual 0, $c))>;
defvar SignedOrders = ["signed"] # KeepingNan # DroppingNan;

// The other side is an input too, or a bound that zero is within.
class Beside<Fragment bound> : Private<(ins $x), (oneOf (bound $x), (Varying $x))>;
defvar Low = (Beside<AtMostZero> $a);
defvar High = (Beside<AtLeastZero> $a);

// The rules that name an idiom go first.
let priority = -2 in {
  def StoredRelu : KeepsZero<(oneOf (relu $_, $_), (abs $_, $_))>;
  def StoredClamp : KeepsZero<(clamp $order, $_, $_, $_, (oneOf 0, (Given<SignedOrders> $order, (AtMostZero $lo))),
                                     (AtLeastZero $hi))>;
  def StoredMax : KeepsZero<(oneOf (maxui (Varying $a), (Varying $b)), (maxsi Low, (Varying $b)),
                                   (maximumf Low, (Varying $b)),
                                   (maxnumf Low, (Varying $b)),
                                   (max $_, (Beside<AtMostZero> AnyFloat:$a), (Beside<AtMostZero> $b)))>;
  def StoredMin : KeepsZero<(oneOf (minui $a, $b), (minsi High, (Varying $b)), (minimumf High, (Varying $b)),
                                   (minnumf High, (Varying $b)), (min $_, High, (Beside<AtLeastZero> $b)))>;
  def StoredSaturation
      : KeepsZero<(oneOf (cast_sat etc), (add_sat $_, (Varying $a), (Varying $b)),
                         (sub_sat $_, (Varying $a), (Varying $b)))>;
}

#endif // UPRAISE_PATTERNS_RAISE_SPARSE_TD
