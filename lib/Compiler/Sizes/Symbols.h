// The numbers that only a call fixes, such as the batch size. Each size in a
// program is a polynomial in them.

#ifndef UPRAISE_LIB_COMPILER_SIZES_SYMBOLS_H
#define UPRAISE_LIB_COMPILER_SIZES_SYMBOLS_H

#include "Sizes/Formula.h"

#include "llvm/ADT/ArrayRef.h"

#include <string>
#include <vector>

namespace upraise::compiler {

/// A variable below this is a symbol. Those of loops come after.
constexpr unsigned maxSymbols = 1 << 20;
/// Offsets into an arena stay far from overflow below this.
constexpr int64_t maxGivenSize = (int64_t(1) << 31) - 1;

class Symbols {
public:
  struct Range {
    long double low, high;

    bool operator==(const Range &other) const {
      return low == other.low && high == other.high;
    }
  };

  struct Symbol {
    enum class Kind {
      /// The size of an input.
      Given,
      /// operands[0] / operands[1], rounded down.
      Quotient,
      /// operands[0] >= 0 ? operands[1] : operands[2]
      Choice,
      /// `formula` without its fraction, or 0 if that is negative.
      Computed
    };
    Kind kind;
    Sizes operands;
    /// Subtracted from the above, so that the symbol is never negative.
    int64_t bias;
    Range range;
    /// Its value in a typical call, for which kernels are tuned.
    int64_t typical;
    std::optional<Formula> formula = {};
    /// For a given size, what errors call it.
    std::string name = {};
  };

  Symbols() = default;
  explicit Symbols(std::vector<Symbol> symbols) : symbols(std::move(symbols)) {}

  Poly addGiven(std::string name, int64_t low, int64_t high, int64_t typical);
  /// `divisor` is positive.
  Poly quotient(const Poly &dividend, const Poly &divisor);
  Poly choice(const Poly &test, const Poly &ifNonNegative, const Poly &other);
  /// Rounded towards zero.
  Poly wholePart(const Formula &formula);

  Range rangeOf(const Poly &size) const;
  /// False if that is not known.
  bool isNonNegative(const Poly &size) const;
  int64_t typical(const Poly &size) const;

  llvm::ArrayRef<Symbol> all() const { return symbols; }

private:
  /// Works out the bias of `symbol`, which comes with none.
  Poly derive(Symbol symbol);

  std::vector<Symbol> symbols;
};

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_SIZES_SYMBOLS_H
