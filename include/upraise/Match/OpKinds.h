// Tells ops apart in a few instructions, so that a matcher can switch on them.

#ifndef UPRAISE_MATCH_OPKINDS_H
#define UPRAISE_MATCH_OPKINDS_H

#include "mlir/IR/Operation.h"

#include <array>

namespace upraise {

/// Numbers OpTys from 1, by a perfect hash of their TypeIDs. Those are
/// addresses, so the hash is found when the program starts.
template <typename... OpTys>
class OpKinds {
public:
  OpKinds() {
    while (!tryToFill())
      multiplier = multiplier * 6364136223846793005U + 1442695040888963407U;
  }

  /// 0 for any other op, and for null.
  unsigned of(mlir::Operation *op) const { return op ? of(op->getName()) : 0; }
  unsigned of(mlir::OperationName name) const {
    const void *id = name.getTypeID().getAsOpaquePointer();
    unsigned kind = kinds[hash(id)];
    return ids[kind] == id ? kind : 0;
  }

private:
  static constexpr size_t count = sizeof...(OpTys);
  /// With this many places, one multiplier in eight gives no collision.
  static constexpr unsigned bits =
      llvm::ConstantLog2<llvm::NextPowerOf2(count *count / 4 + 8)>();

  size_t hash(const void *id) const {
    return uint64_t(reinterpret_cast<uintptr_t>(id)) * multiplier >>
           (64 - bits);
  }

  bool tryToFill() {
    kinds.fill(0);
    for (unsigned kind = 1; kind <= count; ++kind)
      if (std::exchange(kinds[hash(ids[kind])], kind) != 0)
        return false;
    return true;
  }

  uint64_t multiplier = 0x9E3779B97F4A7C15U;
  std::array<const void *, count + 1> ids{
      nullptr, mlir::TypeID::get<OpTys>().getAsOpaquePointer()...};
  std::array<uint16_t, size_t(1) << bits> kinds;
};

namespace detail {

template <typename OpTy>
using HasName = decltype(OpTy::getOperationName());

/// `isa`, without its test for an unregistered op, whose TypeID fits no class.
template <typename OpTy>
bool isOp(mlir::Operation *op) {
  if constexpr (llvm::is_detected<HasName, OpTy>::value)
    return op && op->getName().getTypeID() == mlir::TypeID::get<OpTy>();
  else
    return llvm::isa_and_present<OpTy>(op);
}

/// Value::getDefiningOp, which is a call into libMLIR, for the usual cases. An
/// op's first results lie just before it, in reverse.
inline mlir::Operation *definingOp(mlir::Value value) {
  using mlir::detail::InlineOpResult;
  using Kind = mlir::detail::ValueImpl::Kind;
  Kind kind = value.getImpl()->getKind();
  if (kind < Kind::OutOfLineOpResult)
    return reinterpret_cast<mlir::Operation *>(
        static_cast<InlineOpResult *>(value.getImpl()) + unsigned(kind) + 1);
  return kind == Kind::BlockArgument ? nullptr : value.getDefiningOp();
}

} // namespace detail
} // namespace upraise

#endif // UPRAISE_MATCH_OPKINDS_H
