// An integer that is narrowed, and stops at the limits of the narrow type.

include "raise/Limits.td"

// x > highest ? highest : rest, and x < lowest ? lowest : rest, in the narrow type.
def CappedAbove : Private<(ins $order, $to, $x, $r, $rest),
  (choose (AboveHighest $order, $to, $x, $r), (Highest $to, $r), $rest)>;
def CappedBelow : Private<(ins $to, $x, $r, $rest),
  (choose (AboveLowest "signed", $to, $x, $r), $rest, (Lowest $to, $r))>;

// Narrowed with one bound, applied before the truncation or after it.
def OnlyAbove : Private<(ins $to, $x, $r),
  (oneOf (trunci (minsi $x, (Highest $to, $r))), (CappedAbove "signed", $to, $x, $r, (trunci $x)))>;
def OnlyBelow : Private<(ins $to, $x, $r),
  (oneOf (trunci (Floored $to, $x, $r)), (CappedBelow $to, $x, $r, (trunci $x)))>;

// The highest signed i1 is 0, so a test that may be off by one there changes sign.
defvar HasPositives = (not (hasType $r, "i1"));

foreach to = Ranges in {
  def Narrow_ # to : Rule<(trunci:$r (Saturated to, $x, $r)), (cast_sat "signed", to, $x)>;

  // The same with the truncation inside the selects. It takes in both of them, where other rules would take one.
  let priority = 1 in def NarrowInSelects_ # to : Rule<
    (oneOf:$r (CappedBelow to, $x, $r,
                           (oneOf (OnlyAbove to, $x, $r), (where (trunci $x), (neverOverflows to, $x, $r)))),
              (CappedAbove "signed", to, $x, $r,
                           (oneOf (OnlyBelow to, $x, $r), (where (trunci $x), (neverUnderflows to, $x, $r))))),
    (cast_sat "signed", to, $x)>;
}

def NarrowUnsigned : Rule<
  (oneOf:$r (trunci (minui $x, (Highest $to, $r))),
            (where (CappedAbove "unsigned", $to, $x, $r, (trunci $x)), HasPositives)),
  (cast_sat "unsigned", $to, $x)>;

// An unsigned narrowing, once nothing negative is left.
def NarrowAfterRelu : Rule<
  (oneOf:$r (cast_sat "unsigned", "unsigned", (relu "signed", $x)),
            (CappedBelow "unsigned", $x, $r, (cast_sat "unsigned", "unsigned", $x))),
  (cast_sat "signed", "unsigned", $x)>;

//===----------------------------------------------------------------------===//
// One test for both limits
//===----------------------------------------------------------------------===//

def HighBits : Private<(ins $x, $r),
  (oneOf (where (andi $x, $mask), (isScaledSum -1, (bitWidth $r), $mask, 0, 0)),
         (where (oneOf (shrui $x, $n), (shrsi $x, $n)), (equal $n, (bitWidth $r))))>;
def Changes : Private<(ins $to, $x, $r), (ne $x, (Extension $to, (trunci $x, (typeOf $r))))>;

// x is outside the range. At the highest value the test may go either way.
def NotUnsigned : Private<(ins $x, $r),
  (oneOf (Changes "unsigned", $x, $r), (ne (HighBits $x, $r), 0), (AboveHighest "unsigned", "unsigned", $x, $r))>;
def NotSigned : Private<(ins $x, $r),
  (oneOf (Changes "signed", $x, $r), (NotUnsigned (addi $x, (HighestLess "signed", $r, -1)), $r))>;

// outside ? limit : x, truncated inside the select or outside.
def Limited : Private<(ins $outside, $x, $limit),
  (oneOf (trunci (choose $outside, $limit, $x)), (choose $outside, (Narrowed $limit), (trunci $x)))>;

// A plain compare with the highest value fits these too, and is left to the rules above.
let priority = -1 in {
  def NarrowIfOutside_signed : Rule<(where (Limited:$r (NotSigned $x, $r), $x, (LimitWith<Positive> $x, $r)),
                                           HasPositives),
                                    (cast_sat "signed", "signed", $x)>;
  def NarrowIfOutside_unsigned : Rule<
    (Limited:$r (NotUnsigned $x, $r), $x,
                (oneOf (choose (Positive $x), (unsignedMax $r), 0), (SignMask (Inverted $x)),
                       (Inverted (Narrowed (SignMask $x))))),
    (cast_sat "signed", "unsigned", $x)>;
  def NarrowUnsignedIfOutside : Rule<(Limited:$r (NotUnsigned $x, $r), $x, (unsignedMax $r)),
                                     (cast_sat "unsigned", "unsigned", $x)>;
}

//===----------------------------------------------------------------------===//
// In two steps
//===----------------------------------------------------------------------===//

// The first step keeps each value that the second does.
def NarrowTwice : Rule<
  (oneOf (cast_sat "signed", $to, (cast_sat $from, "signed", $x, (attr "nan", $nan))),
         (with $to, "unsigned", (cast_sat "unsigned", "unsigned",
                                          (cast_sat $from, "unsigned", $x, (attr "nan", $nan))))),
  (cast_sat $from, $to, $x, (attr "nan", $nan))>;

// A constant at a limit, or outside it.
def AtMostLowest : Private<(ins $to, $r),
  (oneOf (Lowest $to, $r), (where $c, (less $c, 0), (not (neverUnderflows $to, $c, $r))))>;
def AtLeastHighest : Private<(ins $to, $r),
  (oneOf (Highest $to, $r), (where $c, (less 0, $c), (not (neverOverflows $to, $c, $r))))>;

foreach to = Ranges in {
  def NarrowAfterClamp_ # to : Rule<
    (cast_sat:$r "signed", to, (oneOf (clamp "signed", "signed", $_, $x, (AtMostLowest to, $r),
                                             (AtLeastHighest to, $r)),
                                      (maxsi $x, (AtMostLowest to, $r)), (minsi $x, (AtLeastHighest to, $r)))),
    (cast_sat "signed", to, $x)>;

  // An extension changes no value, and what then fits needs no saturation.
  def NarrowExtension_ # to : Rule<(where (cast_sat:$r "signed", $to, (Extension to, $x)), (isWiderBy 1, $x, $r)),
                                   (cast_sat to, $to, $x)>;
  def NarrowWhatFits_ # to : Rule<
    (where (cast_sat:$r $from, to, (ByRange to, (with $from, "signed", (extsi $x)), (extui $x))),
           (isWiderBy 0, $r, $x)),
    (Extension to, $x)>;
}
