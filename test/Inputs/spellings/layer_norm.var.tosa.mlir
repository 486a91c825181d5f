#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (0, d1)>
#map2 = affine_map<(d0, d1) -> (d0, 0)>
module {
  func.func @main(%arg0: tensor<4x8xf32>) -> tensor<4x8xf32> {
    %cst = arith.constant 0.000000e+00 : f64
    %cst_0 = arith.constant 0.000000e+00 : f32
    %cst_1 = arith.constant dense<1.250000e-01> : tensor<1x1xf32>
    %cst_2 = arith.constant dense<1.250000e-01> : tensor<1x1xf64>
    %cst_3 = arith.constant dense<9.99999974E-6> : tensor<1x1xf32>
    %cst_4 = arith.constant dense<-5.000000e-01> : tensor<1x1xf32>
    %0 = tensor.empty() : tensor<4xf32>
    %1 = linalg.fill ins(%cst_0 : f32) outs(%0 : tensor<4xf32>) -> tensor<4xf32>
    %reduced = linalg.reduce ins(%arg0 : tensor<4x8xf32>) outs(%1 : tensor<4xf32>) dimensions = [1] 
      (%in: f32, %init: f32) {
        %19 = arith.addf %in, %init : f32
        linalg.yield %19 : f32
      }
    %expanded = tensor.expand_shape %reduced [[0, 1]] output_shape [4, 1] : tensor<4xf32> into tensor<4x1xf32>
    %2 = tensor.empty() : tensor<4x1xf32>
    %3 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel"]} ins(%expanded, %cst_1 : tensor<4x1xf32>, tensor<1x1xf32>) outs(%2 : tensor<4x1xf32>) {
    ^bb0(%in: f32, %in_9: f32, %out: f32):
      %19 = arith.mulf %in, %in_9 : f32
      linalg.yield %19 : f32
    } -> tensor<4x1xf32>
    %4 = tensor.empty() : tensor<4x8xf32>
    %5 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel"]} ins(%arg0, %3 : tensor<4x8xf32>, tensor<4x1xf32>) outs(%4 : tensor<4x8xf32>) {
    ^bb0(%in: f32, %in_9: f32, %out: f32):
      %19 = arith.subf %in, %in_9 : f32
      linalg.yield %19 : f32
    } -> tensor<4x8xf32>
    %6 = tensor.empty() : tensor<4x8xf64>
    %7 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%arg0 : tensor<4x8xf32>) outs(%6 : tensor<4x8xf64>) {
    ^bb0(%in: f32, %out: f64):
      %19 = arith.extf %in : f32 to f64
      linalg.yield %19 : f64
    } -> tensor<4x8xf64>
    %8 = tensor.empty() : tensor<4xf64>
    %9 = linalg.fill ins(%cst : f64) outs(%8 : tensor<4xf64>) -> tensor<4xf64>
    %reduced_5 = linalg.reduce ins(%7 : tensor<4x8xf64>) outs(%9 : tensor<4xf64>) dimensions = [1] 
      (%in: f64, %init: f64) {
        %19 = arith.addf %in, %init : f64
        linalg.yield %19 : f64
      }
    %expanded_6 = tensor.expand_shape %reduced_5 [[0, 1]] output_shape [4, 1] : tensor<4xf64> into tensor<4x1xf64>
    %10 = tensor.empty() : tensor<4x1xf64>
    %11 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel"]} ins(%expanded_6, %cst_2 : tensor<4x1xf64>, tensor<1x1xf64>) outs(%10 : tensor<4x1xf64>) {
    ^bb0(%in: f64, %in_9: f64, %out: f64):
      %19 = arith.mulf %in, %in_9 : f64
      linalg.yield %19 : f64
    } -> tensor<4x1xf64>
    %12 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel"]} ins(%7, %11 : tensor<4x8xf64>, tensor<4x1xf64>) outs(%6 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_9: f64, %out: f64):
      %19 = arith.subf %in, %in_9 : f64
      linalg.yield %19 : f64
    } -> tensor<4x8xf64>
    %13 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%12, %12 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%6 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_9: f64, %out: f64):
      %19 = arith.mulf %in, %in_9 : f64
      linalg.yield %19 : f64
    } -> tensor<4x8xf64>
    %reduced_7 = linalg.reduce ins(%13 : tensor<4x8xf64>) outs(%9 : tensor<4xf64>) dimensions = [1] 
      (%in: f64, %init: f64) {
        %19 = arith.addf %in, %init : f64
        linalg.yield %19 : f64
      }
    %expanded_8 = tensor.expand_shape %reduced_7 [[0, 1]] output_shape [4, 1] : tensor<4xf64> into tensor<4x1xf64>
    %14 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel"]} ins(%expanded_8, %cst_2 : tensor<4x1xf64>, tensor<1x1xf64>) outs(%10 : tensor<4x1xf64>) {
    ^bb0(%in: f64, %in_9: f64, %out: f64):
      %19 = arith.mulf %in, %in_9 : f64
      linalg.yield %19 : f64
    } -> tensor<4x1xf64>
    %15 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%14 : tensor<4x1xf64>) outs(%2 : tensor<4x1xf32>) {
    ^bb0(%in: f64, %out: f32):
      %19 = arith.truncf %in : f64 to f32
      linalg.yield %19 : f32
    } -> tensor<4x1xf32>
    %16 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel"]} ins(%15, %cst_3 : tensor<4x1xf32>, tensor<1x1xf32>) outs(%2 : tensor<4x1xf32>) {
    ^bb0(%in: f32, %in_9: f32, %out: f32):
      %19 = arith.addf %in, %in_9 : f32
      linalg.yield %19 : f32
    } -> tensor<4x1xf32>
    %17 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel"]} ins(%16, %cst_4 : tensor<4x1xf32>, tensor<1x1xf32>) outs(%2 : tensor<4x1xf32>) {
    ^bb0(%in: f32, %in_9: f32, %out: f32):
      %19 = math.powf %in, %in_9 : f32
      linalg.yield %19 : f32
    } -> tensor<4x1xf32>
    %18 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel"]} ins(%5, %17 : tensor<4x8xf32>, tensor<4x1xf32>) outs(%4 : tensor<4x8xf32>) {
    ^bb0(%in: f32, %in_9: f32, %out: f32):
      %19 = arith.mulf %in, %in_9 : f32
      linalg.yield %19 : f32
    } -> tensor<4x8xf32>
    return %18 : tensor<4x8xf32>
  }
}
