// RUN: mlir-opt %s --one-shot-bufferize | FileCheck %s

// The body reads the init, but gets a new buffer into which nothing was copied.
// CHECK: %[[FRESH:.*]] = memref.alloc
// CHECK-NOT: copy
// CHECK: linalg.map {{.*}}outs(%[[FRESH]]
func.func @add(%x: tensor<5xi32>, %init: tensor<5xi32>) -> tensor<5xi32> {
  %r = linalg.map ins(%x : tensor<5xi32>) outs(%init : tensor<5xi32>) (%a: i32, %old: i32) {
    %sum = arith.addi %a, %old : i32
    linalg.yield %sum : i32
  }
  return %r : tensor<5xi32>
}
