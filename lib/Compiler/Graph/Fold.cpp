#include "Graph/Fold.h"
#include "Graph/Maps.h"
#include "IR/Anchor.h"
#include "IR/Weights.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;
using linalg::GenericOp;

/// Whether, but for `x`, `op` reads only weights, which are the same for each
/// row of `roles`.
static bool readsColumns(GenericOp op, const Reduction &roles, Value x) {
  if (op.getNumResults() != 1 ||
      !op.getIndexingMapsArray().back().isIdentity() ||
      !op.getBody()->getArguments().back().use_empty())
    return false;
  for (OpOperand *input : op.getDpsInputOperands()) {
    AffineMap map =
        op.getMatchingIndexingMap(input).compose(roles.map(roles.init()));
    auto varies = [&](unsigned row) {
      return roles.extents[row] != 1 && map.isFunctionOfDim(row);
    };
    if (input->get() != x &&
        (!isWeight(input->get()) || llvm::any_of(roles.rows, varies)))
      return false;
  }
  return llvm::all_of(*op.getBody(), [&](Operation &scalar) {
    return !isa<linalg::IndexOp>(scalar) && isPure(&scalar) &&
           scalar.getNumRegions() == 0 &&
           llvm::all_of(scalar.getOperands(), [&](Value operand) {
             return operand.getParentBlock() == op.getBody() ||
                    matchPattern(operand, m_Constant());
           });
  });
}

bool compiler::variesByColumn(SsaView &, const Term &tail, const Term &sums) {
  Reduction roles = *Reduction::of(sums.op);
  SplatElementsAttr splat;
  auto init = roles.init().get().getDefiningOp<GenericOp>();
  auto generic = dyn_cast<GenericOp>(tail.op);
  return generic && readsColumns(generic, roles, sums.value) &&
         (init ? readsColumns(init, roles, {})
               : matchPattern(roles.init().get(), m_Constant(&splat)));
}

/// `op` without the rows, and with `standIn` for `x`.
static Indexed forEachColumn(MapBuilder &builder, const Reduction &roles,
                             GenericOp op, Value x = {},
                             const Indexed &standIn = {}) {
  Sizes sizes = sizesOf(op.getResult(0));
  SmallVector<AffineExpr> indices;
  for (auto [i, loop] : llvm::enumerate(roles.map(roles.init()).getResults()))
    indices.push_back(
        llvm::is_contained(roles.rows, cast<AffineDimExpr>(loop).getPosition())
            ? builder.getAffineConstantExpr(0)
            : builder.getAffineDimExpr(i));
  AffineMap firstRow =
      AffineMap::get(sizes.size(), 0, indices, op.getContext());
  auto inputs =
      llvm::map_to_vector(op.getDpsInputOperands(), [&](OpOperand *input) {
        return input->get() == x
                   ? standIn
                   : Indexed{input->get(), op.getMatchingIndexingMap(input)}
                         .after(firstRow);
      });
  return builder.compactMap(
      sizes, roles.sumType(), inputs, [&](ValueRange elements) {
        IRMapping copies;
        copies.map(op.getBody()->getArguments(), elements);
        for (Operation &scalar : op.getBody()->without_terminator())
          builder.clone(scalar, copies);
        return copies.lookupOrDefault(op.getBody()->back().getOperand(0));
      });
}

Value compiler::buildFolded(OpBuilder &outer, Location loc, ValueRange operands,
                            ArrayRef<Attribute> attributes) {
  MapBuilder builder(outer, loc);
  Value sums = operands[0];
  Reduction roles = *Reduction::of(sums.getDefiningOp());
  Sizes sizes = sizesOf(sums);
  SplatElementsAttr splat;
  Indexed start =
      matchPattern(roles.init().get(), m_Constant(&splat))
          ? Indexed{arith::ConstantOp::create(builder,
                                              splat.getSplatValue<TypedAttr>()),
                    AffineMap::get(sizes.size(), 0, builder.getContext())}
          : forEachColumn(builder, roles,
                          roles.init().get().getDefiningOp<GenericOp>());
  start =
      forEachColumn(builder, roles, cast<GenericOp>(builder.root), sums, start);
  Value init = builder.map(sizes, roles.sumType(), start,
                           [](ValueRange x) { return x[0]; });

  Operation *folded = builder.clone(*roles.op);
  folded->setOperand(2, init);
  folded->setLoc(builder.getFusedLoc({sums.getLoc(), loc}));
  return folded->getResult(0);
}
