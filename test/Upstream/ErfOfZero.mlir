// RUN: mlir-opt %s --test-math-polynomial-approximation --convert-to-llvm \
// RUN:   | mlir-runner --entry-point-result=f32 | FileCheck %s

// erf(-0) is -0.
// CHECK: {{^}}0.000000e+00
func.func @main() -> f32 {
  %x = arith.constant -0.0 : f32
  %r = func.call @polynomial(%x) : (f32) -> f32
  return %r : f32
}

func.func @polynomial(%x: f32) -> f32 {
  %r = math.erf %x : f32
  return %r : f32
}
