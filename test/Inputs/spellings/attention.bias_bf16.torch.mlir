#map = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map1 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map2 = affine_map<(d0, d1, d2, d3) -> (d0, 0, 0, d3)>
#map3 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
#map4 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, 0)>
module {
  func.func @main(%arg0: tensor<2x3x4x8xbf16>, %arg1: tensor<2x3x5x8xbf16>, %arg2: tensor<2x3x5x6xbf16>, %arg3: tensor<2x1x1x5xbf16>) -> tensor<2x3x4x6xbf16> {
    %cst = arith.constant 0.000000e+00 : f32
    %c0_i64 = arith.constant 0 : i64
    %cst_0 = arith.constant 0xFF800000 : f32
    %cst_1 = arith.constant 3.000000e-01 : f64
    %0 = tensor.empty() : tensor<2x3x4x8xbf16>
    %1 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%arg0 : tensor<2x3x4x8xbf16>) outs(%0 : tensor<2x3x4x8xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      %29 = arith.truncf %cst_1 : f64 to bf16
      %30 = arith.mulf %in, %29 : bf16
      linalg.yield %30 : bf16
    } -> tensor<2x3x4x8xbf16>
    %2 = tensor.empty() : tensor<2x3x8x5xbf16>
    %transposed = linalg.transpose ins(%arg1 : tensor<2x3x5x8xbf16>) outs(%2 : tensor<2x3x8x5xbf16>) permutation = [0, 1, 3, 2] 
    %collapsed = tensor.collapse_shape %1 [[0, 1], [2], [3]] : tensor<2x3x4x8xbf16> into tensor<6x4x8xbf16>
    %collapsed_2 = tensor.collapse_shape %transposed [[0, 1], [2], [3]] : tensor<2x3x8x5xbf16> into tensor<6x8x5xbf16>
    %3 = tensor.empty() : tensor<6x4x5xf32>
    %4 = linalg.fill ins(%cst : f32) outs(%3 : tensor<6x4x5xf32>) -> tensor<6x4x5xf32>
    %5 = linalg.batch_matmul ins(%collapsed, %collapsed_2 : tensor<6x4x8xbf16>, tensor<6x8x5xbf16>) outs(%4 : tensor<6x4x5xf32>) -> tensor<6x4x5xf32>
    %6 = tensor.empty() : tensor<6x4x5xbf16>
    %7 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%5 : tensor<6x4x5xf32>) outs(%6 : tensor<6x4x5xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %29 = arith.truncf %in : f32 to bf16
      linalg.yield %29 : bf16
    } -> tensor<6x4x5xbf16>
    %expanded = tensor.expand_shape %7 [[0, 1], [2], [3]] output_shape [2, 3, 4, 5] : tensor<6x4x5xbf16> into tensor<2x3x4x5xbf16>
    %8 = tensor.empty() : tensor<2x3x4x5xbf16>
    %9 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded, %arg3 : tensor<2x3x4x5xbf16>, tensor<2x1x1x5xbf16>) outs(%8 : tensor<2x3x4x5xbf16>) {
    ^bb0(%in: bf16, %in_7: bf16, %out: bf16):
      %29 = arith.addf %in, %in_7 : bf16
      linalg.yield %29 : bf16
    } -> tensor<2x3x4x5xbf16>
    %10 = tensor.empty() : tensor<2x3x4x5xf32>
    %11 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%9 : tensor<2x3x4x5xbf16>) outs(%10 : tensor<2x3x4x5xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %29 = arith.extf %in : bf16 to f32
      linalg.yield %29 : f32
    } -> tensor<2x3x4x5xf32>
    %12 = tensor.empty() : tensor<2x3x4xi64>
    %13 = linalg.fill ins(%c0_i64 : i64) outs(%12 : tensor<2x3x4xi64>) -> tensor<2x3x4xi64>
    %14 = tensor.empty() : tensor<2x3x4xf32>
    %15 = linalg.fill ins(%cst_0 : f32) outs(%14 : tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
    %16:2 = linalg.generic {indexing_maps = [#map, #map3, #map3], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%11 : tensor<2x3x4x5xf32>) outs(%15, %13 : tensor<2x3x4xf32>, tensor<2x3x4xi64>) {
    ^bb0(%in: f32, %out: f32, %out_7: i64):
      %29 = linalg.index 3 : index
      %30 = arith.index_cast %29 : index to i64
      %31 = arith.maximumf %in, %out : f32
      %32 = arith.cmpf ogt, %in, %out : f32
      %33 = arith.select %32, %30, %out_7 : i64
      linalg.yield %31, %33 : f32, i64
    } -> (tensor<2x3x4xf32>, tensor<2x3x4xi64>)
    %expanded_3 = tensor.expand_shape %16#0 [[0], [1], [2, 3]] output_shape [2, 3, 4, 1] : tensor<2x3x4xf32> into tensor<2x3x4x1xf32>
    %17 = linalg.generic {indexing_maps = [#map, #map4, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%11, %expanded_3 : tensor<2x3x4x5xf32>, tensor<2x3x4x1xf32>) outs(%10 : tensor<2x3x4x5xf32>) {
    ^bb0(%in: f32, %in_7: f32, %out: f32):
      %29 = arith.subf %in, %in_7 : f32
      linalg.yield %29 : f32
    } -> tensor<2x3x4x5xf32>
    %18 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%17 : tensor<2x3x4x5xf32>) outs(%10 : tensor<2x3x4x5xf32>) {
    ^bb0(%in: f32, %out: f32):
      %29 = math.exp %in : f32
      linalg.yield %29 : f32
    } -> tensor<2x3x4x5xf32>
    %19 = tensor.empty() : tensor<2x3x4x1xf32>
    %20 = linalg.fill ins(%cst : f32) outs(%19 : tensor<2x3x4x1xf32>) -> tensor<2x3x4x1xf32>
    %21 = linalg.generic {indexing_maps = [#map, #map4], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%18 : tensor<2x3x4x5xf32>) outs(%20 : tensor<2x3x4x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %29 = arith.addf %in, %out : f32
      linalg.yield %29 : f32
    } -> tensor<2x3x4x1xf32>
    %22 = linalg.generic {indexing_maps = [#map, #map4, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%18, %21 : tensor<2x3x4x5xf32>, tensor<2x3x4x1xf32>) outs(%10 : tensor<2x3x4x5xf32>) {
    ^bb0(%in: f32, %in_7: f32, %out: f32):
      %29 = arith.divf %in, %in_7 : f32
      linalg.yield %29 : f32
    } -> tensor<2x3x4x5xf32>
    %23 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%22 : tensor<2x3x4x5xf32>) outs(%8 : tensor<2x3x4x5xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %29 = arith.truncf %in : f32 to bf16
      linalg.yield %29 : bf16
    } -> tensor<2x3x4x5xbf16>
    %collapsed_4 = tensor.collapse_shape %23 [[0, 1], [2], [3]] : tensor<2x3x4x5xbf16> into tensor<6x4x5xbf16>
    %collapsed_5 = tensor.collapse_shape %arg2 [[0, 1], [2], [3]] : tensor<2x3x5x6xbf16> into tensor<6x5x6xbf16>
    %24 = tensor.empty() : tensor<6x4x6xf32>
    %25 = linalg.fill ins(%cst : f32) outs(%24 : tensor<6x4x6xf32>) -> tensor<6x4x6xf32>
    %26 = linalg.batch_matmul ins(%collapsed_4, %collapsed_5 : tensor<6x4x5xbf16>, tensor<6x5x6xbf16>) outs(%25 : tensor<6x4x6xf32>) -> tensor<6x4x6xf32>
    %27 = tensor.empty() : tensor<6x4x6xbf16>
    %28 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%26 : tensor<6x4x6xf32>) outs(%27 : tensor<6x4x6xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %29 = arith.truncf %in : f32 to bf16
      linalg.yield %29 : bf16
    } -> tensor<6x4x6xbf16>
    %expanded_6 = tensor.expand_shape %28 [[0, 1], [2], [3]] output_shape [2, 3, 4, 6] : tensor<6x4x6xbf16> into tensor<2x3x4x6xbf16>
    return %expanded_6 : tensor<2x3x4x6xbf16>
  }
}
