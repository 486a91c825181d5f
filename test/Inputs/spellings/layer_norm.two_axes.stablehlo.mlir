#map = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d0)>
#map2 = affine_map<(d0) -> (d0)>
#map3 = affine_map<(d0, d1, d2) -> ()>
#map4 = affine_map<(d0, d1, d2) -> (d0, 0, 0)>
#map5 = affine_map<(d0, d1, d2) -> (d1, d2)>
module {
  func.func @main(%arg0: tensor<3x4x8xf32>, %arg1: tensor<4x8xf32>) -> tensor<3x4x8xf32> {
    %cst = arith.constant 3.200000e+01 : f32
    %cst_0 = arith.constant 3.200000e+01 : f64
    %cst_1 = arith.constant 1.000000e-05 : f64
    %cst_2 = arith.constant 0.000000e+00 : f32
    %cst_3 = arith.constant 0.000000e+00 : f64
    %0 = tensor.empty() : tensor<3x4x8xf64>
    %1 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0 : tensor<3x4x8xf32>) outs(%0 : tensor<3x4x8xf64>) {
    ^bb0(%in: f32, %out: f64):
      %35 = arith.extf %in : f32 to f64
      linalg.yield %35 : f64
    } -> tensor<3x4x8xf64>
    %2 = tensor.empty() : tensor<3xf64>
    %3 = linalg.fill ins(%cst_3 : f64) outs(%2 : tensor<3xf64>) -> tensor<3xf64>
    %4 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "reduction", "reduction"]} ins(%1 : tensor<3x4x8xf64>) outs(%3 : tensor<3xf64>) {
    ^bb0(%in: f64, %out: f64):
      %35 = arith.addf %out, %in : f64
      linalg.yield %35 : f64
    } -> tensor<3xf64>
    %expanded = tensor.expand_shape %4 [[0, 1, 2]] output_shape [3, 1, 1] : tensor<3xf64> into tensor<3x1x1xf64>
    %5 = tensor.empty() : tensor<1xf64>
    %6 = linalg.generic {indexing_maps = [#map2], iterator_types = ["parallel"]} outs(%5 : tensor<1xf64>) {
    ^bb0(%out: f64):
      linalg.yield %cst_0 : f64
    } -> tensor<1xf64>
    %collapsed = tensor.collapse_shape %6 [] : tensor<1xf64> into tensor<f64>
    %7 = tensor.empty() : tensor<3x1x1xf64>
    %8 = linalg.generic {indexing_maps = [#map3, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%collapsed : tensor<f64>) outs(%7 : tensor<3x1x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      linalg.yield %in : f64
    } -> tensor<3x1x1xf64>
    %9 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded, %8 : tensor<3x1x1xf64>, tensor<3x1x1xf64>) outs(%7 : tensor<3x1x1xf64>) {
    ^bb0(%in: f64, %in_8: f64, %out: f64):
      %35 = arith.divf %in, %in_8 : f64
      linalg.yield %35 : f64
    } -> tensor<3x1x1xf64>
    %10 = linalg.generic {indexing_maps = [#map4, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%9 : tensor<3x1x1xf64>) outs(%0 : tensor<3x4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      linalg.yield %in : f64
    } -> tensor<3x4x8xf64>
    %11 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%1, %10 : tensor<3x4x8xf64>, tensor<3x4x8xf64>) outs(%0 : tensor<3x4x8xf64>) {
    ^bb0(%in: f64, %in_8: f64, %out: f64):
      %35 = arith.subf %in, %in_8 : f64
      linalg.yield %35 : f64
    } -> tensor<3x4x8xf64>
    %12 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%11, %11 : tensor<3x4x8xf64>, tensor<3x4x8xf64>) outs(%0 : tensor<3x4x8xf64>) {
    ^bb0(%in: f64, %in_8: f64, %out: f64):
      %35 = arith.mulf %in, %in_8 : f64
      linalg.yield %35 : f64
    } -> tensor<3x4x8xf64>
    %13 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "reduction", "reduction"]} ins(%12 : tensor<3x4x8xf64>) outs(%3 : tensor<3xf64>) {
    ^bb0(%in: f64, %out: f64):
      %35 = arith.addf %out, %in : f64
      linalg.yield %35 : f64
    } -> tensor<3xf64>
    %expanded_4 = tensor.expand_shape %13 [[0, 1, 2]] output_shape [3, 1, 1] : tensor<3xf64> into tensor<3x1x1xf64>
    %14 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded_4, %8 : tensor<3x1x1xf64>, tensor<3x1x1xf64>) outs(%7 : tensor<3x1x1xf64>) {
    ^bb0(%in: f64, %in_8: f64, %out: f64):
      %35 = arith.divf %in, %in_8 : f64
      linalg.yield %35 : f64
    } -> tensor<3x1x1xf64>
    %15 = tensor.empty() : tensor<3x1x1xf32>
    %16 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%14 : tensor<3x1x1xf64>) outs(%15 : tensor<3x1x1xf32>) {
    ^bb0(%in: f64, %out: f32):
      %35 = arith.truncf %in : f64 to f32
      linalg.yield %35 : f32
    } -> tensor<3x1x1xf32>
    %17 = tensor.empty() : tensor<3xf32>
    %18 = linalg.fill ins(%cst_2 : f32) outs(%17 : tensor<3xf32>) -> tensor<3xf32>
    %19 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "reduction", "reduction"]} ins(%arg0 : tensor<3x4x8xf32>) outs(%18 : tensor<3xf32>) {
    ^bb0(%in: f32, %out: f32):
      %35 = arith.addf %out, %in : f32
      linalg.yield %35 : f32
    } -> tensor<3xf32>
    %expanded_5 = tensor.expand_shape %19 [[0, 1, 2]] output_shape [3, 1, 1] : tensor<3xf32> into tensor<3x1x1xf32>
    %20 = tensor.empty() : tensor<1xf32>
    %21 = linalg.generic {indexing_maps = [#map2], iterator_types = ["parallel"]} outs(%20 : tensor<1xf32>) {
    ^bb0(%out: f32):
      linalg.yield %cst : f32
    } -> tensor<1xf32>
    %collapsed_6 = tensor.collapse_shape %21 [] : tensor<1xf32> into tensor<f32>
    %22 = linalg.generic {indexing_maps = [#map3, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%collapsed_6 : tensor<f32>) outs(%15 : tensor<3x1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<3x1x1xf32>
    %23 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded_5, %22 : tensor<3x1x1xf32>, tensor<3x1x1xf32>) outs(%15 : tensor<3x1x1xf32>) {
    ^bb0(%in: f32, %in_8: f32, %out: f32):
      %35 = arith.divf %in, %in_8 : f32
      linalg.yield %35 : f32
    } -> tensor<3x1x1xf32>
    %24 = linalg.generic {indexing_maps = [#map2], iterator_types = ["parallel"]} outs(%20 : tensor<1xf32>) {
    ^bb0(%out: f32):
      %35 = arith.truncf %cst_1 : f64 to f32
      linalg.yield %35 : f32
    } -> tensor<1xf32>
    %collapsed_7 = tensor.collapse_shape %24 [] : tensor<1xf32> into tensor<f32>
    %25 = linalg.generic {indexing_maps = [#map3, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%collapsed_7 : tensor<f32>) outs(%15 : tensor<3x1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<3x1x1xf32>
    %26 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%16, %25 : tensor<3x1x1xf32>, tensor<3x1x1xf32>) outs(%15 : tensor<3x1x1xf32>) {
    ^bb0(%in: f32, %in_8: f32, %out: f32):
      %35 = arith.addf %in, %in_8 : f32
      linalg.yield %35 : f32
    } -> tensor<3x1x1xf32>
    %27 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%26 : tensor<3x1x1xf32>) outs(%15 : tensor<3x1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %35 = math.rsqrt %in : f32
      linalg.yield %35 : f32
    } -> tensor<3x1x1xf32>
    %28 = tensor.empty() : tensor<3x4x8xf32>
    %29 = linalg.generic {indexing_maps = [#map4, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%23 : tensor<3x1x1xf32>) outs(%28 : tensor<3x4x8xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<3x4x8xf32>
    %30 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0, %29 : tensor<3x4x8xf32>, tensor<3x4x8xf32>) outs(%28 : tensor<3x4x8xf32>) {
    ^bb0(%in: f32, %in_8: f32, %out: f32):
      %35 = arith.subf %in, %in_8 : f32
      linalg.yield %35 : f32
    } -> tensor<3x4x8xf32>
    %31 = linalg.generic {indexing_maps = [#map4, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%27 : tensor<3x1x1xf32>) outs(%28 : tensor<3x4x8xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<3x4x8xf32>
    %32 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%30, %31 : tensor<3x4x8xf32>, tensor<3x4x8xf32>) outs(%28 : tensor<3x4x8xf32>) {
    ^bb0(%in: f32, %in_8: f32, %out: f32):
      %35 = arith.mulf %in, %in_8 : f32
      linalg.yield %35 : f32
    } -> tensor<3x4x8xf32>
    %33 = linalg.generic {indexing_maps = [#map5, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg1 : tensor<4x8xf32>) outs(%28 : tensor<3x4x8xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<3x4x8xf32>
    %34 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%32, %33 : tensor<3x4x8xf32>, tensor<3x4x8xf32>) outs(%28 : tensor<3x4x8xf32>) {
    ^bb0(%in: f32, %in_8: f32, %out: f32):
      %35 = arith.mulf %in, %in_8 : f32
      linalg.yield %35 : f32
    } -> tensor<3x4x8xf32>
    return %34 : tensor<3x4x8xf32>
  }
}
