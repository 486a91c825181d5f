// RUN: mlir-opt %s --one-shot-bufferize=allow-return-allocs-from-loops | FileCheck %s

// The second trip writes to %kept.
// CHECK-LABEL: func @main
// CHECK: %[[KEPT:.*]] = bufferization.to_buffer %arg1
// CHECK: scf.while
// CHECK: memref.store
// CHECK: } do {
// CHECK-NOT: memref.copy
// CHECK: scf.yield %[[KEPT]]
func.func @main(%x: tensor<4xi32>, %kept: tensor<4xi32>, %v: i32, %i: index, %p: i1) -> tensor<4xi32> {
  %r = scf.while (%a = %x) : (tensor<4xi32>) -> tensor<4xi32> {
    %b = tensor.insert %v into %a[%i] : tensor<4xi32>
    scf.condition(%p) %b : tensor<4xi32>
  } do {
  ^bb0(%unused: tensor<4xi32>):
    scf.yield %kept : tensor<4xi32>
  }
  return %r : tensor<4xi32>
}
