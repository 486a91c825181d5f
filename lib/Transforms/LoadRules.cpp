// Compiles a rule file at run time, and makes rule sets of it.

#include "Drr/Pattern.h"
#include "Interpreter.h"
#include "Preload.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::interpreter;
using tblgen::Step;

Location interpreter::locationOf(const tblgen::Origin &origin,
                                 MLIRContext *context) {
  return FileLineColLoc::get(context, origin.file, origin.line, origin.column);
}

static const tblgen::Guard *
findHook(const std::vector<tblgen::Sequence> &sequences,
         ArrayRef<HostGuard> guards) {
  for (const tblgen::Sequence &sequence : sequences) {
    for (const Step &step : sequence.steps) {
      if (step.guard && !step.guard->isBuiltin &&
          !findGuard(guards, *step.guard))
        return step.guard;
      if (const tblgen::Guard *hook = findHook(step.alternatives, guards))
        return hook;
    }
  }
  return nullptr;
}

static LogicalResult checkRule(const tblgen::NormalRule &rule,
                               ArrayRef<HostGuard> guards,
                               MLIRContext *context) {
  auto error = [&] {
    return emitError(locationOf(rule.source->origin, context), "in '")
           << rule.source->origin.name << "': ";
  };
  const tblgen::Guard *hook = findHook(rule.variants, guards);
  for (const tblgen::Instruction &instruction : rule.result) {
    hook = hook ? hook : instruction.hook;
    if (!instruction.op)
      continue;
    StringRef name = instruction.op->name;
    if (!context->isOperationRegistered(name))
      return error() << "this tool does not know the op '" << name
                     << "'; load its dialect as a plugin";
  }
  if (hook)
    return error()
           << "'" << hook->name
           << "' is C++, so this rule has to be built with upraise_add_rules";
  return success();
}

std::shared_ptr<LoadedRules>
LoadedRules::load(StringRef path, ArrayRef<std::string> includeDirs,
                  MLIRContext *context, ArrayRef<HostGuard> guards) {
  std::shared_ptr<LoadedRules> loaded = read(path, includeDirs);
  if (!loaded)
    return nullptr;
  loaded->hostGuards = guards;
  DialectRegistry registry;
  loaded->getDependentDialects(registry);
  registry.applyExtensions(context);
  return succeeded(loaded->checkRunnable(context)) ? loaded : nullptr;
}

std::shared_ptr<LoadedRules>
LoadedRules::read(StringRef path, ArrayRef<std::string> includeDirs) {
  auto loaded = std::make_shared<LoadedRules>();
  loaded->compiled = tblgen::compileRules(path, includeDirs);
  if (!loaded->compiled)
    return nullptr;
  auto describe = [&](const tblgen::NormalRule &rule) -> RuleInfo {
    const tblgen::Rule &source = *rule.source;
    return {source.origin.name.c_str(),
            loaded->locations.emplace_back(source.origin.fileAndLine()).c_str(),
            source.isExact ? Fidelity::Exact : Fidelity::Rounding,
            source.priority,
            rule.numOps,
            !source.isMatchOnly,
            rule.hasSeveralRoots()};
  };
  llvm::transform(loaded->rules(), std::back_inserter(loaded->table), describe);
  llvm::transform(loaded->compiled->definitions.rules,
                  std::back_inserter(loaded->definitionsTable), describe);
  loaded->programs.emplace_back(loaded->compiled->dag);
  loaded->programs.emplace_back(loaded->compiled->definitions.dag);
  return loaded;
}

void LoadedRules::getDependentDialects(DialectRegistry &registry) const {
  for (const tblgen::NormalRule &rule : llvm::concat<const tblgen::NormalRule>(
           compiled->rules, compiled->definitions.rules))
    for (const tblgen::Instruction &instruction : rule.result)
      if (instruction.op)
        preloadDialect(registry,
                       StringRef(instruction.op->name).split('.').first);
}

LogicalResult LoadedRules::checkRunnable(MLIRContext *context,
                                         bool allowsDrr) const {
  bool isRunnable = allowsDrr || !patterns();
  if (!isRunnable)
    for (const tblgen::drr::Pattern &pattern : patterns()->patterns)
      emitError(locationOf(pattern.origin, context), "in '")
          << pattern.origin.name
          << "': it is a DRR pattern, which is applied only in compiled code, "
             "such as that of -gen-rewriters; here it can only answer why-not";
  for (const tblgen::NormalRule &rule : rules())
    isRunnable &= succeeded(checkRule(rule, hostGuards, context));
  return success(isRunnable);
}

bool LoadedRules::canStart(unsigned rule, Operation *op) const {
  return llvm::any_of(rules()[rule].variants, [&](const auto &variant) {
    const tblgen::Op *root = variant.steps.front().op;
    if (root == &tblgen::regroupedRoot())
      return ElementView().regroupedRoot(op).has_value();
    return root == &tblgen::elementRoot()
               ? ElementView().elementRoot(op).has_value()
               : isOp(op, *root);
  });
}

static RuleSet<> ruleSetOf(const tblgen::RuleList &list,
                           ArrayRef<RuleInfo> table, const Program &program,
                           ArrayRef<HostGuard> guards) {
  auto match = [&program, guards](ElementView &view, Operation *op,
                                  Match &match) {
    program.match(view, op, match, guards);
  };
  auto build = [&list](const Match &found, Replacement &replacement) {
    return buildResult(list.rules[found.rule()], found, replacement);
  };
  return {table, match, build, list.readsOnlyOperands()};
}

RuleSet<> LoadedRules::ruleSet() const {
  return ruleSetOf(*compiled, table, programs[0], hostGuards);
}

RuleSet<> LoadedRules::definitions() const {
  return ruleSetOf(compiled->definitions, definitionsTable, programs[1],
                   hostGuards);
}

RuleSet<> LoadedRules::subset(function_ref<bool(unsigned)> takes) {
  subsets.push_back(tblgen::buildDag(rules(), takes));
  return ruleSetOf(*compiled, table, programs.emplace_back(subsets.back()),
                   hostGuards);
}
