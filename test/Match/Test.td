include "mlir/Dialect/Vector/IR/VectorOps.td"
include "upraise/Rules.td"

def SumLessMin : Rule<(Arith_SubIOp (Arith_AddIOp $a, $b), (Arith_MinSIOp $a, $b)),
                      (Arith_MaxSIOp $a, $b)>;

// The inner order has to be undone when the later `$a` disagrees.
def Absorb : Rule<(Arith_MaxSIOp (Arith_MinSIOp $a, $b), $a), (same $a)>;

// Both fit (a ^ b) & (c | 0): the general one with the operands as they are, and
// the specific one only with them swapped.
def General : Rule<(Arith_AndIOp (Arith_XOrIOp $a, $b), $c), (Arith_DivUIOp $a, $c)>;
def Specific : Rule<(Arith_AndIOp (Arith_OrIOp $a, 0), (Arith_XOrIOp $b, $c)),
                    (Arith_RemUIOp $a, $b)>;

// The first alternative fits any product, and a later test sends it back.
def Part : Fragment<(ins $v), (oneOf (Arith_MulIOp $v, $_), (Arith_MulIOp (Arith_ShLIOp $v, 1), $_))>;
def SecondAlternative : Rule<(Arith_DivSIOp (Part $x), $x), (Arith_RemSIOp $x, $x)>;

def SixTimes : Rule<(Math_SinOp (product $x, $x, (over $y), 6)), (Math_Atan2Op $x, $y), Rounding>;
def Difference : Rule<(Math_CosOp (sum (Math_ExpOp $x), (minus $y), 3)), (Math_PowFOp $x, $y), Rounding>;
def NearPi : Rule<(Math_CopySignOp $x, Real<"3.14159", "1e-3">), (Math_AbsFOp $x), Rounding>;

def Twice : Rule<(Arith_AddFOp $x, $x), (Arith_MulFOp $x, 2)>;

def hasOneUse : Guard<"::upraise::test::hasOneUse", [aValue], "Match/Hooks.h">;
def Cube : Hook<"::upraise::test::buildCube", "Match/Hooks.h">;
def Hooked : Rule<(where (Math_FPowIOp $x, 3), (hasOneUse $x)), (Cube $x)>;

def Threshold : Matcher<(Arith_ExtUIOp (Arith_CmpFOp:$compare $predicate, (Math_ExpOp $x),
                                                      (Arith_ConstantOp $limit)))>;

// The result takes only vectors.
def Unchecked : Rule<(Arith_ShRUIOp $x, $x), (Vector_StepOp)>;
