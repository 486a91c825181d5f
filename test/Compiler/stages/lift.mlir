// RUN: upraise-compile %s --stages=lift | FileCheck %s

// An argument that is written becomes a result.
// CHECK: @main(%arg0: tensor<4xf32>, %arg1: f32) -> tensor<4xf32>
// CHECK: %[[FILLED:.*]] = linalg.fill ins(%arg1 : f32) outs(%arg0 : tensor<4xf32>)
// CHECK-NEXT: return %[[FILLED]]
func.func @main(%x: memref<4xf32>, %value: f32) {
  linalg.fill ins(%value : f32) outs(%x : memref<4xf32>)
  return
}
