include "Toy.td"
include "upraise/Rules.td"

def LowerAdd : Rule<(Toy_AddOp $a, $b), (Arith_AddIOp $a, $b)>;
def LowerScale : Rule<(Toy_ScaleOp $x, $factor, (attr "offset", $offset)),
                      (Arith_AddIOp (Arith_MulIOp $x, (constant $factor)), (constant $offset))>;
foreach row = [["left", "Arith_ShLIOp"], ["right", "Arith_ShRSIOp"]] in
  def LowerShift_ # row[0] : Rule<(Toy_ShiftOp $x, row[0]), (!cast<Op>(row[1]) $x, 1)>;
def LowerSumOfThree : Rule<(Toy_SumOp $a, (variadic $b, $c)), (Arith_AddIOp (Arith_AddIOp $a, $b), $c)>;
def LowerMod : Rule<(Toy_ModOp $a, $b), (Arith_RemSIOp $a, $b)>;
def LowerDivMod : Rule<(Toy_DivModOp $a, $b), (results (Arith_DivSIOp $a, $b), (Arith_RemSIOp $a, $b))>;
def LowerTouch : Rule<(Toy_TouchOp $x), (results)>;
