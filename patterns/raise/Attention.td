// Attention, on top of a raised softmax.

include "Orders.td"
include "raise/Reductions.td"

// Nothing in it may be wider than what the op computes in.
def Fitting : Private<(ins $x, $r),
  (Extended (oneOf (where $x, (lessOrEqual (bitWidth $x), 32)), (where $x, (isWiderBy 0, $r, $x))))>;
def Factor : Private<(ins $x, $r), (where (Fitting $x, $r), (not (isConstant $x)))>;

// A model in a narrow type rounds after each step, and widens again for the next. A rounding to less
// than the result holds is meant, and stays.
def Reread : Private<(ins $x, $r), (extf (where (truncf:$narrow $x), (holdsFloatsOf $narrow, $r)))>;
def Stored : Private<(ins $x, $r), (oneOf $x, (truncf $x), (Reread $x, $r))>;
def Widened : Private<(ins $x, $r), (oneOf (Stored $x, $r), (extf $x))>;

// sum(q k) scale. Constants may stand beside q, k and the sum. So may one number, and a tensor that is the
// same for all keys of a row. A division by a tensor stays, since its reciprocal can be infinite.
defvar Pair = [(Factor $q, $r), (Factor $k, $r), (rest $inner)];
defvar OneNumber = (where (Factor $ofQ, $r), (isUniformAlong $ofQ, $depth), (variesOnlyAlong $ofQ, $depth));
defvar OfRow = (where (Factor $times, $r), (isUniformAlong $times, $keys), (isUniformAlong $times, $depth));
defvar Dots = (Stored (PlainSum (oneOf (product Pair, OneNumber), (without $ofQ, (product Pair))), $depth), $r);
defvar BareDots = (Stored (PlainSum (without $ofQ, (where (product Pair), (equal $inner, 1))), $depth), $r);
// Only a constant of at most 1 may move from the scores to q. Any other factor could make q infinite, and the sum NaN.
def AtMostOne : Private<(ins $c, $x), (where $x, (lessOrEqual -1, $c), (lessOrEqual $c, 1))>;
defvar RawScores = (where
  (oneOf (with $scaled, "queries", (without $times, (AtMostOne $outer, (product Dots, (rest $outer))))),
         (with $scaled, "scores", (oneOf (without $times, (product BareDots, (rest $outer))),
                                         (product BareDots, OfRow, (rest $outer))))),
  (isUniformAlong $q, $keys));
def InWide : Private<(ins $x, $r), (extf $x, (atLeastF32 $r))>;
defvar WholeScale = (product (mulf (constant $inner), (constant $outer), (atLeastF32 $r)),
                             (mulf (constant $again), 1, (atLeastF32 $r)), (InWide $ofQ, $r), (InWide $times, $r));

// A soft cap is tanh(scores) * cap, and a bias comes after it. A rounding may set its divisor apart from the scale.
def Rescaled : Private<(ins $scaled, $scores, $again, $r),
  (oneOf (without $again, $scores),
         (with $scaled, "queries", (AtMostOne $again, (product (Reread $scores, $r), (rest $again)))),
         (with $scaled, "scores", (product (Reread $scores, $r), (rest $again))))>;
def Capped : Private<(ins $scaled, $scores, $again, $cap, $r),
  (oneOf (without $cap, (without $again, $scores)),
         (product (Stored (tanh (Widened (Rescaled $scaled, $scores, $again, $r), $r)), $r), (rest $cap)))>;
def Biased : Private<(ins $scores, $bias, $r),
  (oneOf (without $bias, $scores), (Stored (addf $scores, (Fitting $bias, $r)), $r))>;
defvar Unbiased = (Given<["queries", "scores"]> $scaled, (Stored (Capped $scaled, RawScores, $again, $cap, $r), $r));
defvar Scores = (Biased Unbiased, $bias, $r);

// sum(softmax(masked) v)
def Weights : Private<(ins $scores, $keys, $rows, $r),
  (Extended (Truncated (softmax (Widened $scores, $r), $keys, (attr "masked_rows", $rows))))>;
