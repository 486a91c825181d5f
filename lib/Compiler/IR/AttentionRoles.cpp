#include "IR/AttentionRoles.h"
#include "IR/Cpu.h"
#include "upraise/Match/Traits.h"

#include <numeric>

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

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

  auto isCausal = [&](unsigned loop) {
    return op.getQueries() && llvm::is_contained(*op.getQueries(), loop);
  };
  std::optional<unsigned> column;
  for (unsigned loop = 0; loop < op.getType().getRank(); ++loop) {
    if (repeats(loop))
      continue;
    if (!isCausal(loop) && ArrayRef(usersOf(loop)) == ArrayRef(value))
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
  for (unsigned loop : roles.batches) {
    int64_t count = std::gcd(roles.extents[loop].constant().value_or(1),
                             std::gcd(repeatsAlong(maps[key], loop),
                                      repeatsAlong(maps[value], loop)));
    if (count > roles.sharers && !isCausal(loop))
      std::tie(roles.shared, roles.sharers) = std::pair(loop, count);
  }
  return roles;
}

bool compiler::hasDotStep(up::AttentionOp op) {
  auto isNarrow = [](Value each) {
    return getElementTypeOrSelf(each).isBF16();
  };
  return llvm::all_of(op->getOperands().take_front(3), isNarrow) &&
         isNarrow(op) &&
         targetOf(op).stepFor(Factor::BFloat16, Factor::BFloat16);
}
