// Makes attributes and constants of one type from numbers of another.

#ifndef UPRAISE_MATCH_DETAIL_NUMBERS_H
#define UPRAISE_MATCH_DETAIL_NUMBERS_H

#include "upraise/Match/Constant.h"

#include "mlir/IR/Builders.h"

namespace upraise::detail {

/// `constant` in `type`. An integer has to fit, and a float stays a float.
inline std::optional<Constant> convertTo(const Constant &constant,
                                         mlir::Type type) {
  if (const auto *integer = std::get_if<llvm::APInt>(&constant)) {
    std::optional<int64_t> value = integer->trySExtValue();
    return value ? Literal::integer(*value).as(type) : std::nullopt;
  }
  const auto &real = std::get<llvm::APFloat>(constant);
  if (const llvm::fltSemantics *to = semanticsOf(type);
      to && canRound(real, *to))
    return roundTo(real, *to);
  return std::nullopt;
}

/// The element type of a format such as "f32", "ui8", "array<i64>" or "[i32]".
inline mlir::Type elementOfFormat(llvm::StringRef format,
                                  mlir::MLIRContext *context) {
  mlir::Builder builder(context);
  format.consume_front("array<");
  format = format.trim("[]>");
  for (auto [name, type] :
       {std::pair<llvm::StringRef, mlir::Type>("index", builder.getIndexType()),
        {"f16", builder.getF16Type()},
        {"bf16", builder.getBF16Type()},
        {"f32", builder.getF32Type()},
        {"f64", builder.getF64Type()}})
    if (format == name)
      return type;
  auto signedness = format.consume_front("s")   ? mlir::IntegerType::Signed
                    : format.consume_front("u") ? mlir::IntegerType::Unsigned
                                                : mlir::IntegerType::Signless;
  unsigned width = 0;
  if (!format.consume_front("i") || format.getAsInteger(10, width))
    return builder.getNoneType();
  return mlir::IntegerType::get(context, width, signedness);
}

inline bool isListFormat(llvm::StringRef format) {
  return format.starts_with("[") || format.starts_with("array<");
}

/// `elements` have the element type of `format`.
inline mlir::Attribute inFormat(llvm::StringRef format,
                                llvm::ArrayRef<mlir::Attribute> elements,
                                mlir::MLIRContext *context) {
  if (format.starts_with("["))
    return mlir::ArrayAttr::get(context, elements);
  if (!format.starts_with("array<"))
    return elements.front();
  auto values = llvm::map_to_vector(elements, [](mlir::Attribute each) {
    return llvm::cast<mlir::IntegerAttr>(each).getInt();
  });
  if (format == "array<i64>")
    return mlir::DenseI64ArrayAttr::get(context, values);
  return mlir::DenseI32ArrayAttr::get(context,
                                      llvm::to_vector_of<int32_t>(values));
}

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_NUMBERS_H
