#include "Graph/Contraction.h"

using namespace mlir;
using namespace upraise::compiler;

std::optional<Contraction> Contraction::of(linalg::LinalgOp op) {
  Contraction roles{op, op.getStaticLoopRanges()};
  AffineMap lhs = roles.map(roles.lhs()), rhs = roles.map(roles.rhs());
  AffineMap result = roles.map(roles.init());
  if (!rhs.isProjectedPermutation() || !result.isProjectedPermutation())
    return std::nullopt;

  std::optional<unsigned> column;
  for (unsigned i = 0; i < result.getNumResults(); ++i) {
    unsigned loop = result.getDimPosition(i);
    (rhs.isFunctionOfDim(loop) ? roles.batches : roles.rows).push_back(loop);
    if (rhs.isFunctionOfDim(loop) && !lhs.isFunctionOfDim(loop))
      column = loop;
  }
  for (unsigned loop = 0; loop < op.getNumLoops(); ++loop)
    if (!result.isFunctionOfDim(loop))
      roles.sums.push_back(loop);
  if (!column || roles.sums.empty())
    return std::nullopt;
  roles.column = *column;
  llvm::erase(roles.batches, *column);
  return roles;
}

Contraction Contraction::in(Block &contents) {
  for (auto op : contents.getOps<linalg::LinalgOp>())
    if (!isa<linalg::GenericOp>(*op))
      if (std::optional<Contraction> roles = of(op))
        return *roles;
  llvm_unreachable("a contraction group starts from a contraction");
}

SmallVector<int64_t> Contraction::extentsOf(ArrayRef<unsigned> loops) const {
  return llvm::map_to_vector(loops,
                             [&](unsigned loop) { return extents[loop]; });
}

int64_t Contraction::count(ArrayRef<unsigned> loops) const {
  return llvm::product_of(extentsOf(loops));
}

/// The one iteration in which `op` reads the element `at` of `operand`.
static std::optional<Indices> readerOf(linalg::LinalgOp op, OpOperand &operand,
                                       ArrayRef<Index> at,
                                       const IndexSpace &space) {
  SmallVector<int64_t> extents = op.getStaticLoopRanges();
  Indices loops(extents.size());
  AffineMap map = op.getMatchingIndexingMap(&operand);
  for (auto [expr, index, size] :
       llvm::zip(map.getResults(), at, shapeOf(operand.get()))) {
    if (size == 1)
      continue;
    auto loop = dyn_cast<AffineDimExpr>(expr);
    if (!loop || loops[loop.getPosition()].base)
      return std::nullopt;
    loops[loop.getPosition()] = index;
  }
  for (auto [loop, extent] : llvm::zip(loops, extents)) {
    if (!loop.base && extent != 1)
      return std::nullopt;
    if (!loop.base)
      loop = space.constant(0);
  }
  return loops;
}

static std::optional<Indices> follow(OpOperand &use, ArrayRef<Index> at,
                                     const IndexSpace &space, int64_t lanes) {
  Operation *op = use.getOwner();
  if (isReshape(op))
    return space.reshape(at, shapeOf(use.get()), shapeOf(op->getResult(0)),
                         lanes);
  auto generic = dyn_cast<linalg::GenericOp>(op);
  std::optional<Indices> loops =
      generic ? readerOf(generic, use, at, space) : std::nullopt;
  if (!loops)
    return std::nullopt;
  return space.apply(generic.getIndexingMapsArray().back(), *loops, lanes);
}

std::optional<Path> upraise::compiler::followToResult(Block &contents,
                                                      Value source,
                                                      ArrayRef<Index> at,
                                                      const IndexSpace &space,
                                                      int64_t lanes) {
  Path reached{{source, Indices(at)}};
  for (Operation &op : contents.without_terminator()) {
    for (OpOperand &operand : op.getOpOperands()) {
      auto from = reached.find(operand.get());
      if (from == reached.end())
        continue;
      std::optional<Indices> to = follow(operand, from->second, space, lanes);
      if (!to || reached.try_emplace(op.getResult(0), *to).first->second != *to)
        return std::nullopt;
    }
  }
  if (!reached.contains(contents.getTerminator()->getOperand(0)))
    return std::nullopt;
  return reached;
}
