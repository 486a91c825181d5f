#include "Kernels/Factors.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

std::optional<unsigned> compiler::dimensionAlong(const Reduction &roles,
                                                 OpOperand &operand,
                                                 unsigned loop) {
  for (auto [i, index] : llvm::enumerate(roles.map(operand).getResults()))
    if (index.isFunctionOfDim(loop))
      return i;
  return std::nullopt;
}

unsigned compiler::columnDimension(Operation *anchor) {
  Reduction roles = *Reduction::of(anchor);
  return *dimensionAlong(roles, roles.init(), roles.column);
}

Layout compiler::inPanels(const Reduction &roles, OpOperand &operand,
                          int64_t width) {
  Loops loops = roles.batches;
  loops.push_back(roles.column);
  loops.append(roles.sums);
  Layout layout = Layout::rowMajor(sizesOf(operand.get()).size());
  for (unsigned loop : loops)
    if (std::optional<unsigned> next = dimensionAlong(roles, operand, loop))
      std::stable_partition(layout.order.begin(), layout.order.end(),
                            [&](int64_t i) { return i != *next; });
  if (std::optional<unsigned> column =
          dimensionAlong(roles, operand, roles.column)) {
    layout.panelled = *column;
    layout.panelWidth = width;
  }
  return layout;
}

std::optional<Sizes> compiler::stridesInPlace(const Reduction &roles) {
  IndexSpace space;
  Indices loops = space.anywhere(roles.extents);
  std::optional<Poly> offset = offsetInInput(
      roles.lhs().get(), *space.apply(roles.map(roles.lhs()), loops, 1), space);
  if (!offset)
    return std::nullopt;
  Sizes strides;
  for (unsigned loop : roles.sums) {
    auto [stride, rest] = offset->split(loops[loop].base);
    if (space.dependsOn(rest, loops[loop].base))
      return std::nullopt;
    strides.push_back(stride);
  }
  return strides;
}

Layout compiler::stagedLayout(const Reduction &roles) {
  AffineMap indexing = roles.map(roles.lhs());
  Layout layout = Layout::rowMajor(indexing.getNumResults());
  auto depthOf = [&](int64_t dimension) {
    auto has = [&](unsigned loop) {
      return indexing.getResult(dimension).isFunctionOfDim(loop);
    };
    if (llvm::any_of(roles.batches, has))
      return 0;
    if (llvm::any_of(roles.rows, has))
      return 1;
    return sizesOf(roles.lhs().get())[dimension] == 1 ? 2 : 3;
  };
  llvm::stable_sort(layout.order, [&](int64_t a, int64_t b) {
    return depthOf(a) < depthOf(b);
  });
  return layout;
}
