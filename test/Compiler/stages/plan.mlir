// RUN: upraise-compile %s --stages=plan | FileCheck %s

// A slot is a whole number of cache lines, each of 16 elements.
// CHECK:      cpu.program {
// CHECK:        cpu.quotient <s1> = <s0 + 15> by <16>
// CHECK:        cpu.require_non_negative <s0 - 1>

// The work on the weight runs once.
// CHECK-NEXT:   cpu.piece bytes 16 by "{{[0-9A-F]+}}" from [0]
// CHECK-NEXT:   cpu.schedule prepare arena <0> {
// CHECK-NEXT:     %0 = cpu.buffer caller at <0> bytes <16>
// CHECK-NEXT:     %1 = cpu.buffer prepared at <0> bytes <16>
// CHECK-NEXT:     cpu.launch serial @square(%0, %1)
// CHECK-NEXT:   }

// The third tensor takes the place of the first, and the last is the caller's.
// CHECK-NEXT:   cpu.schedule run arena <128 * s1> {
// CHECK-NEXT:     %0 = cpu.buffer caller at <0> bytes <4 * s0>
// CHECK-NEXT:     %1 = cpu.buffer arena at <0> bytes <4 * s0>
// CHECK-NEXT:     cpu.callback "ask"(%0, %1) from [#cpu.tensor<f32 [s0]>] to [#cpu.tensor<f32 [s0]>]
// CHECK-NEXT:     %2 = cpu.buffer arena at <64 * s1> bytes <4 * s0>
// CHECK-NEXT:     cpu.callback "ask"(%1, %2)
// CHECK-NEXT:     %3 = cpu.buffer arena at <0> bytes <4 * s0>
// CHECK-NEXT:     cpu.callback "ask"(%2, %3)
// CHECK-NEXT:     %4 = cpu.buffer caller at <1> bytes <4 * s0 - 4>
// CHECK-NEXT:     cpu.callback "ask"(%3, %4)
// CHECK-NEXT:     %5 = cpu.buffer prepared at <0> bytes <16>
// CHECK-NEXT:     %6 = cpu.buffer caller at <2> bytes <16>
// CHECK-NEXT:     cpu.copy %5 to %6
// CHECK-NEXT:   }
// CHECK-NEXT: }
// CHECK-NEXT: func.func private @square
// CHECK-NOT:  func.func
!t = tensor<?xf32>
!w = tensor<4xf32>
#all = #cpu.shape<[s0]>
cpu.program {
  cpu.given <s0> = "n" in <0 to 100> typical 8
  cpu.port input <f32 [s0]>
  cpu.port weight <f32 [4]>
  cpu.port output <f32 [s0 - 1]>
  cpu.port output <f32 [4]>
}
func.func private @ask(!t) -> !t attributes {up.callback}
func.func private @square(%w: !w) -> !w {
  %r = arith.mulf %w, %w : !w
  return %r : !w
}
func.func @main(%x: !t {cpu.shape = #all}, %w: !w {up.weight}) -> (!t, !w) {
  %s = call @square(%w) : (!w) -> !w
  %a = call @ask(%x) {cpu.shape = [#all]} : (!t) -> !t
  %b = call @ask(%a) {cpu.shape = [#all]} : (!t) -> !t
  %c = call @ask(%b) {cpu.shape = [#all]} : (!t) -> !t
  %d = call @ask(%c) {cpu.shape = [#cpu.shape<[s0 - 1]>]} : (!t) -> !t
  return %d, %s : !t, !w
}
