// Multiplies narrow numbers as they are, where both factors of a sum have been widened.

#ifndef UPRAISE_PATTERNS_NARROW_PRODUCTS_TD
#define UPRAISE_PATTERNS_NARROW_PRODUCTS_TD

include "narrow/Roles.td"
include "narrow/Widen.td"

def sumsAtOneScale : ProductGuard<[aValue]>;
def hasByteStep : ProductGuard<[aValue]>;
def sumsAtMost : ProductGuard<[anInteger, aValue]>;
foreach name = ["OnNarrowFloats", "OnLevels", "OnBytes", "OnHalfWords"] in
  def name : Hook<"::upraise::compiler::build" # name, "Graph/Products.h">;

// c + the sum of a * b, all of one type.
class SumOf<Op add, Op multiply> : Fragment<(ins $a, $b),
  (where (GenericOp:$op (variadic $a, $b), $_, $_, $_, (yields (add $_, (multiply $_, $_)))),
         (hasRoles $op), (sameType $a, $op), (sameType $b, $op))>;

// sum(extend(a) * extend(b)) is the same sum, with the extensions in its body.
def Extended : Private<(ins $x), (Cpu_WidenOp AnyFloat:$x, (variadic), (variadic), $_, $_, $_)>;
def SumNarrowFloats : Rule<
  (where (SumOf<addf, mulf>:$sum (Extended $a), (Extended $b)), (not (isWindow $sum))),
  (OnNarrowFloats)>;

// Bytes, less a zero point of their own type or none. The difference of two such fits 16 bits.
def Levels : Private<(ins),
  (oneOf (Cpu_WidenOp I8:$_, (variadic), $_, $_, $_, $_), (Cpu_WidenOp I8:$_, (variadic I8:$_), $_, $_, $_, $_))>;
def Bytes : Private<(ins), (Cpu_WidenOp I8:$_, $_, $_, $_, $_, $_)>;

// sum((a - y) s * (b - z) t) = s t sum((a - y)(b - z)). So many products of at most 255^2 fit 31 bits.
// Without a step for bytes, Winograd in f32 is the faster where it applies.
defvar BeatsFloats = [(hasByteStep $sum), (isWindow $sum)] # !foreach(need, SuitsWinograd, (not need));
def SumLevels : Rule<
  (where (oneOf !foreach(reason, BeatsFloats, (where (SumOf<addf, mulf>:$sum (Levels), (Levels)), reason))),
         (hasType $sum, "f32"), (sumsAtOneScale $sum), (sumsAtMost 33025, $sum)),
  (OnLevels), Rounding>;

// sum((a - y)(b - z)) = sum(a b) - y sum(b) - z sum(a - y), where all of it wraps alike.
def SumBytes : Rule<
  (where (SumOf<addi, muli>:$sum (Bytes), (Bytes)), (hasType $sum, "i32"), (hasByteStep $sum),
         (not (isWindow $sum)), (sumsAtOneScale $sum)),
  (OnBytes)>;
def SumHalfWords : Rule<(where (SumOf<addi, muli>:$sum (Levels), (Levels)), (hasType $sum, "i32")), (OnHalfWords)>;

#endif // UPRAISE_PATTERNS_NARROW_PRODUCTS_TD
