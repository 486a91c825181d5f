// The formulas of derived indices. A slice adds an offset and a stride, and a
// reshape takes quotients and remainders.

#ifndef UPRAISE_MATCH_DETAIL_INDICES_H
#define UPRAISE_MATCH_DETAIL_INDICES_H

#include "upraise/Match/detail/Formula.h"
#include "upraise/Match/detail/Frame.h"

namespace upraise::detail {

/// The formula of each derived index, in order.
using Formulas = llvm::SmallVector<Formula, 0>;

/// Computes with indices. A function returns nothing where the answer has no
/// formula, or depends on a dynamic size. The view then stops.
class Indices {
public:
  static constexpr int64_t unknown = mlir::ShapedType::kDynamic;

  Indices(const Frame &frame, Formulas &table) : frame(frame), table(table) {}

  int64_t sizeOf(Axis axis) const {
    Extents extents = frame.extentsOf(axis);
    return extents.empty() ? unknown : extents.front().constant;
  }

  AxisSet axesIn(Axis index) const {
    if (!Access::isDerived(index))
      return Access::axesIn(index);
    AxisSet axes;
    for (const Digit &digit : table[index - Access::firstDerived].digits)
      axes.insert(digit.axis);
    return axes;
  }
  AxisSet axesOf(const Access &access) const {
    AxisSet axes;
    for (Axis index : access.all())
      axes = axes | axesIn(index);
    return axes;
  }

  std::optional<Formula> formulaOf(Axis index) const {
    if (Access::isDerived(index))
      return table[index - Access::firstDerived];
    Formula formula;
    for (Axis axis : Access::axesIn(index).list()) {
      if (!formula.digits.empty()) {
        int64_t size = sizeOf(axis);
        if (size <= 0)
          return std::nullopt;
        formula = formula * size;
      }
      formula.digits.push_back({axis});
    }
    return formula;
  }

  /// `formula` as an index into a dimension of `size`. For a dynamic size,
  /// `isOnto` says whether it reaches the whole dimension.
  std::optional<Axis> indexOf(Formula formula, int64_t size,
                              bool isOnto = false) const {
    normalize(formula);
    if (size == 1 || formula == Formula())
      return Access::zero;
    if (size == unknown ? isOnto : greatest(formula) == size - 1)
      if (std::optional<Axis> plain = asWholeAxes(formula))
        return plain;
    size_t place = llvm::find(table, formula) - table.begin();
    if (place >= Access::endOfDerived - Access::firstDerived)
      return std::nullopt;
    if (place == table.size())
      table.push_back(formula);
    return Access::firstDerived + place;
  }

  std::optional<int64_t> greatest(const Formula &formula) const {
    int64_t total = formula.offset;
    for (const Digit &digit : formula.digits) {
      int64_t count = countOf(digit), most = 0;
      if (count <= 0 || llvm::MulOverflow(count - 1, digit.scale, most) ||
          llvm::AddOverflow(total, most, total))
        return std::nullopt;
    }
    return total;
  }

  bool staysBelow(const Formula &formula, int64_t size) const {
    return formula.offset >= 0 && greatest(formula).value_or(size) < size;
  }

  struct Division {
    Formula quotient, remainder;
  };
  std::optional<Division> divide(Formula formula, int64_t by) const {
    if (by <= 0 || formula.offset < 0)
      return std::nullopt;
    normalize(formula);
    Division parts{{formula.offset / by}, {formula.offset % by}};
    for (Digit digit : formula.digits) {
      int64_t count = countOf(digit), steps = by / digit.scale;
      if (digit.scale % by == 0) {
        digit.scale /= by;
        parts.quotient.digits.push_back(digit);
        continue;
      }
      if (count <= 0)
        return std::nullopt;
      if (count > steps && by % digit.scale == 0 &&
          digit.modulus % steps == 0) {
        parts.quotient.digits.push_back({digit.axis, digit.shift,
                                         digit.divisor * steps,
                                         digit.modulus / steps});
        digit.modulus = steps;
      }
      parts.remainder.digits.push_back(digit);
    }
    return staysBelow(parts.remainder, by) ? std::optional(parts)
                                           : std::nullopt;
  }

  /// `formula`, with `value` in the place of `axis`.
  std::optional<Formula> substitute(const Formula &formula, Axis axis,
                                    const Formula &value) const {
    Formula result{formula.offset};
    for (const Digit &digit : formula.digits) {
      if (digit.axis != axis) {
        result.digits.push_back(digit);
        continue;
      }
      auto parts = divide(value + Formula{digit.shift}, digit.divisor);
      if (parts && digit.modulus != 0)
        parts = divide(parts->quotient, digit.modulus);
      if (!parts)
        return std::nullopt;
      result =
          result + (digit.modulus != 0 ? parts->remainder : parts->quotient) *
                       digit.scale;
    }
    return result;
  }

