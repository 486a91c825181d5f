#map = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map1 = affine_map<(d0) -> (d0)>
#map2 = affine_map<(d0, d1) -> (0, d1)>
#map3 = affine_map<(d0, d1) -> (d0, 0)>
#map4 = affine_map<(d0, d1) -> (d0, d1)>
#map5 = affine_map<(d0, d1) -> ()>
#map6 = affine_map<(d0, d1, d2, d3) -> (d2, d3)>
#map7 = affine_map<(d0, d1, d2, d3) -> ()>
#map8 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
#map9 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, 0)>
module {
  func.func @main(%arg0: tensor<2x2x4x4xf32>, %arg1: tensor<2x2x4x4xf32>, %arg2: tensor<2x2x4x4xf32>) -> tensor<2x2x4x4xf32> {
    %c0_i64 = arith.constant 0 : i64
    %cst = arith.constant 0.000000e+00 : f32
    %cst_0 = arith.constant 0xFF800000 : f32
    %cst_1 = arith.constant dense<0xFF800000> : tensor<f32>
    %cst_2 = arith.constant dense<0.000000e+00> : tensor<f32>
    %cst_3 = arith.constant dense<1.000000e+00> : tensor<4x4xf32>
    %cst_4 = arith.constant 5.000000e-01 : f32
    %0 = tensor.empty() : tensor<2x2x4x4xf32>
    %transposed = linalg.transpose ins(%arg1 : tensor<2x2x4x4xf32>) outs(%0 : tensor<2x2x4x4xf32>) permutation = [0, 1, 3, 2] 
    %collapsed = tensor.collapse_shape %arg0 [[0, 1], [2], [3]] : tensor<2x2x4x4xf32> into tensor<4x4x4xf32>
    %collapsed_5 = tensor.collapse_shape %transposed [[0, 1], [2], [3]] : tensor<2x2x4x4xf32> into tensor<4x4x4xf32>
    %1 = tensor.empty() : tensor<4x4x4xf32>
    %2 = linalg.fill ins(%cst : f32) outs(%1 : tensor<4x4x4xf32>) -> tensor<4x4x4xf32>
    %3 = linalg.batch_matmul ins(%collapsed, %collapsed_5 : tensor<4x4x4xf32>, tensor<4x4x4xf32>) outs(%2 : tensor<4x4x4xf32>) -> tensor<4x4x4xf32>
    %expanded = tensor.expand_shape %3 [[0, 1], [2], [3]] output_shape [2, 2, 4, 4] : tensor<4x4x4xf32> into tensor<2x2x4x4xf32>
    %4 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded : tensor<2x2x4x4xf32>) outs(%0 : tensor<2x2x4x4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %27 = arith.mulf %in, %cst_4 : f32
      linalg.yield %27 : f32
    } -> tensor<2x2x4x4xf32>
    %5 = tensor.empty() : tensor<4xi64>
    %6 = linalg.generic {indexing_maps = [#map1], iterator_types = ["parallel"]} outs(%5 : tensor<4xi64>) {
    ^bb0(%out: i64):
      %27 = linalg.index 0 : index
      %28 = arith.index_cast %27 : index to i64
      linalg.yield %28 : i64
    } -> tensor<4xi64>
    %expanded_6 = tensor.expand_shape %6 [[0, 1]] output_shape [1, 4] : tensor<4xi64> into tensor<1x4xi64>
    %expanded_7 = tensor.expand_shape %6 [[0, 1]] output_shape [4, 1] : tensor<4xi64> into tensor<4x1xi64>
    %7 = tensor.empty() : tensor<4x4xi64>
    %8 = linalg.generic {indexing_maps = [#map2, #map3, #map4], iterator_types = ["parallel", "parallel"]} ins(%expanded_6, %expanded_7 : tensor<1x4xi64>, tensor<4x1xi64>) outs(%7 : tensor<4x4xi64>) {
    ^bb0(%in: i64, %in_12: i64, %out: i64):
      %27 = arith.subi %in, %in_12 : i64
      linalg.yield %27 : i64
    } -> tensor<4x4xi64>
    %9 = tensor.empty() : tensor<4x4xi1>
    %10 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel"]} ins(%8 : tensor<4x4xi64>) outs(%9 : tensor<4x4xi1>) {
    ^bb0(%in: i64, %out: i1):
      %27 = arith.cmpi sle, %in, %c0_i64 : i64
      linalg.yield %27 : i1
    } -> tensor<4x4xi1>
    %11 = tensor.empty() : tensor<4x4xf32>
    %12 = linalg.generic {indexing_maps = [#map4, #map4, #map5, #map4], iterator_types = ["parallel", "parallel"]} ins(%10, %cst_3, %cst_2 : tensor<4x4xi1>, tensor<4x4xf32>, tensor<f32>) outs(%11 : tensor<4x4xf32>) {
    ^bb0(%in: i1, %in_12: f32, %in_13: f32, %out: f32):
      %27 = arith.select %in, %in_12, %in_13 : f32
      linalg.yield %27 : f32
    } -> tensor<4x4xf32>
    %13 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel"]} ins(%12 : tensor<4x4xf32>) outs(%9 : tensor<4x4xi1>) {
    ^bb0(%in: f32, %out: i1):
      %27 = arith.cmpf oeq, %in, %cst : f32
      linalg.yield %27 : i1
    } -> tensor<4x4xi1>
    %14 = linalg.generic {indexing_maps = [#map6, #map7, #map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%13, %cst_1, %4 : tensor<4x4xi1>, tensor<f32>, tensor<2x2x4x4xf32>) outs(%0 : tensor<2x2x4x4xf32>) {
    ^bb0(%in: i1, %in_12: f32, %in_13: f32, %out: f32):
      %27 = arith.select %in, %in_12, %in_13 : f32
      linalg.yield %27 : f32
    } -> tensor<2x2x4x4xf32>
    %15 = tensor.empty() : tensor<2x2x4xi64>
    %16 = linalg.fill ins(%c0_i64 : i64) outs(%15 : tensor<2x2x4xi64>) -> tensor<2x2x4xi64>
    %17 = tensor.empty() : tensor<2x2x4xf32>
    %18 = linalg.fill ins(%cst_0 : f32) outs(%17 : tensor<2x2x4xf32>) -> tensor<2x2x4xf32>
    %19:2 = linalg.generic {indexing_maps = [#map, #map8, #map8], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%14 : tensor<2x2x4x4xf32>) outs(%18, %16 : tensor<2x2x4xf32>, tensor<2x2x4xi64>) {
    ^bb0(%in: f32, %out: f32, %out_12: i64):
      %27 = linalg.index 3 : index
      %28 = arith.index_cast %27 : index to i64
      %29 = arith.maximumf %in, %out : f32
      %30 = arith.cmpf ogt, %in, %out : f32
      %31 = arith.select %30, %28, %out_12 : i64
      linalg.yield %29, %31 : f32, i64
    } -> (tensor<2x2x4xf32>, tensor<2x2x4xi64>)
    %expanded_8 = tensor.expand_shape %19#0 [[0], [1], [2, 3]] output_shape [2, 2, 4, 1] : tensor<2x2x4xf32> into tensor<2x2x4x1xf32>
    %20 = linalg.generic {indexing_maps = [#map, #map9, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%14, %expanded_8 : tensor<2x2x4x4xf32>, tensor<2x2x4x1xf32>) outs(%0 : tensor<2x2x4x4xf32>) {
    ^bb0(%in: f32, %in_12: f32, %out: f32):
      %27 = arith.subf %in, %in_12 : f32
      linalg.yield %27 : f32
    } -> tensor<2x2x4x4xf32>
    %21 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%20 : tensor<2x2x4x4xf32>) outs(%0 : tensor<2x2x4x4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %27 = math.exp %in : f32
      linalg.yield %27 : f32
    } -> tensor<2x2x4x4xf32>
    %22 = tensor.empty() : tensor<2x2x4x1xf32>
    %23 = linalg.fill ins(%cst : f32) outs(%22 : tensor<2x2x4x1xf32>) -> tensor<2x2x4x1xf32>
    %24 = linalg.generic {indexing_maps = [#map, #map9], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%21 : tensor<2x2x4x4xf32>) outs(%23 : tensor<2x2x4x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %27 = arith.addf %in, %out : f32
      linalg.yield %27 : f32
    } -> tensor<2x2x4x1xf32>
    %25 = linalg.generic {indexing_maps = [#map, #map9, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%21, %24 : tensor<2x2x4x4xf32>, tensor<2x2x4x1xf32>) outs(%0 : tensor<2x2x4x4xf32>) {
    ^bb0(%in: f32, %in_12: f32, %out: f32):
      %27 = arith.divf %in, %in_12 : f32
      linalg.yield %27 : f32
    } -> tensor<2x2x4x4xf32>
    %collapsed_9 = tensor.collapse_shape %25 [[0, 1], [2], [3]] : tensor<2x2x4x4xf32> into tensor<4x4x4xf32>
    %collapsed_10 = tensor.collapse_shape %arg2 [[0, 1], [2], [3]] : tensor<2x2x4x4xf32> into tensor<4x4x4xf32>
    %26 = linalg.batch_matmul ins(%collapsed_9, %collapsed_10 : tensor<4x4x4xf32>, tensor<4x4x4xf32>) outs(%2 : tensor<4x4x4xf32>) -> tensor<4x4x4xf32>
    %expanded_11 = tensor.expand_shape %26 [[0, 1], [2], [3]] output_shape [2, 2, 4, 4] : tensor<4x4x4xf32> into tensor<2x2x4x4xf32>
    return %expanded_11 : tensor<2x2x4x4xf32>
  }
}
