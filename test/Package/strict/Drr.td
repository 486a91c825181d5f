include "mlir/Dialect/Arith/IR/ArithOps.td"
include "mlir/IR/PatternBase.td"

def IsPowerOfTwo : Constraint<CPred<"cast<IntegerAttr>($0).getValue().isPowerOf2()">>;
def LessOne : NativeCodeCall<
    "IntegerAttr::get(cast<IntegerAttr>($0).getType(), cast<IntegerAttr>($0).getValue() - 1)">;

def Mask : Pat<(Arith_RemUIOp I32:$a, (ConstantLikeMatcher APIntAttr:$c)),
               (Arith_AndIOp $a, (Arith_ConstantOp (LessOne $c))), [(IsPowerOfTwo $c)]>;

def SumLessMin : Pat<(Arith_SubIOp (Arith_AddIOp $a, $b, $_), (Arith_MinSIOp (either $a, $b)), $_),
                     (Arith_MaxSIOp $a, $b)>;

def Absorb : Pat<(Arith_MaxSIOp (Arith_MinSIOp $a, $_), $a), (replaceWithValue $a), [], [],
                 (addBenefit 1)>;
