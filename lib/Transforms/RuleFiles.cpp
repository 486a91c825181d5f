#include "RuleFiles.h"

using namespace mlir;
using namespace upraise;

RuleFiles::RuleFiles(ArrayRef<std::string> paths,
                     ArrayRef<std::string> includeDirs) {
  for (const std::string &path : paths) {
    if (auto file = interpreter::LoadedRules::read(path, includeDirs))
      files.push_back(std::move(file));
    else
      hasErrors = true;
  }
}

void RuleFiles::getDependentDialects(DialectRegistry &registry) const {
  for (const auto &file : files)
    file->getDependentDialects(registry);
}

LogicalResult RuleFiles::checkRunnable(MLIRContext *context,
                                       bool allowsDrr) const {
  return success(!hasErrors && llvm::all_of(files, [&](const auto &file) {
    return succeeded(file->checkRunnable(context, allowsDrr));
  }));
}

std::vector<RuleSet<>> RuleFiles::ruleSets() const {
  std::vector<RuleSet<>> sets;
  sets.reserve(files.size());
  for (const auto &file : files)
    sets.push_back(file->ruleSet());
  return sets;
}

std::vector<RuleSet<>> RuleFiles::definitions() const {
  std::vector<RuleSet<>> sets;
  sets.reserve(files.size());
  for (const auto &file : files)
    sets.push_back(file->definitions());
  return sets;
}
