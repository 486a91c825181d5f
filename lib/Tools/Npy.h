// NumPy's .npy files.

#ifndef UPRAISE_LIB_TOOLS_NPY_H
#define UPRAISE_LIB_TOOLS_NPY_H

#include "upraise/Runtime/detail/TensorType.h"

#include "llvm/Support/Error.h"

namespace upraise::tools {

/// In row-major order and the host's byte order.
struct Array {
  TensorType type;
  std::vector<char> data;

  static llvm::Expected<Array> zeros(TensorType type);
};

/// `bytes` is a whole file. bf16, which NumPy lacks, is two raw bytes ('V2').
llvm::Expected<Array> parseNpy(llvm::StringRef bytes);
void writeNpy(const Array &array, llvm::raw_ostream &os);

} // namespace upraise::tools

#endif // UPRAISE_LIB_TOOLS_NPY_H
