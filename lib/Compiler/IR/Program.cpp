#include "IR/Program.h"
#include "IR/Layout.h"
#include "IR/SymbolOps.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

Program::Program(ModuleOp module, const CompileOptions &options,
                 CompileReport &report)
    : module(module), main(module.lookupSymbol<func::FuncOp>("main")),
      symbols(symbolsOf(module)), target(targetOf(module)), options(options),
      report(report) {}

void Program::storeSymbols() const {
  if (symbols.all().empty())
    return;
  ImplicitLocOpBuilder builder(module->getLoc(), atEndOfProgram(module));
  Block *body = builder.getBlock();
  size_t numStored = llvm::count_if(*body, declaresSymbol);
  builder.setInsertionPoint(body, std::next(body->begin(), numStored));
  for (size_t id = numStored; id < symbols.all().size(); ++id)
    declareSymbol(builder, id, symbols.all()[id]);
}

ProgramOp compiler::programIn(ModuleOp module) {
  auto all = module.getOps<ProgramOp>();
  return all.empty() ? ProgramOp() : *all.begin();
}

ScheduleOp compiler::scheduleIn(ModuleOp module, Phase phase) {
  if (ProgramOp program = programIn(module))
    for (ScheduleOp schedule : program.getOps<ScheduleOp>())
      if (schedule.getPhase() == phase)
        return schedule;
  return {};
}

OpBuilder compiler::atEndOfProgram(ModuleOp module) {
  ProgramOp program = programIn(module);
  if (!program) {
    auto builder = OpBuilder::atBlockBegin(module.getBody());
    program = ProgramOp::create(builder, module.getLoc());
    program.getContents().emplaceBlock();
  }
  return OpBuilder::atBlockEnd(program.getBody());
}

std::string compiler::placeOf(Location loc) {
  auto place = loc->findInstanceOf<FileLineColLoc>();
  return place
             ? (place.getFilename().getValue() + ":" + Twine(place.getLine()) +
                ":" + Twine(place.getColumn()) + ": ")
                   .str()
             : "";
}

std::string compiler::textOf(func::FuncOp function) {
  StringAttr name = function.getSymNameAttr();
  function.setSymName("kernel");
  // A failed check reports its place, so that counts too.
  bool hasChecks =
      function.walk([](cf::AssertOp) { return WalkResult::interrupt(); })
          .wasInterrupted();
  std::string text;
  llvm::raw_string_ostream os(text);
  function.print(
      os, OpPrintingFlags().useLocalScope().assumeVerified().enableDebugInfo(
              hasChecks));
  function.setSymNameAttr(name);
  return text;
}

std::string compiler::elementName(Type type) {
  if (type.isIndex() || type.isSignedInteger())
    return "i" + std::to_string(elementBytes(type) * 8);
  std::string name;
  llvm::raw_string_ostream(name) << type;
  return name;
}

LogicalResult compiler::runPasses(ModuleOp module, StringRef pipeline) {
  [[maybe_unused]] static const bool registered = (registerAllPasses(), true);
  PassManager passes(module.getContext(), ModuleOp::getOperationName(),
                     PassManager::Nesting::Implicit);
  // Each stage's result is verified as a whole.
  passes.enableVerifier(false);
  if (failed(parsePassPipeline(pipeline, passes)))
    return failure();
  return passes.run(module);
}
