#include "Kernels/Emitter.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace upraise::compiler;

/// An i1 takes a byte in memory, but a vector of them would be packed.
static Type storedType(Type element) {
  return element.isInteger(1) ? IntegerType::get(element.getContext(), 8)
                              : element;
}

static Type like(Value value, Type element) {
  auto vector = dyn_cast<VectorType>(value.getType());
  return vector ? vector.clone(element) : element;
}

MemRefType StoredTensor::memoryType(RankedTensorType type,
                                    const Layout &layout) {
  return MemRefType::get({layout.numElements(type.getShape())},
                         storedType(type.getElementType()));
}

Indices upraise::compiler::laneOf(ArrayRef<Index> at, int64_t lane) {
  return llvm::map_to_vector(at, [&](const Index &index) {
    return Index{index.base + lane * index.step};
  });
}

Emitter::Emitter(Block &block, Location loc)
    : builder(ImplicitLocOpBuilder::atBlockEnd(loc, &block)),
      space(loc.getContext()) {}

Emitter::Values Emitter::loop(Value begin, Value end, int64_t extent,
                              ValueRange carried, LoopBody body) {
  auto op = scf::ForOp::create(builder, begin, end, index(1), carried,
                               [](OpBuilder &, Location, Value, ValueRange) {});
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToEnd(op.getBody());
  AffineExpr variable = space.addVariable(extent);
  variables[variable] = op.getInductionVar();
  scf::YieldOp::create(builder, body(variable, op.getRegionIterArgs()));
  return op.getResults();
}

Emitter::Values Emitter::loop(int64_t count, ValueRange carried,
                              LoopBody body) {
  if (count == 0)
    return carried;
  if (count == 1)
    return body(space.constant(0).base, carried);
  return loop(index(0), index(count), count, carried, body);
}

void Emitter::loop(int64_t count, function_ref<void(AffineExpr)> body) {
  loop(count, {}, [&](AffineExpr i, ValueRange) { return body(i), Values(); });
}

void Emitter::loop(Value begin, Value end, int64_t extent,
                   function_ref<void(AffineExpr)> body) {
  loop(begin, end, extent, {},
       [&](AffineExpr i, ValueRange) { return body(i), Values(); });
}

void Emitter::vectorLoop(int64_t extent, int64_t width,
                         function_ref<void(Lanes)> body) {
  loop(extent / width,
       [&](AffineExpr i) { body({{i * width, width > 1}, width}); });
  if (int64_t rest = extent % width)
    body({{space.constant(extent - rest).base, rest > 1}, rest});
}

Value Emitter::index(int64_t value) {
  return arith::ConstantIndexOp::create(builder, value);
}

Value Emitter::product(AffineExpr term) {
  if (auto constant = dyn_cast<AffineConstantExpr>(term))
    return index(constant.getValue());
  auto binary = dyn_cast<AffineBinaryOpExpr>(term);
  if (!binary)
    return variables.at(term);
  Value lhs = index(binary.getLHS()), rhs = index(binary.getRHS());
  if (term.getKind() == AffineExprKind::Mul)
    return arith::MulIOp::create(builder, lhs, rhs,
                                 arith::IntegerOverflowFlags::nsw);
  Value quotient = space.isNonNegative(binary.getLHS())
                       ? Value(arith::DivUIOp::create(builder, lhs, rhs))
                       : arith::FloorDivSIOp::create(builder, lhs, rhs);
  if (term.getKind() == AffineExprKind::FloorDiv)
    return quotient;
  return arith::SubIOp::create(builder, lhs,
                               arith::MulIOp::create(builder, quotient, rhs));
}

/// Adds the terms of outer loops first, so that LLVM hoists their sum, and the
/// constant last, so that it becomes part of an address.
Value Emitter::index(AffineExpr expr) {
  auto depth = [](AffineExpr term) {
    unsigned deepest = term.isSymbolicOrConstant() ? ~0U : 0;
    term.walk([&](AffineExpr part) {
      if (auto variable = dyn_cast<AffineDimExpr>(part))
        deepest = std::max(deepest, variable.getPosition());
    });
    return deepest;
  };
  SmallVector<AffineExpr> terms = termsOf(expr);
  llvm::stable_sort(
      terms, [&](AffineExpr a, AffineExpr b) { return depth(a) < depth(b); });
  Value sum = product(terms[0]);
  for (AffineExpr term : llvm::drop_begin(terms))
    sum = arith::AddIOp::create(builder, sum, product(term),
                                arith::IntegerOverflowFlags::nsw);
  return sum;
}

Value Emitter::spread(Value value, int64_t lanes) {
  if (lanes == 1 || isa<VectorType>(value.getType()))
    return value;
  return vector::BroadcastOp::create(
      builder, VectorType::get({lanes}, value.getType()), value);
}

Value Emitter::lane(Value value, int64_t lane) {
  if (!isa<VectorType>(value.getType()))
    return value;
  return vector::ExtractOp::create(builder, value, lane);
}

Value Emitter::gather(ArrayRef<Index> at, int64_t lanes,
                      function_ref<Value(const Indices &)> scalarAt) {
  ++gathers;
  Values scalars;
  for (int64_t i = 0; i < lanes; ++i)
    scalars.push_back(scalarAt(laneOf(at, i)));
  return vector::FromElementsOp::create(
      builder, VectorType::get({lanes}, scalars[0].getType()), scalars);
}

Value Emitter::load(const StoredTensor &tensor, ArrayRef<Index> at,
                    int64_t lanes) {
  std::optional<Index> offset =
      space.offset(at, tensor.type.getShape(), tensor.layout, lanes);
  if (!offset || (lanes > 1 && offset->step != 0 && offset->step != 1))
    return gather(at, lanes,
                  [&](const Indices &one) { return load(tensor, one, 1); });
  Type element = tensor.type.getElementType();
  Value position = index(offset->base);
  Value value =
      lanes == 1 || offset->step == 0
          ? Value(memref::LoadOp::create(builder, tensor.memory, position))
          : vector::LoadOp::create(
                builder, VectorType::get({lanes}, storedType(element)),
                tensor.memory, position);
  if (element == storedType(element))
    return value;
  return arith::TruncIOp::create(builder, like(value, element), value);
}

void Emitter::store(Value value, const StoredTensor &tensor, ArrayRef<Index> at,
                    int64_t lanes) {
  std::optional<Index> offset =
      space.offset(at, tensor.type.getShape(), tensor.layout, lanes);
  if (!offset || (lanes > 1 && offset->step != 1)) {
    ++gathers;
    for (int64_t i = 0; i < lanes; ++i)
      store(lane(value, i), tensor, laneOf(at, i), 1);
    return;
  }
  Type element = tensor.type.getElementType();
  if (element != storedType(element))
    value = arith::ExtUIOp::create(builder, like(value, storedType(element)),
                                   value);
  if (lanes == 1)
    memref::StoreOp::create(builder, value, tensor.memory, index(offset->base));
  else
    vector::StoreOp::create(builder, spread(value, lanes), tensor.memory,
                            index(offset->base));
}
