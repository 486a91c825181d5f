// RUN: upraise-compile %s --stages=lower | FileCheck %s

// A softmax has a kernel, and a relu has none.
// CHECK: up.group
// CHECK: up.softmax
// CHECK: up.yield
// CHECK-NOT: up.relu
// CHECK: linalg.generic
// CHECK-NOT: up.relu
func.func @main(%x: tensor<4x8xf32>) -> tensor<4x8xf32> {
  %s = up.softmax %x along [1] : tensor<4x8xf32>
  %r = up.relu propagate_nan %s : tensor<4x8xf32>
  return %r : tensor<4x8xf32>
}
