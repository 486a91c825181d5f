#include "Sizes/Formula.h"

#include "llvm/IR/IRBuilder.h"

#include <cmath>

using namespace upraise::compiler;
using Kind = Formula::Kind;

static double apply(Kind kind, double a, double b) {
  switch (kind) {
  case Kind::Add:
    return a + b;
  case Kind::Subtract:
    return a - b;
  case Kind::Multiply:
    return a * b;
  case Kind::Divide:
    return a / b;
  case Kind::Power:
    return std::pow(a, b);
  case Kind::Minimum:
    return std::min(a, b);
  case Kind::Maximum:
    return std::max(a, b);
  case Kind::SquareRoot:
    return std::sqrt(a);
  case Kind::Log2:
    return std::log2(a);
  case Kind::Floor:
    return std::floor(a);
  case Kind::Ceil:
    return std::ceil(a);
  case Kind::Truncate:
    return std::trunc(a);
  case Kind::RoundToEven:
    return std::nearbyint(a);
  case Kind::Size:
  case Kind::Constant:
    break;
  }
  llvm_unreachable("it has no operands");
}

Formula::Bounds
Formula::bounds(llvm::function_ref<Bounds(const Poly &)> boundsOf) const {
  if (operands.empty())
    return kind == Kind::Size ? boundsOf(size) : Bounds{constant, constant};
  constexpr Bounds any{-HUGE_VAL, HUGE_VAL};
  Bounds a = operands[0].bounds(boundsOf),
         b = operands.size() > 1 ? operands[1].bounds(boundsOf) : a;
  if ((kind == Kind::Divide && b.low <= 0 && b.high >= 0) ||
      (kind == Kind::Power && a.low < 0))
    return any;
  // Elsewhere each step is monotonic in each operand.
  Bounds result{HUGE_VAL, -HUGE_VAL};
  for (double x : {a.low, a.high}) {
    for (double y : {b.low, b.high}) {
      double corner = apply(kind, x, y);
      if (!std::isfinite(x) || !std::isfinite(y) || std::isnan(corner))
        return any;
      result = {std::min(result.low, corner), std::max(result.high, corner)};
    }
  }
  return result;
}

llvm::Value *
Formula::build(llvm::IRBuilderBase &builder,
               llvm::function_ref<llvm::Value *(const Poly &)> valueOf) const {
  llvm::Type *type = builder.getDoubleTy();
  llvm::SmallVector<llvm::Value *, 2> x;
  for (const Formula &operand : operands)
    x.push_back(operand.build(builder, valueOf));
  auto call = [&](llvm::Intrinsic::ID id) {
    return builder.CreateIntrinsic(type, id, x);
  };
  switch (kind) {
  case Kind::Size:
    return builder.CreateSIToFP(valueOf(size), type);
  case Kind::Constant:
    return llvm::ConstantFP::get(type, constant);
  case Kind::Add:
    return builder.CreateFAdd(x[0], x[1]);
  case Kind::Subtract:
    return builder.CreateFSub(x[0], x[1]);
  case Kind::Multiply:
    return builder.CreateFMul(x[0], x[1]);
  case Kind::Divide:
    return builder.CreateFDiv(x[0], x[1]);
  case Kind::Power:
    return call(llvm::Intrinsic::pow);
  case Kind::Minimum:
    return call(llvm::Intrinsic::minimum);
  case Kind::Maximum:
    return call(llvm::Intrinsic::maximum);
  case Kind::SquareRoot:
    return call(llvm::Intrinsic::sqrt);
  case Kind::Log2:
    return call(llvm::Intrinsic::log2);
  case Kind::Floor:
    return call(llvm::Intrinsic::floor);
  case Kind::Ceil:
    return call(llvm::Intrinsic::ceil);
  case Kind::Truncate:
    return call(llvm::Intrinsic::trunc);
  case Kind::RoundToEven:
    return call(llvm::Intrinsic::roundeven);
  }
  llvm_unreachable("no other kind");
}

unsigned Formula::numSteps() const {
  unsigned count = 1;
  for (const Formula &operand : operands)
    count += operand.numSteps();
  return count;
}

bool Formula::operator==(const Formula &other) const {
  return std::tie(kind, operands, size, constant) ==
         std::tie(other.kind, other.operands, other.size, other.constant);
}
