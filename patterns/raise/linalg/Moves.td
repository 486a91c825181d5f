// Ops that compute nothing, and reductions of one operand.

include "raise/linalg/Bodies.td"

// out = x, where x is a scalar, lines up, has other dimensions, or has fewer.
def ToFill : NameRule<(structured "->{I}", $x, $out, $x), (FillOp), 5>;
def ToCopy : NameRule<(structured "I->I", $x, $out, $x), (CopyOp), 4>;
def ToTranspose : NameRule<(structured "{I}->I", $x, $out, $x), (TransposeOp), 2>;
def ToBroadcast : NameRule<(structured "{I}->{IJj}", $x, $out, $x), (BroadcastOp), 2>;

// out = cast(x). MLIR 22's canonicalizer drops the cast of a copy from a fill, and makes that of a
// copy into a fill signed.
def ToCopySigned : NameRule<
  (where (structured "I->I", $x, $out, (Converted "cast_signed", $x)), (not (isFilled $x))), (CopyOp), 3>;
def ToCopyUnsigned : NameRule<
  (where (structured "I->I", $x, $out, (Converted "cast_unsigned", $x)), (not (isFilled $x)), (not (isFilled $out))),
  (CopyOp (attr "cast", "cast_unsigned")), 2>;

// out = f(x, out) along some dimensions of x. The body stays as it is.
def ToReduce : NameRule<(structured "{IKk}->{I}", $x, $out, etc), (ReduceOp), -1>;
