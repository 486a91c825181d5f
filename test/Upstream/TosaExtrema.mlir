// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(tosa-to-linalg))' | FileCheck %s

// The maximum starts from the lowest finite float, so that of -inf is finite.
// CHECK: arith.constant -3.40282347E+38
func.func @maximum(%x: tensor<3xf32>) -> tensor<1xf32> {
  %r = tosa.reduce_max %x {axis = 0 : i32} : (tensor<3xf32>) -> tensor<1xf32>
  return %r : tensor<1xf32>
}
