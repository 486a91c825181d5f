// What the stages decide about a whole program: its sizes, its ports, its
// buffers, and the order of its calls.

#ifndef UPRAISE_LIB_COMPILER_IR_PROGRAM_TD
#define UPRAISE_LIB_COMPILER_IR_PROGRAM_TD

include "IR/Dialect.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

//===--- Sizes ---===//

// IR/Syntax.h reads and writes these.
class Cpu_Parameter<string type, string name> : AttrParameter<"::upraise::compiler::" # type, ""> {
  let cppAccessorType = "const " # cppType # " &";
  let parser = "parse" # name # "($_parser)";
  let printer = "print" # name # "($_printer, $_self)";
}

def Cpu_SizeAttr : Cpu_Attr<"Size", "size"> {
  let summary = "a polynomial in the symbols, such as 4 * s0 * s1 - 8";
  let parameters = (ins Cpu_Parameter<"Poly", "Poly">:$value);
  let assemblyFormat = "`<` $value `>`";
  let returnType = "::upraise::compiler::Poly";
  let convertFromStorage = "$_self.getValue()";
  let constBuilderCall = "::upraise::compiler::SizeAttr::get($_builder.getContext(), $0)";
}

def Cpu_ShapeAttr : Cpu_Attr<"Shape", "shape"> {
  let summary = "the sizes of a tensor, such as [s0, 4]";
  let parameters = (ins Cpu_Parameter<"Sizes", "Sizes">:$sizes);
  let assemblyFormat = "`<` $sizes `>`";
}

def Cpu_TensorAttr : Cpu_Attr<"Tensor", "tensor"> {
  let summary = "the elements and the sizes of a tensor that the caller sees";
  let parameters = (ins "::mlir::Type":$element, Cpu_Parameter<"Sizes", "Sizes">:$sizes);
  let assemblyFormat = "`<` $element $sizes `>`";
  let builders = [AttrBuilderWithInferredContext<(ins "::mlir::Value":$tensor)>];
  let genVerifyDecl = 1;
}

def Cpu_RangeAttr : Cpu_Attr<"Range", "range"> {
  let summary = "the least and the greatest value of a symbol";
  let parameters = (ins Cpu_Parameter<"Symbols::Range", "Range">:$value);
  let assemblyFormat = "`<` $value `>`";
  let genVerifyDecl = 1;
}

def Cpu_FormulaAttr : Cpu_Attr<"Formula", "formula"> {
  let summary = "arithmetic in f64, such as multiply(size(s0), constant(0.7))";
  let parameters = (ins Cpu_Parameter<"Formula", "Formula">:$value);
  let assemblyFormat = "`<` $value `>`";
}

def Cpu_SizeOp : Op<Cpu_Dialect, "size", [Pure]> {
  let summary = "an index that is a polynomial in the symbols";
  let description = "It has no operands, so any group or function can have a copy.";
  let arguments = (ins Cpu_SizeAttr:$value);
  let results = (outs Index:$result);
  let assemblyFormat = "$value attr-dict";
  let extraClassDeclaration = "Poly size() { return getValue(); }";
}

def Cpu_ExpectOp : Op<Cpu_Dialect, "expect", [AllTypesMatch<["expected", "actual"]>]> {
  let summary = "fails unless two sizes are equal";
  let description = "Unlike a comparison, it keeps them when they become constants.";
  let arguments = (ins AnySignlessIntegerOrIndex:$expected, AnySignlessIntegerOrIndex:$actual,
                       StrAttr:$message);
  let assemblyFormat = "$expected `,` $actual `,` $message attr-dict `:` type($actual)";
}

//===--- The program ---===//

def Cpu_ProgramOp : Op<Cpu_Dialect, "program",
                       [HasParent<"::mlir::ModuleOp">, NoRegionArguments, NoTerminator, SingleBlock]> {
  let summary = "all that a library holds beside its kernels";
  let description = "The symbols come first.";
  let regions = (region SizedRegion<1>:$contents);
  let assemblyFormat = "attr-dict-with-keyword $contents";
  let hasRegionVerifier = 1;
}

class Cpu_ProgramPart<string mnemonic, list<Trait> traits = []>
    : Op<Cpu_Dialect, mnemonic, traits # [HasParent<"ProgramOp">]>;

