#include "Object/Tool.h"

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace upraise;

Expected<std::string> compiler::TemporaryFiles::add(StringRef suffix) {
  SmallString<128> path;
  if (std::error_code error =
          sys::fs::createTemporaryFile("upraise", suffix, path))
    return errorCodeToError(error);
  removers.emplace_back(path);
  return path.str().str();
}

std::string compiler::linkerPath() {
  std::string program = sys::fs::getMainExecutable("", nullptr);
  StringRef prefix = sys::path::parent_path(sys::path::parent_path(program));
  std::string own = (prefix + "/libexec/ld.lld").str();
  return sys::fs::exists(own) ? own : UPRAISE_LINKER;
}

Expected<std::string> compiler::runTool(ArrayRef<std::string> command) {
  TemporaryFiles files;
  Expected<std::string> log = files.add("log");
  if (!log)
    return log;
  std::string text;
  int status = sys::ExecuteAndWait(command[0], to_vector_of<StringRef>(command),
                                   std::nullopt, {std::nullopt, *log, *log}, 0,
                                   0, &text);
  if (auto output = MemoryBuffer::getFile(*log))
    text += (*output)->getBuffer().trim();
  if (status != 0)
    return createStringError(text);
  return text;
}
