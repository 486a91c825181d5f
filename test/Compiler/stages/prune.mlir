// RUN: upraise-compile %s --stages=narrow,prune | FileCheck %s

// Only row 5 of the first product is read. Of the second, two rows are.
// CHECK: %[[ROW:.*]] = tensor.extract_slice %arg0[5, 0] [1, 8]
// CHECK: %[[ONE:.*]] = linalg.{{.*}} ins(%[[ROW]], %arg1 : tensor<1x8xf32>,
// CHECK: linalg.{{.*}} ins(%arg1, %arg0 : tensor<8x8xf32>,
// CHECK: return %[[ONE]],
!t = tensor<8x8xf32>
!row = tensor<1x8xf32>
func.func @main(%x: !t, %w: !t) -> (!row, !row, !row) {
  %init = arith.constant dense<0.0> : !t
  %y = linalg.matmul ins(%x, %w : !t, !t) outs(%init : !t) -> !t
  %z = linalg.matmul ins(%w, %x : !t, !t) outs(%init : !t) -> !t
  %a = tensor.extract_slice %y[5, 0] [1, 8] [1, 1] : !t to !row
  %b = tensor.extract_slice %z[5, 0] [1, 8] [1, 1] : !t to !row
  %c = tensor.extract_slice %z[6, 0] [1, 8] [1, 1] : !t to !row
  return %a, %b, %c : !row, !row, !row
}
