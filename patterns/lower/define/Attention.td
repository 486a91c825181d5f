// Attention, for each way of masking it.

include "lower/define/Wide.td"

// The scale is a factor of the queries or of the scores.
defvar ScaleFactor = (oneOf (with $scaled, "queries", (without $late, $early)),
                            (with $scaled, "scores", (without $early, $late)));

// sum(softmax(masked scores) * v). A bias may follow the operands of the mask.
def Weighted : Private<(ins $scores, $v, $keys, $rows, $r),
  (mulf (softmax $scores, $keys, (attr "masked_rows", $rows)), (WideLike $v, $r))>;
class DefineSum<string masking, list<dag> mask, list<dag> options, dag term> : Rule<
  (oneOf:$r (without $bias, (Up_AttentionOp $q, $k, $v, ScaleFactor, masking, (variadic mask), $rows, $keys, $depth,
                                            (attr "scaled", $scaled), options)),
            (Up_AttentionOp $q, $k, $v, ScaleFactor, masking, (variadic mask, $bias), $rows, $keys, $depth,
                            (attr "scaled", $scaled), options)),
  (truncf (reduce addf, term, $keys, 0))>;
class DefineMasked<string masking, list<dag> mask, list<dag> options, dag masked>
    : DefineSum<masking, mask, options, (Weighted masked, $v, $keys, $rows, $r)>;

multiclass DefineMaskings<dag capped, list<dag> cap> {
  defvar scores = (addf capped, (WideLike $bias, $r));
  defvar fill = (WideLike $fill, $r);
  defvar onlyFill = [(oneOf $fill)];
  defvar tested = [(oneOf $test), (oneOf $fill)];
  defvar causal = cap # [(attr "queries", $queries)];
  defvar isLate = (ugt (index $keys), (index $queries));
  def _unmasked : DefineMasked<"unmasked", [], cap, scores>;
  def _add : DefineMasked<"add", onlyFill, cap, (addf scores, fill)>;
  def _where_add : DefineMasked<"add_where", tested, cap, (addf scores, (select $test, fill, 0))>;
  def _where_fill : DefineMasked<"fill_where", tested, cap, (select $test, fill, scores)>;
  def _unless_add : DefineMasked<"add_unless", tested, cap, (addf scores, (select $test, 0, fill))>;
  def _unless_fill : DefineMasked<"fill_unless", tested, cap, (select $test, scores, fill)>;
  def _causal_add : DefineMasked<"add_causal", onlyFill, causal, (addf scores, (select isLate, fill, 0))>;
  def _causal_fill : DefineMasked<"fill_causal", onlyFill, causal, (select isLate, fill, scores)>;
  def _causal_skip : DefineSum<"skip_causal", [], causal,
    (select isLate, 0, (Weighted (select isLate, Real<"-inf">, scores), $v, $keys, $rows, $r))>;
}

// sum(q * early * k) * late
defvar ScaledDots = (mulf (reduce addf, (mulf (mulf (WideLike $q, $r), (WideLike $early, $r)), (WideLike $k, $r)),
                                  $depth, 0),
                          (WideLike $late, $r));
defm DefineAttention : DefineMaskings<ScaledDots, []>;
defm DefineCappedAttention : DefineMaskings<(mulf (tanh ScaledDots), (constant $cap)), [(attr "cap", $cap)]>;
