// Turns each group into a function on buffers: its inputs, then its output.

#include "Kernels/Descriptor.h"
#include "Kernels/Stages.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

/// A sum of floats is not exact anyway. If it ends up as bf16, rounding it to
/// that on the way would only take time, and digits.
static bool skipsRoundings(up::GroupOp group, Fidelity fidelity) {
  std::optional<Reduction> roles = Reduction::of(anchorOf(group));
  return fidelity == Fidelity::Rounding && roles &&
         roles->sumType().isFloat() && !roles->packedOperands().empty() &&
         getElementTypeOrSelf(group.getType()).isBF16();
}

static void build(func::FuncOp old, up::GroupOp group, Program &program) {
  OpBuilder builder(old);
  auto function = func::FuncOp::create(builder, old.getLoc(), old.getName(),
                                       builder.getFunctionType({}, {}));
  Block &body = function.getBody().emplaceBlock();
  Memory inputs;
  for (Value argument : group.getBody()->getArguments())
    inputs[argument] = StoredTensor::addTo(body, argument);
  StoredTensor output = StoredTensor::addTo(body, group);

  Emitter emit(body, group.getLoc(), program.symbols);
  descriptorOf(group)->build({group, program.target, emit, inputs, output,
                              skipsRoundings(group, program.options.fidelity)});
  func::ReturnOp::create(emit.builder);
  function.setType(builder.getFunctionType(body.getArgumentTypes(), {}));
  setScratch(function, emit.scratchBytes);
  old.erase();
}

LogicalResult compiler::buildKernels(Program &program) {
  for (auto function : llvm::to_vector(program.module.getOps<func::FuncOp>()))
    if (auto group = dyn_cast<up::GroupOp>(function.front().front())) {
      if (failed(checkKernel(group)))
        return failure();
      if (isView(group))
        return group.emitError("a view has no function");
      build(function, group, program);
    }
  return runPasses(program.module, "convert-linalg-to-loops, cse");
}
