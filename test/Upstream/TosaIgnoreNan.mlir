// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(tosa-to-linalg-named))' | FileCheck %s

// A window of NaNs should give NaN, but keeps the number that it starts from.
// CHECK: %[[START:.*]] = arith.constant {{-3.40282347E\+38|0xFF800000}}
// CHECK: linalg.fill ins(%[[START]]
// CHECK: arith.cmpf uno, %in, %in
// CHECK-NEXT: arith.select %{{.*}}, %out,
func.func @pool(%x: tensor<1x2x2x1xf32>) -> tensor<1x1x1x1xf32> {
  %r = tosa.max_pool2d %x {kernel = array<i64: 2, 2>, stride = array<i64: 1, 1>,
                           pad = array<i64: 0, 0, 0, 0>, nan_mode = IGNORE}
      : (tensor<1x2x2x1xf32>) -> tensor<1x1x1x1xf32>
  return %r : tensor<1x1x1x1xf32>
}
