// An op for each kind of argument and result that DRR tells apart.

include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"
include "mlir/IR/PatternBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"

def T_Dialect : Dialect {
  let name = "t";
  let cppNamespace = "::t";
}

def Side : I32EnumAttr<"Side", "", [I32EnumAttrCase<"left", 0>, I32EnumAttrCase<"right", 1>]> {
  let cppNamespace = "::t";
}

class T_Op<string name, dag given, dag outputs = (outs I32), list<Trait> traits = []>
    : Op<T_Dialect, name, traits> {
  let arguments = given;
  let results = outputs;
}

def Neg : T_Op<"neg", (ins AnyType:$a), (outs AnyType), [SameOperandsAndResultType]>;
def Add : T_Op<"add", (ins AnyType:$a, AnyType:$b), (outs I32), [Commutative]>;
def Three : T_Op<"three", (ins AnyType:$a, AnyType:$b, AnyType:$c)>;
def Cast : T_Op<"cast", (ins AnyType:$a), (outs AnyType)>;
def Num : T_Op<"num", (ins AnyAttr:$value)>;
def Scale : T_Op<"scale", (ins I32Attr:$factor, AnyType:$a, DefaultValuedAttr<I32Attr, "1">:$offset,
                               OptionalAttr<StrAttr>:$label)>;
def Shift : T_Op<"shift", (ins AnyType:$a, Side:$side, I64Prop:$bits)>;
def Sum : T_Op<"sum", (ins AnyType:$a, Variadic<AnyType>:$rest)>;
def Zip : T_Op<"zip", (ins Variadic<AnyType>:$a, Variadic<AnyType>:$b), (outs I32), [AttrSizedOperandSegments]>;
def Split : T_Op<"split", (ins AnyType:$a, AnyType:$b), (outs I32:$low, I32:$high)>;
def Drop : T_Op<"drop", (ins AnyType:$a), (outs)>;

def IsOdd : AttrConstraint<CPred<"::llvm::cast<::mlir::IntegerAttr>($_self).getInt() % 2">>;
def IsNarrow : TypeConstraint<CPred<"$_self.getIntOrFloatBitWidth() < 64">>;
def IsLong : PropConstraint<CPred<"$_self > 1">> { let interfaceType = "int64_t"; }
def OneUse : Constraint<CPred<"said(\"one use\", $_self.hasOneUse())">>;
def SameType : Constraint<CPred<"said(\"same type\", $0.getType() == $1.getType())">>;

def MatchNum : NativeCodeCall<"matchNum($_self, $0)">;
def MatchFirst : NativeCodeCall<"matchFirst($_self, $0)">;
def Next : NativeCodeCall<"$_builder.getI32IntegerAttr($0.getInt() + 1)">;
def Twice : NativeCodeCall<"$_builder.getI32IntegerAttr($_self.getInt() * 2)">;
def Wrap : NativeCodeCall<"wrap($_builder, $_loc, $0)">;
def Pair : NativeCodeCall<"::llvm::SmallVector<::mlir::Value>{$1, $0}", 2>;
def TypeOf : NativeCodeCall<"$0.getType()">;
class Say<string text> : NativeCodeCallVoid<"said(\"" # text # "\", true)">;
