// RUN: mlir-opt %s --verify-diagnostics

// A kernel of height 3 would fit.
func.func @grow(%x: tensor<1x2x2x1xf32>, %kernel: tensor<1x?x3x1xf32>, %zero: tensor<1xf32>) -> tensor<1x4x4x1xf32> {
  // expected-error @below {{dimension mismatch: expected OH}}
  %r = tosa.transpose_conv2d %x, %kernel, %zero, %zero, %zero
      {acc_type = f32, out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (tensor<1x2x2x1xf32>, tensor<1x?x3x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x4x4x1xf32>
  return %r : tensor<1x4x4x1xf32>
}
