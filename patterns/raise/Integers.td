// Averages and absolute differences of integers.

include "Orders.td"
include "raise/Limits.td"

// a + b, or a + b + 1, in a wider type.
def WideSum : Private<(ins $to, $rounding, $a, $b),
  (where (oneOf (with $rounding, "down", (sum (Extension $to, $a), (Extension $to, $b))),
                (with $rounding, "up", (sum (Extension $to, $a), (Extension $to, $b), 1))), (sameType $a, $b))>;
def ShiftedDown : Private<(ins $to, $x),
  (oneOf (with $to, "signed", (shrsi $x, 1)), (with $to, "unsigned", (shrui $x, 1)))>;
// With two bits to spare, a 2 is positive, and so is an unsigned sum.
def Halved : Private<(ins $to, $sum, $a),
  (oneOf (ShiftedDown $to, $sum),
         (where (oneOf (floordivsi $sum, 2),
                       (with $to, "unsigned", (oneOf (shrsi $sum, 1), (divsi $sum, 2), (divui $sum, 2)))),
                (isWiderBy 2, $sum, $a)))>;

foreach to = Ranges in
  def AverageInWideType_ # to : Rule<(Halved to, (WideSum to, $rounding, $a, $b), $a),
                                     (Extension to, (Up_AverageOp to, $rounding, $a, $b))>;
// The truncation drops the bit in which the shifts differ.
def AverageTruncated : Rule<(trunci (oneOf (shrsi (WideSum $to, $rounding, $a, $b), 1),
                                           (shrui (WideSum $to, $rounding, $a, $b), 1)), (typeOf $a)),
                            (Up_AverageOp $to, $rounding, $a, $b)>;

// a + b = 2 (a & b) + (a ^ b) = 2 (a | b) - (a ^ b), or each is halved and the lowest bits are added.
def AverageByBits : Rule<
  (oneOf (with $rounding, "down", (addi (andi $a, $b), (ShiftedDown $to, (xori $a, $b)))),
         (with $rounding, "up", (subi (ori $a, $b), (ShiftedDown $to, (xori $a, $b)))),
         (sum (ShiftedDown $to, $a), (ShiftedDown $to, $b),
              (oneOf (with $rounding, "down", (and $a, $b, 1)), (with $rounding, "up", (andi (ori $a, $b), 1))))),
  (Up_AverageOp $to, $rounding, $a, $b)>;

foreach o = IntegerOrders in {
  // With b = 0 it is an absolute value.
  let priority = -1 in def AbsDiff_ # o.order : Rule<
    (oneOf (subi (o.maximum $a, $b), (o.minimum $a, $b)),
           (choose (Exceeds o.order, $a, $b, $b), (subi $a, $b), (subi $b, $a)),
           (choose (Exceeds o.order, $a, $b, $b), (subi:$d $a, $b), (subi 0, $d))),
    (Up_AbsDiffOp o.order, $a, $b)>;
  def AbsDiffInWideType_ # o.order : Rule<(where (absi (subi (Extension o.order, $a), (Extension o.order, $b))),
                                                 (sameType $a, $b)),
                                          (extui (Up_AbsDiffOp o.order, $a, $b))>;
}
// One of the two differences is zero.
def AbsDiffBySaturation : Rule<
  (oneOf (ori (sub_sat "unsigned", $a, $b), (sub_sat "unsigned", $b, $a)),
         (addi (sub_sat "unsigned", $a, $b), (sub_sat "unsigned", $b, $a))),
  (Up_AbsDiffOp "unsigned", $a, $b)>;
