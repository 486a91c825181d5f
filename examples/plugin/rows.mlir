func.func @main(%x: tensor<4x8xf32>) -> tensor<4x8xf32> {
  %zeros = arith.constant dense<0.0> : tensor<4xf32>
  %empty = tensor.empty() : tensor<4x8xf32>
  %squares = arith.mulf %x, %x : tensor<4x8xf32>
  %sums = linalg.reduce { arith.addf } ins(%squares : tensor<4x8xf32>)
                                       outs(%zeros : tensor<4xf32>) dimensions = [1]
  %lengths = math.sqrt %sums : tensor<4xf32>
  %wide = linalg.broadcast ins(%lengths : tensor<4xf32>) outs(%empty : tensor<4x8xf32>) dimensions = [1]
  %unit = arith.divf %x, %wide : tensor<4x8xf32>
  return %unit : tensor<4x8xf32>
}
