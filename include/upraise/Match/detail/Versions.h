// All that differs between the versions of MLIR that Upraise supports. No other
// file asks for the version.

#ifndef UPRAISE_MATCH_DETAIL_VERSIONS_H
#define UPRAISE_MATCH_DETAIL_VERSIONS_H

#include "mlir/IR/Location.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Config/llvm-config.h"

#if LLVM_VERSION_MAJOR < 21
#error "Upraise needs MLIR 21 or later"
#endif

#if LLVM_VERSION_MAJOR >= 22

#include "mlir/IR/Remarks.h"

#define UPRAISE_SOURCE_MGR_HAS_FILE_SYSTEM 1
#define UPRAISE_CONVERSION_HAS_FOLDING_MODE 1

namespace upraise {

namespace remark = mlir::remark;

namespace versions {

template <typename Function>
auto atScopeExit(Function function) {
  return llvm::scope_exit(std::move(function));
}

} // namespace versions
} // namespace upraise

#else

#define UPRAISE_SOURCE_MGR_HAS_FILE_SYSTEM 0
#define UPRAISE_CONVERSION_HAS_FOLDING_MODE 0

namespace upraise {

/// MLIR 21 has no remarks, so nobody can listen to these.
namespace remark {

struct RemarkOpts {
  static RemarkOpts name(llvm::StringRef) { return {}; }
  RemarkOpts category(llvm::StringRef) const { return {}; }
};

struct Unheard {
  Unheard operator<<(Unheard) const { return {}; }
  explicit operator bool() const { return false; }
};

inline Unheard passed(mlir::Location, RemarkOpts) { return {}; }
inline Unheard missed(mlir::Location, RemarkOpts) { return {}; }
template <typename... Parts>
Unheard reason(const char *, const Parts &...) {
  return {};
}
template <typename Number>
Unheard metric(llvm::StringRef, const Number &) {
  return {};
}

} // namespace remark

namespace versions {

template <typename Function>
auto atScopeExit(Function function) {
  return llvm::make_scope_exit(std::move(function));
}

} // namespace versions
} // namespace upraise

#endif

namespace upraise::versions {

/// TOSA's enums are strings in 21.
inline llvm::StringRef nameOfCase(llvm::StringRef name) { return name; }
template <typename Enum>
llvm::StringRef nameOfCase(Enum value) {
  return stringifyEnum(value);
}

/// `llvm::sum_of` is new in 22.
template <typename Range>
auto sumOf(const Range &numbers) {
  std::decay_t<decltype(*std::begin(numbers))> sum = 0;
  for (auto number : numbers)
    sum += number;
  return sum;
}

} // namespace upraise::versions

#endif // UPRAISE_MATCH_DETAIL_VERSIONS_H
