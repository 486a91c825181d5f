// Turns each group into a function on buffers: its inputs, then its output.

#include "Kernels/Descriptor.h"
#include "Kernels/Stages.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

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
  descriptorOf(group)->build({group, program.target, emit, inputs, output});
  func::ReturnOp::create(emit.builder);
  function.setType(builder.getFunctionType(body.getArgumentTypes(), {}));
  setScratch(function, emit.scratchBytes);
  old.erase();
}

LogicalResult compiler::buildKernels(Program &program) {
  for (auto function : llvm::to_vector(program.module.getOps<func::FuncOp>()))
    if (auto group = dyn_cast<up::GroupOp>(function.front().front()))
      build(function, group, program);
  return runPasses(program.module, "convert-linalg-to-loops, cse");
}
