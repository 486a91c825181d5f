#include "Inputs.h"
#include "IR/Flow.h"
#include "Kernels/Descriptor.h"
#include "upraise/Dialect/Up.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

static LogicalResult lacks(Location loc, const Twine &what, StringRef stage) {
  return emitError(loc, what) << "; run the stage '" << stage << "' first";
}

LogicalResult compiler::checkRecordedSizes(Program &program) {
  auto check = [&](Operation *op) -> WalkResult {
    if (isa<ProgramOp>(op))
      return WalkResult::skip();
    return success(
        succeeded(verifySymbolsAreDeclared(op, program.symbols.all().size())) &&
        succeeded(verifyShapesOfResults(op)));
  };
  return failure(
      program.module.walk<WalkOrder::PreOrder>(check).wasInterrupted());
}

static LogicalResult needsMain(Program &program) {
  if (!program.main || program.main.isExternal())
    return program.module.emitError("there is no function @main to compile");
  return success();
}

static LogicalResult needsOneBlock(Program &program) {
  if (failed(needsMain(program)))
    return failure();
  if (!program.main.getBody().hasOneBlock())
    return lacks(program.main.getLoc(), "@main has several blocks",
                 "normalize");
  return success();
}

LogicalResult compiler::needsSource(Program &program) {
  if (ProgramOp decided = programIn(program.module))
    return decided.emitError(
        "this module has been through the stage 'signature' already");
  return needsMain(program);
}

LogicalResult compiler::needsNormalSource(Program &program) {
  return success(succeeded(needsSource(program)) &&
                 succeeded(needsOneBlock(program)));
}

static LogicalResult needsStorableArguments(func::FuncOp function) {
  for (BlockArgument argument : function.getArguments())
    if (!isStorable(argument))
      return lacks(argument.getLoc(),
                   "argument " + Twine(argument.getArgNumber()) + " of @" +
                       function.getName() + " is no tensor of known sizes",
                   "signature");
  return success();
}

LogicalResult compiler::needsGraph(Program &program) {
  return success(succeeded(needsOneBlock(program)) &&
                 succeeded(needsStorableArguments(program.main)));
}

static LogicalResult needsStorableValues(Operation *op) {
  if (!llvm::all_of(op->getOperands(), isStorable) ||
      !llvm::all_of(op->getResults(), isStorable))
    return op->emitOpError("must take and give tensors of known sizes");
  return success();
}

LogicalResult compiler::needsSteps(Program &program) {
  if (failed(needsGraph(program)))
    return failure();
  for (Operation *op : graphOf(program.main))
    if (isa<up::GroupOp, func::CallOp, tensor::ScatterOp, func::ReturnOp,
            LoopOp, GiveOp>(op) &&
        failed(needsStorableValues(op)))
      return failure();
  return success();
}

static LogicalResult needsKernel(up::GroupOp group) {
  if (!group.getKernel())
    return lacks(group.getLoc(), "this group has no kernel", "choose");
  return checkKernel(group);
}

LogicalResult compiler::needsChoices(Program &program) {
  if (failed(needsSteps(program)))
    return failure();
  for (auto group : graphOps<up::GroupOp>(program.main))
    if (failed(needsKernel(group)))
      return failure();
  return success();
}

LogicalResult compiler::needsOutlinedGroups(Program &program) {
  for (auto function : program.module.getOps<func::FuncOp>()) {
    if (function.isExternal())
      return lacks(function.getLoc(), "@" + function.getName() + " has no body",
                   "plan");
    for (auto group : function.getOps<up::GroupOp>()) {
      Block &body = function.front();
      if (!llvm::hasNItems(function.getOps(), 2) ||
          !llvm::equal(group.getInputs(), body.getArguments()) ||
          !llvm::equal(body.back().getOperands(), group->getResults()))
        return lacks(group.getLoc(), "this group is not all of its function",
                     function == program.main ? "plan" : "outline");
      if (failed(needsStorableValues(group)) || failed(needsKernel(group)))
        return failure();
      if (isView(group))
        return group.emitError("a view has no code, and so no function");
    }
  }
  return success();
}

LogicalResult compiler::needsTensorKernels(Program &program) {
  if (failed(needsOutlinedGroups(program)))
    return failure();
  for (auto function : program.module.getOps<func::FuncOp>()) {
    if (scratchOf(function))
      return function.emitError("@")
             << function.getName() << " is on buffers already";
    if (!function.getOps<func::CallOp>().empty())
      return lacks(function.getLoc(),
                   "@" + function.getName() + " calls other functions", "plan");
    if (!function.getBody().hasOneBlock())
      return function.emitError("a kernel must be one block");
    if (failed(needsStorableArguments(function)))
      return failure();
    for (auto [i, type] : llvm::enumerate(function.getResultTypes())) {
      auto tensor = dyn_cast<RankedTensorType>(type);
      if (!tensor || !(tensor.hasStaticShape() ||
                       function.getResultAttr(i, shapeAttrName)))
        return function.emitError("result ")
               << i << " of @" << function.getName()
               << " is no tensor of known sizes";
    }
  }
  return success();
}

LogicalResult compiler::needsBuiltKernels(Program &program) {
  for (auto function : program.module.getOps<func::FuncOp>())
    if (function.isPublic() && !scratchOf(function))
      return lacks(
          function.getLoc(), "@" + function.getName() + " is not on buffers",
          function.getOps<up::GroupOp>().empty() ? "bufferize" : "kernels");
  return success();
}

LogicalResult compiler::needsLoweredPlan(Program &program) {
  for (Phase phase : {Phase::Prepare, Phase::Run})
    if (!scheduleIn(program.module, phase))
      return lacks(program.module.getLoc(),
                   "there is no schedule '" + stringifyPhase(phase) + "'",
                   "plan");
  auto functions = program.module.getOps<func::FuncOp>();
  if (!functions.empty())
    return lacks((*functions.begin()).getLoc(),
                 "this function is not in the LLVM dialect", "llvm");
  return success();
}
