// RUN: not mlir-opt %s --canonicalize 2>&1 | FileCheck %s

// The copy becomes a fill, which loses its cast.
// CHECK: [[@LINE+3]]:8: error: 'linalg.fill' op expected fill value type ('i8') to match
func.func @widen(%x: i8, %narrow: tensor<4xi8>, %wide: tensor<4xi32>) -> tensor<4xi32> {
  %filled = linalg.fill ins(%x : i8) outs(%narrow : tensor<4xi8>) -> tensor<4xi8>
  %r = linalg.copy {cast = #linalg.type_fn<cast_unsigned>}
      ins(%filled : tensor<4xi8>) outs(%wide : tensor<4xi32>) -> tensor<4xi32>
  return %r : tensor<4xi32>
}
