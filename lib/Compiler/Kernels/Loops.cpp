// The general vector kernel: loops over the result in the order of its memory.

#include "Kernels/Builders.h"
#include "Kernels/Evaluator.h"

using namespace mlir;
using namespace upraise::compiler;

namespace {

class LoopsBuilder {
public:
  /// The result is computed `width` elements at a time.
  LoopsBuilder(const Kernel &kernel, int64_t width, int64_t reductionLanes)
      : kernel(kernel), shape(kernel.output.type.getShape()),
        layout(kernel.output.layout), width(width),
        emit(kernel.body, kernel.group->getLoc()),
        evaluator(emit, kernel.inputs, reductionLanes),
        at(shape.size(), emit.space.constant(0)) {
    llvm::copy_if(layout.order, std::back_inserter(dimensions),
                  [&](int64_t dimension) { return shape[dimension] > 1; });
  }

  /// Returns how often lanes had to go one by one.
  unsigned build() {
    if (layout.hasPanels() && shape[layout.panelled] % layout.panelWidth != 0)
      clearOutput();
    buildLoops(dimensions, 1);
    return emit.gathers;
  }

private:
  /// A tile multiplies the padding of a panel too, and garbage can be slow.
  void clearOutput() {
    ImplicitLocOpBuilder &builder = emit.builder;
    Value zero = arith::ConstantOp::create(
        builder, builder.getZeroAttr(kernel.output.type.getElementType()));
    linalg::FillOp::create(builder, zero, kernel.output.memory);
  }

  void buildLoops(ArrayRef<int64_t> rest, int64_t lanes) {
    if (rest.empty())
      return emit.store(evaluator.element(kernel.result(), at, lanes),
                        kernel.output, at, lanes);
    int64_t dimension = rest.front();
    bool isContiguous =
        layout.hasPanels() ? dimension == layout.panelled : rest.size() == 1;
    emit.vectorLoop(shape[dimension], isContiguous ? width : 1, [&](Lanes run) {
      at[dimension] = run.index;
      buildLoops(rest.drop_front(), std::max(lanes, run.count));
    });
  }

  const Kernel &kernel;
  ArrayRef<int64_t> shape;
  const Layout &layout;
  int64_t width;
  Emitter emit;
  Evaluator evaluator;
  Indices at;
  SmallVector<int64_t> dimensions;
};

} // namespace

static bool reduces(const Kernel &kernel) {
  return llvm::any_of(
      kernel.contents().getOps<linalg::GenericOp>(),
      [](linalg::GenericOp op) { return op.getNumReductionLoops() > 0; });
}

/// How many of the kernel's narrowest integers fit in the place of an f32.
static int64_t integersPerLane(const Kernel &kernel) {
  auto perLane = [](const StoredTensor &tensor) -> int64_t {
    Type type = tensor.type.getElementType();
    return type.isInteger(8) ? 4 : type.isInteger(16) ? 2 : 1;
  };
  int64_t most = perLane(kernel.output);
  for (const StoredTensor &input : kernel.inputs)
    most = std::max(most, perLane(input));
  return most;
}

void upraise::compiler::buildLoops(const Kernel &kernel) {
  int64_t lanes = kernel.target.lanes;
  if (reduces(kernel)) {
    // Several vectors hide the latency of a chain of additions. They run along
    // the result or along the reduction, whichever lies in order in memory.
    int64_t wide = 4 * lanes;
    for (int64_t width : {wide, lanes, int64_t(1)}) {
      if (LoopsBuilder(kernel, width, wide).build() == 0)
        return;
      kernel.body.clear();
    }
  } else if (int64_t factor = integersPerLane(kernel);
             factor > 1 && !kernel.output.layout.hasPanels()) {
    // The saturating and packing instructions work on whole registers.
    if (LoopsBuilder(kernel, factor * lanes, 1).build() == 0)
      return;
    kernel.body.clear();
  }
  LoopsBuilder(kernel, lanes, 1).build();
}
