// Attention, on top of a raised softmax.

include "raise/Reductions.td"

// Nothing in it may be wider than what the op computes in.
def Fitting : Fragment<(ins $x, $r),
  (Extended (oneOf (where $x, (lessOrEqual (bitWidth $x), 32)), (where $x, (isWiderBy 0, $r, $x))))>;
def Factor : Fragment<(ins $x, $r), (where (Fitting $x, $r), (not (isConstant $x)))>;

// sum(q k) scale, where q, k and the sum may each carry a part of the scale
def Dots : Fragment<(ins $q, $k, $scale, $depth, $r),
  (Truncated (PlainSum (product (Factor $q, $r), (Factor $k, $r), (rest $scale)), $depth))>;
defvar Scores = (where (product (Dots $q, $k, $inner, $depth, $r), (rest $outer)), (isUniformAlong $q, $keys));

// sum(softmax(masked) v)
def Weights : Fragment<(ins $scores, $keys, $rows),
  (Extended (Truncated (Up_SoftmaxOp (Extended $scores), $keys, (attr "masked_rows", $rows))))>;
class Summed<dag term, dag mask, list<dag> queries> : Rule<
  (element:$r (Truncated (PlainSum term, $keys))),
  (Up_AttentionOp $q, $k, $v, (Arith_MulFOp (constant $inner), (constant $outer), (atLeastF32 $r)),
                  $masking, mask, $rows, $keys, $depth, queries), Rounding>;
class Attention<dag masked, dag mask, list<dag> queries = []>
    : Summed<(Arith_MulFOp (Weights masked, $keys, $rows), (Fitting $v, $r)), mask, queries>;

def AttentionUnmasked : Attention<(with $masking, "unmasked", Scores), (variadic)>;
def AttentionBiased : Attention<(with $masking, "add", (Arith_AddFOp Scores, (Fitting $bias, $r))), (variadic $bias)>;

// How a constant hides a score: `test` picks `hidden` or, if `shows`, the other.
def Fill : Fragment<(ins $fill, $r), (where (Fitting $fill, $r), (isConstant $fill))>;
class Hiding<string kind, bit shows> : Fragment<(ins $masking, $test, $scores, $fill, $r), ?> {
  defvar fill = (Fill $fill, $r);
  let body = (oneOf
    (with $masking, "add_" # kind,
          (Arith_AddFOp $scores, (Extended !if(shows, (SelectOp $test, (Zero), fill), (SelectOp $test, fill, (Zero)))))),
    (with $masking, "fill_" # kind, !if(shows, (SelectOp $test, $scores, fill), (SelectOp $test, fill, $scores))));
}
let priority = 1 in
def AttentionMasked : Attention<
  (oneOf (Hiding<"where", 0> $masking, $test, Scores, $fill, $r), (Hiding<"unless", 1> $masking, $test, Scores, $fill, $r)),
  (variadic $test, $fill)>;

// Whether a key is at or before its query (j <= i), or if not `early`, after it.
def Lead : Fragment<(ins $keys, $queries),
  (MaybeCast<[Arith_ExtSIOp, Arith_TruncIOp]> (Arith_SubIOp (index $keys), (index $queries)))>;
class Ordered<bit early> : Fragment<(ins $keys, $queries),
  (oneOf !foreach(sign, ["s", "u"], (Arith_CmpIOp sign # !if(early, "le", "gt"), (index $keys), (index $queries))),
         (Arith_CmpIOp !if(early, "sle", "sgt"), (Lead $keys, $queries), 0),
         (Arith_CmpIOp !if(early, "slt", "sge"), (Lead $keys, $queries), 1),
         (Arith_CmpIOp !if(early, "sge", "slt"), (Lead $queries, $keys), 0))>;
// A test, as tril and triu of ones leave it.
def Kept : Fragment<(ins $test), (oneOf $test, (SelectOp $test, 1, 0))>;
def Negation : Fragment<(ins $test),
  (oneOf (Arith_XOrIOp $test, 1), (Arith_CmpFOp "oeq", (Extended $test), 0), (Arith_CmpIOp "eq", $test, 0))>;
class InTime<bit early> : Fragment<(ins $keys, $queries),
  (oneOf (Kept (Ordered<early> $keys, $queries)), (Negation (Kept (Ordered<!not(early)> $keys, $queries))))>;

let priority = 2 in
def AttentionCausal : Attention<
  (oneOf !foreach(shows, [0, 1],
                  (Hiding<"causal", shows> $masking, (InTime<shows> $keys, $queries), Scores, $fill, $r))),
  (variadic $fill), [(attr "queries", $queries)]>;

// Later keys are left out of the sum too, so their values may be anything.
def IfEarly : Fragment<(ins $early, $late, $keys, $queries),
  (oneOf (SelectOp (InTime<1> $keys, $queries), $early, $late), (SelectOp (InTime<0> $keys, $queries), $late, $early))>;
defvar EarlyWeights = (Weights (IfEarly Scores, Real<"-inf">, $keys, $queries), $keys, $rows);
def AttentionSkippingCausal : Summed<
  (with $masking, "skip_causal", (IfEarly (Arith_MulFOp EarlyWeights, (Fitting $v, $r)), (Zero), $keys, $queries)),
  (variadic), [(attr "queries", $queries)]>;
