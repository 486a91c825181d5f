// The TOSA ops that upstream's conversions leave out, or get wrong. These are the rules of
// --up-lower-tosa.

include "lower/TransposeConv.td"

class Lowering<string function, string header> : Hook<"::upraise::tosa::" # function, "Tosa/" # header>;
class Workaround<string function> : Hook<"::upraise::upstream::" # function, "Upstream/Mlir.h">;

def OfType : Fragment<(ins $type, $x), (where $x, (hasType $x, $type))>;
def Resize : Workaround<"buildResize">;
def Numbers : Fragment<(ins $x),
  (oneOf (where $x, (isFloat $x), (less 8, (bitWidth $x))),
         (OfType "i8", $x), (OfType "i16", $x), (OfType "i32", $x), (OfType "i48", $x))>;
defvar Known = (Tosa_ConstShapeOp etc);
def LowerResize : Rule<
  (where (Tosa_ResizeOp:$r (Numbers $image), Known, Known, Known, $_), (equal (rank $image), 4),
         (less 0, (bitWidth $r))),
  (Resize)>;

def SaturatingNegate : Workaround<"buildSaturatingNegate">;
def LowerIntegerNegate : Rule<
  (where (Tosa_NegateOp (oneOf (OfType "i8", $x), (OfType "i16", $x), (OfType "i32", $x)), 0, 0),
         (lessOrEqual 0, (rank $x))),
  (SaturatingNegate $x)>;

def PoolIgnoringNan : Workaround<"buildPoolIgnoringNan">;
def ArgMaxIgnoringNan : Workaround<"buildArgMaxIgnoringNan">;
class IgnoringNan<Op op, Hook lowering> : Rule<
  (where (op (anyOperand $x), (attr "nan_mode", "IGNORE")), (isFloat $x), (less 0, (rank $x))), (lowering)>;
def LowerPoolIgnoringNan : IgnoringNan<Tosa_MaxPool2dOp, PoolIgnoringNan>;
def LowerArgMaxIgnoringNan : IgnoringNan<Tosa_ArgMaxOp, ArgMaxIgnoringNan>;

def Float8Cast : Lowering<"buildFloat8Cast", "Float8.h">;
def InF32 : Lowering<"buildInF32", "Float8.h">;
def IfFloat8 : Fragment<(ins $typed, $x),
  (oneOf (where $x, (hasType $typed, "f8E4M3FN")), (where $x, (hasType $typed, "f8E5M2")))>;
def LowerFloat8Cast : Rule<(where (oneOf (Tosa_CastOp (IfFloat8 $x, $x)), (Tosa_CastOp:$r (IfFloat8 $r, $x))),
                                  (lessOrEqual 0, (rank $x))),
                           (Float8Cast)>;
// The other lowerings of these ops then see f32.
let priority = 1 in
foreach op = [Tosa_ArgMaxOp, Tosa_AvgPool2dOp, Tosa_Conv2DOp, Tosa_Conv3DOp, Tosa_DepthwiseConv2DOp,
              Tosa_MatMulOp, Tosa_MaxPool2dOp] in
  def Widen_ # op.opName : Rule<(op (anyOperand (IfFloat8 $x, $x))), (InF32)>;
