#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (0, d1)>
#map2 = affine_map<(d0, d1) -> (d0, 0)>
#map3 = affine_map<(d0) -> (d0)>
module {
  func.func @main(%arg0: tensor<4x8xbf16>, %arg1: tensor<8xbf16>, %arg2: tensor<8xbf16>) -> tensor<4x8xbf16> {
    %cst = arith.constant 0.000000e+00 : f32
    %cst_0 = arith.constant 0.000000e+00 : f64
    %cst_1 = arith.constant dense<1.250000e-01> : tensor<1x1xf64>
    %cst_2 = arith.constant dense<1.250000e-01> : tensor<1x1xf32>
    %cst_3 = arith.constant dense<9.99999974E-6> : tensor<1x1xf32>
    %0 = tensor.empty() : tensor<4x8xf32>
    %1 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%arg0 : tensor<4x8xbf16>) outs(%0 : tensor<4x8xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %28 = arith.extf %in : bf16 to f32
      linalg.yield %28 : f32
    } -> tensor<4x8xf32>
    %2 = tensor.empty() : tensor<4x8xf64>
    %3 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%1 : tensor<4x8xf32>) outs(%2 : tensor<4x8xf64>) {
    ^bb0(%in: f32, %out: f64):
      %28 = arith.extf %in : f32 to f64
      linalg.yield %28 : f64
    } -> tensor<4x8xf64>
    %4 = tensor.empty() : tensor<4xf64>
    %5 = linalg.fill ins(%cst_0 : f64) outs(%4 : tensor<4xf64>) -> tensor<4xf64>
    %reduced = linalg.reduce ins(%3 : tensor<4x8xf64>) outs(%5 : tensor<4xf64>) dimensions = [1] 
      (%in: f64, %init: f64) {
        %28 = arith.addf %in, %init : f64
        linalg.yield %28 : f64
      }
    %expanded = tensor.expand_shape %reduced [[0, 1]] output_shape [4, 1] : tensor<4xf64> into tensor<4x1xf64>
    %6 = tensor.empty() : tensor<4x1xf64>
    %7 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel"]} ins(%expanded, %cst_1 : tensor<4x1xf64>, tensor<1x1xf64>) outs(%6 : tensor<4x1xf64>) {
    ^bb0(%in: f64, %in_10: f64, %out: f64):
      %28 = arith.mulf %in, %in_10 : f64
      linalg.yield %28 : f64
    } -> tensor<4x1xf64>
    %8 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel"]} ins(%3, %7 : tensor<4x8xf64>, tensor<4x1xf64>) outs(%2 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_10: f64, %out: f64):
      %28 = arith.subf %in, %in_10 : f64
      linalg.yield %28 : f64
    } -> tensor<4x8xf64>
    %9 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%8, %8 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%2 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_10: f64, %out: f64):
      %28 = arith.mulf %in, %in_10 : f64
      linalg.yield %28 : f64
    } -> tensor<4x8xf64>
    %reduced_4 = linalg.reduce ins(%9 : tensor<4x8xf64>) outs(%5 : tensor<4xf64>) dimensions = [1] 
      (%in: f64, %init: f64) {
        %28 = arith.addf %in, %init : f64
        linalg.yield %28 : f64
      }
    %expanded_5 = tensor.expand_shape %reduced_4 [[0, 1]] output_shape [4, 1] : tensor<4xf64> into tensor<4x1xf64>
    %10 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel"]} ins(%expanded_5, %cst_1 : tensor<4x1xf64>, tensor<1x1xf64>) outs(%6 : tensor<4x1xf64>) {
    ^bb0(%in: f64, %in_10: f64, %out: f64):
      %28 = arith.mulf %in, %in_10 : f64
      linalg.yield %28 : f64
    } -> tensor<4x1xf64>
    %11 = tensor.empty() : tensor<4x1xf32>
    %12 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%10 : tensor<4x1xf64>) outs(%11 : tensor<4x1xf32>) {
    ^bb0(%in: f64, %out: f32):
      %28 = arith.truncf %in : f64 to f32
      linalg.yield %28 : f32
    } -> tensor<4x1xf32>
    %13 = tensor.empty() : tensor<4xf32>
    %14 = linalg.fill ins(%cst : f32) outs(%13 : tensor<4xf32>) -> tensor<4xf32>
    %reduced_6 = linalg.reduce ins(%1 : tensor<4x8xf32>) outs(%14 : tensor<4xf32>) dimensions = [1] 
      (%in: f32, %init: f32) {
        %28 = arith.addf %in, %init : f32
        linalg.yield %28 : f32
      }
    %expanded_7 = tensor.expand_shape %reduced_6 [[0, 1]] output_shape [4, 1] : tensor<4xf32> into tensor<4x1xf32>
    %15 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel"]} ins(%expanded_7, %cst_2 : tensor<4x1xf32>, tensor<1x1xf32>) outs(%11 : tensor<4x1xf32>) {
    ^bb0(%in: f32, %in_10: f32, %out: f32):
      %28 = arith.mulf %in, %in_10 : f32
      linalg.yield %28 : f32
    } -> tensor<4x1xf32>
    %16 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel"]} ins(%12, %cst_3 : tensor<4x1xf32>, tensor<1x1xf32>) outs(%11 : tensor<4x1xf32>) {
    ^bb0(%in: f32, %in_10: f32, %out: f32):
      %28 = arith.addf %in, %in_10 : f32
      linalg.yield %28 : f32
    } -> tensor<4x1xf32>
    %17 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%16 : tensor<4x1xf32>) outs(%11 : tensor<4x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %28 = math.rsqrt %in : f32
      linalg.yield %28 : f32
    } -> tensor<4x1xf32>
    %18 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel"]} ins(%1, %15 : tensor<4x8xf32>, tensor<4x1xf32>) outs(%0 : tensor<4x8xf32>) {
    ^bb0(%in: f32, %in_10: f32, %out: f32):
      %28 = arith.subf %in, %in_10 : f32
      linalg.yield %28 : f32
    } -> tensor<4x8xf32>
    %19 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel"]} ins(%18, %17 : tensor<4x8xf32>, tensor<4x1xf32>) outs(%0 : tensor<4x8xf32>) {
    ^bb0(%in: f32, %in_10: f32, %out: f32):
      %28 = arith.mulf %in, %in_10 : f32
      linalg.yield %28 : f32
    } -> tensor<4x8xf32>
    %expanded_8 = tensor.expand_shape %arg1 [[0, 1]] output_shape [1, 8] : tensor<8xbf16> into tensor<1x8xbf16>
    %20 = tensor.empty() : tensor<1x8xf32>
    %21 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%expanded_8 : tensor<1x8xbf16>) outs(%20 : tensor<1x8xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %28 = arith.extf %in : bf16 to f32
      linalg.yield %28 : f32
    } -> tensor<1x8xf32>
    %22 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel"]} ins(%19, %21 : tensor<4x8xf32>, tensor<1x8xf32>) outs(%0 : tensor<4x8xf32>) {
    ^bb0(%in: f32, %in_10: f32, %out: f32):
      %28 = arith.mulf %in, %in_10 : f32
      linalg.yield %28 : f32
    } -> tensor<4x8xf32>
    %23 = tensor.empty() : tensor<8xf32>
    %24 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel"]} ins(%arg2 : tensor<8xbf16>) outs(%23 : tensor<8xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %28 = arith.extf %in : bf16 to f32
      linalg.yield %28 : f32
    } -> tensor<8xf32>
    %expanded_9 = tensor.expand_shape %24 [[0, 1]] output_shape [1, 8] : tensor<8xf32> into tensor<1x8xf32>
    %25 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel"]} ins(%22, %expanded_9 : tensor<4x8xf32>, tensor<1x8xf32>) outs(%0 : tensor<4x8xf32>) {
    ^bb0(%in: f32, %in_10: f32, %out: f32):
      %28 = arith.addf %in, %in_10 : f32
      linalg.yield %28 : f32
    } -> tensor<4x8xf32>
    %26 = tensor.empty() : tensor<4x8xbf16>
    %27 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%25 : tensor<4x8xf32>) outs(%26 : tensor<4x8xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %28 = arith.truncf %in : f32 to bf16
      linalg.yield %28 : bf16
    } -> tensor<4x8xbf16>
    return %27 : tensor<4x8xbf16>
  }
}
