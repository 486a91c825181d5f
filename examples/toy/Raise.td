include "Toy.td"
include "upraise/Rules.td"

// x + x = 2x. A scale that has an offset does not match, as none is named.
def Double : Rule<(Toy_AddOp $x, $x), (Toy_ScaleOp $x, 2)>;
def Shift : Rule<(Toy_ScaleOp $x, (attr "factor", 2)), (Toy_ShiftOp $x, "left")>;

// sum(a, b) + c = sum(a, b, c), and sum(sum(a), rest...) = sum(a, rest...)
def GrowSum : Rule<(Toy_AddOp (Toy_SumOp $first, (variadic $second)), $third),
                   (Toy_SumOp $first, (variadic $second, $third))>;
def UnwrapSum : Rule<(Toy_SumOp (Toy_SumOp $first, (variadic)), $rest), (Toy_SumOp $first, $rest)>;

// (a mod b) mod b = a mod b, where divmod's second result is the inner one.
def ModTwice : Rule<(Toy_ModOp (resultOf 1, (Toy_DivModOp $a, $b)), $b), (Toy_ModOp $a, $b)>;

// e / sum(e), where e = exp(x), in linalg ops of any shape
def Softmax : Rule<(Arith_DivFOp (Math_ExpOp:$e $x), (reduce Arith_AddFOp, $e, $axes, 0)), (Toy_SoftmaxOp $x, $axes), Rounding>;
