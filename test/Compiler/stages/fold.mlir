// RUN: upraise-compile %s --stages=narrow,fold | FileCheck %s

// The sum starts from the bias, and nothing is left to do after it.
// CHECK: %[[SUM:.*]] = linalg.{{.*}} ins(%arg0, %arg1 
// CHECK-NOT: linalg.generic
// CHECK: return %[[SUM]]
!t = tensor<8x8xf32>
#all = affine_map<(i, j) -> (i, j)>
func.func @main(%x: !t, %w: !t {up.weight}, %bias: tensor<8xf32> {up.weight}) -> !t {
  %empty = tensor.empty() : !t
  %init = arith.constant dense<0.0> : !t
  %y = linalg.matmul ins(%x, %w : !t, !t) outs(%init : !t) -> !t
  %r = linalg.generic {indexing_maps = [#all, affine_map<(i, j) -> (j)>, #all],
                       iterator_types = ["parallel", "parallel"]}
      ins(%y, %bias : !t, tensor<8xf32>) outs(%empty : !t) {
  ^bb0(%a: f32, %b: f32, %unused: f32):
    %sum = arith.addf %a, %b : f32
    linalg.yield %sum : f32
  } -> !t
  return %r : !t
}