// `typical` is the value for which kernels are tuned.
class Cpu_SymbolOp<string mnemonic, dag definition, string format> : Cpu_ProgramPart<mnemonic> {
  let arguments = !con((ins Cpu_SizeAttr:$symbol, Cpu_RangeAttr:$range, I64Attr:$typical), definition);
  let assemblyFormat = "$symbol `=` " # format # " `in` $range `typical` $typical attr-dict";
}

// `bias` is subtracted, so that the symbol is never negative.
class Cpu_DerivedSymbolOp<string mnemonic, dag definition, string format>
    : Cpu_SymbolOp<mnemonic, !con(definition, (ins DefaultValuedOptionalAttr<I64Attr, "0">:$bias)),
                   format # " (`bias` $bias^)?">;

def Cpu_GivenOp : Cpu_SymbolOp<"given", (ins StrAttr:$label), "$label"> {
  let summary = "a symbol for a size of an input";
}

def Cpu_QuotientOp : Cpu_DerivedSymbolOp<"quotient",
    (ins Cpu_SizeAttr:$dividend, Cpu_SizeAttr:$divisor), "$dividend `by` $divisor"> {
  let summary = "a symbol for a quotient, rounded down";
}

def Cpu_ChoiceOp : Cpu_DerivedSymbolOp<"choice",
    (ins Cpu_SizeAttr:$test, Cpu_SizeAttr:$ifNonNegative, Cpu_SizeAttr:$other),
    "$test `then` $ifNonNegative `else` $other"> {
  let summary = "a symbol for one of two sizes, by the sign of a third";
}

def Cpu_ComputedOp : Cpu_DerivedSymbolOp<"computed", (ins Cpu_FormulaAttr:$formula), "$formula"> {
  let summary = "a symbol for a formula without its fraction, or 0 if that is negative";
}

class Cpu_Enum<string name, string summary, list<I32EnumAttrCase> cases> : I32EnumAttr<name, summary, cases> {
  let cppNamespace = Cpu_Dialect.cppNamespace;
}

def Cpu_PortRole : Cpu_Enum<"PortRole", "what a port is for", [
  I32EnumAttrCase<"Input", 0, "input">,
  I32EnumAttrCase<"Weight", 1, "weight">,
  I32EnumAttrCase<"Output", 2, "output">]>;

def Cpu_PortOp : Cpu_ProgramPart<"port"> {
  let summary = "the next argument or result of @main";
  let arguments = (ins Cpu_PortRole:$role, Cpu_TensorAttr:$tensor);
  let assemblyFormat = "$role $tensor attr-dict";
}

def Cpu_UpdateOp : Cpu_ProgramPart<"update"> {
  let summary = "says that an output is the new value of an input";
  let description = "If it is `in_place`, the run takes the two for one memory.";
  let arguments = (ins I64Attr:$output, I64Attr:$input, UnitAttr:$in_place);
  let assemblyFormat = "$output `of` $input (`in_place` $in_place^)? attr-dict";
}

def Cpu_PieceOp : Cpu_ProgramPart<"piece"> {
  let summary = "the next tensor that the work on weights leaves to the runs";
  let description = "Pieces with the same recipe and the same weights are equal, in any program.";
  let arguments = (ins ConfinedAttr<I64Attr, [IntNonNegative]>:$bytes, StrAttr:$recipe, DenseI64ArrayAttr:$weights);
  let assemblyFormat = "`bytes` $bytes `by` $recipe `from` $weights attr-dict";
}

def Cpu_RequireEqualOp : Cpu_ProgramPart<"require_equal"> {
  let summary = "two sizes that the runtime compares before a run";
  let arguments = (ins Cpu_SizeAttr:$expected, Cpu_SizeAttr:$actual, StrAttr:$message);
  let assemblyFormat = "$expected `,` $actual `,` $message attr-dict";
}

def Cpu_RequireNonNegativeOp : Cpu_ProgramPart<"require_non_negative"> {
  let summary = "a size whose sign the runtime tests before a run";
  let arguments = (ins Cpu_SizeAttr:$size);
  let assemblyFormat = "$size attr-dict";
}

