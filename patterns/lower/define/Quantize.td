// Floats to small integers, and back.

include "upraise/Algebra.td"

def Scaled : Private<(ins $scaling, $x, $scale),
  (oneOf (with $scaling, "over", (divf $x, $scale)), (with $scaling, "times", (mulf $x, $scale)))>;
def Rounded : Private<(ins $rounding, $x, $zero),
  (oneOf (with $rounding, "to_even", (addf (roundeven $x), $zero)), (with $rounding, "away", (addf (round $x), $zero)),
         (with $rounding, "sum_to_even", (roundeven (addf $x, $zero))))>;
class DefineQuantize<string scaling, string rounding, dag to, dag nan, list<dag> bounds, dag x, dag result> : Rule<
  (oneOf (without $zero, (Up_QuantizeOp to, scaling, rounding, nan, x, $scale, (variadic), (variadic bounds))),
         (where (Up_QuantizeOp to, scaling, rounding, nan, x, $scale, (variadic $zero), (variadic bounds)),
                (isFloat $zero))),
  result>;

class DefineWholeZeroPoint<dag bounds> : Rule<
  (where (Up_QuantizeOp $to, $scaling, $rounding, $nan, $x, $scale, (variadic $zero), bounds), (isInteger $zero)),
  (Up_QuantizeOp $to, $scaling, $rounding, $nan, $x, $scale, (variadic (sitofp $zero, (typeOf $x))), bounds)>;
def DefineQuantizeWithWholeZero : DefineWholeZeroPoint<(variadic)>;
def DefineQuantizeWithinWithWholeZero : DefineWholeZeroPoint<(variadic $lo, $hi)>;

// The orders of a clamp that takes a NaN to that bound, or lets it pass.
defvar ByNan = (oneOf (with $nan, "lowest", (with $lower, "ignore_nan", (with $upper, "ignore_nan", $x))),
                      (with $nan, "highest", (with $lower, "propagate_nan", (with $upper, "ignore_nan", $x))),
                      (with $nan, "poison", (with $lower, "propagate_nan", (with $upper, "propagate_nan", $x))));

// saturate(round(x / scale) + zero). Within bounds, a plain conversion will do, unless a NaN is to give zero.
foreach scaling = ["over", "times"] in foreach rounding = ["to_even", "away", "sum_to_even"] in {
  defvar level = (Rounded rounding, (Scaled scaling, $x, $scale), $zero);
  defvar name = scaling # "_" # rounding;
  defvar bounds = [(oneOf $lo), (oneOf $hi)];
  def DefineQuantize_ # name
      : DefineQuantize<scaling, rounding, (oneOf $to), (oneOf $nan), [], (oneOf $x),
                       (cast_sat "float", $to, level, (attr "nan", $nan))>;
  def DefineQuantizeToZero_ # name : DefineQuantize<scaling, rounding, (oneOf $to), (oneOf "zero"), bounds, (oneOf $x),
    (cast_sat "float", $to, (clamp "propagate_nan", "propagate_nan", "upper", level, $lo, $hi), (attr "nan", "zero"))>;
  def DefineQuantizeSigned_ # name : DefineQuantize<scaling, rounding, (oneOf "signed"), (oneOf $nan), bounds, ByNan,
    (fptosi (clamp $lower, $upper, "upper", level, $lo, $hi))>;
  def DefineQuantizeUnsigned_ # name : DefineQuantize<scaling, rounding, (oneOf "unsigned"), (oneOf $nan), bounds,
                                                      ByNan,
    (fptoui (clamp $lower, $upper, "upper", level, $lo, $hi))>;
}

// (q - zero) * scale
multiclass DefineLevels<string from, Op extend, Op convert> {
  def "" : Rule<(Up_DequantizeOp from, $q, $scale, (variadic)), (mulf (convert $q, (typeOf $scale)), $scale)>;
  def _float : Rule<(where (Up_DequantizeOp from, $q, $scale, (variadic $zero)), (isFloat $zero)),
                    (mulf (subf (convert $q, (typeOf $scale)), $zero), $scale)>;
  def _alike : Rule<(where (Up_DequantizeOp from, $q, $scale, (variadic $zero)), (sameType $zero, $q)),
                    (mulf (sitofp (subi (extend $q, (twiceAsWide $q)), (extend $zero, (twiceAsWide $q))),
                                  (typeOf $scale)), $scale)>;
  def _integer : Rule<(where (Up_DequantizeOp from, $q, $scale, (variadic $zero)), (isInteger $zero),
                             (isWiderBy 1, $zero, $q)),
                      (mulf (sitofp (subi (extend $q, (typeOf $zero)), $zero), (typeOf $scale)), $scale)>;
}
defm DefineDequantize_signed : DefineLevels<"signed", extsi, sitofp>;
defm DefineDequantize_unsigned : DefineLevels<"unsigned", extui, uitofp>;

// The same, of the two halves of each byte.
def Low : Private<(ins $from, $q),
  (oneOf (with $from, "signed", (shrsi (shli $q, 4), 4)), (with $from, "unsigned", (andi $q, 15)))>;
def High : Private<(ins $from, $q),
  (oneOf (with $from, "signed", (shrsi $q, 4)), (with $from, "unsigned", (shrui $q, 4)))>;
class DefineUnpacking<string from, string packing, dag nibbles> : Rule<
  (oneOf (without $zero, (Up_DequantizeOp from, $q, $scale, (variadic), (attr "packing", packing),
                                          (attr "axes", $axis))),
         (Up_DequantizeOp from, $q, $scale, (variadic $zero), (attr "packing", packing), (attr "axes", $axis))),
  (Up_DequantizeOp from, nibbles, $scale, (variadic $zero))>;
foreach from = ["signed", "unsigned"] in {
  def DefineLowPairs_ # from : DefineUnpacking<from, "low_pairs", (interleave $axis, (Low from, $q), (High from, $q))>;
  def DefineHighPairs_ # from : DefineUnpacking<from, "high_pairs",
                                                (interleave $axis, (High from, $q), (Low from, $q))>;
  def DefineLowHalves_ # from : DefineUnpacking<from, "low_halves", (concat $axis, (Low from, $q), (High from, $q))>;
  def DefineHighHalves_ # from : DefineUnpacking<from, "high_halves", (concat $axis, (High from, $q), (Low from, $q))>;
}
