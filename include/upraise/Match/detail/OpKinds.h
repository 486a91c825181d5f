// Tells ops apart in a few instructions, so that a matcher can switch on them.

#ifndef UPRAISE_MATCH_DETAIL_OPKINDS_H
#define UPRAISE_MATCH_DETAIL_OPKINDS_H

#include "mlir/IR/Operation.h"
#include "llvm/ADT/bit.h"

#include <array>

namespace upraise {

/// Numbers OpTys from 0, by a perfect hash of their TypeIDs. Those are
/// addresses, so the hash is found when the program starts.
template <typename... OpTys>
class OpKinds {
public:
  OpKinds() {
    while (!tryToFill())
      multiplier = multiplier * 6364136223846793005U + 1442695040888963407U;
  }

  /// Any other op, and null, get some greater number. A switch has to test its
  /// range anyway.
  uint64_t of(mlir::Operation *op) const {
    return op ? of(op->getName()) : count;
  }
  uint64_t of(mlir::OperationName name) const {
    uint64_t id = addressOf(name.getTypeID());
    return llvm::rotl(entries[hash(id)] ^ id, kindBits);
  }
  bool contains(mlir::OperationName name) const { return of(name) < count; }

private:
  static constexpr size_t count = sizeof...(OpTys);
  /// With this many places, one multiplier in eight gives no collision.
  static constexpr unsigned bits =
      __builtin_ctzll(llvm::NextPowerOf2(count * count / 4 + 8));
  static constexpr int kindBits =
      __builtin_ctzll(llvm::NextPowerOf2(count + 1));

  static uint64_t addressOf(mlir::TypeID id) {
    return reinterpret_cast<uintptr_t>(id.getAsOpaquePointer());
  }
  size_t hash(uint64_t id) const { return id * multiplier >> (64 - bits); }

  bool tryToFill() {
    entries.fill(0);
    uint64_t kind = 0;
    for (uint64_t id :
         std::array<uint64_t, count>{addressOf(mlir::TypeID::get<OpTys>())...})
      if (std::exchange(entries[hash(id)], id ^ llvm::rotr(kind++, kindBits)) !=
          0)
        return false;
    return true;
  }

  uint64_t multiplier = 0x9E3779B97F4A7C15U;
  /// An id, with its number in the top bits. No two ids differ in those alone.
  std::array<uint64_t, size_t(1) << bits> entries;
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

template <typename... OpTys>
bool isOneOf(mlir::OperationName name) {
  return ((name.getTypeID() == mlir::TypeID::get<OpTys>()) || ...);
}

/// Value::getDefiningOp, without a call into libMLIR, which a compiler could
/// not drop where only the value is used. An op's results lie just before it,
/// in reverse, which test/Match/ElementViewTest.cpp checks.
inline mlir::Operation *definingOp(mlir::Value value) {
  using mlir::detail::InlineOpResult;
  using mlir::detail::OutOfLineOpResult;
  using Kind = mlir::detail::ValueImpl::Kind;
  mlir::detail::ValueImpl *impl = value.getImpl();
  Kind kind = impl->getKind();
  void *first = impl;
  auto number = unsigned(kind);
  if (LLVM_UNLIKELY(kind >= Kind::OutOfLineOpResult)) {
    if (LLVM_LIKELY(kind == Kind::BlockArgument))
      return nullptr;
    auto *late = static_cast<OutOfLineOpResult *>(impl);
    first = late + late->outOfLineIndex + 1;
    number = OutOfLineOpResult::getMaxInlineResults() - 1;
  }
  return reinterpret_cast<mlir::Operation *>(
      static_cast<InlineOpResult *>(first) + number + 1);
}

} // namespace detail
} // namespace upraise

#endif // UPRAISE_MATCH_DETAIL_OPKINDS_H
