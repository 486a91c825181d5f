// RUN: upraise-compile %s --stages=narrow --cpu=cascadelake | FileCheck %s

// This CPU multiplies unsigned bytes with signed ones, so the left factor is shifted by 128.
// CHECK: tensor<8x16xi8>, tensor<16x32xi8>)
// CHECK-SAME: cpu.roles
// CHECK: arith.extui
// CHECK-NEXT: arith.extsi
// CHECK-NEXT: arith.muli
func.func @main(%x: tensor<8x16xi8>, %w: tensor<16x32xi8> {up.weight}) -> tensor<8x32xi32> {
  %zero = arith.constant dense<0> : tensor<8x32xi32>
  %r = linalg.matmul ins(%x, %w : tensor<8x16xi8>, tensor<16x32xi8>) outs(%zero : tensor<8x32xi32>)
      -> tensor<8x32xi32>
  return %r : tensor<8x32xi32>
}
