// Two results from one reduction.
func.func @main(%x: tensor<5x37xf32>) -> (tensor<5xf32>, tensor<5xi64>) {
  %lowest = arith.constant dense<0xFF800000> : tensor<5xf32>
  %zero = arith.constant dense<0> : tensor<5xi64>
  %r:2 = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%x : tensor<5x37xf32>) outs(%lowest, %zero : tensor<5xf32>, tensor<5xi64>) {
  ^bb0(%v: f32, %best: f32, %where: i64):
    %j = linalg.index 1 : index
    %here = arith.index_cast %j : index to i64
    %better = arith.cmpf ogt, %v, %best : f32
    %0 = arith.select %better, %v, %best : f32
    %1 = arith.select %better, %here, %where : i64
    linalg.yield %0, %1 : f32, i64
  } -> (tensor<5xf32>, tensor<5xi64>)
  return %r#0, %r#1 : tensor<5xf32>, tensor<5xi64>
}
