#map = affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d2, d1, d3, d5)>
#map1 = affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d4, d1, d5)>
#map2 = affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3, d4)>
#map3 = affine_map<(d0, d1, d2, d3, d4) -> ()>
#map4 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2, d3, d4)>
#map5 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2, d3)>
#map6 = affine_map<(d0, d1, d2, d3) -> ()>
#map7 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map8 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2, d3, 0)>
#map9 = affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d5, d1, d2)>
#map10 = affine_map<(d0, d1, d2, d3, d4, d5) -> (d3, d0, d1, d4, d5)>
#map11 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d2, d4, d3, d1)>
module @jit_dot_product_attention attributes {mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<2x4x3x8xf32>, %arg1: tensor<2x5x3x8xf32>, %arg2: tensor<2x5x3x8xf32>) -> (tensor<2x4x3x8xf32> {jax.result_info = "result"}) {
    %cst = arith.constant 0xFF800000 : f32
    %cst_0 = arith.constant 0.000000e+00 : f32
    %cst_1 = arith.constant dense<0xFF800000> : tensor<f32>
    %cst_2 = arith.constant dense<0.353553385> : tensor<f32>
    %expanded = tensor.expand_shape %arg0 [[0], [1], [2], [3, 4]] output_shape [2, 4, 3, 1, 8] : tensor<2x4x3x8xf32> into tensor<2x4x3x1x8xf32>
    %0 = tensor.empty() : tensor<2x3x4x1x5xf32>
    %1 = linalg.fill ins(%cst_0 : f32) outs(%0 : tensor<2x3x4x1x5xf32>) -> tensor<2x3x4x1x5xf32>
    %2 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel", "reduction"]} ins(%expanded, %arg1 : tensor<2x4x3x1x8xf32>, tensor<2x5x3x8xf32>) outs(%1 : tensor<2x3x4x1x5xf32>) {
    ^bb0(%in: f32, %in_7: f32, %out: f32):
      %24 = arith.mulf %in, %in_7 : f32
      %25 = arith.addf %out, %24 : f32
      linalg.yield %25 : f32
    } -> tensor<2x3x4x1x5xf32>
    %3 = linalg.generic {indexing_maps = [#map3, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%cst_2 : tensor<f32>) outs(%0 : tensor<2x3x4x1x5xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<2x3x4x1x5xf32>
    %4 = linalg.generic {indexing_maps = [#map4, #map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%2, %3 : tensor<2x3x4x1x5xf32>, tensor<2x3x4x1x5xf32>) outs(%0 : tensor<2x3x4x1x5xf32>) {
    ^bb0(%in: f32, %in_7: f32, %out: f32):
      %24 = arith.mulf %in, %in_7 : f32
      linalg.yield %24 : f32
    } -> tensor<2x3x4x1x5xf32>
    %5 = tensor.empty() : tensor<2x3x4x1xf32>
    %6 = linalg.fill ins(%cst : f32) outs(%5 : tensor<2x3x4x1xf32>) -> tensor<2x3x4x1xf32>
    %7 = linalg.generic {indexing_maps = [#map4, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction"]} ins(%4 : tensor<2x3x4x1x5xf32>) outs(%6 : tensor<2x3x4x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %24 = arith.maximumf %out, %in : f32
      linalg.yield %24 : f32
    } -> tensor<2x3x4x1xf32>
    %8 = linalg.generic {indexing_maps = [#map6, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%cst_1 : tensor<f32>) outs(%5 : tensor<2x3x4x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<2x3x4x1xf32>
    %9 = linalg.generic {indexing_maps = [#map7, #map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%8, %7 : tensor<2x3x4x1xf32>, tensor<2x3x4x1xf32>) outs(%5 : tensor<2x3x4x1xf32>) {
    ^bb0(%in: f32, %in_7: f32, %out: f32):
      %24 = arith.maximumf %in, %in_7 : f32
      linalg.yield %24 : f32
    } -> tensor<2x3x4x1xf32>
    %expanded_3 = tensor.expand_shape %9 [[0, 1], [2], [3], [4]] output_shape [1, 2, 3, 4, 1] : tensor<2x3x4x1xf32> into tensor<1x2x3x4x1xf32>
    %collapsed = tensor.collapse_shape %4 [[0, 1, 2, 3, 4]] : tensor<2x3x4x1x5xf32> into tensor<120xf32>
    %expanded_4 = tensor.expand_shape %collapsed [[0, 1, 2, 3, 4]] output_shape [1, 2, 3, 4, 5] : tensor<120xf32> into tensor<1x2x3x4x5xf32>
    %10 = tensor.empty() : tensor<1x2x3x4x5xf32>
    %11 = linalg.generic {indexing_maps = [#map8, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%expanded_3 : tensor<1x2x3x4x1xf32>) outs(%10 : tensor<1x2x3x4x5xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x2x3x4x5xf32>
    %12 = linalg.generic {indexing_maps = [#map4, #map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%expanded_4, %11 : tensor<1x2x3x4x5xf32>, tensor<1x2x3x4x5xf32>) outs(%10 : tensor<1x2x3x4x5xf32>) {
    ^bb0(%in: f32, %in_7: f32, %out: f32):
      %24 = arith.subf %in, %in_7 : f32
      linalg.yield %24 : f32
    } -> tensor<1x2x3x4x5xf32>
    %13 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%12 : tensor<1x2x3x4x5xf32>) outs(%10 : tensor<1x2x3x4x5xf32>) {
    ^bb0(%in: f32, %out: f32):
      %24 = math.exp %in : f32
      linalg.yield %24 : f32
    } -> tensor<1x2x3x4x5xf32>
    %14 = tensor.empty() : tensor<1x2x3x4xf32>
    %15 = linalg.fill ins(%cst_0 : f32) outs(%14 : tensor<1x2x3x4xf32>) -> tensor<1x2x3x4xf32>
    %16 = linalg.generic {indexing_maps = [#map4, #map5], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction"]} ins(%13 : tensor<1x2x3x4x5xf32>) outs(%15 : tensor<1x2x3x4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %24 = arith.addf %out, %in : f32
      linalg.yield %24 : f32
    } -> tensor<1x2x3x4xf32>
    %expanded_5 = tensor.expand_shape %16 [[0], [1], [2], [3, 4]] output_shape [1, 2, 3, 4, 1] : tensor<1x2x3x4xf32> into tensor<1x2x3x4x1xf32>
    %17 = linalg.generic {indexing_maps = [#map8, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%expanded_5 : tensor<1x2x3x4x1xf32>) outs(%10 : tensor<1x2x3x4x5xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x2x3x4x5xf32>
    %18 = linalg.generic {indexing_maps = [#map4, #map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%13, %17 : tensor<1x2x3x4x5xf32>, tensor<1x2x3x4x5xf32>) outs(%10 : tensor<1x2x3x4x5xf32>) {
    ^bb0(%in: f32, %in_7: f32, %out: f32):
      %24 = arith.divf %in, %in_7 : f32
      linalg.yield %24 : f32
    } -> tensor<1x2x3x4x5xf32>
    %19 = tensor.empty() : tensor<2x3x8x1x4xf32>
    %20 = linalg.fill ins(%cst_0 : f32) outs(%19 : tensor<2x3x8x1x4xf32>) -> tensor<2x3x8x1x4xf32>
    %21 = linalg.generic {indexing_maps = [#map9, #map10, #map2], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel", "reduction"]} ins(%arg2, %18 : tensor<2x5x3x8xf32>, tensor<1x2x3x4x5xf32>) outs(%20 : tensor<2x3x8x1x4xf32>) {
    ^bb0(%in: f32, %in_7: f32, %out: f32):
      %24 = arith.mulf %in, %in_7 : f32
      %25 = arith.addf %out, %24 : f32
      linalg.yield %25 : f32
    } -> tensor<2x3x8x1x4xf32>
    %22 = tensor.empty() : tensor<2x4x3x1x8xf32>
    %23 = linalg.generic {indexing_maps = [#map11, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%21 : tensor<2x3x8x1x4xf32>) outs(%22 : tensor<2x4x3x1x8xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<2x4x3x1x8xf32>
    %collapsed_6 = tensor.collapse_shape %23 [[0], [1], [2], [3, 4]] : tensor<2x4x3x1x8xf32> into tensor<2x4x3x8xf32>
    return %collapsed_6 : tensor<2x4x3x8xf32>
  }
}
