// The README's example.

// RUN: upraise-opt %s --up-raise | FileCheck %s

// CHECK-NOT: arith
// CHECK: %0 = up.gelu erf %arg0 : f32
// CHECK-NEXT: return %0
func.func @gelu(%arg0: f32) -> f32 {
  %half = arith.constant 0.5 : f32
  %one = arith.constant 1.0 : f32
  %sqrt2 = arith.constant 1.41421356 : f32
  %a = arith.divf %arg0, %sqrt2 : f32
  %b = math.erf %a : f32
  %c = arith.addf %b, %one : f32
  %d = arith.mulf %c, %arg0 : f32
  %0 = arith.mulf %half, %d : f32
  return %0 : f32
}
