// Attention, for each way of masking it.

include "lower/define/Wide.td"

// sum(q * scale * k)
defvar Scores = (reduce Arith_AddFOp,
  (Arith_MulFOp (Arith_MulFOp (WideLike $q, $r), (WideLike $scale, $r)), (WideLike $k, $r)), $depth, 0);

// sum(softmax(masked scores) * v)
def Weighted : Fragment<(ins $scores, $v, $keys, $rows, $r),
  (Arith_MulFOp (Up_SoftmaxOp $scores, $keys, (attr "masked_rows", $rows)), (WideLike $v, $r))>;
class DefineSum<string masking, dag mask, dag term, list<dag> queries> : Rule<
  (Up_AttentionOp:$r $q, $k, $v, $scale, masking, mask, $rows, $keys, $depth, queries),
  (Arith_TruncFOp (reduce Arith_AddFOp, term, $keys, 0))>;
class DefineAttention<string masking, dag mask, dag masked, list<dag> queries = []>
    : DefineSum<masking, mask, (Weighted masked, $v, $keys, $rows, $r), queries>;

def DefineAttention_unmasked : DefineAttention<"unmasked", (variadic), Scores>;
def DefineAttention_add
    : DefineAttention<"add", (variadic $bias), (Arith_AddFOp Scores, (WideLike $bias, $r))>;

def Hidden_where : Fragment<(ins $test, $hidden, $shown), (SelectOp $test, $hidden, $shown)>;
def Hidden_unless : Fragment<(ins $test, $hidden, $shown), (SelectOp $test, $shown, $hidden)>;

multiclass DefineHiding<string kind, Fragment choose, dag test, dag mask, list<dag> queries = []> {
  def _add : DefineAttention<"add_" # kind, mask,
                             (Arith_AddFOp Scores, (choose test, (WideLike $fill, $r), 0)), queries>;
  def _fill : DefineAttention<"fill_" # kind, mask, (choose test, (WideLike $fill, $r), Scores), queries>;
}
defm DefineAttention_where : DefineHiding<"where", Hidden_where, (same $test), (variadic $test, $fill)>;
defm DefineAttention_unless : DefineHiding<"unless", Hidden_unless, (same $test), (variadic $test, $fill)>;

defvar IsLate = (Arith_CmpIOp "ugt", (index $keys), (index $queries));
defvar Queries = [(attr "queries", $queries)];
defm DefineAttention_causal : DefineHiding<"causal", Hidden_where, IsLate, (variadic $fill), Queries>;
def DefineAttention_causal_skip : DefineSum<"skip_causal", (variadic),
  (SelectOp IsLate, 0, (Weighted (SelectOp IsLate, Real<"-inf">, Scores), $v, $keys, $rows, $r)), Queries>;
