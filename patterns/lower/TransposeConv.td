// Which lowering a transposed convolution gets. The options of --up-lower-tosa switch rules off.

include "mlir/Dialect/Tosa/IR/TosaOps.td"
include "upraise/Rules.td"

def Direct : Hook<"::upraise::tosa::buildDirect", "Tosa/TransposeConv.h">;
def Decomposed : Hook<"::upraise::tosa::buildDecomposed", "Tosa/TransposeConv.h">;

def paddingIsHarmless : Guard<"::upraise::tosa::paddingIsHarmless", [aValue], "Tosa/TransposeConv.h">;

// With no stride there are no zeros to insert: it is a convolution with the reversed filter, and
// needs no tensor of products. But it pads the image, and zero times an infinite weight is NaN.
// Where that is harmless it is the fastest, so it goes first.
let priority = 2 in
def DecomposeUnitStride : Rule<
  (where (Tosa_TransposeConv2DOp:$op (attr "stride", (numbers 1, 1)), etc), (paddingIsHarmless $op)), (Decomposed)>;

// For any image. Only transpose-conv=decompose leaves this on, to go before the direct lowering.
let priority = 1 in
def DecomposeAny : Rule<(where (Tosa_TransposeConv2DOp (anyOperand $image)), (equal (rank $image), 4)), (Decomposed)>;

// TOSA's op has two axes, no dilation and no groups. PyTorch's layers come as an extension that has those.
defvar Extended = (Tosa_CustomOp (attr "domain_name", "upraise"), (attr "operator_name", "transpose_conv"), etc);
def LowerDirectly : Rule<(oneOf (Tosa_TransposeConv2DOp etc), Extended), (Direct)>;
