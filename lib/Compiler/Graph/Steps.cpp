#include "Graph/Steps.h"
#include "Graph/Cycles.h"
#include "IR/AttentionRoles.h"
#include "IR/Flow.h"
#include "IR/Gate.h"

#include "llvm/Support/JSON.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

static Poly flopsOf(Operation &op) {
  if (auto attention = dyn_cast<up::AttentionOp>(op)) {
    AttentionRoles roles = *AttentionRoles::of(attention);
    Sizes scores = roles.extents;
    Poly lengths = std::exchange(scores[roles.depth], 1) +
                   std::exchange(scores[roles.column], 1);
    return product(scores) * lengths * 2;
  }
  auto linalg = dyn_cast<linalg::LinalgOp>(op);
  if (!linalg)
    return 0;
  std::optional<Gate> gate = Gate::of(&op);
  return (gate ? gate->iterations() : product(loopSizes(linalg))) *
         llvm::count_if(*linalg.getBlock(), [](Operation &scalar) {
           return isa<arith::AddFOp, arith::SubFOp, arith::MulFOp,
                      arith::DivFOp, arith::AddIOp, arith::MulIOp>(scalar);
         });
}

static void addOnce(std::vector<std::string> &all, const Twine &text) {
  std::string each = text.str();
  if (!llvm::json::isUTF8(each))
    each = llvm::json::fixUTF8(each);
  if (!llvm::is_contained(all, each))
    all.push_back(each);
}

CompileReport::Step compiler::describeStep(Operation *op,
                                           SymbolTable &functions,
                                           const Program &program) {
  if (!op)
    return {"copy"};
  CompileReport::Step step{isFlow(op) ? "test" : "scatter"};
  if (auto call = dyn_cast<func::CallOp>(op)) {
    auto callee = functions.lookup<func::FuncOp>(call.getCallee());
    step.kernel = callee.isExternal() ? "callback" : "general";
    Poly flops;
    for (auto group : callee.getOps<up::GroupOp>()) {
      step.kernel = *group.getKernel();
      for (Operation &each : *group.getBody())
        flops += flopsOf(each);
    }
    for (const Poly::Term &term : flops.terms())
      llvm::append_range(step.flopTerms.emplace_back(1, term.factor),
                         term.variables);
    auto once = double(program.symbols.typical(flops)),
         trips = double(program.symbols.typical(tripsAround(op)));
    step.flops = once * trips;
    step.cycles = guessCycles(call, callee, once, program) * trips;
  }
  op->getLoc()->walk([&](Location loc) {
    if (auto name = dyn_cast<NameLoc>(loc))
      addOnce(step.sources, name.getName().getValue());
    if (auto place = dyn_cast<FileLineColLoc>(loc))
      addOnce(step.locations,
              place.getFilename().getValue() + ":" + Twine(place.getLine()));
    return WalkResult::advance();
  });
  return step;
}
