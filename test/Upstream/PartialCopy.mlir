// RUN: mlir-opt %s --canonicalize | FileCheck %s

// This copies the first row, but is taken for a copy of all.
// CHECK-LABEL: @row
// CHECK-NEXT: return %arg0
#first = affine_map<(i) -> (0, i)>
func.func @row(%x: tensor<2x3xf32>, %init: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %r = linalg.generic {indexing_maps = [#first, #first], iterator_types = ["parallel"]}
      ins(%x : tensor<2x3xf32>) outs(%init : tensor<2x3xf32>) {
  ^bb0(%a: f32, %old: f32):
    linalg.yield %a : f32
  } -> tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}
