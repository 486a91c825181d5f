#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0) -> (d0)>
#map2 = affine_map<(d0, d1) -> (0, d1)>
#map3 = affine_map<(d0, d1) -> (d0, 0)>
module {
  func.func @main(%arg0: tensor<4x8xbf16>, %arg1: tensor<8xbf16>) -> tensor<4x8xbf16> {
    %cst = arith.constant 0.000000e+00 : f32
    %cst_0 = arith.constant dense<1.250000e-01> : tensor<1x1xbf16>
    %cst_1 = arith.constant dense<1.001360e-05> : tensor<1x1xbf16>
    %0 = tensor.empty() : tensor<4x8xbf16>
    %1 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%arg0, %arg0 : tensor<4x8xbf16>, tensor<4x8xbf16>) outs(%0 : tensor<4x8xbf16>) {
    ^bb0(%in: bf16, %in_3: bf16, %out: bf16):
      %12 = arith.mulf %in, %in_3 : bf16
      linalg.yield %12 : bf16
    } -> tensor<4x8xbf16>
    %2 = tensor.empty() : tensor<4xf32>
    %3 = linalg.fill ins(%cst : f32) outs(%2 : tensor<4xf32>) -> tensor<4xf32>
    %reduced = linalg.reduce ins(%1 : tensor<4x8xbf16>) outs(%3 : tensor<4xf32>) dimensions = [1] 
      (%in: bf16, %init: f32) {
        %12 = arith.extf %in : bf16 to f32
        %13 = arith.addf %12, %init : f32
        linalg.yield %13 : f32
      }
    %4 = tensor.empty() : tensor<4xbf16>
    %5 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel"]} ins(%reduced : tensor<4xf32>) outs(%4 : tensor<4xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %12 = arith.truncf %in : f32 to bf16
      linalg.yield %12 : bf16
    } -> tensor<4xbf16>
    %expanded = tensor.expand_shape %5 [[0, 1]] output_shape [4, 1] : tensor<4xbf16> into tensor<4x1xbf16>
    %6 = tensor.empty() : tensor<4x1xbf16>
    %7 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel"]} ins(%expanded, %cst_0 : tensor<4x1xbf16>, tensor<1x1xbf16>) outs(%6 : tensor<4x1xbf16>) {
    ^bb0(%in: bf16, %in_3: bf16, %out: bf16):
      %12 = arith.mulf %in, %in_3 : bf16
      linalg.yield %12 : bf16
    } -> tensor<4x1xbf16>
    %8 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel"]} ins(%7, %cst_1 : tensor<4x1xbf16>, tensor<1x1xbf16>) outs(%6 : tensor<4x1xbf16>) {
    ^bb0(%in: bf16, %in_3: bf16, %out: bf16):
      %12 = arith.addf %in, %in_3 : bf16
      linalg.yield %12 : bf16
    } -> tensor<4x1xbf16>
    %9 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%8 : tensor<4x1xbf16>) outs(%6 : tensor<4x1xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      %12 = math.rsqrt %in : bf16
      linalg.yield %12 : bf16
    } -> tensor<4x1xbf16>
    %10 = linalg.generic {indexing_maps = [#map, #map3, #map], iterator_types = ["parallel", "parallel"]} ins(%arg0, %9 : tensor<4x8xbf16>, tensor<4x1xbf16>) outs(%0 : tensor<4x8xbf16>) {
    ^bb0(%in: bf16, %in_3: bf16, %out: bf16):
      %12 = arith.mulf %in, %in_3 : bf16
      linalg.yield %12 : bf16
    } -> tensor<4x8xbf16>
    %expanded_2 = tensor.expand_shape %arg1 [[0, 1]] output_shape [1, 8] : tensor<8xbf16> into tensor<1x8xbf16>
    %11 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel"]} ins(%10, %expanded_2 : tensor<4x8xbf16>, tensor<1x8xbf16>) outs(%0 : tensor<4x8xbf16>) {
    ^bb0(%in: bf16, %in_3: bf16, %out: bf16):
      %12 = arith.mulf %in, %in_3 : bf16
      linalg.yield %12 : bf16
    } -> tensor<4x8xbf16>
    return %11 : tensor<4x8xbf16>
  }
}
