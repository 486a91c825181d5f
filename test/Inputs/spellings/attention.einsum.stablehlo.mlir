#map = affine_map<(d0, d1, d2, d3) -> (d0, d2, d1, d3)>
#map1 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map3 = affine_map<(d0, d1, d2) -> (d0, d1)>
#map4 = affine_map<(d0, d1, d2) -> (d0, d1, 0)>
module {
  func.func @main(%arg0: tensor<3x4x4xf32>, %arg1: tensor<3x4x4xf32>, %arg2: tensor<3x4x4xf32>) -> tensor<3x4x4xf32> {
    %cst = arith.constant 0xFF800000 : f32
    %cst_0 = arith.constant 0.000000e+00 : f32
    %expanded = tensor.expand_shape %arg1 [[0], [1], [2, 3]] output_shape [3, 4, 4, 1] : tensor<3x4x4xf32> into tensor<3x4x4x1xf32>
    %0 = tensor.empty() : tensor<3x4x4x1xf32>
    %1 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded : tensor<3x4x4x1xf32>) outs(%0 : tensor<3x4x4x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<3x4x4x1xf32>
    %collapsed = tensor.collapse_shape %1 [[0], [1], [2, 3]] : tensor<3x4x4x1xf32> into tensor<3x4x4xf32>
    %2 = tensor.empty() : tensor<3x4x4xf32>
    %3 = linalg.fill ins(%cst_0 : f32) outs(%2 : tensor<3x4x4xf32>) -> tensor<3x4x4xf32>
    %4 = linalg.batch_matmul ins(%arg0, %collapsed : tensor<3x4x4xf32>, tensor<3x4x4xf32>) outs(%3 : tensor<3x4x4xf32>) -> tensor<3x4x4xf32>
    %5 = tensor.empty() : tensor<3x4xf32>
    %6 = linalg.fill ins(%cst : f32) outs(%5 : tensor<3x4xf32>) -> tensor<3x4xf32>
    %7 = linalg.generic {indexing_maps = [#map2, #map3], iterator_types = ["parallel", "parallel", "reduction"]} ins(%4 : tensor<3x4x4xf32>) outs(%6 : tensor<3x4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %16 = arith.maximumf %out, %in : f32
      linalg.yield %16 : f32
    } -> tensor<3x4xf32>
    %expanded_1 = tensor.expand_shape %7 [[0], [1, 2]] output_shape [3, 4, 1] : tensor<3x4xf32> into tensor<3x4x1xf32>
    %8 = linalg.generic {indexing_maps = [#map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded_1 : tensor<3x4x1xf32>) outs(%2 : tensor<3x4x4xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<3x4x4xf32>
    %9 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%4, %8 : tensor<3x4x4xf32>, tensor<3x4x4xf32>) outs(%2 : tensor<3x4x4xf32>) {
    ^bb0(%in: f32, %in_3: f32, %out: f32):
      %16 = arith.subf %in, %in_3 : f32
      linalg.yield %16 : f32
    } -> tensor<3x4x4xf32>
    %10 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%9 : tensor<3x4x4xf32>) outs(%2 : tensor<3x4x4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %16 = math.exp %in : f32
      linalg.yield %16 : f32
    } -> tensor<3x4x4xf32>
    %11 = linalg.fill ins(%cst_0 : f32) outs(%5 : tensor<3x4xf32>) -> tensor<3x4xf32>
    %12 = linalg.generic {indexing_maps = [#map2, #map3], iterator_types = ["parallel", "parallel", "reduction"]} ins(%10 : tensor<3x4x4xf32>) outs(%11 : tensor<3x4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %16 = arith.addf %out, %in : f32
      linalg.yield %16 : f32
    } -> tensor<3x4xf32>
    %expanded_2 = tensor.expand_shape %12 [[0], [1, 2]] output_shape [3, 4, 1] : tensor<3x4xf32> into tensor<3x4x1xf32>
    %13 = linalg.generic {indexing_maps = [#map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded_2 : tensor<3x4x1xf32>) outs(%2 : tensor<3x4x4xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<3x4x4xf32>
    %14 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%10, %13 : tensor<3x4x4xf32>, tensor<3x4x4xf32>) outs(%2 : tensor<3x4x4xf32>) {
    ^bb0(%in: f32, %in_3: f32, %out: f32):
      %16 = arith.divf %in, %in_3 : f32
      linalg.yield %16 : f32
    } -> tensor<3x4x4xf32>
    %15 = linalg.batch_matmul ins(%14, %arg2 : tensor<3x4x4xf32>, tensor<3x4x4xf32>) outs(%3 : tensor<3x4x4xf32>) -> tensor<3x4x4xf32>
    return %15 : tensor<3x4x4xf32>
  }
}
