// Results that no kernel computes, and an empty sum.
func.func @main(%x: tensor<2x3xf16>, %none: tensor<2x0xf32>)
    -> (tensor<2x3xf16>, tensor<6xf16>, tensor<6xf16>, tensor<2xi32>, tensor<2xf32>, tensor<2x0xf32>) {
  %flat = tensor.collapse_shape %x [[0, 1]] : tensor<2x3xf16> into tensor<6xf16>
  %table = arith.constant dense<[3, -4]> : tensor<2xi32>
  %one = arith.constant dense<1.0> : tensor<2xf32>
  %sum = linalg.reduce { arith.addf } ins(%none : tensor<2x0xf32>) outs(%one : tensor<2xf32>) dimensions = [1]
  %exp = math.exp %none : tensor<2x0xf32>
  return %x, %flat, %flat, %table, %sum, %exp
      : tensor<2x3xf16>, tensor<6xf16>, tensor<6xf16>, tensor<2xi32>, tensor<2xf32>, tensor<2x0xf32>
}
