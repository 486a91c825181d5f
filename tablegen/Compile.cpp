#include "Compile.h"

#include "Check/Check.h"
#include "Emit/Emit.h"

#include "llvm/Support/Path.h"
#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/Record.h"

using namespace llvm;

LogicalResult upraise::tblgen::compileRules(const RecordKeeper &records,
                                            raw_ostream &os) {
  RuleFile file = readRules(records);
  std::vector<NormalRule> rules = normalize(file);
  sortBySpecificity(rules);
  checkDuplicates(rules);
  if (ErrorsPrinted > 0)
    return failure();
  DagNode dag = buildDag(rules);
  StringRef name = sys::path::stem(records.getInputFilename());
  emitRuleSet(rules, dag, (name + "Rules").str(), os);
  return success();
}
