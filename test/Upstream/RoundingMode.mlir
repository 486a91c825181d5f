// RUN: mlir-opt %s --convert-to-llvm | mlir-runner --entry-point-result=f32 | FileCheck %s

// Rounded upward, 2^24 + 0.5 is 2 above 2^24.
// CHECK: 0.000000e+00
func.func @main() -> f32 {
  %x = arith.constant 16777216.5 : f64
  %rounded = func.call @roundUp(%x) : (f64) -> f32
  %base = arith.constant 16777216.0 : f32
  %excess = arith.subf %rounded, %base : f32
  return %excess : f32
}

func.func @roundUp(%x: f64) -> f32 {
  %r = arith.truncf %x upward : f64 to f32
  return %r : f32
}