  /// `a` combined with `b` by an affine op. Only a sum takes two that vary.
  std::optional<Formula> combine(mlir::AffineExprKind kind, const Formula &a,
                                 const Formula &b) const {
    using Kind = mlir::AffineExprKind;
    if (!isSmall(a) || !isSmall(b))
      return std::nullopt;
    if (kind == Kind::Add)
      return a + b;
    if (kind == Kind::Mul && a.digits.empty() && !b.digits.empty())
      return combine(kind, b, a);
    if (!b.digits.empty() || b.offset <= 0 || kind == Kind::CeilDiv)
      return std::nullopt;
    if (kind == Kind::Mul)
      return a * b.offset;
    std::optional<Division> parts = divide(a, b.offset);
    if (!parts)
      return std::nullopt;
    return kind == Kind::Mod ? parts->remainder : parts->quotient;
  }

  /// What `index` is in the iteration `loops`.
  std::optional<Formula> evaluate(mlir::AffineExpr index,
                                  const Access &loops) const {
    if (auto dim = llvm::dyn_cast<mlir::AffineDimExpr>(index))
      return formulaOf(loops[dim.getPosition()]);
    if (auto constant = llvm::dyn_cast<mlir::AffineConstantExpr>(index))
      return Formula{constant.getValue()};
    auto binary = llvm::dyn_cast<mlir::AffineBinaryOpExpr>(index);
    auto a = binary ? evaluate(binary.getLHS(), loops) : std::nullopt;
    auto b = a ? evaluate(binary.getRHS(), loops) : std::nullopt;
    return a && b ? combine(index.getKind(), *a, *b) : std::nullopt;
  }

  /// `access`, which has no merged axes, as a map from `loops`. An axis that is
  /// not among them stays at zero.
  mlir::AffineMap mapOf(const Access &access, llvm::ArrayRef<Axis> loops,
                        mlir::MLIRContext *context) const {
    auto along = [&](Axis axis) {
      size_t loop = llvm::find(loops, axis) - loops.begin();
      return loop < loops.size() ? getAffineDimExpr(loop, context)
                                 : getAffineConstantExpr(0, context);
    };
    auto spell = [&](Axis index) {
      // Each step of a formula takes the context's lock.
      if (!Access::isDerived(index) && !Access::isMerged(index))
        return along(index);
      Formula formula = formulaOf(index).value();
      mlir::AffineExpr sum = getAffineConstantExpr(formula.offset, context);
      for (const Digit &digit : formula.digits) {
        mlir::AffineExpr value =
            (along(digit.axis) + digit.shift).floorDiv(digit.divisor);
        sum =
            sum + (digit.modulus ? value % digit.modulus : value) * digit.scale;
      }
      return sum;
    };
    return mlir::AffineMap::get(
        loops.size(), 0, llvm::map_to_vector(access.all(), spell), context);
  }

  /// The number of values that `digit` takes, or more.
  int64_t countOf(const Digit &digit) const {
    if (digit.modulus != 0)
      return digit.modulus;
    int64_t size = sizeOf(digit.axis);
    return size <= 0 ? size : (size - 1 + digit.shift) / digit.divisor + 1;
  }

  /// Gives equal indices equal formulas, as far as that is simple.
  void normalize(Formula &formula) const {
    auto &digits = formula.digits;
    llvm::sort(digits, [](const Digit &a, const Digit &b) {
      return a.key() < b.key();
    });
    for (Digit *low = digits.begin(); low != digits.end();) {
      Digit *high = low + 1;
      if (high == digits.end() || !continues(*low, *high)) {
        ++low;
        continue;
      }
      low->modulus *= high->modulus;
      digits.erase(high);
    }
    for (Digit &digit : digits) {
      if (digit.modulus != 0)
        digit.shift %= digit.divisor * digit.modulus;
      int64_t unwrapped = countOf({digit.axis, digit.shift, digit.divisor});
      if (unwrapped > 0 && unwrapped <= digit.modulus)
        digit.modulus = 0;
      if (digit.modulus != 0)
        continue;
      formula.offset += digit.shift / digit.divisor * digit.scale;
      digit.shift %= digit.divisor;
    }
    llvm::erase_if(digits,
                   [&](const Digit &digit) { return countOf(digit) == 1; });
  }

  const Frame &frame;

private:
  /// No product of two such overflows.
  static bool isSmall(const Formula &formula) {
    return llvm::isInt<31>(formula.offset) &&
           llvm::all_of(formula.digits, [](const Digit &digit) {
             return llvm::isInt<31>(digit.scale);
           });
  }

  static bool continues(const Digit &low, const Digit &high) {
    return low.axis == high.axis && low.shift == high.shift &&
           low.divisor * low.modulus == high.divisor &&
           low.scale * low.modulus == high.scale;
  }

  std::optional<Axis> asWholeAxes(const Formula &formula) const {
    AxisSet axes;
    for (const Digit &digit : formula.digits)
      axes.insert(digit.axis);
    std::optional<Axis> index = Access::merge(axes);
    return index && formulaOf(*index) == formula ? index : std::nullopt;
  }

  Formulas &table;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_INDICES_H
