// REQUIRES: mlir-21
// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(tosa-to-linalg))' | FileCheck %s

// -(-128) should be 127, but nothing clamps it.
// CHECK: %[[NEGATED:.*]] = arith.subi %{{.*}}, %in : i8
// CHECK-NEXT: linalg.yield %[[NEGATED]]
func.func @negate(%x: tensor<3xi8>) -> tensor<3xi8> {
  %z = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %r = tosa.negate %x, %z, %z : (tensor<3xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<3xi8>
  return %r : tensor<3xi8>
}
