// RUN: upraise-compile %s --stages=outline-rest | FileCheck %s

// No buffer holds the scalar, so the two ops share a function.
// CHECK: @main
// CHECK-NEXT: %[[R:.*]] = call @general(%arg0)
// CHECK-NEXT: return %[[R]]
// CHECK: func.func private @general
// CHECK-NEXT: tensor.extract
// CHECK-NEXT: tensor.splat
func.func @main(%x: tensor<f32>) -> tensor<4xf32> {
  %element = tensor.extract %x[] : tensor<f32>
  %r = tensor.splat %element : tensor<4xf32>
  return %r : tensor<4xf32>
}
