// Ops that no linalg op can say. The tracer writes them, and each has a kernel.

#ifndef UPRAISE_LIB_COMPILER_IR_LINES_TD
#define UPRAISE_LIB_COMPILER_IR_LINES_TD

include "IR/Dialect.td"
include "mlir/Interfaces/DestinationStyleOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

// Of `init`, only the sizes count.
class Cpu_TensorOp<string mnemonic, dag more = (ins), dag attributes = (ins)>
    : Op<Cpu_Dialect, mnemonic, [Pure, DestinationStyleOpInterface]> {
  let arguments = !con((ins AnyRankedTensor:$input), more, (ins AnyRankedTensor:$init), attributes);
  let results = (outs AnyRankedTensor:$result);
  let extraClassDeclaration = "::mlir::MutableOperandRange getDpsInitsMutable() { return getInitMutable(); }";
  let hasVerifier = 1;
}

// A line is the elements that differ only in their index along `axis`. Each line of the result follows from
// that line of the input. Complex numbers come as pairs, along a last dimension of two.
class Cpu_LineOp<string mnemonic, dag more, dag attributes>
    : Cpu_TensorOp<mnemonic, more, !con((ins I64Attr:$axis), attributes)>;

def Cpu_ScanOp : Cpu_LineOp<"scan", (ins), (ins StrAttr:$combiner, BoolAttr:$is_unsigned)> {
  let summary = "each element, combined with all those before it";
  let description = [{
    The combiner is `sum`, `product`, `complex_product`, `log_sum_exp`, `max`,
    `min`, `argmax` or `argmin`. The first three go in order, and compute f32 in f64
    and 16-bit floats in f32. The fourth computes in f64. For the others a NaN
    beats all numbers, and the later of two equals wins.
  }];
}

defvar Cpu_Order = (ins BoolAttr:$descending, BoolAttr:$is_unsigned);

def Cpu_SortOp : Cpu_LineOp<"sort", (ins), Cpu_Order> {
  let summary = "the positions of the elements in order, as many as the result has room for";
  let description = "A NaN is above all numbers, and equal elements keep their order.";
}

def Cpu_SelectOp : Cpu_LineOp<"select", (ins RankedTensorOf<[I64]>:$ranks), Cpu_Order> {
  let summary = "the position that `cpu.sort` would give at the line's rank, or at the nearest one that there is";
}

def Cpu_FourierOp : Cpu_LineOp<"fourier", (ins), (ins BoolAttr:$inverse, I64Attr:$norm)> {
  let summary = "the discrete Fourier transform of length n, over sqrt(n) to the power `norm`";
  let description = [{
    The input of a forward transform, or the result of an inverse one, may be
    real. The other then has only the first n / 2 + 1 frequencies.
  }];
}

def Cpu_ReinterpretOp : Cpu_TensorOp<"reinterpret"> {
  let summary = "complex numbers as pairs, or the reverse";
}

#endif // UPRAISE_LIB_COMPILER_IR_LINES_TD
