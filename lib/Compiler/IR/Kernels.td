// What the kernels are built from: the target, the roles of loops, and how tensors are stored.

#ifndef UPRAISE_LIB_COMPILER_IR_KERNELS_TD
#define UPRAISE_LIB_COMPILER_IR_KERNELS_TD

include "IR/Dialect.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Cpu_TargetAttr : Cpu_Attr<"Target", "target"> {
  let summary = "on a module, LLVM's name for the CPU to compile for, or nothing for the host";
  let parameters = (ins StringRefParameter<>:$cpu);
  let assemblyFormat = "`<` $cpu `>`";
  let genVerifyDecl = 1;
}

def Cpu_RolesAttr : Cpu_Attr<"Roles", "roles"> {
  let summary = "on a linalg op that has a kernel, the letter of each loop in patterns/narrow/Roles.td";
  let parameters = (ins StringRefParameter<>:$letters);
  let assemblyFormat = "`<` $letters `>`";
  let genVerifyDecl = 1;
}

def Cpu_LayoutAttr : Cpu_Attr<"Layout", "layout"> {
  let summary = "how a tensor lies in memory; IR/Layout.h explains the parameters";
  let parameters = (ins "::mlir::DenseI64ArrayAttr":$order,
                        DefaultValuedParameter<"int64_t", "0">:$panelled,
                        DefaultValuedParameter<"int64_t", "1">:$panel_width,
                        DefaultValuedParameter<"int64_t", "0">:$grouped,
                        DefaultValuedParameter<"int64_t", "1">:$group_size,
                        DefaultValuedParameter<"int64_t", "0">:$own_bytes);
  let assemblyFormat = "`<` struct(params) `>`";
  let genVerifyDecl = 1;
}

def Cpu_EncodingAttr : Cpu_Attr<"Encoding", "encoding"> {
  let summary = "on a generic that only widens its first operand, how many bits of that count";
  let description = "Its further operands are the zero point and the scale, unless its body holds them.";
  let parameters = (ins "unsigned":$bits, DefaultValuedParameter<"bool", "false">:$is_unsigned,
                        DefaultValuedParameter<"bool", "false">:$has_zero_point,
                        DefaultValuedParameter<"bool", "false">:$has_scale);
  let assemblyFormat = "`<` struct(params) `>`";
}

def Cpu_WidenOp : Op<Cpu_Dialect, "widen", [Pure, AttrSizedOperandSegments]> {
  let summary = "(input - zero_point) * scale, in a wider type";
  let description = [{
    It stands for an extension or an `up.dequantize`, while rules move it up to
    the contraction that reads it. Only the low `bits` of the input count. A
    zero point of the input's type is read like the input. `maps` leads from an
    element of the result to that of the zero point and of the scale.
  }];
  let arguments = (ins AnyRankedTensor:$input, Optional<AnyType>:$zero_point, Optional<AnyType>:$scale,
                       BoolAttr:$is_unsigned, I64Attr:$bits, AffineMapArrayAttr:$maps);
  let results = (outs AnyRankedTensor:$result);
}

#endif // UPRAISE_LIB_COMPILER_IR_KERNELS_TD
