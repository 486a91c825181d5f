// RUN: upraise-opt %s --transform-preload-library=transform-library-paths=%S/../Inputs/script.mlir --transform-interpreter | FileCheck %s
// RUN: mlir-opt %s --load-dialect-plugin=%plugin --transform-preload-library=transform-library-paths=%S/../Inputs/script.mlir --transform-interpreter | FileCheck %s

// CHECK-LABEL: func.func @raised
// CHECK-NEXT: up.relu propagate_nan %arg0 : tensor<4xf32>
func.func @raised(%x: tensor<4xf32>) -> tensor<4xf32> attributes {raise} {
  %zero = arith.constant dense<0.0> : tensor<4xf32>
  %r = linalg.max ins(%x, %zero : tensor<4xf32>, tensor<4xf32>) outs(%zero : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: func.func @expanded
// CHECK: linalg.generic
// CHECK: arith.maxsi
func.func @expanded(%x: tensor<4xi8>) -> tensor<4xi8> attributes {expand} {
  %r = up.relu signed %x : tensor<4xi8>
  return %r : tensor<4xi8>
}
