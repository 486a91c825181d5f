#include "IR/Roles.h"
#include "upraise/Match/Traits.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

Operation *compiler::anchorOf(up::GroupOp group) {
  for (Operation &op : group.getBody()->without_terminator())
    if (isNamedOp(&op) ||
        (isa<linalg::LinalgOp>(op) && !isa<linalg::GenericOp>(op)))
      return &op;
  return nullptr;
}

OpOperand *compiler::packedFactorOf(up::GroupOp group) {
  auto op = dyn_cast_if_present<linalg::LinalgOp>(anchorOf(group));
  return op && op.payloadUsesValueFromOperand(&op->getOpOperand(1))
             ? &op->getOpOperand(1)
             : nullptr;
}

std::optional<Reduction> Reduction::of(linalg::LinalgOp op) {
  if (op->getNumOperands() != 3)
    return std::nullopt;
  Reduction roles{op, loopSizes(op)};
  AffineMap rhs = roles.map(roles.rhs()), result = roles.map(roles.init());
  if (!rhs.isProjectedPermutation() || !result.isProjectedPermutation())
    return std::nullopt;
  for (unsigned i = 0; i < result.getNumResults(); ++i) {
    unsigned loop = result.getDimPosition(i);
    (rhs.isFunctionOfDim(loop) ? roles.batches : roles.rows).push_back(loop);
  }
  for (unsigned loop = 0; loop < op.getNumLoops(); ++loop)
    if (!result.isFunctionOfDim(loop))
      roles.sums.push_back(loop);
  return roles.sums.empty() ? std::nullopt : std::optional(roles);
}

/// Makes the last of `loops` that fits the column.
static bool takeColumn(Reduction &roles, Loops &loops,
                       function_ref<bool(unsigned)> fits) {
  auto found = llvm::find_if(llvm::reverse(loops), fits);
  if (found == loops.rend())
    return false;
  roles.column = *found;
  llvm::erase(loops, roles.column);
  return true;
}

std::optional<Reduction> Reduction::asContraction(linalg::LinalgOp op) {
  std::optional<Reduction> roles = of(op);
  if (!roles || !takeColumn(*roles, roles->batches, [&](unsigned loop) {
        return !roles->map(roles->lhs()).isFunctionOfDim(loop);
      }))
    return std::nullopt;
  return roles;
}

std::optional<Reduction> Reduction::asWindow(linalg::LinalgOp op) {
  std::optional<Reduction> roles = of(op);
  auto isChannel = [&](unsigned loop) {
    return llvm::is_contained(roles->map(roles->lhs()).getResults(),
                              getAffineDimExpr(loop, op.getContext()));
  };
  if (!roles || !(takeColumn(*roles, roles->batches, isChannel) ||
                  takeColumn(*roles, roles->rows, isChannel)))
    return std::nullopt;
  return roles;
}

Reduction Reduction::in(up::GroupOp group) {
  auto op = cast<linalg::LinalgOp>(anchorOf(group));
  return *(group.getKind() == "window" ? asWindow(op) : asContraction(op));
}

Sizes Reduction::extentsOf(ArrayRef<unsigned> loops) const {
  return llvm::map_to_vector<4>(loops,
                                [&](unsigned loop) { return extents[loop]; });
}

Type Reduction::sumType() const {
  Type type = getElementTypeOrSelf(init().get());
  return type.isF16() || type.isBF16() ? Float32Type::get(type.getContext())
                                       : type;
}

SmallVector<Reduction::Slide> Reduction::slides() const {
  SmallVector<Slide> found;
  AffineMap indexing = map(lhs());
  auto factorOf = [&](unsigned loop, unsigned dimension) {
    SmallVector<int64_t> unit(extents.size());
    unit[loop] = 1;
    return indexing.compose(unit)[dimension];
  };
  for (unsigned i = 0; i < indexing.getNumResults(); ++i)
    for (unsigned row : rows)
      for (unsigned sum : sums)
        if (indexing.getResult(i).isFunctionOfDim(row) &&
            indexing.getResult(i).isFunctionOfDim(sum))
          found.push_back({i, row, sum, factorOf(row, i), factorOf(sum, i)});
  return found;
}

