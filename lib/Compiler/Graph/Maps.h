// Builds elementwise generics, for the hooks of the back end's rules.

#ifndef UPRAISE_LIB_COMPILER_GRAPH_MAPS_H
#define UPRAISE_LIB_COMPILER_GRAPH_MAPS_H

#include "IR/Sizes.h"

namespace upraise::compiler {

/// A tensor or a scalar, and the way from some loops to its element.
struct Indexed {
  mlir::Value value;
  mlir::AffineMap map;

  /// All of a tensor, with a loop for each dimension.
  static Indexed whole(mlir::Value tensor);
  explicit operator bool() const { return bool(value); }
  /// For the loops that `inner` leads from.
  Indexed after(mlir::AffineMap inner) const {
    return value ? Indexed{value, map.compose(inner)} : *this;
  }
};

/// What a hook builds with. The root of its rule is about to be replaced.
class MapBuilder : public mlir::ImplicitLocOpBuilder {
public:
  using Body = llvm::function_ref<mlir::Value(mlir::ValueRange elements)>;

  MapBuilder(mlir::OpBuilder &builder, mlir::Location loc)
      : ImplicitLocOpBuilder(loc, builder),
        root(&*builder.getInsertionPoint()) {}

  /// `body` gets an element of each input, and then one of `output`. The loops
  /// that `output` lacks are reductions.
  mlir::linalg::GenericOp generic(llvm::ArrayRef<Indexed> inputs,
                                  const Indexed &output, Body body);
  /// A generic whose loops are the dimensions of its result.
  mlir::Value map(const Sizes &sizes, mlir::Type element,
                  llvm::ArrayRef<Indexed> inputs, Body body);
  /// The same without the loops along which no input varies.
  Indexed compactMap(const Sizes &extents, mlir::Type element,
                     llvm::ArrayRef<Indexed> inputs, Body body);
  mlir::Value zeros(const Sizes &sizes, mlir::Type element);
  /// A generic that adds `term` to `init`.
  mlir::linalg::GenericOp sum(llvm::ArrayRef<Indexed> inputs,
                              const Indexed &init, Body term);

  mlir::Operation *root;
};

/// The scalar `x` in a type that is no narrower.
mlir::Value convert(MapBuilder &builder, mlir::Value x, bool isUnsigned,
                    mlir::Type type);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_GRAPH_MAPS_H
