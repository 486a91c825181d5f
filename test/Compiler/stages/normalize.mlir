// RUN: upraise-compile %s --stages=normalize | FileCheck %s

// CHECK-NOT: @negate
// CHECK: func.func @main
// CHECK: cpu.expect %arg1, %arg2, "the sizes differ" : index
// CHECK-NEXT: arith.negf %arg0
// CHECK-NOT: @negate
func.func @negate(%x: f32) -> f32 {
  %r = arith.negf %x : f32
  return %r : f32
}
func.func @main(%x: f32, %m: index, %n: index) -> f32 {
  %same = arith.cmpi eq, %m, %n : index
  cf.assert %same, "the sizes differ" {up.shows_operands}
  %r = call @negate(%x) : (f32) -> f32
  return %r : f32
}
