// RUN: mlir-opt %s --one-shot-bufferize=allow-return-allocs-from-loops --cse | FileCheck %s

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

// The second trip writes to %b with %a.
// CHECK-LABEL: func @twice
// CHECK: scf.yield %[[NEW:[^,]*]], %[[NEW]] :
func.func @twice(%x: tensor<1xi32>, %y: tensor<1xi32>, %v: i32, %i: index, %n: index) -> tensor<1xi32> {
  %r:2 = scf.for %j = %i to %n step %n iter_args(%a = %x, %b = %y) -> (tensor<1xi32>, tensor<1xi32>) {
    %c = tensor.insert %v into %a[%i] : tensor<1xi32>
    %p = tensor.extract %b[%j] : tensor<1xi32>
    %q = tensor.extract %c[%j] : tensor<1xi32>
    %sum = arith.addi %p, %q : i32
    %d = tensor.from_elements %sum : tensor<1xi32>
    scf.yield %d, %d : tensor<1xi32>, tensor<1xi32>
  }
  return %r#0 : tensor<1xi32>
}
