func.func @main(%x: tensor<8xf32>) -> (tensor<8xf32>, tensor<8xf32>) {
  %one = arith.constant dense<1.0> : tensor<8xf32>
  %negated = arith.negf %x : tensor<8xf32>
  %exp = math.exp %negated : tensor<8xf32>
  %sum = arith.addf %exp, %one : tensor<8xf32>
  %sigmoid = arith.divf %one, %sum : tensor<8xf32>
  %swish = arith.mulf %sigmoid, %x : tensor<8xf32>

  %exp2 = math.exp2 %negated : tensor<8xf32>
  %sum2 = arith.addf %exp2, %one : tensor<8xf32>
  %other = arith.divf %x, %sum2 : tensor<8xf32>
  return %swish, %other : tensor<8xf32>, tensor<8xf32>
}
