// An index as a formula in the axes.

#ifndef UPRAISE_MATCH_DETAIL_FORMULA_H
#define UPRAISE_MATCH_DETAIL_FORMULA_H

#include "upraise/Match/detail/Access.h"

namespace upraise::detail {

/// ((axis + shift) / divisor) % modulus * scale. A modulus of 0 is none.
struct Digit {
  Axis axis;
  int64_t shift = 0, divisor = 1, modulus = 0, scale = 1;

  bool isWholeAxis() const { return divisor == 1 && modulus == 0; }
  auto key() const { return std::tuple(axis, divisor, shift, modulus, scale); }
  bool operator==(const Digit &other) const { return key() == other.key(); }
};

/// An offset plus digits, whose scales are positive.
struct Formula {
  int64_t offset = 0;
  llvm::SmallVector<Digit, 2> digits = {};

  static Formula of(Digit digit) { return {0, {digit}}; }

  /// The digit that is all of this formula, if there is one.
  const Digit *soleDigit() const {
    return offset == 0 && digits.size() == 1 && digits[0].scale == 1
               ? digits.data()
               : nullptr;
  }
  Formula operator+(Formula other) const {
    other.offset += offset;
    other.digits.append(digits);
    return other;
  }
  Formula operator*(int64_t factor) const {
    Formula product{offset * factor, digits};
    for (Digit &digit : product.digits)
      digit.scale *= factor;
    return product;
  }
  bool operator==(const Formula &other) const {
    return offset == other.offset && digits == other.digits;
  }
};

/// The positions offset, offset + stride, ... along an axis.
struct Window {
  Axis axis;
  int64_t offset, size, stride = 1;

  /// One of `count` equal pieces of an axis of `extent`.
  static Window part(Arrangement arrangement, Axis axis, int64_t extent,
                     unsigned number, unsigned count) {
    int64_t size = extent / count;
    return arrangement == Arrangement::Interleave
               ? Window{axis, number, size, count}
               : Window{axis, number * size, size};
  }

  /// Which of its positions stands for each one of the axis.
  Digit place() const {
    return stride > 1 ? Digit{axis, 0, stride}
                      : Digit{axis, (size - offset % size) % size, 1, size};
  }
  /// The position along the axis, given one within the window.
  Formula at(const Digit &place) const {
    return Formula::of(place) * stride + Formula{offset};
  }
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_FORMULA_H
