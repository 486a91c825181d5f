// What the kernels are built from: the target, and the layouts of tensors.

#ifndef UPRAISE_LIB_COMPILER_IR_KERNELS_TD
#define UPRAISE_LIB_COMPILER_IR_KERNELS_TD

include "IR/Dialect.td"

def Cpu_TargetAttr : Cpu_Attr<"Target", "target"> {
  let summary = "on a module, LLVM's name for the CPU to compile for, or nothing for the host";
  let parameters = (ins StringRefParameter<>:$cpu);
  let assemblyFormat = "`<` $cpu `>`";
  let genVerifyDecl = 1;
}

#endif // UPRAISE_LIB_COMPILER_IR_KERNELS_TD
