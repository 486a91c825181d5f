// The ops of the `up` dialect.

#ifndef UPRAISE_DIALECT_UPOPS_TD
#define UPRAISE_DIALECT_UPOPS_TD

include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "upraise/Dialect/UpBase.td"

class Up_Op<string mnemonic, list<Trait> traits = []>
    : Op<Up_Dialect, mnemonic, traits>;

def Up_Number : TypeOrValueSemanticsContainer<AnyTypeOf<[AnySignlessIntegerOrIndex, AnyFloat]>,
                                              "integers or floats">;
def Up_Integer : TypeOrValueSemanticsContainer<AnySignlessInteger, "integers">;
def Up_FloatTensor : RankedTensorOf<[AnyFloat]>;

//===----------------------------------------------------------------------===//
// Elementwise ops. Beside a tensor, a scalar operand stands for each element.
//===----------------------------------------------------------------------===//

class Up_ElementwiseOp<string mnemonic, list<Trait> traits = [SameOperandsAndResultElementType]>
    : Up_Op<mnemonic, !listconcat([Pure, Upraise_Named], ElementwiseMappable.traits, traits)>;

// Attributes, operands, and then one type if all agree, or else a function type.
class Up_Format<string attributes, list<string> operands, string options = ""> {
  string text = attributes # " " # !interleave(operands, " `,` ") # options #
                " attr-dict `:` custom<Types>(type($result), " #
                !interleave(!foreach(name, operands, "type(" # name # ")"), ", ") # ")";
}

class Up_ExtremumOp<string mnemonic> : Up_ElementwiseOp<mnemonic> {
  let arguments = (ins Up_Order:$order, Up_Number:$lhs, Up_Number:$rhs);
  let results = (outs Up_Number:$result);
  let assemblyFormat = Up_Format<"$order", ["$lhs", "$rhs"]>.text;
  let hasVerifier = 1;
}

def Up_MinOp : Up_ExtremumOp<"min"> { let summary = "the lesser of two numbers"; }
def Up_MaxOp : Up_ExtremumOp<"max"> { let summary = "the greater of two numbers"; }

def Up_AbsOp : Up_ElementwiseOp<"abs"> {
  let summary = "an absolute value that, unlike math.absf, can be -0";
  let arguments = (ins Up_ZeroSign:$zero, FloatLike:$input);
  let results = (outs FloatLike:$result);
  let assemblyFormat = Up_Format<"$zero", ["$input"]>.text;
}

def Up_ReluOp : Up_ElementwiseOp<"relu"> {
  let summary = "max(input, +0)";
  let arguments = (ins Up_Order:$order, Up_Number:$input);
  let results = (outs Up_Number:$result);
  let assemblyFormat = Up_Format<"$order", ["$input"]>.text;
  let hasVerifier = 1;
}

def Up_ClampOp : Up_ElementwiseOp<"clamp"> {
  let summary = "a maximum with `lower` and a minimum with `upper`";
  let arguments = (ins Up_Order:$lower_order, Up_Order:$upper_order, Up_Bound:$crossed,
                       Up_Number:$input, Up_Number:$lower, Up_Number:$upper);
  let results = (outs Up_Number:$result);
  let assemblyFormat = Up_Format<"$lower_order `,` $upper_order `,` $crossed `wins`",
                                 ["$input", "$lower", "$upper"]>.text;
  let hasVerifier = 1;
}

class Up_IntegerOp<string mnemonic> : Up_ElementwiseOp<mnemonic> {
  let arguments = (ins Up_Signedness:$signedness, Up_Integer:$lhs, Up_Integer:$rhs);
  let results = (outs Up_Integer:$result);
  let assemblyFormat = Up_Format<"$signedness", ["$lhs", "$rhs"]>.text;
}

def Up_AddSatOp : Up_IntegerOp<"add_sat"> {
  let summary = "a sum that stops at the limits of its type";
}
def Up_SubSatOp : Up_IntegerOp<"sub_sat"> {
  let summary = "a difference that stops at the limits of its type";
}

def Up_AbsDiffOp : Up_IntegerOp<"abs_diff"> {
  let summary = "the greater integer less the lesser, which read as unsigned always fits";
}

def Up_AverageOp : Up_ElementwiseOp<"average"> {
  let summary = "(lhs + rhs) / 2, rounded up or down, where the sum does not wrap";
  let arguments = (ins Up_Signedness:$signedness, Up_Direction:$rounding, Up_Integer:$lhs, Up_Integer:$rhs);
  let results = (outs Up_Integer:$result);
  let assemblyFormat = Up_Format<"$signedness `,` $rounding", ["$lhs", "$rhs"]>.text;
}

def Up_CastSatOp : Up_ElementwiseOp<"cast_sat", []> {
  let summary = "a narrowing that stops at the limits of the result type";
  let description = [{
    A float of any type is rounded toward zero, and `nan` says what NaN gives.
    An integer must be wider than the result.
  }];
  let arguments = (ins Up_Domain:$from, Up_Signedness:$to, Up_Number:$input,
                       DefaultValuedAttr<Up_NanResult, "NanResult::Lowest">:$nan);
  let results = (outs Up_Integer:$result);
  let assemblyFormat = Up_Format<"$from `to` $to (`,` `nan` `to` $nan^)?", ["$input"]>.text;
  let hasVerifier = 1;
}

include "upraise/Dialect/UpActivations.td"
include "upraise/Dialect/UpRows.td"
include "upraise/Dialect/UpMapped.td"

//===----------------------------------------------------------------------===//
// Groups
//===----------------------------------------------------------------------===//

def Up_GroupOp : Up_Op<"group", [IsolatedFromAbove, RecursiveMemoryEffects,
                                 RecursivelySpeculatable, SingleBlock, Upraise_Grouping, Upraise_Costly]> {
  let summary = "ops that a rule has put together under a name";
  let description = [{
    The result is what the region yields, given the inputs as its arguments.
    `kernel` names the code generator that a rule has chosen for the group, and
    `parameters` tunes it. Neither changes the result.
  }];
  let arguments = (ins StrAttr:$kind, Variadic<AnyType>:$inputs,
                       OptionalAttr<StrAttr>:$kernel,
                       OptionalAttr<DenseI64ArrayAttr>:$parameters);
  let results = (outs AnyType:$result);
  let regions = (region SizedRegion<1>:$contents);
  let assemblyFormat = [{
    $kind `(` $inputs `)` attr-dict `:` functional-type($inputs, $result) $contents
  }];
  let hasRegionVerifier = 1;
  // For the rule compiler.
  string groupTerminator = "up.yield";
}

def Up_YieldOp : Up_Op<"yield", [Pure, ReturnLike, Terminator, HasParent<"GroupOp">]> {
  let summary = "the result of a group";
  let arguments = (ins AnyType:$value);
  let assemblyFormat = "$value attr-dict `:` type($value)";
}

#endif // UPRAISE_DIALECT_UPOPS_TD