def Cpu_CheckOp : Cpu_ProgramPart<"check"> {
  let summary = "the message of a check in a kernel, which returns N if the Nth has failed";
  let arguments = (ins StrAttr:$message);
  let assemblyFormat = "$message attr-dict";
}

//===--- Schedules ---===//

def Cpu_Phase : Cpu_Enum<"Phase", "when a schedule runs", [
  I32EnumAttrCase<"Prepare", 0, "prepare">,
  I32EnumAttrCase<"Run", 1, "run">]>;

def Cpu_ScheduleOp : Cpu_ProgramPart<"schedule", [NoRegionArguments, NoTerminator, SingleBlock]> {
  let summary = "the steps that prepare the weights, or those of a run";
  let description = "What depends on weights alone runs once, in `prepare`.";
  let arguments = (ins Cpu_Phase:$phase, Cpu_SizeAttr:$arena);
  let regions = (region SizedRegion<1>:$steps);
  let assemblyFormat = "$phase `arena` $arena attr-dict-with-keyword $steps";
}

class Cpu_SchedulePart<string mnemonic, list<Trait> traits = []>
    : Op<Cpu_Dialect, mnemonic, traits # [HasParent<"ScheduleOp">]>;

def Cpu_BufferType : TypeDef<Cpu_Dialect, "Buffer"> {
  let mnemonic = "buffer";
  let summary = "where a tensor lives";
}

def Cpu_Place : Cpu_Enum<"Place", "whose memory a buffer is", [
  I32EnumAttrCase<"Caller", 0, "caller">,
  I32EnumAttrCase<"Prepared", 1, "prepared">,
  I32EnumAttrCase<"Arena", 2, "arena">]>;

def Cpu_BufferOp : Cpu_SchedulePart<"buffer"> {
  let summary = "the memory of one tensor";
  let description = [{
    In the arena, `position` is an offset in bytes. For prepared memory it counts the pieces. For
    the caller's it counts the weights in `prepare`, and the inputs and then the outputs in `run`.
  }];
  let arguments = (ins Cpu_Place:$place, Cpu_SizeAttr:$position, Cpu_SizeAttr:$bytes);
  let results = (outs Cpu_BufferType:$result);
  let assemblyFormat = "$place `at` $position `bytes` $bytes attr-dict";
}

def Cpu_LaunchOp : Cpu_SchedulePart<"launch", [DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "runs a kernel on its inputs and then its outputs";
  let description = "All threads run it, each on its share, unless it is `serial`.";
  let arguments = (ins FlatSymbolRefAttr:$kernel, Variadic<Cpu_BufferType>:$buffers, UnitAttr:$serial);
  let assemblyFormat = "(`serial` $serial^)? $kernel `(` $buffers `)` attr-dict";
}

def Cpu_Tensors : TypedArrayAttrBase<Cpu_TensorAttr, "a list of #cpu.tensor">;

def Cpu_CallbackOp : Cpu_SchedulePart<"callback"> {
  let summary = "has the caller of a run compute outputs from inputs";
  let arguments = (ins StrAttr:$function, Variadic<Cpu_BufferType>:$buffers,
                       Cpu_Tensors:$inputs, Cpu_Tensors:$outputs);
  let assemblyFormat = "$function `(` $buffers `)` `from` $inputs `to` $outputs attr-dict";
  let hasVerifier = 1;
}

def Cpu_CopyOp : Cpu_SchedulePart<"copy"> {
  let summary = "copies all bytes of a buffer";
  let arguments = (ins Cpu_BufferType:$source, Cpu_BufferType:$target);
  let assemblyFormat = "$source `to` $target attr-dict";
  let hasVerifier = 1;
}

def Cpu_ScatterOp : Cpu_SchedulePart<"scatter"> {
  let summary = "replaces rows of a buffer in place";
  let description = "If the buffer is the caller's, the runtime keeps the old rows until the run has ended.";
  let arguments = (ins Cpu_BufferType:$target, Cpu_BufferType:$rows, Cpu_BufferType:$positions,
                       Cpu_SizeAttr:$count, Cpu_SizeAttr:$row_bytes, Cpu_SizeAttr:$limit);
  let assemblyFormat = "$rows `to` $target `at` $positions `rows` $count `of` $limit `bytes` $row_bytes attr-dict";
}

#endif // UPRAISE_LIB_COMPILER_IR_PROGRAM_TD
