// With i32 this takes no time. With index it crashes, or runs until it is stopped.
// RUN: sed 's/index>/i32>/g' %s | mlir-opt --transform-interpreter | FileCheck %s
// RUN: not --crash sh -c 'ulimit -t 1; exec mlir-opt %s --transform-interpreter'

// CHECK: arith.constant -2147483648 : i32

func.func @maximum(%x: tensor<8xindex>, %init: tensor<index>) -> tensor<index> {
  %r = linalg.reduce { arith.maxsi } ins(%x : tensor<8xindex>) outs(%init : tensor<index>) dimensions = [0]
  return %r : tensor<index>
}

// Splitting a reduction asks for its neutral element.
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %op = transform.structured.match ops{["linalg.reduce"]} in %root : (!transform.any_op) -> !transform.any_op
    %parts:4 = transform.structured.split_reduction %op {split_factor = 4}
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}
