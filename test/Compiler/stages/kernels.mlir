// RUN: upraise-compile %s --stages=group,choose,kernels --cpu=x86-64-v3 | FileCheck %s

// CHECK: cpu.target = #cpu.target<"x86-64-v3">
// CHECK: attributes {cpu.scratch = #cpu.size<0>}
// CHECK-NOT: up.group
// CHECK: arith.negf %{{.*}} : vector<{{[0-9]+}}xf32>
!t = tensor<64xf32>
func.func @main(%x: !t) -> !t {
  %r = linalg.negf ins(%x : !t) outs(%x : !t) -> !t
  return %r : !t
}
