// Floats to small integers, and back.

include "raise/FloatToInteger.td"

// Of two factors, the scale is the one that does not vary more.
def Scaled : Private<(ins $scaling, $x, $scale),
  (where (oneOf (with $scaling, "over", (divf $x, $scale)), (with $scaling, "times", (mulf $x, $scale))),
         (not (isConstant $x)), (variesWithin $scale, $x))>;
// The zero point is added, or its negation $less is a constant that is subtracted.
def Shifted : Private<(ins $x, $zero, $less),
  (oneOf (without $zero, (without $less, $x)), (without $less, (addf $x, $zero)),
         (without $zero, (subf $x, (constant $less))))>;
defvar ZeroPoint = (variadic (addf $zero, (negf (constant $less))));
def Rounded : Private<(ins $rounding, $x, $zero, $less),
  (oneOf (Shifted (oneOf (with $rounding, "to_even", (roundeven $x)), (with $rounding, "away", (round $x))), $zero,
                  $less),
         (with $rounding, "sum_to_even", (without $less, (roundeven (addf $x, $zero)))))>;
defvar Level = (Rounded $rounding, (Scaled $scaling, $x, $scale), $zero, $less);

// saturate(round(x / scale) + zero)
def Quantize : Rule<(FromFloat $to, $nan, Level),
                    (Up_QuantizeOp $to, $scaling, $rounding, $nan, $x, $scale, ZeroPoint, (variadic))>;

// The same within other bounds, such as +-127 or those of four bits. At a bound that is no zero,
// the order is an upstream one by now.
class Lower<string upstream, list<string> atZero> : Private<(ins $order, $lo),
  (oneOf (with $order, upstream, $lo), (Given<atZero> $order, 0:$lo))>;
defvar Keeping = (Lower<"propagate_nan", ["nan_lhs_tie_lhs", "nan_lhs_tie_rhs"]> $lower, $lo);
defvar Dropping = (Lower<"ignore_nan", ["nan_rhs_tie_lhs", "nan_rhs_tie_rhs"]> $lower, $lo);
def Bounded : Private<(ins $nan, $x, $lo, $hi),
  (oneOf (with $nan, "poison", (clamp $lower, "propagate_nan", "upper", $x, Keeping, $hi)),
         (with $nan, "lowest", (clamp $lower, $upper, "upper", $x, Dropping,
                                      (Given<["propagate_nan", "ignore_nan"]> $upper, $hi))),
         (with $nan, "highest", (oneOf (clamp "propagate_nan", "ignore_nan", "upper", $x, $lo, $hi),
                                       (clamp "ignore_nan", "ignore_nan", "lower", $x, $lo, $hi))))>;

// $x, if $r has that type and the bounds are within these.
def Holds : Private<(ins $type, $least, $most, $lo, $hi, $r, $x),
  (where $x, (hasType $r, $type), (lessOrEqual $least, $lo), (less $lo, $hi), (lessOrEqual $hi, $most))>;
defvar InRange = (oneOf (with $to, "signed", (oneOf (Holds "i8", -128, 127, $lo, $hi, $r, $x),
                                                    (Holds "i16", -32768, 32767, $lo, $hi, $r, $x))),
                        (with $to, "unsigned", (Holds "i8", 0, 255, $lo, $hi, $r, $x)));

// $inner is what the bounds make of a NaN, and $nan what the conversion then does.
def ByWord : Private<(ins $x), (trunci (fptosi $x, (typeOf I32)))>;
def Converting : Private<(ins $to, $nan, $inner, $x),
  (oneOf (with $nan, "poison", (with $inner, "poison", (oneOf (Convert $to, $x), (FromFloat $to, "poison", $x)))),
         (with $nan, "lowest", (with $inner, "lowest", (Convert $to, $x))),
         (with $nan, "highest", (with $inner, "highest", (Convert $to, $x))),
         (with $nan, "zero", (with $inner, "poison",
                                   (oneOf (UnlessHuge $x, (ByWord $x)), (FromFloat $to, "zero", $x)))))>;

// Bounds at the limits of the type go into a saturating cast instead.
let priority = -1 in
def QuantizeWithin : Rule<
  (Converting:$r $to, $nan, $inner,
                 (Bounded $inner, (Rounded $rounding, (Scaled $scaling, InRange, $scale), $zero, $less), $lo, $hi)),
  (Up_QuantizeOp $to, $scaling, $rounding, $nan, $x, $scale, ZeroPoint, (variadic $lo, $hi))>;

// Rounding commutes with the usual bounds, and then stands next to the scale.
class RoundFirst<int lo, int hi> : Rule<(roundeven (clamp $lower, $upper, "upper", (FullFloat $x), lo, hi)),
                                        (clamp $lower, $upper, "upper", (roundeven $x), lo, hi)>;
