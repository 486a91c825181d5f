include "mlir/Dialect/Arith/IR/ArithOps.td"
include "mlir/IR/PatternBase.td"

// (a + b) - b = a
def AddSub : Pat<(Arith_SubIOp (Arith_AddIOp $a, $b, $_), $b, $_), (replaceWithValue $a)>;

// a < b ? a : b = min(a, b)
def Min : Pat<(SelectOp (Arith_CmpIOp ConstantEnumCase<Arith_CmpIPredicateAttr, "slt">, $a, $b), $a, $b),
              (Arith_MinSIOp $a, $b)>;

// a * b / b = a
def MulDiv : Pat<(Arith_DivUIOp (Arith_MulIOp $a, $b, $_), $b, $_), (replaceWithValue $a)>;

// (a + c) + d = a + (c + d)
def Sum : NativeCodeCall<"sum($0, $1)">;
def AddAdd : Pat<(Arith_AddIOp (Arith_AddIOp $a, (ConstantLikeMatcher APIntAttr:$c), $_),
                               (ConstantLikeMatcher APIntAttr:$d), $_),
                 (Arith_AddIOp $a, (Arith_ConstantOp (Sum $c, $d)),
                               ConstantEnumCase<Arith_IntegerOverflowAttr, "none">)>;
