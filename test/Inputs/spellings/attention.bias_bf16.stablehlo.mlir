#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0, d1, d2, d3) -> ()>
#map2 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map3 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d3, d2)>
#map4 = affine_map<(d0, d1, d2, d3) -> (d0, 0, 0, d3)>
#map5 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
#map6 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, 0)>
module {
  func.func @main(%arg0: tensor<2x3x4x8xbf16>, %arg1: tensor<2x3x5x8xbf16>, %arg2: tensor<2x3x5x6xbf16>, %arg3: tensor<2x1x1x5xbf16>) -> tensor<2x3x4x6xbf16> {
    %cst = arith.constant 0.000000e+00 : f32
    %cst_0 = arith.constant 0xFF800000 : f32
    %cst_1 = arith.constant 0.000000e+00 : bf16
    %cst_2 = arith.constant 3.000000e-01 : f64
    %0 = tensor.empty() : tensor<1xbf16>
    %1 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel"]} outs(%0 : tensor<1xbf16>) {
    ^bb0(%out: bf16):
      %29 = arith.truncf %cst_2 : f64 to bf16
      linalg.yield %29 : bf16
    } -> tensor<1xbf16>
    %collapsed = tensor.collapse_shape %1 [] : tensor<1xbf16> into tensor<bf16>
    %2 = tensor.empty() : tensor<2x3x4x8xbf16>
    %3 = linalg.generic {indexing_maps = [#map1, #map2], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%collapsed : tensor<bf16>) outs(%2 : tensor<2x3x4x8xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      linalg.yield %in : bf16
    } -> tensor<2x3x4x8xbf16>
    %4 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%arg0, %3 : tensor<2x3x4x8xbf16>, tensor<2x3x4x8xbf16>) outs(%2 : tensor<2x3x4x8xbf16>) {
    ^bb0(%in: bf16, %in_10: bf16, %out: bf16):
      %29 = arith.mulf %in, %in_10 : bf16
      linalg.yield %29 : bf16
    } -> tensor<2x3x4x8xbf16>
    %5 = tensor.empty() : tensor<2x3x8x5xbf16>
    %6 = linalg.generic {indexing_maps = [#map3, #map2], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%arg1 : tensor<2x3x5x8xbf16>) outs(%5 : tensor<2x3x8x5xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      linalg.yield %in : bf16
    } -> tensor<2x3x8x5xbf16>
    %collapsed_3 = tensor.collapse_shape %4 [[0, 1], [2], [3]] : tensor<2x3x4x8xbf16> into tensor<6x4x8xbf16>
    %collapsed_4 = tensor.collapse_shape %6 [[0, 1], [2], [3]] : tensor<2x3x8x5xbf16> into tensor<6x8x5xbf16>
    %7 = tensor.empty() : tensor<6x4x5xbf16>
    %8 = linalg.fill ins(%cst_1 : bf16) outs(%7 : tensor<6x4x5xbf16>) -> tensor<6x4x5xbf16>
    %9 = linalg.batch_matmul ins(%collapsed_3, %collapsed_4 : tensor<6x4x8xbf16>, tensor<6x8x5xbf16>) outs(%8 : tensor<6x4x5xbf16>) -> tensor<6x4x5xbf16>
    %expanded = tensor.expand_shape %9 [[0, 1], [2], [3]] output_shape [2, 3, 4, 5] : tensor<6x4x5xbf16> into tensor<2x3x4x5xbf16>
    %10 = tensor.empty() : tensor<2x3x4x5xbf16>
    %11 = linalg.generic {indexing_maps = [#map4, #map2], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%arg3 : tensor<2x1x1x5xbf16>) outs(%10 : tensor<2x3x4x5xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      linalg.yield %in : bf16
    } -> tensor<2x3x4x5xbf16>
    %12 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded, %11 : tensor<2x3x4x5xbf16>, tensor<2x3x4x5xbf16>) outs(%10 : tensor<2x3x4x5xbf16>) {
    ^bb0(%in: bf16, %in_10: bf16, %out: bf16):
      %29 = arith.addf %in, %in_10 : bf16
      linalg.yield %29 : bf16
    } -> tensor<2x3x4x5xbf16>
    %13 = tensor.empty() : tensor<2x3x4x5xf32>
    %14 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%12 : tensor<2x3x4x5xbf16>) outs(%13 : tensor<2x3x4x5xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %29 = arith.extf %in : bf16 to f32
      linalg.yield %29 : f32
    } -> tensor<2x3x4x5xf32>
    %15 = tensor.empty() : tensor<2x3x4xf32>
    %16 = linalg.fill ins(%cst_0 : f32) outs(%15 : tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
    %17 = linalg.generic {indexing_maps = [#map2, #map5], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%14 : tensor<2x3x4x5xf32>) outs(%16 : tensor<2x3x4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %29 = arith.maximumf %out, %in : f32
      linalg.yield %29 : f32
    } -> tensor<2x3x4xf32>
    %expanded_5 = tensor.expand_shape %17 [[0], [1], [2, 3]] output_shape [2, 3, 4, 1] : tensor<2x3x4xf32> into tensor<2x3x4x1xf32>
    %18 = linalg.generic {indexing_maps = [#map6, #map2], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_5 : tensor<2x3x4x1xf32>) outs(%13 : tensor<2x3x4x5xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<2x3x4x5xf32>
    %19 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%14, %18 : tensor<2x3x4x5xf32>, tensor<2x3x4x5xf32>) outs(%13 : tensor<2x3x4x5xf32>) {
    ^bb0(%in: f32, %in_10: f32, %out: f32):
      %29 = arith.subf %in, %in_10 : f32
      linalg.yield %29 : f32
    } -> tensor<2x3x4x5xf32>
    %20 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%19 : tensor<2x3x4x5xf32>) outs(%13 : tensor<2x3x4x5xf32>) {
    ^bb0(%in: f32, %out: f32):
      %29 = math.exp %in : f32
      linalg.yield %29 : f32
    } -> tensor<2x3x4x5xf32>
    %21 = linalg.fill ins(%cst : f32) outs(%15 : tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
    %22 = linalg.generic {indexing_maps = [#map2, #map5], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%20 : tensor<2x3x4x5xf32>) outs(%21 : tensor<2x3x4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %29 = arith.addf %out, %in : f32
      linalg.yield %29 : f32
    } -> tensor<2x3x4xf32>
    %expanded_6 = tensor.expand_shape %22 [[0], [1], [2, 3]] output_shape [2, 3, 4, 1] : tensor<2x3x4xf32> into tensor<2x3x4x1xf32>
    %23 = linalg.generic {indexing_maps = [#map6, #map2], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_6 : tensor<2x3x4x1xf32>) outs(%13 : tensor<2x3x4x5xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<2x3x4x5xf32>
    %24 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%20, %23 : tensor<2x3x4x5xf32>, tensor<2x3x4x5xf32>) outs(%13 : tensor<2x3x4x5xf32>) {
    ^bb0(%in: f32, %in_10: f32, %out: f32):
      %29 = arith.divf %in, %in_10 : f32
      linalg.yield %29 : f32
    } -> tensor<2x3x4x5xf32>
    %25 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%24 : tensor<2x3x4x5xf32>) outs(%10 : tensor<2x3x4x5xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %29 = arith.truncf %in : f32 to bf16
      linalg.yield %29 : bf16
    } -> tensor<2x3x4x5xbf16>
    %collapsed_7 = tensor.collapse_shape %25 [[0, 1], [2], [3]] : tensor<2x3x4x5xbf16> into tensor<6x4x5xbf16>
    %collapsed_8 = tensor.collapse_shape %arg2 [[0, 1], [2], [3]] : tensor<2x3x5x6xbf16> into tensor<6x5x6xbf16>
    %26 = tensor.empty() : tensor<6x4x6xbf16>
    %27 = linalg.fill ins(%cst_1 : bf16) outs(%26 : tensor<6x4x6xbf16>) -> tensor<6x4x6xbf16>
    %28 = linalg.batch_matmul ins(%collapsed_7, %collapsed_8 : tensor<6x4x5xbf16>, tensor<6x5x6xbf16>) outs(%27 : tensor<6x4x6xbf16>) -> tensor<6x4x6xbf16>
    %expanded_9 = tensor.expand_shape %28 [[0, 1], [2], [3]] output_shape [2, 3, 4, 6] : tensor<6x4x6xbf16> into tensor<2x3x4x6xbf16>
    return %expanded_9 : tensor<2x3x4x6xbf16>
  }
}
