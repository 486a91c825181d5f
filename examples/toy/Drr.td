include "Toy.td"
include "mlir/IR/PatternBase.td"

def DropCopy : Pat<(Toy_CopyOp $x), (replaceWithValue $x)>;
