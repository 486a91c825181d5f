#include "Compile.h"

#include "Check/Check.h"
#include "Rule/Source.h"

#include "llvm/Support/Path.h"
#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/Record.h"

#include <mutex>

using namespace llvm;
using namespace upraise::tblgen;

static bool readOnlyOperands(const std::vector<Sequence> &sequences) {
  return all_of(sequences, [](const Sequence &sequence) {
    return all_of(sequence.steps, [](const Step &step) {
      const Guard *guard = step.guard;
      return (!guard || (guard->isBuiltin && guard->name != "isOnlyUsedBy")) &&
             readOnlyOperands(step.alternatives);
    });
  });
}

bool CompiledRules::readsOnlyOperands() const {
  return all_of(rules, [](const NormalRule &rule) {
    return readOnlyOperands(rule.variants);
  });
}

std::unique_ptr<CompiledRules>
upraise::tblgen::compileRules(StringRef path,
                              ArrayRef<std::string> includeDirs) {
  // TableGen keeps its sources and its count of errors in globals.
  static std::mutex mutex;
  std::scoped_lock lock(mutex);
  RecordKeeper records;
  if (failed(parseRuleFile(path, includeDirs, records)))
    return nullptr;
  return compileRecords(sys::path::stem(path), records);
}

std::unique_ptr<CompiledRules>
upraise::tblgen::compileRecords(StringRef name, const RecordKeeper &records) {
  ErrorsPrinted = 0;
  auto compiled = std::make_unique<CompiledRules>();
  compiled->name = name.str();
  compiled->sources = parsedFiles();
  compiled->file = readRules(records);
  compiled->rules = normalize(compiled->file);
  checkTypes(compiled->rules);
  sortBySpecificity(compiled->rules);
  checkOverlaps(compiled->rules);
  checkCircles(compiled->rules);
  if (ErrorsPrinted > 0)
    return nullptr;
  compiled->dag = buildDag(compiled->rules);
  return compiled;
}