std::optional<Sizes> Reduction::stridesInPlace() const {
  IndexSpace space;
  Indices loops = space.anywhere(extents);
  std::optional<Poly> offset =
      offsetInInput(lhs().get(), *space.apply(map(lhs()), loops, 1), space);
  if (!offset)
    return std::nullopt;
  Sizes strides;
  for (unsigned loop : sums) {
    auto [stride, rest] = offset->split(loops[loop].base);
    if (space.dependsOn(rest, loops[loop].base))
      return std::nullopt;
    strides.push_back(stride);
  }
  return strides;
}

Layout Reduction::stagedLayout() const {
  AffineMap indexing = map(lhs());
  Layout layout = Layout::rowMajor(indexing.getNumResults());
  auto depthOf = [&](int64_t dimension) {
    auto has = [&](unsigned loop) {
      return indexing.getResult(dimension).isFunctionOfDim(loop);
    };
    return llvm::any_of(batches, has) ? 0 : llvm::any_of(rows, has) ? 1 : 2;
  };
  llvm::stable_sort(layout.order, [&](int64_t a, int64_t b) {
    return depthOf(a) < depthOf(b);
  });
  return layout;
}

AffineMap AttentionRoles::map(unsigned operand) const {
  return mapAt(up::AttentionOp(op).getOperandMaps(), operand);
}

std::optional<AttentionRoles> AttentionRoles::of(up::AttentionOp op) {
  if (op.getKeys().size() != 1 || op.getDepth().size() != 1)
    return std::nullopt;
  auto maps =
      llvm::to_vector(op.getOperandMaps().getAsValueRange<AffineMapAttr>());
  AttentionRoles roles{op, loopSizes(op->getOperands(), maps),
                       unsigned(op.getKeys()[0]), unsigned(op.getDepth()[0])};
  // Only the result has the size of a loop along which all operands repeat.
  for (auto [extent, size] : llvm::zip(roles.extents, op.getType().getShape()))
    if (ShapedType::isStatic(size))
      extent = size;
  // The kernel divides the index of a batch, and no other.
  auto repeats = [&](unsigned loop) {
    return llvm::any_of(maps, [&](AffineMap map) {
      return llvm::any_of(map.getResults(), [&](AffineExpr index) {
        return index.isFunctionOfDim(loop) && !isa<AffineDimExpr>(index);
      });
    });
  };
  constexpr unsigned query = 0, key = 1, value = 2, scale = 3;
  auto usersOf = [&](unsigned loop) {
    return llvm::filter_to_vector(
        llvm::seq<unsigned>(maps.size()),
        [&](auto i) { return maps[i].isFunctionOfDim(loop); });
  };
  auto has = [&](unsigned operand, unsigned loop) {
    return maps[operand].isFunctionOfDim(loop);
  };
  if (repeats(roles.key) || repeats(roles.depth) || has(query, roles.key) ||
      has(scale, roles.key) ||
      llvm::any_of(usersOf(roles.depth), [](unsigned i) { return i > key; }))
    return std::nullopt;

  std::optional<unsigned> column;
  for (unsigned loop = 0; loop < op.getType().getRank(); ++loop) {
    if (repeats(loop))
      continue;
    bool isCausal =
        op.getQueries() && llvm::is_contained(*op.getQueries(), loop);
    if (!isCausal && ArrayRef(usersOf(loop)) == ArrayRef(value))
      column = loop;
    else if (!has(key, loop) && !has(value, loop) && roles.extents[loop] != 1)
      roles.query = loop;
  }
  if (!column || !roles.extents[*column].constant())
    return std::nullopt;
  roles.column = *column;
  for (unsigned loop = 0; loop < op.getType().getRank(); ++loop)
    if (loop != column && loop != roles.query)
      roles.batches.push_back(loop);
  return roles;
}
