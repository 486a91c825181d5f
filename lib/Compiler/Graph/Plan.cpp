#include "Graph/Plan.h"
#include "upraise/Dialect/Up.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

static ArrayAttr describe(OpBuilder &builder, ValueRange tensors) {
  return builder.getArrayAttr(
      llvm::map_to_vector(tensors, [](Value tensor) -> Attribute {
        return TensorAttr::get(tensor);
      }));
}

static void writeStep(ImplicitLocOpBuilder &builder, func::CallOp call,
                      ValueRange buffers, SymbolTable &functions) {
  if (!call) {
    CopyOp::create(builder, buffers[0], buffers[1]);
    return;
  }
  auto callee = functions.lookup<func::FuncOp>(call.getCallee());
  if (callee.isExternal())
    CallbackOp::create(builder, call.getCallee(), buffers,
                       describe(builder, call.getOperands()),
                       describe(builder, call.getResults()));
  else
    LaunchOp::create(builder, call.getCallee(), buffers,
                     /*serial=*/!isa<up::GroupOp>(callee.front().front()));
}

static void writeSchedule(ModuleOp module, Phase phase,
                          const Plan::Schedule &schedule,
                          ArrayRef<Plan::Buffer> buffers) {
  SymbolTable functions(module);
  ImplicitLocOpBuilder builder(module.getLoc(), atEndOfProgram(module));
  builder.createBlock(
      &ScheduleOp::create(builder, phase, schedule.arenaBytes).getSteps());
  SmallVector<Value> declared(buffers.size());
  for (const Plan::Step &step : schedule.steps) {
    builder.setLoc(step.call ? step.call->getLoc() : module.getLoc());
    SmallVector<Value> operands;
    for (unsigned id : step.buffers) {
      const auto &[place, position, bytes] = buffers[id];
      if (!declared[id])
        declared[id] = BufferOp::create(builder, builder.getType<BufferType>(),
                                        place, position, bytes);
      operands.push_back(declared[id]);
    }
    writeStep(builder, step.call, operands, functions);
  }
}

void Plan::writeInto(ModuleOp module) const {
  writeSchedule(module, Phase::Prepare, prepare, buffers);
  writeSchedule(module, Phase::Run, run, buffers);
  programIn(module).setPrepared(preparedBytes);
}
