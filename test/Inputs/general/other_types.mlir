// Contractions and reductions that are not on f32.
func.func @main(%a: tensor<7x70xi8>, %b: tensor<70x9xi8>, %d: tensor<7x7xf64>, %m: tensor<3x70xi1>)
    -> (tensor<7x9xi32>, tensor<7x9xi32>, tensor<7x7xf64>, tensor<3xi1>, tensor<70xi1>) {
  %zero = arith.constant dense<0> : tensor<7x9xi32>
  %signed = linalg.matmul ins(%a, %b : tensor<7x70xi8>, tensor<70x9xi8>)
      outs(%zero : tensor<7x9xi32>) -> tensor<7x9xi32>
  %unsigned = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>}
      ins(%a, %b : tensor<7x70xi8>, tensor<70x9xi8>) outs(%zero : tensor<7x9xi32>) -> tensor<7x9xi32>
  %double = linalg.matmul ins(%d, %d : tensor<7x7xf64>, tensor<7x7xf64>)
      outs(%d : tensor<7x7xf64>) -> tensor<7x7xf64>
  %no = arith.constant dense<false> : tensor<3xi1>
  %parity = linalg.reduce { arith.xori } ins(%m : tensor<3x70xi1>) outs(%no : tensor<3xi1>) dimensions = [1]
  %yes = arith.constant dense<true> : tensor<70xi1>
  %all = linalg.reduce { arith.andi } ins(%m : tensor<3x70xi1>) outs(%yes : tensor<70xi1>) dimensions = [0]
  return %signed, %unsigned, %double, %parity, %all
      : tensor<7x9xi32>, tensor<7x9xi32>, tensor<7x7xf64>, tensor<3xi1>, tensor<70xi1>
}
