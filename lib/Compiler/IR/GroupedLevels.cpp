#include "IR/GroupedLevels.h"
#include "IR/Cpu.h"

#include <numeric>

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

static std::optional<Dequantized> dequantized(up::GroupOp group, Value factor) {
  if (auto argument = dyn_cast<BlockArgument>(factor))
    factor = group.getInputs()[argument.getArgNumber()];
  if (!getElementTypeOrSelf(factor).isF32())
    return std::nullopt;
  return Dequantized::of(factor.getDefiningOp());
}

AffineMap GroupedLevels::map(OpOperand &operand, bool isLeft) const {
  return (isLeft ? left : right)
      .map(operand)
      .compose(roles.map(isLeft ? roles.lhs() : roles.rhs()));
}

std::optional<GroupedLevels> GroupedLevels::of(up::GroupOp group) {
  std::optional<Reduction> roles = Reduction::of(anchorOf(group));
  if (!roles || roles->isWindow() || roles->sums.size() != 1 ||
      !roles->batches.empty() || !roles->slides().empty() ||
      !roles->sumType().isF32() || roles->castOf(roles->lhs()) ||
      roles->castOf(roles->rhs()) || !roles->extents[roles->column].constant())
    return std::nullopt;
  std::optional<Dequantized> left = dequantized(group, roles->lhs().get()),
                             right = dequantized(group, roles->rhs().get());
  const DotStep *step = targetOf(group).byteStep();
  if (!left || !right || left->op == right->op || left->bits != 8 ||
      right->isUnsigned || !step)
    return std::nullopt;
  unsigned sum = roles->sums.front();
  GroupedLevels found{*roles, *left, *right, 0, step};
  for (OpOperand &operand : left->parameters())
    if (found.map(operand, true).isFunctionOfDim(sum))
      return std::nullopt;
  std::optional<int64_t> depth = roles->extents[sum].constant();
  found.groupSize = depth.value_or(0);
  for (OpOperand &operand : right->parameters())
    found.groupSize =
        std::gcd(found.groupSize, repeatsAlong(found.map(operand, false), sum));
  // A word has 8 nibbles. Their sum, which is 16 times too large, fits 31 bits.
  constexpr int64_t maxGroupSize = 2048;
  if (!depth || found.groupSize % 8 != 0 || found.groupSize > maxGroupSize)
    return std::nullopt;
  return found;
}
