#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (d0)>
#map2 = affine_map<(d0) -> ()>
#map3 = affine_map<(d0) -> (d0)>
#map4 = affine_map<(d0, d1) -> (d0, 0)>
module @jit_softmax attributes {mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<4x8xf16>) -> (tensor<4x8xf16> {jax.result_info = "result"}) {
    %cst = arith.constant 0.000000e+00 : f32
    %cst_0 = arith.constant dense<0xFC00> : tensor<f16>
    %cst_1 = arith.constant 0xFC00 : f16
    %0 = tensor.empty() : tensor<4xf16>
    %1 = linalg.fill ins(%cst_1 : f16) outs(%0 : tensor<4xf16>) -> tensor<4xf16>
    %2 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "reduction"]} ins(%arg0 : tensor<4x8xf16>) outs(%1 : tensor<4xf16>) {
    ^bb0(%in: f16, %out: f16):
      %18 = arith.maximumf %out, %in : f16
      linalg.yield %18 : f16
    } -> tensor<4xf16>
    %3 = linalg.generic {indexing_maps = [#map2, #map3], iterator_types = ["parallel"]} ins(%cst_0 : tensor<f16>) outs(%0 : tensor<4xf16>) {
    ^bb0(%in: f16, %out: f16):
      linalg.yield %in : f16
    } -> tensor<4xf16>
    %4 = linalg.generic {indexing_maps = [#map3, #map3, #map3], iterator_types = ["parallel"]} ins(%3, %2 : tensor<4xf16>, tensor<4xf16>) outs(%0 : tensor<4xf16>) {
    ^bb0(%in: f16, %in_3: f16, %out: f16):
      %18 = arith.maximumf %in, %in_3 : f16
      linalg.yield %18 : f16
    } -> tensor<4xf16>
    %expanded = tensor.expand_shape %4 [[0, 1]] output_shape [4, 1] : tensor<4xf16> into tensor<4x1xf16>
    %5 = tensor.empty() : tensor<4x8xf16>
    %6 = linalg.generic {indexing_maps = [#map4, #map], iterator_types = ["parallel", "parallel"]} ins(%expanded : tensor<4x1xf16>) outs(%5 : tensor<4x8xf16>) {
    ^bb0(%in: f16, %out: f16):
      linalg.yield %in : f16
    } -> tensor<4x8xf16>
    %7 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%arg0, %6 : tensor<4x8xf16>, tensor<4x8xf16>) outs(%5 : tensor<4x8xf16>) {
    ^bb0(%in: f16, %in_3: f16, %out: f16):
      %18 = arith.subf %in, %in_3 : f16
      linalg.yield %18 : f16
    } -> tensor<4x8xf16>
    %8 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%7 : tensor<4x8xf16>) outs(%5 : tensor<4x8xf16>) {
    ^bb0(%in: f16, %out: f16):
      %18 = math.exp %in : f16
      linalg.yield %18 : f16
    } -> tensor<4x8xf16>
    %9 = tensor.empty() : tensor<4x8xf32>
    %10 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%8 : tensor<4x8xf16>) outs(%9 : tensor<4x8xf32>) {
    ^bb0(%in: f16, %out: f32):
      %18 = arith.extf %in : f16 to f32
      linalg.yield %18 : f32
    } -> tensor<4x8xf32>
    %11 = tensor.empty() : tensor<4xf32>
    %12 = linalg.fill ins(%cst : f32) outs(%11 : tensor<4xf32>) -> tensor<4xf32>
    %13 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "reduction"]} ins(%10 : tensor<4x8xf32>) outs(%12 : tensor<4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %18 = arith.addf %out, %in : f32
      linalg.yield %18 : f32
    } -> tensor<4xf32>
    %expanded_2 = tensor.expand_shape %13 [[0, 1]] output_shape [4, 1] : tensor<4xf32> into tensor<4x1xf32>
    %14 = tensor.empty() : tensor<4x1xf16>
    %15 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%expanded_2 : tensor<4x1xf32>) outs(%14 : tensor<4x1xf16>) {
    ^bb0(%in: f32, %out: f16):
      %18 = arith.truncf %in : f32 to f16
      linalg.yield %18 : f16
    } -> tensor<4x1xf16>
    %16 = linalg.generic {indexing_maps = [#map4, #map], iterator_types = ["parallel", "parallel"]} ins(%15 : tensor<4x1xf16>) outs(%5 : tensor<4x8xf16>) {
    ^bb0(%in: f16, %out: f16):
      linalg.yield %in : f16
    } -> tensor<4x8xf16>
    %17 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%8, %16 : tensor<4x8xf16>, tensor<4x8xf16>) outs(%5 : tensor<4x8xf16>) {
    ^bb0(%in: f16, %in_3: f16, %out: f16):
      %18 = arith.divf %in, %in_3 : f16
      linalg.yield %18 : f16
    } -> tensor<4x8xf16>
    return %17 : tensor<4x8xf16>
  }
}
