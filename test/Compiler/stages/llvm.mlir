// RUN: upraise-compile %s --stages=llvm | FileCheck %s

// A kernel returns the number of the check that has failed.
// CHECK: cpu.check "{{.*}}llvm.mlir:[[@LINE+6]]:3: check failed: no threads"
// CHECK: llvm.func @kernel(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64, %arg3: i64) -> i32
// CHECK: llvm.mlir.constant(1 : i32)
func.func @kernel(%scratch: memref<64xi8>, %sizes: memref<1xindex>, %thread: index, %threads: index)
    attributes {cpu.scratch = #cpu.size<0>} {
  %isOurs = arith.cmpi ult, %thread, %threads : index
  cf.assert %isOurs, "no threads"
  return
}
