#map = affine_map<(d0, d1) -> ()>
#map1 = affine_map<(d0, d1) -> (d0, d1)>
module @jit_softplus attributes {mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<4x8xf16>) -> (tensor<4x8xf16> {jax.result_info = "result"}) {
    %cst = arith.constant dense<0.000000e+00> : tensor<f16>
    %0 = tensor.empty() : tensor<4x8xf16>
    %1 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel"]} ins(%cst : tensor<f16>) outs(%0 : tensor<4x8xf16>) {
    ^bb0(%in: f16, %out: f16):
      linalg.yield %in : f16
    } -> tensor<4x8xf16>
    %2 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%arg0, %1 : tensor<4x8xf16>, tensor<4x8xf16>) outs(%0 : tensor<4x8xf16>) {
    ^bb0(%in: f16, %in_0: f16, %out: f16):
      %13 = arith.maximumf %in, %in_0 : f16
      linalg.yield %13 : f16
    } -> tensor<4x8xf16>
    %3 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%arg0, %1 : tensor<4x8xf16>, tensor<4x8xf16>) outs(%0 : tensor<4x8xf16>) {
    ^bb0(%in: f16, %in_0: f16, %out: f16):
      %13 = arith.subf %in, %in_0 : f16
      linalg.yield %13 : f16
    } -> tensor<4x8xf16>
    %4 = tensor.empty() : tensor<4x8xi1>
    %5 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%3, %3 : tensor<4x8xf16>, tensor<4x8xf16>) outs(%4 : tensor<4x8xi1>) {
    ^bb0(%in: f16, %in_0: f16, %out: i1):
      %13 = arith.cmpf une, %in, %in_0 : f16
      linalg.yield %13 : i1
    } -> tensor<4x8xi1>
    %6 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%arg0, %1 : tensor<4x8xf16>, tensor<4x8xf16>) outs(%0 : tensor<4x8xf16>) {
    ^bb0(%in: f16, %in_0: f16, %out: f16):
      %13 = arith.addf %in, %in_0 : f16
      linalg.yield %13 : f16
    } -> tensor<4x8xf16>
    %7 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%3 : tensor<4x8xf16>) outs(%0 : tensor<4x8xf16>) {
    ^bb0(%in: f16, %out: f16):
      %13 = math.absf %in : f16
      linalg.yield %13 : f16
    } -> tensor<4x8xf16>
    %8 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%7 : tensor<4x8xf16>) outs(%0 : tensor<4x8xf16>) {
    ^bb0(%in: f16, %out: f16):
      %13 = arith.negf %in : f16
      linalg.yield %13 : f16
    } -> tensor<4x8xf16>
    %9 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%8 : tensor<4x8xf16>) outs(%0 : tensor<4x8xf16>) {
    ^bb0(%in: f16, %out: f16):
      %13 = math.exp %in : f16
      linalg.yield %13 : f16
    } -> tensor<4x8xf16>
    %10 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%9 : tensor<4x8xf16>) outs(%0 : tensor<4x8xf16>) {
    ^bb0(%in: f16, %out: f16):
      %13 = math.log1p %in : f16
      linalg.yield %13 : f16
    } -> tensor<4x8xf16>
    %11 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%2, %10 : tensor<4x8xf16>, tensor<4x8xf16>) outs(%0 : tensor<4x8xf16>) {
    ^bb0(%in: f16, %in_0: f16, %out: f16):
      %13 = arith.addf %in, %in_0 : f16
      linalg.yield %13 : f16
    } -> tensor<4x8xf16>
    %12 = linalg.generic {indexing_maps = [#map1, #map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%5, %6, %11 : tensor<4x8xi1>, tensor<4x8xf16>, tensor<4x8xf16>) outs(%0 : tensor<4x8xf16>) {
    ^bb0(%in: i1, %in_0: f16, %in_1: f16, %out: f16):
      %13 = arith.select %in, %in_0, %in_1 : f16
      linalg.yield %13 : f16
    } -> tensor<4x8xf16>
    return %12 : tensor<4x8xf16>
  }
}
