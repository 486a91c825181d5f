// Short rules with the forms of upraise/Forms.td. test_forms.py runs each in generated code and in the interpreter.

include "mlir/Dialect/LLVMIR/LLVMOps.td"
include "mlir/Dialect/Tensor/IR/TensorOps.td"
include "raise/linalg/Bodies.td"
include "upraise/Algebra.td"

def : FirstRuleWins;

// Through slices, concats, pads and reshapes.
def Turn : Rule<(concat $axis, (negf (upperHalf $x, $axis)), (lowerHalf $x, $axis)), (group "turn")>;
def Unpack : Rule<(interleave $axis, (andi $q, 15), (shrui $q, 4)), (group "nibbles")>;
def SharedHeads : Rule<(mulf (negf $q), (negf $k)), (mulf $q, $k)>;
def NegatePadded : Rule<(negf (padded $axes, (negf $x), $fill)), (padded $axes, $x, (negf $fill))>;

// A matmul of dequantized bytes sums integers.
def Bytes : Private<(ins $q, $scale, $k), (where (mulf (sitofp I8:$q), $scale), (isUniformAlong $scale, $k))>;
def Word : Private<(ins $q), (extsi $q, (typeOf I32))>;
def IntegerMatmul : Rule<(reduce addf, (mulf (Bytes $a, $s, $k), (Bytes $b, $t, $k)), $k, 0),
                         (product (sitofp (reduce addi, (muli (Word $a), (Word $b)), $k, 0), (typeOf $s)), $s, $t),
                         Rounding>;
def MatmulOfExtensions : Rule<(structured "mk,kn->mn", (extsi:$x $a), (extsi:$y $b), $c, (addi $c, (muli $x, $y))),
                              (asNamed (MatmulOp), $a, $b)>;

def RoundedHalf : Rule<(trunci (shrui (sum (extui $a), (extui $b), 1), 1), (typeOf $a)),
                       (Up_AverageOp "unsigned", "up", $a, $b)>;

def TransposeTwice : Rule<(TransposeOp (TransposeOp $x, $_, $inner), $init, $outer),
                          (TransposeOp $x, $init, (permuted $inner, $outer))>;

def IndexOfMax : Rule<
  (recurrence $axis, (carry $best, $start, (maxsi $x, $best)),
              (carry $at, 0, (choose (sgt $x, $best), (index $axis), $at))),
  (Up_ArgMaxOp "signed", "first", $x, $start, $axis)>;
def Split : Rule<(together (divui $a, $b), (remui $a, $b)),
                 (results (divui $a, $b), (subi $a, (muli (divui $a, $b), $b)))>;

def LowProduct : Rule<(where (Arith_MulUIExtendedOp:$op $a, $b), (isResultUnused $op, 1)), (results (muli $a, $b), 0)>;
def OnlyUse : Rule<(where (absf (negf:$n $x)), (isUsedOnce $n)), (absf $x)>;

def Library : Rule<(Math_CbrtOp F32:$x), (call "cbrtf", $x)>;

def Twice : Rule<(LLVM_MulOp $x, (LLVM_ConstantOp 2), (attr "overflowFlags", $flags)),
                 (LLVM_AddOp $x, $x, (attr "overflowFlags", $flags))>;
def PadTwice : Rule<
  (Tensor_PadOp (Tensor_PadOp $x, (variadic), (variadic), $low1, $high1, (yields $fill)), (variadic), (variadic),
                $low2, $high2, (yields $fill)),
  (Tensor_PadOp $x, (variadic), (variadic), (sum $low1, $low2), (sum $high1, $high2), (yields $fill))>;

def Gather : Rule<(Tensor_ExtractOp $table, (variadic (index_cast $i))), (group "gather")>;

def Positive : Rule<(choose (ogt $x, 0), $x, 0), (relu "nan_rhs_tie_rhs", $x)>;

// These overlap, as a canonicalizer's do.
def Folded : Private<(ins $c), (where $c, (isConstant $c))>;
def AddAdd : Rule<(addi (addi $x, (Folded $c)), (Folded $d)), (addi $x, (addi $c, $d))>;
def AddSub : Rule<(addi (subi $x, (Folded $c)), (Folded $d)), (addi $x, (subi $d, $c))>;
def AddNegation : Rule<(addi $x, (muli $y, -1)), (subi $x, $y)>;
def SubAdd : Rule<(subi (addi $x, (Folded $c)), (Folded $d)), (addi $x, (subi $c, $d))>;
def SubSubLhs : Rule<(subi (subi $a, $b), $a), (subi 0, $b)>;
def SubSubRhs : Rule<(subi $a, (subi $a, $b)), (same $b)>;
def SubOfSum : Rule<(subi (addi $a, $b), $b), (same $a)>;
def XorChain : Rule<(xor $a, $b, $a), (same $b)>;

// Ops of one's own.
def Softsign : NamedOp<"softsign", (ins $x), (divf $x, (addf (absf $x), 1))>;
def Scaled : NamedOp<"scaled_tanh", (ins $x, $gain), (mulf (tanh $x), (constant $gain))>;
def Unit : NamedOp<"unit", (ins $x, $axes), (divf $x, (sqrt (reduce addf, (mulf $x, $x), $axes, 0)))>;
