// The rules of Five.td in DRR. Each has one arrangement of its operands, where ours match all.

include "mlir/Dialect/Arith/IR/ArithOps.td"
include "mlir/IR/PatternBase.td"

defvar NoFlags = ConstantEnumCase<Arith_IntegerOverflowAttr, "none">;

def AddThenSubtract : Pat<(Arith_SubIOp (Arith_AddIOp $a, $b, $_), $b, $_), (replaceWithValue $a)>;
def SubtractTwice : Pat<(Arith_SubIOp $a, (Arith_SubIOp $a, $b, $_), $_), (replaceWithValue $b)>;
def BothOrOne : Pat<(Arith_OrIOp (Arith_AndIOp $a, $b), (Arith_XOrIOp $a, $b)), (Arith_OrIOp $a, $b)>;
def Factor : Pat<(Arith_AddIOp (Arith_MulIOp $a, $b, $_), (Arith_MulIOp $a, $c, $_), $_),
                 (Arith_MulIOp $a, (Arith_AddIOp $b, $c, NoFlags), NoFlags)>;
def Larger : Pat<
  (SelectOp (Arith_CmpIOp ConstantEnumCase<Arith_CmpIPredicateAttr, "sgt">, $a, $b), $a, $b),
  (Arith_MaxSIOp $a, $b)>;
