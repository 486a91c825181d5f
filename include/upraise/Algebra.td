// The whole rule language, with short names for the common ops. Each is the op's name in
// MLIR without its dialect. They stand apart so that they clash with no file that has its own.

#ifndef UPRAISE_ALGEBRA_TD
#define UPRAISE_ALGEBRA_TD

include "upraise/Forms.td"

defvar addf = Arith_AddFOp;
defvar subf = Arith_SubFOp;
defvar mulf = Arith_MulFOp;
defvar divf = Arith_DivFOp;
defvar negf = Arith_NegFOp;
defvar maximumf = Arith_MaximumFOp;
defvar minimumf = Arith_MinimumFOp;
defvar maxnumf = Arith_MaxNumFOp;
defvar minnumf = Arith_MinNumFOp;
defvar addi = Arith_AddIOp;
defvar subi = Arith_SubIOp;
defvar muli = Arith_MulIOp;
defvar divsi = Arith_DivSIOp;
defvar divui = Arith_DivUIOp;
defvar floordivsi = Arith_FloorDivSIOp;
defvar remsi = Arith_RemSIOp;
defvar remui = Arith_RemUIOp;
defvar andi = Arith_AndIOp;
defvar ori = Arith_OrIOp;
defvar xori = Arith_XOrIOp;
defvar shli = Arith_ShLIOp;
defvar shrsi = Arith_ShRSIOp;
defvar shrui = Arith_ShRUIOp;
defvar maxsi = Arith_MaxSIOp;
defvar minsi = Arith_MinSIOp;
defvar maxui = Arith_MaxUIOp;
defvar minui = Arith_MinUIOp;
defvar cmpi = Arith_CmpIOp;
defvar cmpf = Arith_CmpFOp;
defvar select = SelectOp;
defvar extf = Arith_ExtFOp;
defvar truncf = Arith_TruncFOp;
defvar extsi = Arith_ExtSIOp;
defvar extui = Arith_ExtUIOp;
defvar trunci = Arith_TruncIOp;
defvar sitofp = Arith_SIToFPOp;
defvar uitofp = Arith_UIToFPOp;
defvar fptosi = Arith_FPToSIOp;
defvar fptoui = Arith_FPToUIOp;
defvar bitcast = Arith_BitcastOp;
defvar index_cast = Arith_IndexCastOp;

defvar absf = Math_AbsFOp;
defvar absi = Math_AbsIOp;
defvar copysign = Math_CopySignOp;
defvar ceil = Math_CeilOp;
defvar floor = Math_FloorOp;
defvar round = Math_RoundOp;
defvar roundeven = Math_RoundEvenOp;
defvar trunc = Math_TruncOp;
defvar fma = Math_FmaOp;
defvar sqrt = Math_SqrtOp;
defvar rsqrt = Math_RsqrtOp;
defvar powf = Math_PowFOp;
defvar fpowi = Math_FPowIOp;
defvar exp = Math_ExpOp;
defvar exp2 = Math_Exp2Op;
defvar expm1 = Math_ExpM1Op;
defvar log = Math_LogOp;
defvar log1p = Math_Log1pOp;
defvar sin = Math_SinOp;
defvar cos = Math_CosOp;
defvar tanh = Math_TanhOp;
defvar erf = Math_ErfOp;
defvar erfc = Math_ErfcOp;
defvar isnan = Math_IsNaNOp;

defvar max = Up_MaxOp;
defvar min = Up_MinOp;
defvar abs = Up_AbsOp;
defvar relu = Up_ReluOp;
defvar clamp = Up_ClampOp;
defvar add_sat = Up_AddSatOp;
defvar sub_sat = Up_SubSatOp;
defvar cast_sat = Up_CastSatOp;
defvar sigmoid = Up_SigmoidOp;
defvar softplus = Up_SoftplusOp;
defvar gelu = Up_GeluOp;
defvar softmax = Up_SoftmaxOp;
defvar log_softmax = Up_LogSoftmaxOp;
defvar layer_norm = Up_LayerNormOp;
defvar rms_norm = Up_RmsNormOp;

// A compare goes by its predicate. `ult` and its kin are those of integers, so write
// (cmpf "ult", a, b) for floats.
class IntegerCompare<string predicate> : Fragment<(ins $a, $b), (cmpi predicate, $a, $b)>;
class FloatCompare<string predicate> : Fragment<(ins $a, $b), (cmpf predicate, $a, $b)>;
def eq : IntegerCompare<"eq">;
def ne : IntegerCompare<"ne">;
def slt : IntegerCompare<"slt">;
def sle : IntegerCompare<"sle">;
def sgt : IntegerCompare<"sgt">;
def sge : IntegerCompare<"sge">;
def ult : IntegerCompare<"ult">;
def ule : IntegerCompare<"ule">;
def ugt : IntegerCompare<"ugt">;
def uge : IntegerCompare<"uge">;
def oeq : FloatCompare<"oeq">;
def one : FloatCompare<"one">;
def olt : FloatCompare<"olt">;
def ole : FloatCompare<"ole">;
def ogt : FloatCompare<"ogt">;
def oge : FloatCompare<"oge">;
def ord : FloatCompare<"ord">;
def une : FloatCompare<"une">;
def uno : FloatCompare<"uno">;

// p && q and p || q, for tests. A select is what is left of a short circuit.
def both : Fragment<(ins $p, $q), (oneOf (andi $p, $q), (select $p, $q, 0), (select $q, $p, 0))>;
def atLeastOne : Fragment<(ins $p, $q), (oneOf (ori $p, $q), (select $p, 1, $q), (select $q, 1, $p))>;

#endif // UPRAISE_ALGEBRA_TD
