#include "Compile.h"

#include "Check/Check.h"
#include "Drr/Pattern.h"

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
      return (!guard || guard->isBuiltin) && step.kind != Step::Kind::Sibling &&
             readOnlyOperands(step.alternatives);
    });
  });
}

bool RuleList::readsOnlyOperands() const {
  return all_of(rules, [](const NormalRule &rule) {
    return readOnlyOperands(rule.variants);
  });
}

std::unique_ptr<CompiledRules>
upraise::tblgen::compileRules(StringRef path, ArrayRef<std::string> includeDirs,
                              const CompileOptions &options) {
  // TableGen keeps its sources and its count of errors in globals.
  static std::mutex mutex;
  std::scoped_lock lock(mutex);
  RecordKeeper records;
  if (failed(parseRuleFile(path, includeDirs, records, options)))
    return nullptr;
  return compileRecords(sys::path::stem(path), records, options);
}

std::unique_ptr<CompiledRules>
upraise::tblgen::compileRecords(StringRef name, const RecordKeeper &records,
                                const CompileOptions &options) {
  ErrorsPrinted = 0;
  auto compiled = std::make_unique<CompiledRules>();
  compiled->name = name.str();
  compiled->sources = parsedFiles();
  // A project that knows nothing of our language may have a `Rule` of its own.
  bool hasLanguage = records.getGlobal("RuleLanguageVersion") != nullptr;
  auto patterns = std::make_shared<drr::PatternSet>();
  drr::readPatterns(
      drr::findPatterns(records, options.isDropIn || !hasLanguage),
      options.onDeprecated, *patterns);
  if (hasLanguage)
    compiled->file = readRules(records);
  RuleFile &file = compiled->file;
  defineNamedOps(file);
  std::vector<NormalRule> &rules = compiled->rules;
  for (const Rule &rule : file.rules)
    if (std::optional<NormalRule> normal = normalize(rule, file))
      rules.push_back(std::move(*normal));
  checkTypes(rules);
  // A definition has the faults of the rule that it comes from, and may have
  // more.
  for (const Rule &rule : file.definitions)
    if (auto normal = ErrorsPrinted == 0 ? normalize(rule, file) : std::nullopt)
      compiled->definitions.rules.push_back(std::move(*normal));
  sortBySpecificity(rules, file.firstRuleWins);
  checkOverlaps(rules, file.firstRuleWins);
  checkCircles(rules);
  if (ErrorsPrinted > 0)
    return nullptr;
  compiled->dag = buildDag(rules);
  compiled->definitions.dag = buildDag(compiled->definitions.rules);
  drr::merge(*patterns);
  drr::checkPatterns(*patterns);
  if (!patterns->patterns.empty())
    compiled->drr = patterns;
  return compiled;
}