class Summed<dag term, dag mask, list<dag> queries> : Rule<
  (element:$r (Truncated (PlainSum term, $keys))),
  (Up_AttentionOp $q, $k, $v, WholeScale, $masking, mask, $rows, $keys, $depth, (attr "cap", $cap),
                  (attr "scaled", $scaled), queries), Rounding>;
class Attention<dag masked, dag mask, list<dag> queries = []>
    : Summed<(mulf (Weights masked, $keys, $rows, $r), (Fitting $v, $r)), mask, queries>;

def AttentionUnmasked : Attention<(with $masking, "unmasked", Unbiased), (variadic)>;
def AttentionBiased : Attention<(with $masking, "add", (addf Scores, (Fitting $added, $r))), (variadic $added, $bias)>;

// A constant hides a score: it is added to it, or takes its place.
defvar Fill = (where (Fitting $fill, $r), (isConstant $fill));
def Filled : Private<(ins $masking, $test, $scores, $fill),
  (oneOf (with $masking, "fill_where", (select $test, $fill, $scores)),
         (with $masking, "fill_unless", (select $test, $scores, $fill)))>;
def Hiding : Private<(ins $masking, $test, $scores, $fill),
  (oneOf (with $masking, "add_where", (addf $scores, (Extended (select $test, $fill, (Zero))))),
         (with $masking, "add_unless", (addf $scores, (Extended (select $test, (Zero), $fill)))),
         (Filled $masking, $test, $scores, $fill))>;
// An added select is a bias too, but this way it is never stored.
let priority = 1 in
def AttentionMasked : Attention<(Hiding $masking, $test, Scores, Fill), (variadic $test, $fill, $bias)>;
// A bias after the mask is added to the fill too.
def AttentionMaskedFirst : Attention<
  (addf (Filled $masking, $test, Unbiased, Fill), (Fitting $bias, $r)),
  (variadic $test, (addf (InWide $fill, $r), (InWide $bias, $r)), $bias)>;

// Whether a key is at or before its query: j <= i. tril and triu of ones leave a select around the
// test, and may turn it over by a compare with zero.
def Lead : Private<(ins $keys, $queries), (MaybeCast<[extsi, trunci]> (subi (index $keys), (index $queries)))>;
def NoLater : Private<(ins $keys, $queries),
  (oneOf (sle (index $keys), (index $queries)), (ule (index $keys), (index $queries)),
         (sle (Lead $keys, $queries), 0), (slt (Lead $keys, $queries), 1), (sge (Lead $queries, $keys), 0))>;
def Kept : Private<(ins $test), (oneOf $test, (select $test, 1, 0))>;
def IsZero : Private<(ins $test), (oneOf (xori $test, 1), (oeq (Extended $test), 0), (eq $test, 0))>;
def IfEarly : Private<(ins $keys, $queries, $early, $late),
  (oneOf (select (oneOf (Kept (NoLater $keys, $queries)), (IsZero (Kept (not (NoLater $keys, $queries))))), $early,
                 $late),
         (select (oneOf (Kept (not (NoLater $keys, $queries))), (IsZero (Kept (NoLater $keys, $queries)))), $late,
                 $early))>;
def HidingLate : Private<(ins $masking, $keys, $queries, $scores, $fill),
  (oneOf (with $masking, "add_causal", (addf $scores, (Extended (IfEarly $keys, $queries, (Zero), $fill)))),
         (with $masking, "fill_causal", (IfEarly $keys, $queries, $scores, $fill)))>;

// It is a masked attention too, but this way no mask is computed.
let priority = 2 in
def AttentionCausal : Attention<(HidingLate $masking, $keys, $queries, Scores, Fill), (variadic $fill, $bias),
                                [(attr "queries", $queries)]>;

// Later keys are left out of the sum too, so their values may be anything.
defvar EarlyWeights = (Weights (IfEarly $keys, $queries, Scores, Real<"-inf">), $keys, $rows, $r);
def AttentionSkippingCausal : Summed<
  (with $masking, "skip_causal", (IfEarly $keys, $queries, (mulf EarlyWeights, (Fitting $v, $r)), (Zero))),
  (variadic $bias), [(attr "queries", $queries)]>;
