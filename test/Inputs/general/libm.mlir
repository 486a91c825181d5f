// Functions that come from libm, and narrow floats.
func.func @main(%x: tensor<21xf32>, %d: tensor<21xf64>)
    -> (tensor<21xf32>, tensor<21xf32>, tensor<21xf32>, tensor<21xf64>, tensor<21xbf16>, tensor<21xf16>) {
  %tiny = arith.constant dense<1.0e-6> : tensor<21xf32>
  %0 = math.cbrt %x : tensor<21xf32>
  %1 = math.asinh %x : tensor<21xf32>
  %2 = math.atan2 %x, %tiny : tensor<21xf32>
  %3 = math.erf %d : tensor<21xf64>
  %4 = arith.truncf %d : tensor<21xf64> to tensor<21xbf16>
  %5 = arith.truncf %d : tensor<21xf64> to tensor<21xf16>
  return %0, %1, %2, %3, %4, %5
      : tensor<21xf32>, tensor<21xf32>, tensor<21xf32>, tensor<21xf64>, tensor<21xbf16>, tensor<21xf16>
}
