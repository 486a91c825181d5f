// RUN: upraise-compile %s --stages=hoist | FileCheck %s

// The square leaves both loops. The division could trap, and leaves only the loop that is sure to run.
// CHECK:      arith.muli
// CHECK-NEXT: cpu.flow.loop(%arg0) while {
// CHECK:      } do {
// CHECK-NEXT: ^bb0
// CHECK-NEXT:   arith.divsi
// CHECK-NEXT:   cpu.flow.loop({{.*}}) times <3> do {
// CHECK-NEXT:   ^bb0
// CHECK-NEXT:     arith.addi
!t = tensor<4xi32>
func.func @main(%x: !t, %flag: tensor<i1>) -> !t {
  %r = cpu.flow.loop(%x) while {
  ^bb0(%trip: tensor<index>, %a: !t):
    cpu.flow.give %flag, %a : tensor<i1>, !t
  } do {
  ^bb0(%trip: tensor<index>, %a: !t):
    %inner = cpu.flow.loop(%a) times <3> do {
    ^bb0(%inner_trip: tensor<index>, %b: !t):
      %square = arith.muli %x, %x : !t
      %ratio = arith.divsi %square, %x : !t
      %sum = arith.addi %b, %ratio : !t
      cpu.flow.give %sum : !t
    } : (!t) -> !t
    cpu.flow.give %inner : !t
  } : (!t) -> !t
  return %r : !t
}
