#include "Graph/Cycles.h"
#include "IR/Anchor.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

static double elementsIn(ValueRange values, const Symbols &symbols) {
  double count = 0;
  for (Value value : values)
    count +=
        hasSizes(value) ? double(symbols.typical(product(sizesOf(value)))) : 1;
  return count;
}

/// A bound that depends on an outer loop counts as half of that loop's.
static double tripsOf(scf::ForOp loop, const Symbols &symbols) {
  auto bounds =
      asSizes({loop.getLowerBound(), loop.getUpperBound(), loop.getStep()});
  if (bounds)
    return double(symbols.typical((*bounds)[1] - (*bounds)[0])) /
           std::max(1.0, double(symbols.typical((*bounds)[2])));
  auto outer = loop->getParentOfType<scf::ForOp>();
  return outer ? tripsOf(outer, symbols) / 2 : 1;
}

/// One for each scalar op that runs, and each element that is copied.
static double plainCycles(Operation &op, const Symbols &symbols) {
  double inside = 0;
  for (Region &region : op.getRegions())
    for (Operation &inner : region.getOps())
      inside += plainCycles(inner, symbols);
  if (auto loop = dyn_cast<scf::ForOp>(op))
    return inside * std::max(1.0, tripsOf(loop, symbols));
  if (auto linalg = dyn_cast<linalg::LinalgOp>(op);
      linalg && llvm::all_of(op.getOperands(), [](Value operand) {
        return hasSizes(operand) || !isa<ShapedType>(operand.getType());
      }))
    return inside * double(symbols.typical(product(loopSizes(linalg))));
  if (isa<tensor::PadOp, tensor::ConcatOp, tensor::ExtractSliceOp>(op))
    return elementsIn(op.getResults(), symbols);
  return inside + !op.hasTrait<OpTrait::ConstantLike>();
}

double compiler::guessCycles(func::CallOp call, func::FuncOp callee,
                             double flops, const Program &program) {
  const Symbols &symbols = program.symbols;
  double written = elementsIn(call.getResults(), symbols);
  // The way through Python and back, and then an elementwise op and a copy.
  if (constexpr double detour = 100000; callee.isExternal())
    return detour + (2 * written);
  auto group = dyn_cast<up::GroupOp>(callee.front().front());
  if (!group)
    return plainCycles(*callee, symbols);
  // A register tile finishes about two multiply-adds of vectors in a cycle.
  double rate = double(program.target.lanes) * (anchorOf(group) ? 3 : 1);
  return (flops / rate) + (written / 2);
}
