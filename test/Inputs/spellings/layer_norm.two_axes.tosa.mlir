#map = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map1 = affine_map<(d0, d1, d2) -> (0, d1, d2)>
#map2 = affine_map<(d0, d1, d2) -> (d0, 0, 0)>
module {
  func.func @main(%arg0: tensor<3x4x8xf32>, %arg1: tensor<4x8xf32>) -> tensor<3x4x8xf32> {
    %cst = arith.constant 0.000000e+00 : f32
    %cst_0 = arith.constant 0.000000e+00 : f64
    %cst_1 = arith.constant dense<3.125000e-02> : tensor<1x1x1xf64>
    %cst_2 = arith.constant dense<3.125000e-02> : tensor<1x1x1xf32>
    %cst_3 = arith.constant dense<9.99999974E-6> : tensor<1x1x1xf32>
    %0 = tensor.empty() : tensor<3x4x8xf64>
    %1 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0 : tensor<3x4x8xf32>) outs(%0 : tensor<3x4x8xf64>) {
    ^bb0(%in: f32, %out: f64):
      %24 = arith.extf %in : f32 to f64
      linalg.yield %24 : f64
    } -> tensor<3x4x8xf64>
    %2 = tensor.empty() : tensor<3x8xf64>
    %3 = linalg.fill ins(%cst_0 : f64) outs(%2 : tensor<3x8xf64>) -> tensor<3x8xf64>
    %reduced = linalg.reduce ins(%1 : tensor<3x4x8xf64>) outs(%3 : tensor<3x8xf64>) dimensions = [1] 
      (%in: f64, %init: f64) {
        %24 = arith.addf %in, %init : f64
        linalg.yield %24 : f64
      }
    %expanded = tensor.expand_shape %reduced [[0], [1, 2]] output_shape [3, 1, 8] : tensor<3x8xf64> into tensor<3x1x8xf64>
    %4 = tensor.empty() : tensor<3x1xf64>
    %5 = linalg.fill ins(%cst_0 : f64) outs(%4 : tensor<3x1xf64>) -> tensor<3x1xf64>
    %reduced_4 = linalg.reduce ins(%expanded : tensor<3x1x8xf64>) outs(%5 : tensor<3x1xf64>) dimensions = [2] 
      (%in: f64, %init: f64) {
        %24 = arith.addf %in, %init : f64
        linalg.yield %24 : f64
      }
    %expanded_5 = tensor.expand_shape %reduced_4 [[0], [1, 2]] output_shape [3, 1, 1] : tensor<3x1xf64> into tensor<3x1x1xf64>
    %6 = tensor.empty() : tensor<3x1x1xf64>
    %7 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded_5, %cst_1 : tensor<3x1x1xf64>, tensor<1x1x1xf64>) outs(%6 : tensor<3x1x1xf64>) {
    ^bb0(%in: f64, %in_15: f64, %out: f64):
      %24 = arith.mulf %in, %in_15 : f64
      linalg.yield %24 : f64
    } -> tensor<3x1x1xf64>
    %8 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%1, %7 : tensor<3x4x8xf64>, tensor<3x1x1xf64>) outs(%0 : tensor<3x4x8xf64>) {
    ^bb0(%in: f64, %in_15: f64, %out: f64):
      %24 = arith.subf %in, %in_15 : f64
      linalg.yield %24 : f64
    } -> tensor<3x4x8xf64>
    %9 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%8, %8 : tensor<3x4x8xf64>, tensor<3x4x8xf64>) outs(%0 : tensor<3x4x8xf64>) {
    ^bb0(%in: f64, %in_15: f64, %out: f64):
      %24 = arith.mulf %in, %in_15 : f64
      linalg.yield %24 : f64
    } -> tensor<3x4x8xf64>
    %reduced_6 = linalg.reduce ins(%9 : tensor<3x4x8xf64>) outs(%3 : tensor<3x8xf64>) dimensions = [1] 
      (%in: f64, %init: f64) {
        %24 = arith.addf %in, %init : f64
        linalg.yield %24 : f64
      }
    %expanded_7 = tensor.expand_shape %reduced_6 [[0], [1, 2]] output_shape [3, 1, 8] : tensor<3x8xf64> into tensor<3x1x8xf64>
    %reduced_8 = linalg.reduce ins(%expanded_7 : tensor<3x1x8xf64>) outs(%5 : tensor<3x1xf64>) dimensions = [2] 
      (%in: f64, %init: f64) {
        %24 = arith.addf %in, %init : f64
        linalg.yield %24 : f64
      }
    %expanded_9 = tensor.expand_shape %reduced_8 [[0], [1, 2]] output_shape [3, 1, 1] : tensor<3x1xf64> into tensor<3x1x1xf64>
    %10 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded_9, %cst_1 : tensor<3x1x1xf64>, tensor<1x1x1xf64>) outs(%6 : tensor<3x1x1xf64>) {
    ^bb0(%in: f64, %in_15: f64, %out: f64):
      %24 = arith.mulf %in, %in_15 : f64
      linalg.yield %24 : f64
    } -> tensor<3x1x1xf64>
    %11 = tensor.empty() : tensor<3x1x1xf32>
    %12 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%10 : tensor<3x1x1xf64>) outs(%11 : tensor<3x1x1xf32>) {
    ^bb0(%in: f64, %out: f32):
      %24 = arith.truncf %in : f64 to f32
      linalg.yield %24 : f32
    } -> tensor<3x1x1xf32>
    %13 = tensor.empty() : tensor<3x8xf32>
    %14 = linalg.fill ins(%cst : f32) outs(%13 : tensor<3x8xf32>) -> tensor<3x8xf32>
    %reduced_10 = linalg.reduce ins(%arg0 : tensor<3x4x8xf32>) outs(%14 : tensor<3x8xf32>) dimensions = [1] 
      (%in: f32, %init: f32) {
        %24 = arith.addf %in, %init : f32
        linalg.yield %24 : f32
      }
    %expanded_11 = tensor.expand_shape %reduced_10 [[0], [1, 2]] output_shape [3, 1, 8] : tensor<3x8xf32> into tensor<3x1x8xf32>
    %15 = tensor.empty() : tensor<3x1xf32>
    %16 = linalg.fill ins(%cst : f32) outs(%15 : tensor<3x1xf32>) -> tensor<3x1xf32>
    %reduced_12 = linalg.reduce ins(%expanded_11 : tensor<3x1x8xf32>) outs(%16 : tensor<3x1xf32>) dimensions = [2] 
      (%in: f32, %init: f32) {
        %24 = arith.addf %in, %init : f32
        linalg.yield %24 : f32
      }
    %expanded_13 = tensor.expand_shape %reduced_12 [[0], [1, 2]] output_shape [3, 1, 1] : tensor<3x1xf32> into tensor<3x1x1xf32>
    %17 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded_13, %cst_2 : tensor<3x1x1xf32>, tensor<1x1x1xf32>) outs(%11 : tensor<3x1x1xf32>) {
    ^bb0(%in: f32, %in_15: f32, %out: f32):
      %24 = arith.mulf %in, %in_15 : f32
      linalg.yield %24 : f32
    } -> tensor<3x1x1xf32>
    %18 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%12, %cst_3 : tensor<3x1x1xf32>, tensor<1x1x1xf32>) outs(%11 : tensor<3x1x1xf32>) {
    ^bb0(%in: f32, %in_15: f32, %out: f32):
      %24 = arith.addf %in, %in_15 : f32
      linalg.yield %24 : f32
    } -> tensor<3x1x1xf32>
    %19 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%18 : tensor<3x1x1xf32>) outs(%11 : tensor<3x1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %24 = math.rsqrt %in : f32
      linalg.yield %24 : f32
    } -> tensor<3x1x1xf32>
    %20 = tensor.empty() : tensor<3x4x8xf32>
    %21 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0, %17 : tensor<3x4x8xf32>, tensor<3x1x1xf32>) outs(%20 : tensor<3x4x8xf32>) {
    ^bb0(%in: f32, %in_15: f32, %out: f32):
      %24 = arith.subf %in, %in_15 : f32
      linalg.yield %24 : f32
    } -> tensor<3x4x8xf32>
    %22 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%21, %19 : tensor<3x4x8xf32>, tensor<3x1x1xf32>) outs(%20 : tensor<3x4x8xf32>) {
    ^bb0(%in: f32, %in_15: f32, %out: f32):
      %24 = arith.mulf %in, %in_15 : f32
      linalg.yield %24 : f32
    } -> tensor<3x4x8xf32>
    %expanded_14 = tensor.expand_shape %arg1 [[0, 1], [2]] output_shape [1, 4, 8] : tensor<4x8xf32> into tensor<1x4x8xf32>
    %23 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%22, %expanded_14 : tensor<3x4x8xf32>, tensor<1x4x8xf32>) outs(%20 : tensor<3x4x8xf32>) {
    ^bb0(%in: f32, %in_15: f32, %out: f32):
      %24 = arith.mulf %in, %in_15 : f32
      linalg.yield %24 : f32
    } -> tensor<3x4x8xf32>
    return %23 : tensor<3x4x8xf32>
  }
}
