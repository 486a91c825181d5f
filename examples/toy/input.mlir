// RUN: mlir-opt --load-dialect-plugin=$BUILD/libtoy.so --load-pass-plugin=$BUILD/libtoy.so --pass-pipeline='builtin.module(toy-raise)' %s | FileCheck %s --check-prefixes=RAISED,DRR
// RUN: upraise-opt --load-dialect-plugin=$BUILD/libtoy.so --up-raise=rules=Raise.td %s | FileCheck %s --check-prefix=RAISED
// RUN: mlir-opt --load-dialect-plugin=$BUILD/libtoy.so --load-pass-plugin=$BUILD/libtoy.so --pass-pipeline='builtin.module(toy-raise,toy-lower)' %s -o $BUILD/lowered.mlir

!n = !toy.num
func.func @main(%a: !n, %b: !n) -> (!n, !n, !n, !n, !n) {
  // RAISED: "toy.shift"(%arg0) <{direction = #toy.direction<left>}>
  %0 = "toy.add"(%a, %a) : (!n, !n) -> !n
  // RAISED: "toy.scale"(%arg1) <{factor = 2 : i32, offset = 7 : i32}>
  %1 = "toy.scale"(%b) {factor = 2 : i32, offset = 7 : i32} : (!n) -> !n
  // RAISED: "toy.sum"(%arg0, %arg1, %1)
  %2 = "toy.sum"(%a) : (!n) -> !n
  %3 = "toy.sum"(%2, %b) : (!n, !n) -> !n
  %4 = "toy.add"(%1, %3) : (!n, !n) -> !n
  // RAISED: "toy.divmod"
  // RAISED: "toy.mod"(%arg0, %arg1)
  // RAISED: "toy.mod"(%quotient, %arg1)
  %5:2 = "toy.divmod"(%a, %b) : (!n, !n) -> (!n, !n)
  %6 = "toy.mod"(%5#1, %b) : (!n, !n) -> !n
  %7 = "toy.mod"(%5#0, %b) : (!n, !n) -> !n
  // DRR-NOT: toy.copy
  %8 = "toy.copy"(%5#1) : (!n) -> !n
  "toy.touch"(%8) : (!n) -> ()
  return %0, %4, %6, %7, %8 : !n, !n, !n, !n, !n
}
