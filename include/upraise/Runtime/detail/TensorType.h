// The type of an argument or result of a compiled model.

#ifndef UPRAISE_RUNTIME_DETAIL_TENSORTYPE_H
#define UPRAISE_RUNTIME_DETAIL_TENSORTYPE_H

#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

namespace upraise {

struct TensorType {
  /// As MLIR spells it: i1, i8 to i64, ui8 to ui64, f16, bf16, f32, f64,
  /// complex<f32> or complex<f64>.
  std::string element;
  std::vector<int64_t> shape;

  /// Such as 4x8xf32.
  std::string str() const {
    std::string text;
    for (int64_t size : shape)
      text += (size < 0 ? "?" : std::to_string(size)) + "x";
    return text + element;
  }

  /// Of one element, which is padded to whole bytes.
  int64_t elementBytes() const {
    size_t digits = element.find_first_of("0123456789");
    int64_t bits = digits == std::string::npos
                       ? 64
                       : std::strtol(&element[digits], nullptr, 10);
    return (bits + 7) / 8 * (element.back() == '>' ? 2 : 1);
  }

  /// Whether an array of `other` elements will do. A signless integer may be
  /// given as a signed or an unsigned one.
  bool acceptsElement(std::string_view other) const {
    return other == element ||
           (other.substr(0, 1) == "u" && other.substr(1) == element);
  }
};

} // namespace upraise

#endif // UPRAISE_RUNTIME_DETAIL_TENSORTYPE_H
