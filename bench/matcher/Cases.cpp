// What there is to time.

#include "Bench.h"
#include "Interpreter.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"

using namespace mlir;

static std::vector<Operation *> opsOf(Operation *scope) {
  std::vector<Operation *> ops;
  scope->walk([&](Operation *op) { ops.push_back(op); });
  return ops;
}

/// A pattern by hand has a linalg op at its root, where a rule has the scalar
/// op that it yields. This moves each such winner to the linalg op.
static void creditLinalgOps(ArrayRef<Operation *> ops,
                            MutableArrayRef<int> winners) {
  // A body's last ops are visited just before the op that holds it.
  for (size_t i = 2; i < ops.size(); ++i)
    if (isa<linalg::LinalgOp>(ops[i]) && winners[i] == noRule &&
        ops[i - 2]->getParentOp() == ops[i])
      std::swap(winners[i], winners[i - 2]);
}

LogicalResult addEngineCases(ModuleOp module, ArrayRef<std::string> engines,
                             Cases &cases) {
  std::vector<Operation *> ops = opsOf(module);
  std::vector<int> expected;
  for (StringRef spec : engines) {
    auto [name, path] = spec.split('=');
    EngineFactory make = loadEngine(path.str());
    std::shared_ptr<Engine> engine(make(module.getContext()));
    if (!engine)
      return failure();
    std::vector<int> winners(ops.size());
    engine->sweep(module, winners.data());
    creditLinalgOps(ops, winners);
    if (!path.empty() && expected.empty())
      expected = winners;
    for (auto [op, own, other] : llvm::zip(ops, winners, expected))
      if (!path.empty() && own != other)
        return emitError(op->getLoc(), name)
               << " finds rule " << own << ", but the first engine finds "
               << other;

    auto matches = double(ops.size() - llvm::count(winners, noRule));
    cases.push_back({"sweep/" + name.str(),
                     [=]() mutable { engine->sweep(module, winners.data()); },
                     nullptr,
                     {{"ops", ops.size()}, {"matches", matches}}});
    auto started = std::make_shared<std::unique_ptr<Engine>>();
    cases.push_back(
        {"start/" + name.str(),
         [=]() mutable { started->reset(make(module.getContext())); },
         [=] { started->reset(); }});
  }
  return success();
}

/// Makes each function of one block do its work `times` times, and return all.
static void repeatBodies(ModuleOp module, unsigned times) {
  for (auto function : module.getOps<func::FuncOp>()) {
    if (!function.getBody().hasOneBlock() ||
        !SymbolTable::symbolKnownUseEmpty(function, module))
      continue;
    Operation *end = function.front().getTerminator();
    auto body = llvm::to_vector(
        llvm::make_pointer_range(function.front().without_terminator()));
    auto results = llvm::to_vector(end->getOperands());
    OpBuilder builder(end);
    for (unsigned copy = 1; copy < times; ++copy) {
      IRMapping copies;
      for (Operation *op : body)
        builder.clone(*op, copies);
      for (Value result : results)
        end->insertOperands(end->getNumOperands(),
                            copies.lookupOrDefault(result));
    }
    function.removeResAttrsAttr();
    function.setType(builder.getFunctionType(function.getArgumentTypes(),
                                             end->getOperandTypes()));
  }
}

LogicalResult addPassCases(ModuleOp module, ArrayRef<std::string> pipelines,
                           Cases &cases) {
  using Owned = OwningOpRef<ModuleOp>;
  for (const std::string &pipeline : pipelines) {
    auto passes = std::make_shared<PassManager>(module.getContext());
    passes->enableVerifier(false);
    if (failed(parsePassPipeline(pipeline, *passes)) ||
        failed(passes->run(*Owned(module.clone()))))
      return failure();
    for (unsigned times : {1, 10}) {
      auto source = std::make_shared<Owned>(module.clone());
      auto copy = std::make_shared<Owned>();
      repeatBodies(**source, times);
      cases.push_back({"pass" + std::to_string(times) + "/" + pipeline,
                       [=] { (void)passes->run(**copy); },
                       [=] { *copy = (*source)->clone(); },
                       {{"ops", opsOf(**source).size()}}});
    }
  }
  return success();
}

LogicalResult addRuleCases(ModuleOp module, StringRef file,
                           ArrayRef<std::string> includeDirs, Cases &cases) {
  auto loaded = upraise::interpreter::LoadedRules::load(file, includeDirs,
                                                        module.getContext());
  if (!loaded)
    return failure();
  std::vector<Operation *> ops = opsOf(module);
  for (auto [rank, info] : llvm::enumerate(loaded->infos())) {
    // Only where it can start, so that the walk does not drown a cheap rule.
    std::vector<Operation *> roots;
    llvm::copy_if(
        ops, std::back_inserter(roots),
        [&, rank = rank](Operation *op) { return loaded->canStart(rank, op); });
    auto isIt = [rank = rank](unsigned rule) { return rule == rank; };
    auto sweep = [loaded, roots, rank = rank, set = loaded->subset(isIt)] {
      upraise::ElementView view;
      return llvm::count_if(roots, [&](Operation *op) {
        auto match = upraise::Match::only(set.rules, rank);
        set.match(view, op, match);
        return bool(match);
      });
    };
    if (!roots.empty())
      cases.push_back({std::string("rule/") + info.name + " " + info.location,
                       sweep,
                       nullptr,
                       {{"ops", roots.size()}, {"matches", sweep()}}});
  }
  return success();
}
