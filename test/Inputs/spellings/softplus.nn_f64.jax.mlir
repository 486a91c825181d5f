#map = affine_map<(d0, d1) -> ()>
#map1 = affine_map<(d0, d1) -> (d0, d1)>
module @jit_softplus attributes {mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<4x8xf64>) -> (tensor<4x8xf64> {jax.result_info = "result"}) {
    %cst = arith.constant dense<0.000000e+00> : tensor<f64>
    %0 = tensor.empty() : tensor<4x8xf64>
    %1 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel"]} ins(%cst : tensor<f64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      linalg.yield %in : f64
    } -> tensor<4x8xf64>
    %2 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%arg0, %1 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_0: f64, %out: f64):
      %13 = arith.maximumf %in, %in_0 : f64
      linalg.yield %13 : f64
    } -> tensor<4x8xf64>
    %3 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%arg0, %1 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_0: f64, %out: f64):
      %13 = arith.subf %in, %in_0 : f64
      linalg.yield %13 : f64
    } -> tensor<4x8xf64>
    %4 = tensor.empty() : tensor<4x8xi1>
    %5 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%3, %3 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%4 : tensor<4x8xi1>) {
    ^bb0(%in: f64, %in_0: f64, %out: i1):
      %13 = arith.cmpf une, %in, %in_0 : f64
      linalg.yield %13 : i1
    } -> tensor<4x8xi1>
    %6 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%arg0, %1 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_0: f64, %out: f64):
      %13 = arith.addf %in, %in_0 : f64
      linalg.yield %13 : f64
    } -> tensor<4x8xf64>
    %7 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%3 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %13 = math.absf %in : f64
      linalg.yield %13 : f64
    } -> tensor<4x8xf64>
    %8 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%7 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %13 = arith.negf %in : f64
      linalg.yield %13 : f64
    } -> tensor<4x8xf64>
    %9 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%8 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %13 = math.exp %in : f64
      linalg.yield %13 : f64
    } -> tensor<4x8xf64>
    %10 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%9 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %13 = math.log1p %in : f64
      linalg.yield %13 : f64
    } -> tensor<4x8xf64>
    %11 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%2, %10 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_0: f64, %out: f64):
      %13 = arith.addf %in, %in_0 : f64
      linalg.yield %13 : f64
    } -> tensor<4x8xf64>
    %12 = linalg.generic {indexing_maps = [#map1, #map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%5, %6, %11 : tensor<4x8xi1>, tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: i1, %in_0: f64, %in_1: f64, %out: f64):
      %13 = arith.select %in, %in_0, %in_1 : f64
      linalg.yield %13 : f64
    } -> tensor<4x8xf64>
    return %12 : tensor<4x8xf64>
  }
}
