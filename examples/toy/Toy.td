include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "upraise/Traits.td"

def Toy_Dialect : Dialect {
  let name = "toy";
  let cppNamespace = "::toy";
  let useDefaultAttributePrinterParser = 1;
  let useDefaultTypePrinterParser = 1;
}

// It becomes an i32.
def Toy_Num : TypeDef<Toy_Dialect, "Num"> { let mnemonic = "num"; }

def Toy_Direction : I32Enum<"Direction", "", [I32EnumCase<"Left", 0, "left">,
                                              I32EnumCase<"Right", 1, "right">]> {
  let cppNamespace = "::toy";
}
def Toy_DirectionAttr : EnumAttr<Toy_Dialect, Toy_Direction, "direction"> {
  let assemblyFormat = "`<` $value `>`";
}

class Toy_Op<string name, dag operands, dag outputs = (outs Toy_Num:$result), list<Trait> traits = [Pure]>
    : Op<Toy_Dialect, name, traits> {
  let arguments = operands;
  let results = outputs;
}

def Toy_AddOp : Toy_Op<"add", (ins Toy_Num:$lhs, Toy_Num:$rhs), (outs Toy_Num:$result), [Pure, Commutative]>;
def Toy_CopyOp : Toy_Op<"copy", (ins Toy_Num:$input)>;
def Toy_ScaleOp : Toy_Op<"scale", (ins Toy_Num:$input, I32Attr:$factor,
                                       DefaultValuedAttr<I32Attr, "0">:$offset)>;
def Toy_ShiftOp : Toy_Op<"shift", (ins Toy_Num:$input, Toy_DirectionAttr:$direction)>;
def Toy_SumOp : Toy_Op<"sum", (ins Toy_Num:$first, Variadic<Toy_Num>:$rest)>;
def Toy_DivModOp : Toy_Op<"divmod", (ins Toy_Num:$lhs, Toy_Num:$rhs),
                          (outs Toy_Num:$quotient, Toy_Num:$remainder)>;
def Toy_ModOp : Toy_Op<"mod", (ins Toy_Num:$lhs, Toy_Num:$rhs)>;
def Toy_TouchOp : Toy_Op<"touch", (ins Toy_Num:$input), (outs), []>;

// The traits tell the matcher that it works along `axes`, and must not run twice.
def Toy_SoftmaxOp : Toy_Op<"softmax", (ins AnyRankedTensor:$input, AxisListAttr<>:$axes), (outs AnyRankedTensor:$result),
                           [Pure, Upraise_Named, Upraise_Costly]>;
