#map = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d0, d1)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d1, 0)>
module {
  func.func @main(%arg0: tensor<3x4x4xf32>, %arg1: tensor<3x4x4xf32>, %arg2: tensor<3x4x4xf32>) -> tensor<3x4x4xf32> {
    %cst = arith.constant 0.000000e+00 : f32
    %c0_i64 = arith.constant 0 : i64
    %cst_0 = arith.constant 0xFF800000 : f32
    %expanded = tensor.expand_shape %arg1 [[0], [1], [2, 3]] output_shape [3, 4, 4, 1] : tensor<3x4x4xf32> into tensor<3x4x4x1xf32>
    %0 = tensor.empty() : tensor<3x4x4x1xf32>
    %transposed = linalg.transpose ins(%expanded : tensor<3x4x4x1xf32>) outs(%0 : tensor<3x4x4x1xf32>) permutation = [0, 2, 1, 3] 
    %collapsed = tensor.collapse_shape %transposed [[0], [1], [2, 3]] : tensor<3x4x4x1xf32> into tensor<3x4x4xf32>
    %1 = tensor.empty() : tensor<3x4x4xf32>
    %2 = linalg.fill ins(%cst : f32) outs(%1 : tensor<3x4x4xf32>) -> tensor<3x4x4xf32>
    %3 = linalg.batch_matmul ins(%arg0, %collapsed : tensor<3x4x4xf32>, tensor<3x4x4xf32>) outs(%2 : tensor<3x4x4xf32>) -> tensor<3x4x4xf32>
    %expanded_1 = tensor.expand_shape %3 [[0], [1], [2, 3]] output_shape [3, 4, 1, 4] : tensor<3x4x4xf32> into tensor<3x4x1x4xf32>
    %transposed_2 = linalg.transpose ins(%expanded_1 : tensor<3x4x1x4xf32>) outs(%0 : tensor<3x4x4x1xf32>) permutation = [0, 1, 3, 2] 
    %collapsed_3 = tensor.collapse_shape %transposed_2 [[0], [1], [2, 3]] : tensor<3x4x4x1xf32> into tensor<3x4x4xf32>
    %4 = tensor.empty() : tensor<3x4xi64>
    %5 = linalg.fill ins(%c0_i64 : i64) outs(%4 : tensor<3x4xi64>) -> tensor<3x4xi64>
    %6 = tensor.empty() : tensor<3x4xf32>
    %7 = linalg.fill ins(%cst_0 : f32) outs(%6 : tensor<3x4xf32>) -> tensor<3x4xf32>
    %8:2 = linalg.generic {indexing_maps = [#map, #map1, #map1], iterator_types = ["parallel", "parallel", "reduction"]} ins(%collapsed_3 : tensor<3x4x4xf32>) outs(%7, %5 : tensor<3x4xf32>, tensor<3x4xi64>) {
    ^bb0(%in: f32, %out: f32, %out_8: i64):
      %16 = linalg.index 2 : index
      %17 = arith.index_cast %16 : index to i64
      %18 = arith.maximumf %in, %out : f32
      %19 = arith.cmpf ogt, %in, %out : f32
      %20 = arith.select %19, %17, %out_8 : i64
      linalg.yield %18, %20 : f32, i64
    } -> (tensor<3x4xf32>, tensor<3x4xi64>)
    %expanded_4 = tensor.expand_shape %8#0 [[0], [1, 2]] output_shape [3, 4, 1] : tensor<3x4xf32> into tensor<3x4x1xf32>
    %9 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%collapsed_3, %expanded_4 : tensor<3x4x4xf32>, tensor<3x4x1xf32>) outs(%1 : tensor<3x4x4xf32>) {
    ^bb0(%in: f32, %in_8: f32, %out: f32):
      %16 = arith.subf %in, %in_8 : f32
      linalg.yield %16 : f32
    } -> tensor<3x4x4xf32>
    %10 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%9 : tensor<3x4x4xf32>) outs(%1 : tensor<3x4x4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %16 = math.exp %in : f32
      linalg.yield %16 : f32
    } -> tensor<3x4x4xf32>
    %11 = tensor.empty() : tensor<3x4x1xf32>
    %12 = linalg.fill ins(%cst : f32) outs(%11 : tensor<3x4x1xf32>) -> tensor<3x4x1xf32>
    %13 = linalg.generic {indexing_maps = [#map, #map2], iterator_types = ["parallel", "parallel", "reduction"]} ins(%10 : tensor<3x4x4xf32>) outs(%12 : tensor<3x4x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %16 = arith.addf %in, %out : f32
      linalg.yield %16 : f32
    } -> tensor<3x4x1xf32>
    %14 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%10, %13 : tensor<3x4x4xf32>, tensor<3x4x1xf32>) outs(%1 : tensor<3x4x4xf32>) {
    ^bb0(%in: f32, %in_8: f32, %out: f32):
      %16 = arith.divf %in, %in_8 : f32
      linalg.yield %16 : f32
    } -> tensor<3x4x4xf32>
    %15 = linalg.batch_matmul ins(%14, %arg2 : tensor<3x4x4xf32>, tensor<3x4x4xf32>) outs(%2 : tensor<3x4x4xf32>) -> tensor<3x4x4xf32>
    %expanded_5 = tensor.expand_shape %15 [[0], [1], [2, 3]] output_shape [3, 4, 1, 4] : tensor<3x4x4xf32> into tensor<3x4x1x4xf32>
    %transposed_6 = linalg.transpose ins(%expanded_5 : tensor<3x4x1x4xf32>) outs(%0 : tensor<3x4x4x1xf32>) permutation = [0, 1, 3, 2] 
    %collapsed_7 = tensor.collapse_shape %transposed_6 [[0], [1], [2, 3]] : tensor<3x4x4x1xf32> into tensor<3x4x4xf32>
    return %collapsed_7 : tensor<3x4x4xf32>
  }
}