def RoundFirstInByte : RoundFirst<-127, 127>;
def RoundFirstInNibble : RoundFirst<-8, 7>;

// The op converts an integer zero point itself.
class WholeZeroPoint<dag bounds> : Rule<
  (Up_QuantizeOp $to, $scaling, $rounding, $nan, $x, $scale, (variadic (sitofp $zero)), bounds),
  (Up_QuantizeOp $to, $scaling, $rounding, $nan, $x, $scale, (variadic $zero), bounds)>;
def QuantizeWithWholeZero : WholeZeroPoint<(variadic)>;
def QuantizeWithinWithWholeZero : WholeZeroPoint<(variadic $lo, $hi)>;

//===----------------------------------------------------------------------===//
// Dequantizing
//===----------------------------------------------------------------------===//

defvar IsSmall = [(less 1, (bitWidth $q)), (lessOrEqual (bitWidth $q), 16)];
def AsFloat : Private<(ins $from, $q),
  (oneOf (sitofp (Extension $from, $q)), (with $from, "signed", (sitofp $q)),
         (with $from, "unsigned", (uitofp (MaybeCast<[extui]> $q))))>;

// q - zero. A zero point of the type of q is read like it, and a wider one is subtracted as it is.
def Centred : Private<(ins $from, $q, $zero),
  (oneOf (where (subf:$difference (AsFloat $from, $q), (AsFloat $from, $zero)), (sameType $q, $zero),
                (holdsIntegersOf $difference, $q)),
         (subf (AsFloat $from, $q), $zero),
         (sitofp (subi (Extension $from, $q), (oneOf (where (Extension $from, $zero), (sameType $q, $zero)), $zero))))>;
def Dequantize : Rule<(where (mulf (Centred $from, $q, $zero), $scale), IsSmall, (variesWithin $scale, $q),
                             (variesWithin $zero, $q)),
                      (Up_DequantizeOp $from, $q, $scale, (variadic $zero))>;
def DequantizeBySum : Rule<(where (mulf (addf (AsFloat $from, $q), (constant $c)), $scale), IsSmall,
                                  (variesWithin $scale, $q)),
                           (Up_DequantizeOp $from, $q, $scale, (variadic (negf (constant $c))))>;
// It waits, so that a contraction of integers with floats is named first.
let priority = LastResort in
def DequantizeSymmetric : Rule<(where (mulf (AsFloat $from, $q), $scale), IsSmall, (variesWithin $scale, $q)),
                               (Up_DequantizeOp $from, $q, $scale, (variadic))>;

// Each half of a byte, as a number.
def LowNibble : Private<(ins $from, $q),
  (oneOf (with $from, "unsigned", (andi $q, 15)), (with $from, "signed", (shrsi (shli $q, 4), 4)))>;
def HighNibble : Private<(ins $from, $q),
  (oneOf (with $from, "unsigned", (oneOf (shrui $q, 4), (andi (oneOf (shrsi $q, 4), (shrui $q, 4)), 15))),
         (with $from, "signed", (shrsi $q, 4)))>;
def Nibbles : Private<(ins $from, $packing, $q, $axis),
  (where (oneOf (with $packing, "low_pairs", (interleave $axis, (LowNibble $from, $q), (HighNibble $from, $q))),
                (with $packing, "high_pairs", (interleave $axis, (HighNibble $from, $q), (LowNibble $from, $q))),
                (with $packing, "low_halves", (concat $axis, (LowNibble $from, $q), (HighNibble $from, $q))),
                (with $packing, "high_halves", (concat $axis, (HighNibble $from, $q), (LowNibble $from, $q)))),
         (hasType $q, "i8"), (not (isUniformAlong $q, $axis)))>;

// An unsigned nibble is the same number in a signed byte, and so is a zero point in its range.
def Unambiguous : Private<(ins $zero),
  (oneOf (where $zero, (not (hasType $zero, "i8"))), (where $zero, (lessOrEqual 0, $zero), (less $zero, 16)))>;
def Dequantized : Private<(ins $read, $input, $scale, $zero),
  (oneOf (without $zero, (Up_DequantizeOp $read, $input, $scale, (variadic))),
         (Up_DequantizeOp $read, $input, $scale, (variadic (Unambiguous $zero))),
         (with $read, "signed", (Up_DequantizeOp $read, (subi $input, (Unambiguous $zero)), $scale, (variadic))))>;
def DequantizeNibbles : Rule<
  (Dequantized $read, (Nibbles $from, $packing, (oneOf (with $read, "signed", $q), (with $from, "unsigned", $q)),
                               $axis), $scale, $zero),
  (Up_DequantizeOp $from, $q, $scale, (variadic $zero), (attr "packing", $packing), (attr "axes", $axis))>;
