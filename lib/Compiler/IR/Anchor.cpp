#include "IR/Anchor.h"
#include "IR/Cpu.h"
#include "IR/Gate.h"
#include "IR/Lines.h"
#include "upraise/Match/Traits.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

constexpr StringLiteral columnLetters = "nc", rowLetters = "MHhJ",
                        batchLetters = "BCN", sumLetters = "KkRr";
/// Those of a product with a gate.
constexpr StringLiteral routedRoles = "Mnek";

LogicalResult RolesAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                                StringRef letters) {
  if (letters == routedRoles)
    return success();
  auto count = [&](StringRef kind) {
    return size_t(llvm::count_if(
        letters, [&](char each) { return kind.contains(each); }));
  };
  if (count(columnLetters) != 1 || count(sumLetters) == 0 ||
      1 + count(rowLetters) + count(batchLetters) + count(sumLetters) !=
          letters.size())
    return emitError() << "the roles must be one column (" << columnLetters
                       << "), any rows (" << rowLetters << ") and batches ("
                       << batchLetters << "), and some sums (" << sumLetters
                       << ")";
  return success();
}

LogicalResult compiler::verifyRoles(Operation *op, Attribute attribute) {
  auto roles = dyn_cast<RolesAttr>(attribute);
  auto generic = dyn_cast<linalg::GenericOp>(op);
  auto isSum = [](char letter) {
    return sumLetters.contains(letter) || letter == 'e';
  };
  bool isRouted = roles && roles.getLetters() == routedRoles;
  auto isReduction = [](utils::IteratorType loop) {
    return loop == utils::IteratorType::reduction;
  };
  if (roles && generic && op->getNumOperands() == 3U + isRouted &&
      op->hasAttr(gateAttrName) == isRouted &&
      llvm::equal(
          llvm::map_range(roles.getLetters(), isSum),
          llvm::map_range(generic.getIteratorTypesArray(), isReduction)))
    return success();
  return op->emitError("'") << rolesAttrName
                            << "' is a #cpu.roles on a generic of three "
                               "operands, with a sum for each reduction";
}

Operation *compiler::anchorOf(up::GroupOp group) {
  for (Operation &op : llvm::reverse(group.getBody()->without_terminator()))
    if (isNamedOp(&op) || worksAlongLines(&op) || isScatter(&op) ||
        op.hasAttr(rolesAttrName))
      return &op;
  return nullptr;
}

bool compiler::onlyReshapes(up::GroupOp group) {
  return group.getInputs().size() == 1 &&
         llvm::all_of(group.getBody()->without_terminator(), [](Operation &op) {
           return isReshape(&op) || isa<ReinterpretOp, tensor::EmptyOp,
                                        arith::ConstantOp, SizeOp>(op);
         });
}

std::optional<Reduction> Reduction::of(Operation *op) {
  auto given = op ? op->getAttrOfType<RolesAttr>(rolesAttrName) : nullptr;
  if (!given)
    return std::nullopt;
  auto linalg = cast<linalg::LinalgOp>(op);
  Reduction roles{linalg, given.getLetters(), loopSizes(linalg)};
  roles.column = roles.letters.find_first_of(columnLetters);
  // In the order of the result, which blocks of rows then write in turn.
  AffineMap result = roles.map(roles.init());
  for (unsigned i = 0; i < result.getNumResults(); ++i)
    if (unsigned loop = result.getDimPosition(i); loop != roles.column)
      (batchLetters.contains(roles.letters[loop]) ? roles.batches : roles.rows)
          .push_back(loop);
  for (auto [loop, letter] : llvm::enumerate(roles.letters))
    if (sumLetters.contains(letter))
      roles.sums.push_back(loop);
  if (std::optional<Gate> gate = Gate::of(op))
    roles.batches.push_back(gate->loop);
  return roles;
}

AffineMap Reduction::map(OpOperand &operand) const {
  auto owner = cast<linalg::LinalgOp>(operand.getOwner());
  AffineMap own = owner.getMatchingIndexingMap(&operand);
  return owner == op ? own : own.compose(map(rhs()));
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

Operation *Reduction::castOf(OpOperand &factor) const {
  Value element = op->getRegion(0).getArgument(factor.getOperandNumber());
  Operation *user = *element.user_begin();
  return user->getNumOperands() == 1 ? user : nullptr;
}

const DotStep *Reduction::dotStep() const {
  if (isWindow() || !(sumType().isF32() || sumType().isInteger(32)))
    return nullptr;
  auto factorIn = [&](OpOperand &operand) -> std::optional<Factor> {
    Operation *cast = castOf(operand);
    if (cast && !isa<arith::ExtFOp, arith::ExtSIOp, arith::ExtUIOp>(cast))
      return std::nullopt;
    return factorOf(getElementTypeOrSelf(operand.get()),
                    isa_and_present<arith::ExtUIOp>(cast));
  };
  std::optional<Factor> left = factorIn(lhs()), right = factorIn(rhs());
  return left && right ? targetOf(op).stepFor(*left, *right) : nullptr;
}

linalg::GenericOp Reduction::decoder() const {
  auto generic = rhs().get().getDefiningOp<linalg::GenericOp>();
  return generic && generic->hasAttr(encodingAttrName) ? generic : nullptr;
}

SmallVector<OpOperand *> Reduction::packedOperands() const {
  if (!linalg::LinalgOp(op).payloadUsesValueFromOperand(&rhs()))
    return {};
  return decoder() ? decoder().getDpsInputOperands() : SmallVector{&rhs()};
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
