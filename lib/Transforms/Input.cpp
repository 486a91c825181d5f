#include "Input.h"
#include "Rule/Files.h"

#include "llvm/Support/raw_ostream.h"

using namespace llvm;

std::unique_ptr<MemoryBuffer> upraise::openInput(StringRef path) {
  auto file = MemoryBuffer::getFileOrSTDIN(path);
  if (file)
    return tblgen::asUtf8(std::move(*file));
  errs() << path << ": error: cannot read it: " << file.getError().message()
         << '\n';
  return nullptr;
}
