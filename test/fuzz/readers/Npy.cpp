// Whatever is read as an array must survive being written and read again.

#include "Tools/Npy.h"

using namespace upraise::tools;

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  llvm::Expected<Array> array = parseNpy({data, size});
  if (!array)
    return llvm::consumeError(array.takeError()), 0;
  std::string written;
  llvm::raw_string_ostream os(written);
  writeNpy(*array, os);
  llvm::Expected<Array> again = parseNpy(written);
  if (!again || again->data != array->data ||
      again->type.str() != array->type.str())
    std::abort();
  return 0;
}
