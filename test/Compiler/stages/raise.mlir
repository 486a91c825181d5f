// RUN: upraise-compile %s --stages=raise | FileCheck %s

// CHECK: %[[R:.*]] = up.relu propagate_nan %arg0
// CHECK-NEXT: return %[[R]]
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %zero = arith.constant dense<0.0> : tensor<4xf32>
  %r = arith.maximumf %x, %zero : tensor<4xf32>
  return %r : tensor<4xf32>
}
