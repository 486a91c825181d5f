// RUN: mlir-opt %s --convert-math-to-llvm | FileCheck %s

// Adding or subtracting one loses all digits of a small x.
// CHECK-LABEL: @expm1
// CHECK: llvm.intr.exp(
// CHECK-NEXT: llvm.fsub
func.func @expm1(%x: f32) -> f32 {
  %r = math.expm1 %x : f32
  return %r : f32
}

// CHECK-LABEL: @log1p
// CHECK: llvm.fadd
// CHECK-NEXT: llvm.intr.log(
func.func @log1p(%x: f32) -> f32 {
  %r = math.log1p %x : f32
  return %r : f32
}
