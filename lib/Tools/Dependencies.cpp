#include "Tools/Dependencies.h"
#include "Compiler/Object/Tool.h"
#include "Rule/Source.h"

#include "llvm/TableGen/Record.h"

#include <link.h>

using namespace llvm;
using namespace upraise;

static void print(StringRef path) { outs() << path << '\0'; }

static int printLibrary(dl_phdr_info *library, size_t, void *) {
  // The program and the kernel's own library have no path.
  if (StringRef(library->dlpi_name).contains('/'))
    print(library->dlpi_name);
  return 0;
}

LogicalResult tools::printDependencies(const CompileOptions &options) {
  if (options.ruleFiles.empty() && options.linkedFiles.empty()) {
    print(compiler::linkerPath());
    dl_iterate_phdr(printLibrary, nullptr);
  }
  for (const std::string &path : options.ruleFiles) {
    RecordKeeper records;
    if (failed(tblgen::parseRuleFile(path, {}, records)))
      return failure();
    for_each(tblgen::parsedFiles(), print);
  }
  for_each(filesToLink(options), print);
  return success();
}
