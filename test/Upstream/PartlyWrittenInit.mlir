// RUN: mlir-opt %s --one-shot-bufferize | FileCheck %s

// Only the diagonal is written, but nothing is copied into the new buffer.
// CHECK: %[[FRESH:.*]] = memref.alloc
// CHECK-NOT: copy
// CHECK: linalg.generic {{.*}}outs(%[[FRESH]]
func.func @diagonal(%x: tensor<3xf32>, %init: tensor<3x3xf32>) -> tensor<3x3xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i, i)>],
                       iterator_types = ["parallel"]}
      ins(%x : tensor<3xf32>) outs(%init : tensor<3x3xf32>) {
  ^bb0(%a: f32, %old: f32):
    linalg.yield %a : f32
  } -> tensor<3x3xf32>
  return %r : tensor<3x3xf32>
}
