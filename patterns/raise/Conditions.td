// Tests that several rules choose by. An $order is "signed" or "unsigned".

#ifndef UPRAISE_PATTERNS_RAISE_CONDITIONS_TD
#define UPRAISE_PATTERNS_RAISE_CONDITIONS_TD

include "upraise/Algebra.td"

// An extension that rounds nothing, as one between small floats may.
def ExactlyExtended : Fragment<(ins $x), (where (extf:$wide $x), (holdsFloatsOf $wide, $x))>;
// $x, if it is no small float. Those may lack infinities, -0 or a whole number at their end.
def FullFloat : Fragment<(ins $x), (where $x, (less 8, (bitWidth $x)))>;

def Zero : Fragment<(ins), (oneOf 0, Real<"-0">)>;
def IsNan : Fragment<(ins $x), (oneOf (uno $x, (oneOf $x, 0)), (une $x, $x), (isnan $x))>;
def IfNan : Fragment<(ins $x, $yes, $no), (choose (IsNan $x), $yes, $no)>;

// x > strict, or x >= loose.
def Exceeds : Fragment<(ins $order, $x, $strict, $loose),
  (oneOf (with $order, "signed", (oneOf (sgt $x, $strict), (sge $x, $loose))),
         (with $order, "unsigned", (oneOf (ugt $x, $strict), (uge $x, $loose))))>;

// c, or the constant c + step. Between -1 and 0 an unsigned number wraps.
def AtOrBeside : Private<(ins $order, $c, $step),
  (oneOf $c, (with $order, "signed", (where $k, (isSum $k, $c, $step, 0))),
             (with $order, "unsigned", (where $k, (isSum $k, $c, $step, 0), (not (isSum -1, $k, $c, 0)))))>;
// x > c, where x == c may go either way.
def Above : Fragment<(ins $order, $x, $c),
  (Exceeds $order, $x, (AtOrBeside $order, $c, -1), (AtOrBeside $order, $c, 1))>;

def Negative : Fragment<(ins $x), (oneOf (slt $x, 0), (sle $x, -1))>;
def NonNegative : Fragment<(ins $x), (oneOf (sge $x, 0), (sgt $x, -1))>;
// Zero may go either way.
def Positive : Fragment<(ins $x), (Exceeds "signed", $x, (oneOf 0, -1), (oneOf 0, 1))>;

// ~x
def Inverted : Fragment<(ins $x), (oneOf (xori $x, -1), (subi -1, $x))>;
class TopBit<Op shift> : Fragment<(ins $x), (where (shift $x, $n), (isSum (bitWidth $x), $n, 1, 0))>;
def SignMask : Fragment<(ins $x), (oneOf (TopBit<shrsi> $x), (choose (Negative $x), -1, 0))>;
def Narrowed : MaybeCast<[trunci]>;

#endif // UPRAISE_PATTERNS_RAISE_CONDITIONS_TD
