// Tries out code for a group, to see how it would load.

#include "Kernels/Probe.h"
#include "Kernels/Evaluator.h"

using namespace mlir;
using namespace upraise;

bool compiler::loadsVectorsAlong(Value tensor, int64_t dimension,
                                 const Symbols &symbols) {
  auto group = cast<up::GroupOp>(tensor.getParentBlock()->getParentOp());
  OwningOpRef<ModuleOp> draft = ModuleOp::create(group.getLoc());
  Memory inputs;
  for (Value argument : group.getBody()->getArguments())
    inputs[argument] = StoredTensor::addTo(*draft->getBody(), argument);
  Emitter emit(*draft->getBody(), group.getLoc(), symbols);
  constexpr int64_t lanes = 2;
  return !emit.wouldGather(sizesOf(tensor), [&](Indices at) {
    at[dimension] = Lanes::from(0, lanes).index;
    Evaluator(emit, inputs).element(tensor, at, lanes);
  });
}
