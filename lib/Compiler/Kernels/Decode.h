// Turns packed levels into floats in few instructions. The scalar code of a
// decoder goes by way of bytes, which LLVM takes literally.

#ifndef UPRAISE_LIB_COMPILER_KERNELS_DECODE_H
#define UPRAISE_LIB_COMPILER_KERNELS_DECODE_H

#include "IR/Dequantized.h"
#include "Kernels/Kernel.h"
#include "Kernels/Math.h"

namespace upraise::compiler {

/// Elements of the result in f32, before they are rounded to its type. The
/// operands must be inputs of the kernel.
Real decode(const Kernel &kernel, const Dequantized &weights,
            llvm::ArrayRef<Index> at, int64_t lanes);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_KERNELS_DECODE_H
