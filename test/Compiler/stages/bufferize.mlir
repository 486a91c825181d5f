// RUN: upraise-compile %s --stages=bufferize | FileCheck %s

// An input, an output, and the four arguments that each kernel has.
// CHECK: @firstExp(%arg0: memref<{{[0-9]+}}xf32>, %arg1: memref<{{[0-9]+}}xf32>, %arg2: memref<{{[0-9]+}}xi8>,
// CHECK-SAME: %arg5: index) attributes {cpu.scratch = #cpu.size<64>}
// CHECK-NOT: memref.alloc
// CHECK: memref.view %arg2
// CHECK-NOT: tensor
func.func private @firstExp(%x: tensor<4xf32>) -> tensor<f32> {
  %c0 = arith.constant 0 : index
  %y = linalg.exp ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) -> tensor<4xf32>
  %first = tensor.extract %y[%c0] : tensor<4xf32>
  %empty = tensor.empty() : tensor<f32>
  %r = tensor.insert %first into %empty[] : tensor<f32>
  return %r : tensor<f32>
}
