#ifndef UPRAISE_TRANSFORMS_TRANSFORMOPS_TD
#define UPRAISE_TRANSFORMS_TRANSFORMOPS_TD

include "mlir/Dialect/Transform/IR/TransformDialect.td"
include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.td"

class Up_PatternsOp<string name> : Op<Transform_Dialect, "apply_patterns.up." # name,
                                      [DeclareOpInterfaceMethods<PatternDescriptorOpInterface>]>;

def ApplyUpRaisePatternsOp : Up_PatternsOp<"raise"> {
  let summary = "The rules of --up-raise; with `exact`, those of fp=exact";
  let arguments = (ins UnitAttr:$exact);
  let assemblyFormat = "(`exact` $exact^)? attr-dict";
}

def ApplyUpExpandPatternsOp : Up_PatternsOp<"expand"> {
  let summary = "The rules of --up-expand";
  let assemblyFormat = "attr-dict";
}

#endif // UPRAISE_TRANSFORMS_TRANSFORMOPS_TD
