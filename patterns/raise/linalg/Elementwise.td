// A body of one op. It gets that op's own name if its operands line up with the
// output or are scalars, and is a linalg.elementwise otherwise.

include "raise/linalg/Bodies.td"

class UnaryBody<string indexing, dag body, dag op, int preference>
    : NameRule<(structured indexing, $a, $out, body), op, preference>;
class BinaryBody<string indexing, dag body, dag op, int preference>
    : NameRule<(structured indexing, $a, $b, $out, body), op, preference>;

multiclass UnaryName<Op op, string kind, dag body> {
  def "" : UnaryBody<"I->I", body, (op), 3>;
  def Mapped : UnaryBody<"*->I", body, (ElementwiseOp kind), 1>;
}
multiclass BinaryName<Op op, string kind, dag body> {
  def "" : BinaryBody<"I|,I|->I", body, (op), 2>;
  def Mapped : BinaryBody<"*,*->I", body, (ElementwiseOp kind), 0>;
}

defm ToAbs        : UnaryName<AbsOp,        "abs",        (Math_AbsFOp $a)>;
defm ToCeil       : UnaryName<CeilOp,       "ceil",       (Math_CeilOp $a)>;
defm ToErf        : UnaryName<ErfOp,        "erf",        (Math_ErfOp $a)>;
defm ToExp        : UnaryName<ExpOp,        "exp",        (Math_ExpOp $a)>;
defm ToFloor      : UnaryName<FloorOp,      "floor",      (Math_FloorOp $a)>;
defm ToLog        : UnaryName<LogOp,        "log",        (Math_LogOp $a)>;
defm ToNegF       : UnaryName<NegFOp,       "negf",       (Arith_NegFOp $a)>;
defm ToReciprocal : UnaryName<ReciprocalOp, "reciprocal", (Arith_DivFOp 1, $a)>;
defm ToRound      : UnaryName<RoundOp,      "round",      (Math_RoundOp $a)>;
defm ToRsqrt      : UnaryName<RsqrtOp,      "rsqrt",      (Math_RsqrtOp $a)>;
defm ToSqrt       : UnaryName<SqrtOp,       "sqrt",       (Math_SqrtOp $a)>;
defm ToSquare     : UnaryName<SquareOp,     "square",     (Arith_MulFOp $a, $a)>;
defm ToTanh       : UnaryName<TanhOp,       "tanh",       (Math_TanhOp $a)>;

// Linalg's maximum and minimum keep a NaN, so maxnumf and minnumf have no name.
defm ToAdd : BinaryName<AddOp, "add", (LinalgAdd $a, $b)>;
defm ToSub : BinaryName<SubOp, "sub", (oneOf (Arith_SubFOp $a, $b), (OnWords<Arith_SubIOp> $a, $b))>;
defm ToMul : BinaryName<MulOp, "mul", (LinalgMul $a, $b)>;
defm ToDiv : BinaryName<DivOp, "div", (oneOf (Arith_DivFOp $a, $b), (OnWords<Arith_DivSIOp> $a, $b))>;
defm ToDivUnsigned : BinaryName<DivUnsignedOp, "div_unsigned", (OnWords<Arith_DivUIOp> $a, $b)>;
defm ToMax : BinaryName<MaxOp, "max_signed", (oneOf (Arith_MaximumFOp $a, $b), (Arith_MaxSIOp $a, $b))>;
defm ToMin : BinaryName<MinOp, "min_signed", (oneOf (Arith_MinimumFOp $a, $b), (Arith_MinSIOp $a, $b))>;
defm ToPowF : BinaryName<PowFOp, "powf", (Math_PowFOp $a, $b)>;
def ToMaxUnsigned : BinaryBody<"*,*->I", (OnWords<Arith_MaxUIOp> $a, $b), (ElementwiseOp "max_unsigned"), 0>;
def ToMinUnsigned : BinaryBody<"*,*->I", (OnWords<Arith_MinUIOp> $a, $b), (ElementwiseOp "min_unsigned"), 0>;

class SelectBody<string indexing, dag op, int preference>
    : NameRule<(structured indexing, $if, $a, $b, $out, (SelectOp $if, $a, $b)), op, preference>;
def ToSelect : SelectBody<"I|,I|,I|->I", (Linalg_SelectOp), 2>;
def ToSelectMapped : SelectBody<"*,*,*->I", (ElementwiseOp "select"), 0>;

// x * 1 = x. It waits, so that a contraction with a tensor of ones is named first.
let priority = LastResort in
def TimesOne : Rule<(Arith_MulFOp $x, 1), (same $x)>;
