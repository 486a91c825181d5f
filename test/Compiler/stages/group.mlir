// The stages from 'group' to 'outline', each on what the one before has printed.
// RUN: upraise-compile %s --stages=narrow,group | tee %t.group | FileCheck %s --check-prefix=GROUP
// RUN: upraise-compile %t.group --stages=choose | tee %t.choose | FileCheck %s --check-prefix=CHOOSE
// RUN: upraise-compile %t.choose --stages=outline | FileCheck %s --check-prefix=OUTLINE

// GROUP-COUNT-2: up.group
// GROUP-NOT: up.group

// Each right factor gets a copy that packs it.
// CHOOSE: up.group {{.*}}cpu.layout{{.*}}loops
// CHOOSE: up.group {{.*}}tile
// CHOOSE: up.group {{.*}}cpu.layout{{.*}}loops
// CHOOSE: up.group {{.*}}tile

// The two layers share their functions.
// OUTLINE: call @[[PACK:[a-z_0-9]+]](%arg1)
// OUTLINE-NEXT: call @[[LAYER:[a-z_0-9]+]](%arg0,
// OUTLINE: call @[[PACK]](%arg2)
// OUTLINE-NEXT: call @[[LAYER]](
// OUTLINE-COUNT-2: func.func private
// OUTLINE-NOT: func.func
!x = tensor<8x32xf32>
!w = tensor<32x32xf32>
func.func @main(%x: !x, %v: !w {up.weight}, %w: !w {up.weight}) -> !x {
  %zero = arith.constant dense<0.0> : !x
  %y = linalg.matmul ins(%x, %v : !x, !w) outs(%zero : !x) -> !x
  %a = linalg.exp ins(%y : !x) outs(%y : !x) -> !x
  %z = linalg.matmul ins(%a, %w : !x, !w) outs(%zero : !x) -> !x
  %b = linalg.exp ins(%z : !x) outs(%z : !x) -> !x
  return %b : !x
}
