#ifndef UPRAISE_TRANSFORMS_PASSES_TD
#define UPRAISE_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

def RaisePass : Pass<"up-raise"> {
  let summary = "Raise idioms in scalar, vector and linalg code to named ops";
  let options = [
    Option<"fp", "fp", "::upraise::Fidelity", "::upraise::Fidelity::Rounding",
           "How far float results may change", [{::llvm::cl::values(
      clEnumValN(::upraise::Fidelity::Exact, "exact", "Keep every bit"),
      clEnumValN(::upraise::Fidelity::Rounding, "rounding", "Allow other rounding"))}]>,
    ListOption<"ruleFiles", "rules", "std::string",
               "More rules: .td, .pdll, or .mlir in the PDL dialect">,
    ListOption<"includeDirs", "include", "std::string", "Where those find their includes">,
    Option<"shipped", "shipped", "bool", "true", "Apply the rules that come with Upraise">,
    ListOption<"disabled", "disable", "std::string", "Rules to switch off">,
    Option<"whyNot", "why-not", "std::string", "",
           "Explain what is not raised: a line number, an op's name, a rule's name, or 'all'">,
    Option<"summary", "summary", "bool", "false", "Count the rules that fire, or nearly match">
  ];
}

def ExpandPass : Pass<"up-expand"> {
  let summary = "Replace each up op with the upstream ops that define it";
  let options = [
    ListOption<"ruleFiles", "rules", "std::string", "The .td files that define further named ops">,
    ListOption<"includeDirs", "include", "std::string", "Where those find their includes">
  ];
}

def LowerTosaPass : Pass<"up-lower-tosa"> {
  let summary = "Replace each TOSA op with linalg, tensor, arith and scf ops";
  let options = [
    Option<"transposeConv", "transpose-conv", "::upraise::TransposeConvLowering",
           "::upraise::TransposeConvLowering::Direct",
           "How to lower tosa.transpose_conv2d", [{::llvm::cl::values(
      clEnumValN(::upraise::TransposeConvLowering::Direct, "direct", "A matmul and a sum of its products"),
      clEnumValN(::upraise::TransposeConvLowering::Decompose, "decompose", "An ordinary convolution"),
      clEnumValN(::upraise::TransposeConvLowering::Fastest, "fastest", "As the CPU compiler does"))}]>
  ];
}

#endif // UPRAISE_TRANSFORMS_PASSES_TD
