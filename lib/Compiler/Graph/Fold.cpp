#include "Graph/Fold.h"
#include "IR/Roles.h"
#include "IR/Weights.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;
using linalg::GenericOp;

/// Whether the body of `op` only adds to `x`, or subtracts from it.
static bool onlyAddsTo(GenericOp op, Value x) {
  llvm::SmallDenseSet<Value> dependent;
  for (OpOperand *input : op.getDpsInputOperands())
    if (input->get() == x)
      dependent.insert(op.getMatchingBlockArgument(input));
  auto depends = [&](Value value) { return dependent.contains(value); };
  for (Operation &scalar : op.getBody()->without_terminator()) {
    size_t count = llvm::count_if(scalar.getOperands(), depends);
    if (count == 0)
      continue;
    if (count > 1 ||
        !(isa<arith::AddFOp>(scalar) ||
          (isa<arith::SubFOp>(scalar) && depends(scalar.getOperand(0)))))
      return false;
    dependent.insert(scalar.getResult(0));
  }
  return depends(op.getBody()->back().getOperand(0));
}

/// Whether, but for `x`, `op` reads only weights, which are the same for each
/// row of `roles`.
static bool readsColumns(GenericOp op, const Reduction &roles, Value x) {
  if (op.getNumResults() != 1 ||
      !op.getIndexingMapsArray().back().isIdentity() ||
      !op.getBody()->getArguments().back().use_empty())
    return false;
  for (OpOperand *input : op.getDpsInputOperands()) {
    AffineMap own = op.getMatchingIndexingMap(input);
    AffineMap map = own.compose(roles.map(roles.init()));
    auto varies = [&](unsigned row) {
      return roles.extents[row] != 1 && map.isFunctionOfDim(row);
    };
    if (input->get() != x) {
      if (!isWeight(input->get()) || llvm::any_of(roles.rows, varies))
        return false;
      continue;
    }
    for (auto [i, size] : llvm::enumerate(sizesOf(x)))
      if (own.getResult(i) != getAffineDimExpr(i, op.getContext()) && size != 1)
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

static Reduction rolesOf(Value sums) {
  return *Reduction::of(sums.getDefiningOp<linalg::LinalgOp>());
}

bool compiler::shiftsColumns(SsaView &, const SsaView::Term &tail,
                             const SsaView::Term &sums) {
  Type type = getElementTypeOrSelf(sums.value);
  auto isAlike = [&](Value tensor) {
    return hasSizes(tensor) && getElementTypeOrSelf(tensor) == type;
  };
  if (!(type.isF32() || type.isF64()) ||
      !llvm::all_of(sums.op->getOperands(), isAlike) ||
      tail.value.getType() != sums.value.getType() || !hasSizes(sums.value) ||
      !hasSizes(tail.value) || sizesOf(tail.value) != sizesOf(sums.value) ||
      !Reduction::of(cast<linalg::LinalgOp>(sums.op)))
    return false;
  Reduction roles = rolesOf(sums.value);
  SplatElementsAttr splat;
  auto init = roles.init().get().getDefiningOp<GenericOp>();
  return (init ? readsColumns(init, roles, {})
               : matchPattern(roles.init().get(), m_Constant(&splat))) &&
         readsColumns(cast<GenericOp>(tail.op), roles, sums.value) &&
         onlyAddsTo(cast<GenericOp>(tail.op), sums.value);
}

/// A generic whose loops are the dimensions of its result.
static Value buildMap(OpBuilder &builder, Location loc, Value empty,
                      ValueRange inputs, SmallVector<AffineMap> maps,
                      function_ref<Value(OpBuilder &, ValueRange)> body) {
  Sizes sizes = sizesOf(empty);
  maps.push_back(builder.getMultiDimIdentityMap(sizes.size()));
  auto op = GenericOp::create(
      builder, loc, empty.getType(), inputs, empty, maps,
      SmallVector(sizes.size(), utils::IteratorType::parallel),
      [&](OpBuilder &nested, Location, ValueRange elements) {
        linalg::YieldOp::create(nested, loc, body(nested, elements));
      });
  setSizes(op.getResult(0), sizes);
  markIfWeight(empty.getDefiningOp());
  markIfWeight(op);
  return op.getResult(0);
}

namespace {

/// Runs the bodies of generics on a tensor that lacks the rows.
struct Rowless {
  OpBuilder &builder;
  Location loc;
  Type element;
  Sizes sizes;
  /// From its dimensions to those of the sums.
  AffineMap toSums;

  Rowless(OpBuilder &builder, Location loc, const Reduction &roles);
  /// With `standIn` for `x`.
  Value apply(GenericOp op, Value x, Value standIn) const;
};

} // namespace

Rowless::Rowless(OpBuilder &builder, Location loc, const Reduction &roles)
    : builder(builder), loc(loc),
      element(getElementTypeOrSelf(roles.init().get())),
      sizes(roles.extentsOf(roles.batches)) {
  AffineMap written = roles.map(roles.init());
  SmallVector<AffineExpr> results;
  for (unsigned i = 0; i < written.getNumResults(); ++i) {
    const unsigned *loop = llvm::find(roles.batches, written.getDimPosition(i));
    results.push_back(
        loop == roles.batches.end()
            ? builder.getAffineConstantExpr(0)
            : builder.getAffineDimExpr(loop - roles.batches.begin()));
  }
  toSums = AffineMap::get(sizes.size(), 0, results, builder.getContext());
}

Value Rowless::apply(GenericOp op, Value x, Value standIn) const {
  SmallVector<Value> inputs;
  SmallVector<AffineMap> maps;
  for (OpOperand *input : op.getDpsInputOperands()) {
    inputs.push_back(input->get() == x ? standIn : input->get());
    maps.push_back(input->get() == x
                       ? builder.getMultiDimIdentityMap(sizes.size())
                       : op.getMatchingIndexingMap(input).compose(toSums));
  }
  auto body = [&](OpBuilder &nested, ValueRange elements) {
    IRMapping copies;
    copies.map(op.getBody()->getArguments(), elements);
    for (Operation &scalar : op.getBody()->without_terminator())
      nested.clone(scalar, copies);
    return copies.lookupOrDefault(op.getBody()->back().getOperand(0));
  };
  return buildMap(builder, loc, buildEmpty(builder, loc, sizes, element),
                  inputs, maps, body);
}

Value compiler::buildFolded(OpBuilder &builder, Location loc,
                            ValueRange operands, ArrayRef<Attribute>) {
  Value sums = operands[0];
  auto tail = cast<GenericOp>(*sums.user_begin());
  Reduction roles = rolesOf(sums);
  Rowless perColumn(builder, loc, roles);
  SplatElementsAttr splat;
  Value init =
      matchPattern(roles.init().get(), m_Constant(&splat))
          ? arith::ConstantOp::create(builder, loc,
                                      splat.resizeSplat(tensorType(
                                          perColumn.sizes, perColumn.element)))
          : perColumn.apply(roles.init().get().getDefiningOp<GenericOp>(), {},
                            {});
  init = perColumn.apply(tail, sums, init);
  init = buildMap(builder, loc,
                  buildEmpty(builder, loc, sizesOf(sums), perColumn.element),
                  init, {inversePermutation(perColumn.toSums)},
                  [](OpBuilder &, ValueRange elements) { return elements[0]; });

  Operation *folded = clone(builder, &*roles.op, sums.getType(),
                            {roles.lhs().get(), roles.rhs().get(), init});
  folded->setLoc(builder.getFusedLoc({sums.getLoc(), loc}));
  return folded->getResult(0);
}
