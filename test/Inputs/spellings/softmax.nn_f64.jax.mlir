#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (d0)>
#map2 = affine_map<(d0) -> ()>
#map3 = affine_map<(d0) -> (d0)>
#map4 = affine_map<(d0, d1) -> (d0, 0)>
module @jit_softmax attributes {mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<4x8xf64>) -> (tensor<4x8xf64> {jax.result_info = "result"}) {
    %cst = arith.constant 0.000000e+00 : f64
    %cst_0 = arith.constant dense<0xFFF0000000000000> : tensor<f64>
    %cst_1 = arith.constant 0xFFF0000000000000 : f64
    %0 = tensor.empty() : tensor<4xf64>
    %1 = linalg.fill ins(%cst_1 : f64) outs(%0 : tensor<4xf64>) -> tensor<4xf64>
    %2 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "reduction"]} ins(%arg0 : tensor<4x8xf64>) outs(%1 : tensor<4xf64>) {
    ^bb0(%in: f64, %out: f64):
      %13 = arith.maximumf %out, %in : f64
      linalg.yield %13 : f64
    } -> tensor<4xf64>
    %3 = linalg.generic {indexing_maps = [#map2, #map3], iterator_types = ["parallel"]} ins(%cst_0 : tensor<f64>) outs(%0 : tensor<4xf64>) {
    ^bb0(%in: f64, %out: f64):
      linalg.yield %in : f64
    } -> tensor<4xf64>
    %4 = linalg.generic {indexing_maps = [#map3, #map3, #map3], iterator_types = ["parallel"]} ins(%3, %2 : tensor<4xf64>, tensor<4xf64>) outs(%0 : tensor<4xf64>) {
    ^bb0(%in: f64, %in_3: f64, %out: f64):
      %13 = arith.maximumf %in, %in_3 : f64
      linalg.yield %13 : f64
    } -> tensor<4xf64>
    %expanded = tensor.expand_shape %4 [[0, 1]] output_shape [4, 1] : tensor<4xf64> into tensor<4x1xf64>
    %5 = tensor.empty() : tensor<4x8xf64>
    %6 = linalg.generic {indexing_maps = [#map4, #map], iterator_types = ["parallel", "parallel"]} ins(%expanded : tensor<4x1xf64>) outs(%5 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      linalg.yield %in : f64
    } -> tensor<4x8xf64>
    %7 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%arg0, %6 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%5 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_3: f64, %out: f64):
      %13 = arith.subf %in, %in_3 : f64
      linalg.yield %13 : f64
    } -> tensor<4x8xf64>
    %8 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%7 : tensor<4x8xf64>) outs(%5 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %13 = math.exp %in : f64
      linalg.yield %13 : f64
    } -> tensor<4x8xf64>
    %9 = linalg.fill ins(%cst : f64) outs(%0 : tensor<4xf64>) -> tensor<4xf64>
    %10 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "reduction"]} ins(%8 : tensor<4x8xf64>) outs(%9 : tensor<4xf64>) {
    ^bb0(%in: f64, %out: f64):
      %13 = arith.addf %out, %in : f64
      linalg.yield %13 : f64
    } -> tensor<4xf64>
    %expanded_2 = tensor.expand_shape %10 [[0, 1]] output_shape [4, 1] : tensor<4xf64> into tensor<4x1xf64>
    %11 = linalg.generic {indexing_maps = [#map4, #map], iterator_types = ["parallel", "parallel"]} ins(%expanded_2 : tensor<4x1xf64>) outs(%5 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      linalg.yield %in : f64
    } -> tensor<4x8xf64>
    %12 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%8, %11 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%5 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_3: f64, %out: f64):
      %13 = arith.divf %in, %in_3 : f64
      linalg.yield %13 : f64
    } -> tensor<4x8xf64>
    return %12 : tensor<4x8xf64>
  }
}
