// Verifiers of the ops that read their operands through maps.

#include "upraise/Dialect/detail/CSignature.h"

#include "mlir/IR/TypeUtilities.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::up;

namespace {

/// The size of each loop of an op, as far as its types say.
class Loops {
public:
  Loops(Operation *op, size_t count) : op(op), sizes(count) {}

  /// Checks each map against its operand, and the loops against the result.
  LogicalResult verify();
  int64_t sizeOf(size_t loop) const { return sizes[loop].value_or(1); }

private:
  LogicalResult addSizes(AffineMap map, Type type);
  LogicalResult addResult();
  std::optional<int64_t> greatest(AffineExpr index) const;

  Operation *op;
  SmallVector<std::optional<int64_t>> sizes;
};

} // namespace

static ArrayRef<int64_t> shapeOf(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor ? tensor.getShape() : ArrayRef<int64_t>();
}

LogicalResult Loops::addSizes(AffineMap map, Type type) {
  ArrayRef<int64_t> shape = shapeOf(type);
  if (map.getNumDims() != sizes.size() || map.getNumSymbols() != 0 ||
      map.getNumResults() != shape.size() ||
      isa<VectorType, UnrankedTensorType>(type))
    return op->emitOpError("needs a map from its ")
           << sizes.size() << " loops to " << type << ", but got "
           << AffineMapAttr::get(map);
  for (auto [index, size] : llvm::zip(map.getResults(), shape)) {
    auto loop = dyn_cast<AffineDimExpr>(index);
    if (!loop)
      continue;
    std::optional<int64_t> &known = sizes[loop.getPosition()];
    if (known && failed(verifyCompatibleDims({*known, size})))
      return op->emitOpError("has sizes ")
             << *known << " and " << size << " along loop "
             << loop.getPosition();
    if (!known || ShapedType::isStatic(size))
      known = size;
  }
  return success();
}

LogicalResult Loops::addResult() {
  ArrayRef<int64_t> result = shapeOf(op->getResult(0).getType());
  for (auto [loop, size] : llvm::enumerate(sizes)) {
    int64_t own = loop < result.size() ? result[loop] : ShapedType::kDynamic;
    bool isUsed = llvm::any_of(
        operandMapsOf(op).getAsValueRange<AffineMapAttr>(),
        [loop = loop](AffineMap map) { return map.isFunctionOfDim(loop); });
    if (!size && own != 1 && (!isUsed || ShapedType::isDynamic(own)))
      return op->emitOpError("has no operand that gives loop ")
             << loop << " its size";
    if (size && failed(verifyCompatibleDims({*size, own})))
      return op->emitOpError("has sizes ")
             << *size << " and " << own << " along loop " << loop;
    if (ShapedType::isStatic(own))
      size = own;
  }
  return success();
}

/// Nothing if `index` can be negative or overflow. It is dynamic if a loop is.
std::optional<int64_t> Loops::greatest(AffineExpr index) const {
  if (auto loop = dyn_cast<AffineDimExpr>(index)) {
    int64_t size = sizeOf(loop.getPosition());
    return ShapedType::isDynamic(size) ? size : std::max<int64_t>(size - 1, 0);
  }
  if (auto constant = dyn_cast<AffineConstantExpr>(index))
    return constant.getValue() >= 0 ? std::optional(constant.getValue())
                                    : std::nullopt;
  auto binary = cast<AffineBinaryOpExpr>(index);
  std::optional<int64_t> a = greatest(binary.getLHS()),
                         b = greatest(binary.getRHS());
  AffineExprKind kind = index.getKind();
  if (!a || !b || kind == AffineExprKind::CeilDiv ||
      (kind != AffineExprKind::Add &&
       (!isa<AffineConstantExpr>(binary.getRHS()) || *b == 0)))
    return std::nullopt;
  if (ShapedType::isDynamic(*a) || ShapedType::isDynamic(*b))
    return kind == AffineExprKind::Mod ? *b - 1 : ShapedType::kDynamic;
  return kind == AffineExprKind::Add   ? llvm::checkedAdd(*a, *b)
         : kind == AffineExprKind::Mul ? llvm::checkedMul(*a, *b)
         : kind == AffineExprKind::Mod ? std::min(*a, *b - 1)
                                       : *a / *b;
}

