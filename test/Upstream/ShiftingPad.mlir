// RUN: mlir-opt %s --canonicalize | FileCheck %s

// This moves the elements up by one, but is folded away.
// CHECK-LABEL: @shift
// CHECK-NEXT: return %arg0
func.func @shift(%x: tensor<4xi32>, %fill: i32) -> tensor<4xi32> {
  %r = tensor.pad %x low[1] high[-1] {
  ^bb0(%i: index):
    tensor.yield %fill : i32
  } : tensor<4xi32> to tensor<4xi32>
  return %r : tensor<4xi32>
}
