#ifndef UPRAISE_TRANSFORMS_PASSES_TD
#define UPRAISE_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

def RaisePass : Pass<"up-raise"> {
  let summary = "Raise idioms in scalar, vector and linalg code to named ops";
  let options = [
    Option<"fp", "fp", "::upraise::Fidelity", "::upraise::Fidelity::Rounding",
           "How far float results may change", [{::llvm::cl::values(
      clEnumValN(::upraise::Fidelity::Exact, "exact", "Keep every bit"),
      clEnumValN(::upraise::Fidelity::Rounding, "rounding", "Allow other rounding"))}]>
  ];
}

def ExpandPass : Pass<"up-expand"> {
  let summary = "Replace each up op with the upstream ops that define it";
}

#endif // UPRAISE_TRANSFORMS_PASSES_TD
