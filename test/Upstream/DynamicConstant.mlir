// RUN: mlir-opt %s --canonicalize | FileCheck %s

// x ^ x is folded to a constant, which has lost the size of x.
// CHECK: arith.constant dense<0> : tensor<?xi32>
func.func @zero(%x: tensor<?xi32>) -> tensor<?xi32> {
  %r = arith.xori %x, %x : tensor<?xi32>
  return %r : tensor<?xi32>
}
