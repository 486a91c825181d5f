// The guards that Language.td declares.

#ifndef UPRAISE_MATCH_GUARDS_H
#define UPRAISE_MATCH_GUARDS_H

#include "upraise/Match/Access.h"
#include "upraise/Match/Constant.h"

namespace upraise::guards {

template <typename View, typename Term>
bool isConstant(View &view, const Term &term) {
  return constantOf(view, term).has_value();
}

template <typename View, typename Term>
bool isNonzeroNumber(View &view, const Term &term) {
  std::optional<Constant> constant = constantOf(view, term);
  const auto *real =
      constant ? std::get_if<llvm::APFloat>(&*constant) : nullptr;
  return real && !real->isZero() && !real->isNaN();
}

template <typename View, typename Term>
bool isF32(View &, const Term &term) {
  return term.type().isF32();
}

template <typename View, typename Term>
bool sameType(View &, const Term &a, const Term &b) {
  return a.type() == b.type();
}

template <typename View, typename Term>
bool isWiderBy(View &, int64_t bits, const Term &wide, const Term &narrow) {
  return wide.type().isIntOrFloat() && narrow.type().isIntOrFloat() &&
         wide.type().getIntOrFloatBitWidth() >=
             narrow.type().getIntOrFloatBitWidth() + bits;
}

template <typename View, typename Term>
bool holdsIntegersOf(View &, const Term &real, const Term &integer) {
  auto type = llvm::dyn_cast<mlir::FloatType>(real.type());
  return type && integer.type().isInteger() &&
         type.getFPMantissaWidth() >= integer.type().getIntOrFloatBitWidth();
}

template <typename View, typename Term>
bool variesOnlyAlong(View &view, const Term &term, AxisSet axes) {
  return (view.axesOf(term) - axes).empty();
}

template <typename View, typename Term>
bool isOnlyUsedBy(View &, const Term &producer, const Term &consumer) {
  mlir::Value value = producer.element().value;
  return llvm::all_of(value.getUsers(), [&](mlir::Operation *user) {
    return user == consumer.op;
  });
}

} // namespace upraise::guards

#endif // UPRAISE_MATCH_GUARDS_H