LogicalResult Loops::verify() {
  ArrayAttr maps = operandMapsOf(op);
  if (!isa<RankedTensorType>(op->getResult(0).getType()))
    return op->emitOpError(
        "has maps, and so needs a ranked tensor as its result");
  if (maps.size() != op->getNumOperands() || maps.empty())
    return op->emitOpError("needs one map for each operand");
  for (auto [number, type] : llvm::enumerate(op->getOperandTypes()))
    if (failed(addSizes(mapAt(maps, number), type)))
      return failure();
  if (failed(addResult()))
    return failure();
  for (auto [number, type] : llvm::enumerate(op->getOperandTypes()))
    for (auto [index, size] :
         llvm::zip(mapAt(maps, number).getResults(), shapeOf(type)))
      if (std::optional<int64_t> last = greatest(index);
          !last || (size > 0 && *last >= size))
        return op->emitOpError("can read outside ")
               << type << " through " << maps[number];
  return success();
}

static int64_t rankOf(Operation *op) {
  return shapeOf(op->getResult(0).getType()).size();
}

/// For an op whose only loops are its result's dimensions.
static LogicalResult verifyAlongResult(Operation *op, ArrayRef<int64_t> axes) {
  for (int64_t axis : axes)
    if (axis < 0 || axis >= rankOf(op))
      return op->emitOpError("axis ")
             << axis << " is outside a tensor of rank " << rankOf(op);
  return Loops(op, rankOf(op)).verify();
}

static LogicalResult verifyPairedAxis(Operation *op, ArrayRef<int64_t> axes) {
  if (failed(verifyAlongResult(op, axes)))
    return failure();
  int64_t size =
      axes.size() == 1 ? shapeOf(op->getResult(0).getType())[axes[0]] : 0;
  if (size <= 0 || size % 2 != 0)
    return op->emitOpError("needs one axis of an even, static size");
  return success();
}

static LogicalResult verifyOptionalMaps(Operation *op) {
  return operandMapsOf(op) ? verifyAlongResult(op, {})
                           : OpTrait::impl::verifyElementwise(op);
}

static bool haveOneElementType(TypeRange types) {
  return llvm::all_equal(llvm::map_range(
      types, [](Type type) { return getElementTypeOrSelf(type); }));
}

static bool isCausal(Masking masking) {
  return llvm::is_contained(
      {Masking::AddCausal, Masking::FillCausal, Masking::SkipCausal}, masking);
}

unsigned AttentionOp::getNumMaskingOperands() {
  if (getMasking() == Masking::None || getMasking() == Masking::SkipCausal)
    return 0;
  return getMasking() == Masking::Add || isCausal(getMasking()) ? 1 : 2;
}

static LogicalResult verifyMask(AttentionOp op) {
  unsigned count = op.getNumMaskingOperands();
  bool takesBias = op.getMasking() != Masking::None;
  // Only the condition is no float.
  if (op.getMask().size() < count || op.getMask().size() > count + takesBias ||
      llvm::any_of(llvm::enumerate(op.getMask()), [&](auto each) {
        return isa<FloatType>(getElementTypeOrSelf(each.value())) ==
               (count == 2 && each.index() == 0);
      }))
    return op.emitOpError("'")
           << stringifyMasking(op.getMasking()) << "' takes "
           << (count == 0   ? "no mask"
               : count == 1 ? "one float operand"
                            : "a condition and a fill")
           << (takesBias ? ", and perhaps a bias" : "");
  if (isCausal(op.getMasking()) != op.getQueries().has_value())
    return op.emitOpError("has 'queries' exactly if it is causal");
  ArrayRef<int64_t> queries = op.getQueries().value_or(ArrayRef<int64_t>());
  if (op.getQueries() && (queries.size() > 1 || op.getKeys().size() > 1))
    return op.emitOpError("is causal along one loop of queries and of keys");
  if (!queries.empty() && uint64_t(queries[0]) >= uint64_t(rankOf(op)))
    return op.emitOpError("axis ")
           << queries[0] << " is outside a tensor of rank " << rankOf(op);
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
  return success(succeeded(Loops(*this, rank + reduced.size()).verify()) &&
                 succeeded(verifyMask(*this)));
}

LogicalResult RotaryOp::verify() {
  if (!haveOneElementType({getInput().getType(), getType()}))
    return emitOpError("needs an input with the result's element type");
  return verifyPairedAxis(*this, getAxes());
}

