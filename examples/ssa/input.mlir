// RUN: build/simplify-opt --simplify %s | FileCheck %s

// CHECK:      %[[MAX:.*]] = arith.maxsi %arg{{[01]}}, %arg{{[01]}}
// CHECK:      %[[SEVEN:.*]] = arith.constant 7
// CHECK-NEXT: %[[LOW:.*]] = arith.andi %[[MAX]], %[[SEVEN]]
// CHECK-NEXT: return %[[LOW]]
func.func @main(%a: i32, %b: i32) -> i32 {
  %sum = arith.addi %a, %b : i32
  %min = arith.minsi %b, %a : i32
  %max = arith.subi %sum, %min : i32
  %eight = arith.constant 8 : i32
  %low = arith.remui %max, %eight : i32
  return %low : i32
}
