#include "IR/Gate.h"

using namespace mlir;
using namespace upraise::compiler;
using linalg::GenericOp;

std::optional<Gate> Gate::of(Operation *op) {
  auto given =
      op ? op->getAttrOfType<DenseI64ArrayAttr>(gateAttrName) : nullptr;
  if (!given)
    return std::nullopt;
  return Gate{cast<GenericOp>(op), unsigned(given[0]),
              &op->getOpOperand(given[1]),
              given.size() > 2 ? &op->getOpOperand(given[2]) : nullptr};
}

AffineMap Gate::map(OpOperand *operand) const {
  return GenericOp(op).getMatchingIndexingMap(operand);
}

bool Gate::scatters() const {
  return GenericOp(op).getIndexingMapsArray().back().isFunctionOfDim(loop);
}

Value Gate::passed() const {
  Block &body = op->getRegion(0).front();
  auto choice = body.back().getOperand(0).getDefiningOp<arith::SelectOp>();
  Value sofar = body.getArguments().back();
  if (choice && choice.getFalseValue() == sofar)
    return choice.getTrueValue();
  return choice && choice.getTrueValue() == sofar ? choice.getFalseValue()
                                                  : Value();
}

bool Gate::canBeFollowed() const {
  GenericOp generic = op;
  if (generic.getNumResults() != 1 || generic.getNumDpsInits() != 1 ||
      !passed())
    return false;
  SmallVector<AffineMap> maps = generic.getIndexingMapsArray();
  AffineMap written = maps.pop_back_val();
  unsigned loops = generic.getNumLoops();
  auto isBound = [&](OpOperand *bound) {
    Type type = bound->get().getType();
    return isa<RankedTensorType>(type) &&
           getElementTypeOrSelf(type).isInteger(64) &&
           (scatters() || llvm::all_of(llvm::seq(loops), [&](unsigned each) {
              return written.isFunctionOfDim(each) ||
                     !map(bound).isFunctionOfDim(each);
            }));
  };
  if (!isBound(begin) || (end && !isBound(end)))
    return false;
  // The loops of a scatter are the dimensions of its result, and then the
  // terms.
  return !scatters() ||
         (!end &&
          written == AffineMap::getMultiDimIdentityMap(loops, op->getContext())
                         .getSliceMap(0, loops - 1) &&
          llvm::none_of(
              maps, [&](AffineMap map) { return map.isFunctionOfDim(loop); }));
}

Poly Gate::iterations() const {
  Sizes extents = loopSizes(GenericOp(op));
  if (!end) {
    extents[loop] = 1;
    return product(extents);
  }
  // Between them, the segments of a line take each of its terms once.
  for (size_t i = extents.size(); i-- > 0;) {
    if (extents[i] != 1 && map(end).isFunctionOfDim(i)) {
      extents[i] = 1;
      break;
    }
  }
  return product(extents);
}

bool upraise::compiler::isScatter(Operation *op) {
  std::optional<Gate> gate = Gate::of(op);
  return gate && gate->scatters();
}

LogicalResult upraise::compiler::verifyGate(Operation *op,
                                            Attribute attribute) {
  auto given = dyn_cast<DenseI64ArrayAttr>(attribute);
  auto generic = dyn_cast<GenericOp>(op);
  auto isInput = [&](uint64_t i) { return i < generic.getInputs().size(); };
  if (given && generic && (given.size() == 2 || given.size() == 3) &&
      uint64_t(given[0]) < generic.getNumLoops() &&
      llvm::all_of(given.asArrayRef().drop_front(), isInput) &&
      Gate::of(op)->canBeFollowed())
    return success();
  return op->emitError("'")
         << gateAttrName
         << "' lists a loop of a generic, and the one or two inputs of i64 "
            "that say for which of its values the output changes";
}
