// RUN: mlir-opt --load-pass-plugin=$BUILD/libfind.so --pass-pipeline='builtin.module(find)' --verify-diagnostics %s

!t = tensor<4x4xf32>
func.func @main(%x: !t) -> (!t, !t) {
  %e = tensor.empty() : !t
  %half = arith.constant dense<0.5> : !t
  %square = linalg.square ins(%x : !t) outs(%e : !t) -> !t
  // expected-remark@+1 {{half the square of 'tensor<4x4xf32>'}}
  %0 = arith.mulf %half, %square : !t
  // expected-remark@+1 {{x x^T}}
  %1 = linalg.contract indexing_maps = [affine_map<(i, j, k) -> (i, k)>,
      affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (i, j)>]
      ins(%x, %x : !t, !t) outs(%half : !t) -> !t
  %2 = linalg.matmul ins(%x, %x : !t, !t) outs(%1 : !t) -> !t
  return %0, %2 : !t, !t
}
