// Verifiers of the activations, and of the ops along axes.

#include "upraise/Dialect/Up.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace upraise::up;

LogicalResult upraise::up::detail::verifyComputesWide(Operation *op) {
  auto result = dyn_cast<FloatType>(getElementTypeOrSelf(op->getResult(0)));
  for (Type operand : op->getOperandTypes()) {
    auto type = dyn_cast<FloatType>(getElementTypeOrSelf(operand));
    if (result && type && type.getWidth() > std::max(result.getWidth(), 32U))
      return op->emitOpError("cannot compute ") << result << " from " << type;
  }
  return success();
}

static LogicalResult verifyAxes(Operation *op, ArrayRef<int64_t> axes,
                                ValueRange parameters = {}) {
  auto result = cast<ShapedType>(op->getResult(0).getType());
  SmallVector<int64_t> shape;
  for (int64_t axis : axes) {
    if (axis < 0 || axis >= result.getRank())
      return op->emitOpError("axis ")
             << axis << " is outside a tensor of rank " << result.getRank();
    shape.push_back(result.getDimSize(axis));
  }
  for (Type parameter : parameters.getTypes()) {
    auto type = dyn_cast<ShapedType>(parameter);
    if (type && failed(verifyCompatibleShape(type.getShape(), shape)))
      return op->emitOpError("needs parameters with the shape of its axes, "
                             "but got ")
             << type;
  }
  return success();
}

LogicalResult SoftmaxOp::verify() { return verifyAxes(*this, getAxes()); }
LogicalResult LogSoftmaxOp::verify() { return verifyAxes(*this, getAxes()); }

LogicalResult LayerNormOp::verify() {
  return verifyAxes(*this, getAxes(), {getScale(), getBias()});
}

LogicalResult RmsNormOp::verify() {
  return verifyAxes(*this, getAxes(), getScale());
}

static LogicalResult verifyMask(AttentionOp op) {
  Masking masking = op.getMasking();
  bool isCausal = llvm::is_contained(
      {Masking::AddCausal, Masking::FillCausal, Masking::SkipCausal}, masking);
  bool isEmpty = masking == Masking::None || masking == Masking::SkipCausal;
  // One letter for each operand: f for floats, and b for booleans.
  StringRef expected = isEmpty                               ? ""
                       : masking == Masking::Add || isCausal ? "f"
                                                             : "bf";
  if (!llvm::equal(op.getMask().getTypes(), expected, [](Type type, char kind) {
        return isa<FloatType>(getElementTypeOrSelf(type)) == (kind == 'f');
      }))
    return op.emitOpError("'")
           << stringifyMasking(masking) << "' takes "
           << (expected.empty()  ? "no mask"
               : expected == "f" ? "one float operand"
                                 : "a condition and a fill");
  if (isCausal != op.getQueries().has_value())
    return op.emitOpError("has 'queries' exactly if it is causal");
  ArrayRef<int64_t> queries = op.getQueries().value_or(ArrayRef<int64_t>());
  if (isCausal && (queries.size() > 1 || op.getKeys().size() > 1))
    return op.emitOpError("is causal along one loop of queries and of keys");
  return verifyAxes(op, queries);
}

/// Checks `map` against `type`, and gives each loop in it that size.
static LogicalResult verifyMap(AttentionOp op, AffineMap map, Type type,
                               MutableArrayRef<std::optional<int64_t>> sizes) {
  auto tensor = dyn_cast<ShapedType>(type);
  ArrayRef<int64_t> shape = tensor ? tensor.getShape() : ArrayRef<int64_t>();
  if (map.getNumDims() != sizes.size() || map.getNumSymbols() != 0 ||
      map.getNumResults() != shape.size())
    return op.emitOpError("needs a map from its ")
           << sizes.size() << " loops to " << type << ", but got "
           << AffineMapAttr::get(map);
  for (auto [index, size] : llvm::zip(map.getResults(), shape)) {
    if (index == 0)
      continue;
    auto loop = dyn_cast<AffineDimExpr>(index);
    if (!loop)
      return op.emitOpError("can index only by a loop or by 0, but got ")
             << AffineMapAttr::get(map);
    std::optional<int64_t> &known = sizes[loop.getPosition()];
    if (known && failed(verifyCompatibleDims({*known, size})))
      return op.emitOpError("has sizes ")
             << *known << " and " << size << " along loop "
             << loop.getPosition();
    if (!known || ShapedType::isStatic(size))
      known = size;
  }
  return success();
}

LogicalResult AttentionOp::verify() {
  int64_t rank = getType().getRank();
  auto reduced =
      llvm::to_vector(llvm::concat<const int64_t>(getKeys(), getDepth()));
  llvm::sort(reduced);
  if (!llvm::equal(reduced, llvm::seq<int64_t>(rank, rank + reduced.size())))
    return emitOpError("needs each loop after the result's ")
           << rank << " in either 'keys' or 'depth'";
  if (getOperandMaps().size() != getNumOperands())
    return emitOpError("needs one map for each operand");

  SmallVector<std::optional<int64_t>> sizes(rank + reduced.size());
  for (auto [map, type] :
       llvm::zip(getOperandMaps().getAsValueRange<AffineMapAttr>(),
                 getOperandTypes()))
    if (failed(verifyMap(*this, map, type, sizes)))
      return failure();
  for (auto [loop, size] : llvm::enumerate(sizes)) {
    bool isResult = int64_t(loop) < rank;
    if (!size && (!isResult || getType().getDimSize(loop) != 1))
      return emitOpError("has no operand that gives loop ")
             << loop << " its size";
    if (size && isResult &&
        failed(verifyCompatibleDims({*size, getType().getDimSize(loop)})))
      return emitOpError("has sizes ")
             << *size << " and " << getType().getDimSize(loop) << " along loop "
             << loop;
  }
  return verifyMask(*this);
}
