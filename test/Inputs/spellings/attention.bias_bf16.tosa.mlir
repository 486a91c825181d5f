#map = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map1 = affine_map<(d0, d1, d2, d3) -> (0, 0, 0, 0)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map3 = affine_map<(d0, d1, d2, d3) -> (d0, 0, 0, d3)>
#map4 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, 0)>
module {
  func.func @main(%arg0: tensor<2x3x4x8xbf16>, %arg1: tensor<2x3x5x8xbf16>, %arg2: tensor<2x3x5x6xbf16>, %arg3: tensor<2x1x1x5xbf16>) -> tensor<2x3x4x6xbf16> {
    %cst = arith.constant 1.000000e+00 : f32
    %cst_0 = arith.constant -3.40282347E+38 : f32
    %cst_1 = arith.constant 0.000000e+00 : f32
    %cst_2 = arith.constant dense<3.007810e-01> : tensor<1x1x1x1xbf16>
    %0 = tensor.empty() : tensor<2x3x4x8xbf16>
    %1 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%arg0, %cst_2 : tensor<2x3x4x8xbf16>, tensor<1x1x1x1xbf16>) outs(%0 : tensor<2x3x4x8xbf16>) {
    ^bb0(%in: bf16, %in_10: bf16, %out: bf16):
      %26 = arith.mulf %in, %in_10 : bf16
      linalg.yield %26 : bf16
    } -> tensor<2x3x4x8xbf16>
    %2 = tensor.empty() : tensor<2x3x8x5xbf16>
    %transposed = linalg.transpose ins(%arg1 : tensor<2x3x5x8xbf16>) outs(%2 : tensor<2x3x8x5xbf16>) permutation = [0, 1, 3, 2] 
    %collapsed = tensor.collapse_shape %1 [[0, 1], [2], [3]] : tensor<2x3x4x8xbf16> into tensor<6x4x8xbf16>
    %collapsed_3 = tensor.collapse_shape %transposed [[0, 1], [2], [3]] : tensor<2x3x8x5xbf16> into tensor<6x8x5xbf16>
    %3 = tensor.empty() : tensor<6x4x5xf32>
    %4 = linalg.fill ins(%cst_1 : f32) outs(%3 : tensor<6x4x5xf32>) -> tensor<6x4x5xf32>
    %5 = linalg.batch_matmul ins(%collapsed, %collapsed_3 : tensor<6x4x8xbf16>, tensor<6x8x5xbf16>) outs(%4 : tensor<6x4x5xf32>) -> tensor<6x4x5xf32>
    %6 = tensor.empty() : tensor<6x4x5xbf16>
    %7 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%5 : tensor<6x4x5xf32>) outs(%6 : tensor<6x4x5xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %26 = arith.truncf %in : f32 to bf16
      linalg.yield %26 : bf16
    } -> tensor<6x4x5xbf16>
    %expanded = tensor.expand_shape %7 [[0, 1], [2], [3]] output_shape [2, 3, 4, 5] : tensor<6x4x5xbf16> into tensor<2x3x4x5xbf16>
    %8 = tensor.empty() : tensor<2x3x4x5xbf16>
    %9 = linalg.generic {indexing_maps = [#map, #map3, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded, %arg3 : tensor<2x3x4x5xbf16>, tensor<2x1x1x5xbf16>) outs(%8 : tensor<2x3x4x5xbf16>) {
    ^bb0(%in: bf16, %in_10: bf16, %out: bf16):
      %26 = arith.addf %in, %in_10 : bf16
      linalg.yield %26 : bf16
    } -> tensor<2x3x4x5xbf16>
    %10 = tensor.empty() : tensor<2x3x4x5xf32>
    %11 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%9 : tensor<2x3x4x5xbf16>) outs(%10 : tensor<2x3x4x5xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %26 = arith.extf %in : bf16 to f32
      linalg.yield %26 : f32
    } -> tensor<2x3x4x5xf32>
    %12 = tensor.empty() : tensor<2x3x4xf32>
    %13 = linalg.fill ins(%cst_0 : f32) outs(%12 : tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
    %reduced = linalg.reduce ins(%11 : tensor<2x3x4x5xf32>) outs(%13 : tensor<2x3x4xf32>) dimensions = [3] 
      (%in: f32, %init: f32) {
        %26 = arith.maximumf %in, %init : f32
        linalg.yield %26 : f32
      }
    %expanded_4 = tensor.expand_shape %reduced [[0], [1], [2, 3]] output_shape [2, 3, 4, 1] : tensor<2x3x4xf32> into tensor<2x3x4x1xf32>
    %14 = linalg.generic {indexing_maps = [#map, #map4, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%11, %expanded_4 : tensor<2x3x4x5xf32>, tensor<2x3x4x1xf32>) outs(%10 : tensor<2x3x4x5xf32>) {
    ^bb0(%in: f32, %in_10: f32, %out: f32):
      %26 = arith.subf %in, %in_10 : f32
      linalg.yield %26 : f32
    } -> tensor<2x3x4x5xf32>
    %15 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%14 : tensor<2x3x4x5xf32>) outs(%10 : tensor<2x3x4x5xf32>) {
    ^bb0(%in: f32, %out: f32):
      %26 = math.exp %in : f32
      linalg.yield %26 : f32
    } -> tensor<2x3x4x5xf32>
    %16 = linalg.fill ins(%cst_1 : f32) outs(%12 : tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
    %reduced_5 = linalg.reduce ins(%15 : tensor<2x3x4x5xf32>) outs(%16 : tensor<2x3x4xf32>) dimensions = [3] 
      (%in: f32, %init: f32) {
        %26 = arith.addf %in, %init : f32
        linalg.yield %26 : f32
      }
    %expanded_6 = tensor.expand_shape %reduced_5 [[0], [1], [2, 3]] output_shape [2, 3, 4, 1] : tensor<2x3x4xf32> into tensor<2x3x4x1xf32>
    %17 = tensor.empty() : tensor<2x3x4x1xf32>
    %18 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_6 : tensor<2x3x4x1xf32>) outs(%17 : tensor<2x3x4x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %26 = arith.divf %cst, %in : f32
      linalg.yield %26 : f32
    } -> tensor<2x3x4x1xf32>
    %19 = linalg.generic {indexing_maps = [#map, #map4, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%15, %18 : tensor<2x3x4x5xf32>, tensor<2x3x4x1xf32>) outs(%10 : tensor<2x3x4x5xf32>) {
    ^bb0(%in: f32, %in_10: f32, %out: f32):
      %26 = arith.mulf %in, %in_10 : f32
      linalg.yield %26 : f32
    } -> tensor<2x3x4x5xf32>
    %20 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%19 : tensor<2x3x4x5xf32>) outs(%8 : tensor<2x3x4x5xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %26 = arith.truncf %in : f32 to bf16
      linalg.yield %26 : bf16
    } -> tensor<2x3x4x5xbf16>
    %collapsed_7 = tensor.collapse_shape %20 [[0, 1], [2], [3]] : tensor<2x3x4x5xbf16> into tensor<6x4x5xbf16>
    %collapsed_8 = tensor.collapse_shape %arg2 [[0, 1], [2], [3]] : tensor<2x3x5x6xbf16> into tensor<6x5x6xbf16>
    %21 = tensor.empty() : tensor<6x4x6xf32>
    %22 = linalg.fill ins(%cst_1 : f32) outs(%21 : tensor<6x4x6xf32>) -> tensor<6x4x6xf32>
    %23 = linalg.batch_matmul ins(%collapsed_7, %collapsed_8 : tensor<6x4x5xbf16>, tensor<6x5x6xbf16>) outs(%22 : tensor<6x4x6xf32>) -> tensor<6x4x6xf32>
    %24 = tensor.empty() : tensor<6x4x6xbf16>
    %25 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%23 : tensor<6x4x6xf32>) outs(%24 : tensor<6x4x6xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %26 = arith.truncf %in : f32 to bf16
      linalg.yield %26 : bf16
    } -> tensor<6x4x6xbf16>
    %expanded_9 = tensor.expand_shape %25 [[0, 1], [2], [3]] output_shape [2, 3, 4, 6] : tensor<6x4x6xbf16> into tensor<2x3x4x6xbf16>
    return %expanded_9 : tensor<2x3x4x6xbf16>
  }
}
