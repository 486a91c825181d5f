#include "Graph/CFunctions.h"
#include "Graph/Maps.h"
#include "IR/Flow.h"
#include "Kernels/External.h"
#include "upraise/Dialect/detail/CSignature.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

/// Whether `read` takes each element of a tensor of `sizes` from its own place.
static bool isInPlace(const Indexed &read, const Sizes &sizes) {
  if (!hasSizes(read.value) || sizesOf(read.value) != sizes)
    return false;
  return llvm::all_of(llvm::enumerate(read.map.getResults()), [&](auto index) {
    return sizes[index.index()] == 1 ||
           index.value() ==
               getAffineDimExpr(index.index(), read.map.getContext());
  });
}

/// A tensor with one dimension for each of `loops`.
static Value along(MapBuilder &builder, const Indexed &operand,
                   ArrayRef<unsigned> loops, const Sizes &extents) {
  SmallVector<AffineExpr> indices(extents.size(),
                                  builder.getAffineConstantExpr(0));
  Sizes sizes;
  for (unsigned loop : loops) {
    indices[loop] = builder.getAffineDimExpr(sizes.size());
    sizes.push_back(extents[loop]);
  }
  Indexed read = operand.after(
      AffineMap::get(loops.size(), 0, indices, builder.getContext()));
  // A constant may have no memory until a copy gives it some.
  Operation *source = read.value.getDefiningOp();
  if (isInPlace(read, sizes) &&
      !isa_and_present<arith::ConstantOp, tensor::EmptyOp>(source))
    return read.value;
  return builder.map(sizes, getElementTypeOrSelf(read.value), read,
                     [](ValueRange elements) { return elements[0]; });
}

static void group(up::NamedOp op, const up::CSignature &signature) {
  OpBuilder outer(op);
  MapBuilder builder(outer, op.getLoc());
  Sizes extents = loopSizes(op.getOperands(), signature.maps);
  llvm::copy(sizesOf(op), extents.begin());
  SmallVector<Value> inputs;
  SmallVector<AffineMap> maps;
  for (auto [operand, map, letters] :
       llvm::zip(op.getOperands(), signature.maps, signature.tensors)) {
    SmallVector<unsigned> loops = signature.loopsOf(letters);
    inputs.push_back(along(builder, {operand, map}, loops, extents));
    maps.push_back(AffineMap::getMultiDimMapWithTargets(extents.size(), loops,
                                                        op.getContext()));
  }

  auto group =
      up::GroupOp::create(builder, op.getType(), externalKernelName, inputs,
                          builder.getStringAttr(externalKernelName), nullptr);
  op.replaceAllUsesWith(group.getResult());
  Block &contents = group.getContents().emplaceBlock();
  for (Value input : inputs)
    contents.addArgument(input.getType(), op.getLoc());
  op->moveBefore(&contents, contents.end());
  op->setOperands(contents.getArguments());
  op.setOperandMapsAttr(builder.getAffineMapArrayAttr(maps));
  builder.setInsertionPointToEnd(&contents);
  up::YieldOp::create(builder, op);
}

void compiler::groupCFunctions(func::FuncOp main) {
  for (up::NamedOp op : graphOps<up::NamedOp>(main))
    if (std::optional<up::CSignature> signature = up::CSignature::of(op))
      group(op, *signature);
}