LogicalResult GroupNormOp::verify() {
  if (!haveOneElementType({getInput().getType(), getType()}))
    return emitOpError("needs an input with the result's element type");
  return verifyAlongResult(*this, getAxes());
}

template <typename Op>
static LogicalResult verifyArg(Op op) {
  int64_t rank = rankOf(op);
  if (op.getAxes() != ArrayRef(rank))
    return op.emitOpError("needs the one loop after its results' ")
           << rank << " as its axis";
  if (shapeOf(op.getValue().getType()) != shapeOf(op.getIndex().getType()) ||
      !haveOneElementType({op.getInput().getType(), op.getStart().getType(),
                           op.getValue().getType()}))
    return op.emitOpError("needs results of one shape, and one type for the "
                          "input, the start and the value");
  if (!isa<FloatType>(getElementTypeOrSelf(op.getInput())) &&
      op.getPicks() != Pick::First && op.getPicks() != Pick::Last)
    return op.emitOpError("says what a NaN does, but reads integers");
  if (failed(up::detail::verifyOrder(op, op.getOrder())) ||
      failed(Loops(op, rank + 1).verify()))
    return failure();
  if (mapAt(op.getOperandMaps(), 1).isFunctionOfDim(rank))
    return op.emitOpError("needs a start that is the same all along its axis");
  return success();
}

LogicalResult ArgMaxOp::verify() { return verifyArg(*this); }
LogicalResult ArgMinOp::verify() { return verifyArg(*this); }

LogicalResult QuantizeOp::verify() {
  auto floats = llvm::to_vector(getOperandTypes());
  if (getZeroPoint() && getElementTypeOrSelf(getZeroPoint()).isInteger())
    llvm::erase(floats, getZeroPoint().getType());
  if (!haveOneElementType(floats))
    return emitOpError("needs operands of one float type");
  if (!getBounds().empty() && getBounds().size() != 2)
    return emitOpError("takes a lower and an upper bound, or none");
  if (getElementTypeOrSelf(getType()).getIntOrFloatBitWidth() > 128)
    return emitOpError("converts a float to at most 128 bits");
  return verifyOptionalMaps(*this);
}

LogicalResult DequantizeOp::verify() {
  unsigned width = getElementTypeOrSelf(getInput()).getIntOrFloatBitWidth();
  bool isPacked = getPacking() != Packing::None;
  if (width > 16 || (isPacked && width != 8))
    return emitOpError(
        "reads at most 16 bits, and exactly 8 if they are packed");
  Type real = getElementTypeOrSelf(getType());
  Type zero = getZeroPoint() ? getElementTypeOrSelf(getZeroPoint()) : real;
  if (getElementTypeOrSelf(getScale()) != real ||
      (zero != real &&
       (!zero.isInteger() || zero.getIntOrFloatBitWidth() < width)))
    return emitOpError("needs a scale of the result's type, and a zero point "
                       "of that type or of "
                       "an integer type that holds the input");
  if (isPacked != getAxes().has_value() || (isPacked && !getOperandMaps()))
    return emitOpError(
        "has an axis exactly if it is packed, and then needs maps");
  return isPacked
             ? verifyPairedAxis(*this, getAxes().value_or(ArrayRef<int64_t>()))
             : verifyOptionalMaps(*this);
}

static LogicalResult verifyLoops(NamedOp op) {
  ArrayRef<int64_t> axes = op.getAxes().value_or(ArrayRef<int64_t>());
  if (!op.getOperandMaps())
    return op.getAxes() ? op.emitOpError("has axes, and so needs maps")
                        : verifyOptionalMaps(op);
  int64_t loops = rankOf(op) + llvm::count_if(axes, [&](int64_t axis) {
                    return axis >= rankOf(op);
                  });
  if (!axes.empty() && (axes.front() < 0 || axes.back() >= loops))
    return op.emitOpError(
        "needs axes that are dimensions of its result, or the "
        "loops just after those");
  return Loops(op, loops).verify();
}

LogicalResult NamedOp::verify() {
  if (failed(verifyLoops(*this)))
    return failure();
  // One without axes may be a scalar among loops, and gets its maps later.
  if (Attribute signature = (*this)->getAttr(cSignatureAttrName);
      signature && getAxes() && !CSignature::of(*this))
    return emitOpError("has types, maps or axes that do not fit ") << signature;
  return success();
}
