#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (d0)>
#map2 = affine_map<(d0) -> (d0)>
#map3 = affine_map<(d0, d1) -> ()>
#map4 = affine_map<(d0, d1) -> (d0, 0)>
module {
  func.func @main(%arg0: tensor<4x8xf32>) -> tensor<4x8xf32> {
    %cst = arith.constant -5.000000e-01 : f32
    %cst_0 = arith.constant 8.000000e+00 : f64
    %cst_1 = arith.constant 8.000000e+00 : f32
    %cst_2 = arith.constant 1.000000e-05 : f64
    %cst_3 = arith.constant 0.000000e+00 : f64
    %cst_4 = arith.constant 0.000000e+00 : f32
    %0 = tensor.empty() : tensor<4xf32>
    %1 = linalg.fill ins(%cst_4 : f32) outs(%0 : tensor<4xf32>) -> tensor<4xf32>
    %2 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "reduction"]} ins(%arg0 : tensor<4x8xf32>) outs(%1 : tensor<4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %35 = arith.addf %out, %in : f32
      linalg.yield %35 : f32
    } -> tensor<4xf32>
    %expanded = tensor.expand_shape %2 [[0, 1]] output_shape [4, 1] : tensor<4xf32> into tensor<4x1xf32>
    %3 = tensor.empty() : tensor<1xf32>
    %4 = linalg.generic {indexing_maps = [#map2], iterator_types = ["parallel"]} outs(%3 : tensor<1xf32>) {
    ^bb0(%out: f32):
      linalg.yield %cst_1 : f32
    } -> tensor<1xf32>
    %collapsed = tensor.collapse_shape %4 [] : tensor<1xf32> into tensor<f32>
    %5 = tensor.empty() : tensor<4x1xf32>
    %6 = linalg.generic {indexing_maps = [#map3, #map], iterator_types = ["parallel", "parallel"]} ins(%collapsed : tensor<f32>) outs(%5 : tensor<4x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<4x1xf32>
    %7 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%expanded, %6 : tensor<4x1xf32>, tensor<4x1xf32>) outs(%5 : tensor<4x1xf32>) {
    ^bb0(%in: f32, %in_10: f32, %out: f32):
      %35 = arith.divf %in, %in_10 : f32
      linalg.yield %35 : f32
    } -> tensor<4x1xf32>
    %8 = tensor.empty() : tensor<4x8xf32>
    %9 = linalg.generic {indexing_maps = [#map4, #map], iterator_types = ["parallel", "parallel"]} ins(%7 : tensor<4x1xf32>) outs(%8 : tensor<4x8xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<4x8xf32>
    %10 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%arg0, %9 : tensor<4x8xf32>, tensor<4x8xf32>) outs(%8 : tensor<4x8xf32>) {
    ^bb0(%in: f32, %in_10: f32, %out: f32):
      %35 = arith.subf %in, %in_10 : f32
      linalg.yield %35 : f32
    } -> tensor<4x8xf32>
    %11 = tensor.empty() : tensor<4x8xf64>
    %12 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%arg0 : tensor<4x8xf32>) outs(%11 : tensor<4x8xf64>) {
    ^bb0(%in: f32, %out: f64):
      %35 = arith.extf %in : f32 to f64
      linalg.yield %35 : f64
    } -> tensor<4x8xf64>
    %13 = tensor.empty() : tensor<4xf64>
    %14 = linalg.fill ins(%cst_3 : f64) outs(%13 : tensor<4xf64>) -> tensor<4xf64>
    %15 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "reduction"]} ins(%12 : tensor<4x8xf64>) outs(%14 : tensor<4xf64>) {
    ^bb0(%in: f64, %out: f64):
      %35 = arith.addf %out, %in : f64
      linalg.yield %35 : f64
    } -> tensor<4xf64>
    %expanded_5 = tensor.expand_shape %15 [[0, 1]] output_shape [4, 1] : tensor<4xf64> into tensor<4x1xf64>
    %16 = tensor.empty() : tensor<1xf64>
    %17 = linalg.generic {indexing_maps = [#map2], iterator_types = ["parallel"]} outs(%16 : tensor<1xf64>) {
    ^bb0(%out: f64):
      linalg.yield %cst_0 : f64
    } -> tensor<1xf64>
    %collapsed_6 = tensor.collapse_shape %17 [] : tensor<1xf64> into tensor<f64>
    %18 = tensor.empty() : tensor<4x1xf64>
    %19 = linalg.generic {indexing_maps = [#map3, #map], iterator_types = ["parallel", "parallel"]} ins(%collapsed_6 : tensor<f64>) outs(%18 : tensor<4x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      linalg.yield %in : f64
    } -> tensor<4x1xf64>
    %20 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%expanded_5, %19 : tensor<4x1xf64>, tensor<4x1xf64>) outs(%18 : tensor<4x1xf64>) {
    ^bb0(%in: f64, %in_10: f64, %out: f64):
      %35 = arith.divf %in, %in_10 : f64
      linalg.yield %35 : f64
    } -> tensor<4x1xf64>
    %21 = linalg.generic {indexing_maps = [#map4, #map], iterator_types = ["parallel", "parallel"]} ins(%20 : tensor<4x1xf64>) outs(%11 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      linalg.yield %in : f64
    } -> tensor<4x8xf64>
    %22 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%12, %21 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%11 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_10: f64, %out: f64):
      %35 = arith.subf %in, %in_10 : f64
      linalg.yield %35 : f64
    } -> tensor<4x8xf64>
    %23 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%22, %22 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%11 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_10: f64, %out: f64):
      %35 = arith.mulf %in, %in_10 : f64
      linalg.yield %35 : f64
    } -> tensor<4x8xf64>
    %24 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "reduction"]} ins(%23 : tensor<4x8xf64>) outs(%14 : tensor<4xf64>) {
    ^bb0(%in: f64, %out: f64):
      %35 = arith.addf %out, %in : f64
      linalg.yield %35 : f64
    } -> tensor<4xf64>
    %expanded_7 = tensor.expand_shape %24 [[0, 1]] output_shape [4, 1] : tensor<4xf64> into tensor<4x1xf64>
    %25 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%expanded_7, %19 : tensor<4x1xf64>, tensor<4x1xf64>) outs(%18 : tensor<4x1xf64>) {
    ^bb0(%in: f64, %in_10: f64, %out: f64):
      %35 = arith.divf %in, %in_10 : f64
      linalg.yield %35 : f64
    } -> tensor<4x1xf64>
    %26 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%25 : tensor<4x1xf64>) outs(%5 : tensor<4x1xf32>) {
    ^bb0(%in: f64, %out: f32):
      %35 = arith.truncf %in : f64 to f32
      linalg.yield %35 : f32
    } -> tensor<4x1xf32>
    %27 = linalg.generic {indexing_maps = [#map2], iterator_types = ["parallel"]} outs(%3 : tensor<1xf32>) {
    ^bb0(%out: f32):
      %35 = arith.truncf %cst_2 : f64 to f32
      linalg.yield %35 : f32
    } -> tensor<1xf32>
    %collapsed_8 = tensor.collapse_shape %27 [] : tensor<1xf32> into tensor<f32>
    %28 = linalg.generic {indexing_maps = [#map3, #map], iterator_types = ["parallel", "parallel"]} ins(%collapsed_8 : tensor<f32>) outs(%5 : tensor<4x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<4x1xf32>
    %29 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%26, %28 : tensor<4x1xf32>, tensor<4x1xf32>) outs(%5 : tensor<4x1xf32>) {
    ^bb0(%in: f32, %in_10: f32, %out: f32):
      %35 = arith.addf %in, %in_10 : f32
      linalg.yield %35 : f32
    } -> tensor<4x1xf32>
    %30 = linalg.generic {indexing_maps = [#map2], iterator_types = ["parallel"]} outs(%3 : tensor<1xf32>) {
    ^bb0(%out: f32):
      linalg.yield %cst : f32
    } -> tensor<1xf32>
    %collapsed_9 = tensor.collapse_shape %30 [] : tensor<1xf32> into tensor<f32>
    %31 = linalg.generic {indexing_maps = [#map3, #map], iterator_types = ["parallel", "parallel"]} ins(%collapsed_9 : tensor<f32>) outs(%5 : tensor<4x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<4x1xf32>
    %32 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%29, %31 : tensor<4x1xf32>, tensor<4x1xf32>) outs(%5 : tensor<4x1xf32>) {
    ^bb0(%in: f32, %in_10: f32, %out: f32):
      %35 = math.powf %in, %in_10 : f32
      linalg.yield %35 : f32
    } -> tensor<4x1xf32>
    %33 = linalg.generic {indexing_maps = [#map4, #map], iterator_types = ["parallel", "parallel"]} ins(%32 : tensor<4x1xf32>) outs(%8 : tensor<4x8xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<4x8xf32>
    %34 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%10, %33 : tensor<4x8xf32>, tensor<4x8xf32>) outs(%8 : tensor<4x8xf32>) {
    ^bb0(%in: f32, %in_10: f32, %out: f32):
      %35 = arith.mulf %in, %in_10 : f32
      linalg.yield %35 : f32
    } -> tensor<4x8xf32>
    return %34 : tensor<4x8xf32>
  }
}
