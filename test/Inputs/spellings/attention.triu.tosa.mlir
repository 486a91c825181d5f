#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (0, d1)>
#map2 = affine_map<(d0, d1) -> (d0, 0)>
#map3 = affine_map<(d0, d1) -> (0, 0)>
#map4 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map5 = affine_map<(d0, d1, d2, d3) -> (0, 0, d2, d3)>
#map6 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, 0)>
module {
  func.func @main(%arg0: tensor<2x2x4x4xf32>, %arg1: tensor<2x2x4x4xf32>, %arg2: tensor<2x2x4x4xf32>) -> tensor<2x2x4x4xf32> {
    %cst = arith.constant 1.000000e+00 : f32
    %cst_0 = arith.constant -3.40282347E+38 : f32
    %cst_1 = arith.constant dense<[[0], [1], [2], [3]]> : tensor<4x1xi64>
    %cst_2 = arith.constant dense<[[0, 1, 2, 3]]> : tensor<1x4xi64>
    %cst_3 = arith.constant 0.000000e+00 : f32
    %cst_4 = arith.constant dense<0xFF800000> : tensor<4x4xf32>
    %cst_5 = arith.constant dense<1> : tensor<1x1xi64>
    %cst_6 = arith.constant dense<0.000000e+00> : tensor<1x1xf32>
    %0 = tensor.empty() : tensor<2x2x4x4xf32>
    %transposed = linalg.transpose ins(%arg1 : tensor<2x2x4x4xf32>) outs(%0 : tensor<2x2x4x4xf32>) permutation = [0, 1, 3, 2] 
    %collapsed = tensor.collapse_shape %arg0 [[0, 1], [2], [3]] : tensor<2x2x4x4xf32> into tensor<4x4x4xf32>
    %collapsed_7 = tensor.collapse_shape %transposed [[0, 1], [2], [3]] : tensor<2x2x4x4xf32> into tensor<4x4x4xf32>
    %1 = tensor.empty() : tensor<4x4x4xf32>
    %2 = linalg.fill ins(%cst_3 : f32) outs(%1 : tensor<4x4x4xf32>) -> tensor<4x4x4xf32>
    %3 = linalg.batch_matmul ins(%collapsed, %collapsed_7 : tensor<4x4x4xf32>, tensor<4x4x4xf32>) outs(%2 : tensor<4x4x4xf32>) -> tensor<4x4x4xf32>
    %expanded = tensor.expand_shape %3 [[0, 1], [2], [3]] output_shape [2, 2, 4, 4] : tensor<4x4x4xf32> into tensor<2x2x4x4xf32>
    %4 = tensor.empty() : tensor<4x1xi32>
    %5 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%cst_1 : tensor<4x1xi64>) outs(%4 : tensor<4x1xi32>) {
    ^bb0(%in: i64, %out: i32):
      %26 = arith.trunci %in : i64 to i32
      linalg.yield %26 : i32
    } -> tensor<4x1xi32>
    %6 = tensor.empty() : tensor<1x4xi32>
    %7 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%cst_2 : tensor<1x4xi64>) outs(%6 : tensor<1x4xi32>) {
    ^bb0(%in: i64, %out: i32):
      %26 = arith.trunci %in : i64 to i32
      linalg.yield %26 : i32
    } -> tensor<1x4xi32>
    %8 = tensor.empty() : tensor<4x4xi32>
    %9 = linalg.generic {indexing_maps = [#map1, #map2, #map], iterator_types = ["parallel", "parallel"]} ins(%7, %5 : tensor<1x4xi32>, tensor<4x1xi32>) outs(%8 : tensor<4x4xi32>) {
    ^bb0(%in: i32, %in_15: i32, %out: i32):
      %26 = arith.subi %in, %in_15 : i32
      linalg.yield %26 : i32
    } -> tensor<4x4xi32>
    %10 = tensor.empty() : tensor<4x4xi64>
    %11 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%9 : tensor<4x4xi32>) outs(%10 : tensor<4x4xi64>) {
    ^bb0(%in: i32, %out: i64):
      %26 = arith.extsi %in : i32 to i64
      linalg.yield %26 : i64
    } -> tensor<4x4xi64>
    %12 = tensor.empty() : tensor<4x4xi1>
    %13 = linalg.generic {indexing_maps = [#map, #map3, #map], iterator_types = ["parallel", "parallel"]} ins(%11, %cst_5 : tensor<4x4xi64>, tensor<1x1xi64>) outs(%12 : tensor<4x4xi1>) {
    ^bb0(%in: i64, %in_15: i64, %out: i1):
      %26 = arith.cmpi sge, %in, %in_15 : i64
      linalg.yield %26 : i1
    } -> tensor<4x4xi1>
    %14 = tensor.empty() : tensor<4x4xf32>
    %15 = linalg.generic {indexing_maps = [#map, #map, #map3, #map], iterator_types = ["parallel", "parallel"]} ins(%13, %cst_4, %cst_6 : tensor<4x4xi1>, tensor<4x4xf32>, tensor<1x1xf32>) outs(%14 : tensor<4x4xf32>) {
    ^bb0(%in: i1, %in_15: f32, %in_16: f32, %out: f32):
      %26 = arith.select %in, %in_15, %in_16 : f32
      linalg.yield %26 : f32
    } -> tensor<4x4xf32>
    %expanded_8 = tensor.expand_shape %15 [[0, 1, 2], [3]] output_shape [1, 1, 4, 4] : tensor<4x4xf32> into tensor<1x1x4x4xf32>
    %16 = linalg.generic {indexing_maps = [#map4, #map5, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded, %expanded_8 : tensor<2x2x4x4xf32>, tensor<1x1x4x4xf32>) outs(%0 : tensor<2x2x4x4xf32>) {
    ^bb0(%in: f32, %in_15: f32, %out: f32):
      %26 = arith.addf %in, %in_15 : f32
      linalg.yield %26 : f32
    } -> tensor<2x2x4x4xf32>
    %17 = tensor.empty() : tensor<2x2x4xf32>
    %18 = linalg.fill ins(%cst_0 : f32) outs(%17 : tensor<2x2x4xf32>) -> tensor<2x2x4xf32>
    %reduced = linalg.reduce ins(%16 : tensor<2x2x4x4xf32>) outs(%18 : tensor<2x2x4xf32>) dimensions = [3] 
      (%in: f32, %init: f32) {
        %26 = arith.maximumf %in, %init : f32
        linalg.yield %26 : f32
      }
    %expanded_9 = tensor.expand_shape %reduced [[0], [1], [2, 3]] output_shape [2, 2, 4, 1] : tensor<2x2x4xf32> into tensor<2x2x4x1xf32>
    %19 = linalg.generic {indexing_maps = [#map4, #map6, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%16, %expanded_9 : tensor<2x2x4x4xf32>, tensor<2x2x4x1xf32>) outs(%0 : tensor<2x2x4x4xf32>) {
    ^bb0(%in: f32, %in_15: f32, %out: f32):
      %26 = arith.subf %in, %in_15 : f32
      linalg.yield %26 : f32
    } -> tensor<2x2x4x4xf32>
    %20 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%19 : tensor<2x2x4x4xf32>) outs(%0 : tensor<2x2x4x4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %26 = math.exp %in : f32
      linalg.yield %26 : f32
    } -> tensor<2x2x4x4xf32>
    %21 = linalg.fill ins(%cst_3 : f32) outs(%17 : tensor<2x2x4xf32>) -> tensor<2x2x4xf32>
    %reduced_10 = linalg.reduce ins(%20 : tensor<2x2x4x4xf32>) outs(%21 : tensor<2x2x4xf32>) dimensions = [3] 
      (%in: f32, %init: f32) {
        %26 = arith.addf %in, %init : f32
        linalg.yield %26 : f32
      }
    %expanded_11 = tensor.expand_shape %reduced_10 [[0], [1], [2, 3]] output_shape [2, 2, 4, 1] : tensor<2x2x4xf32> into tensor<2x2x4x1xf32>
    %22 = tensor.empty() : tensor<2x2x4x1xf32>
    %23 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_11 : tensor<2x2x4x1xf32>) outs(%22 : tensor<2x2x4x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %26 = arith.divf %cst, %in : f32
      linalg.yield %26 : f32
    } -> tensor<2x2x4x1xf32>
    %24 = linalg.generic {indexing_maps = [#map4, #map6, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%20, %23 : tensor<2x2x4x4xf32>, tensor<2x2x4x1xf32>) outs(%0 : tensor<2x2x4x4xf32>) {
    ^bb0(%in: f32, %in_15: f32, %out: f32):
      %26 = arith.mulf %in, %in_15 : f32
      linalg.yield %26 : f32
    } -> tensor<2x2x4x4xf32>
    %collapsed_12 = tensor.collapse_shape %24 [[0, 1], [2], [3]] : tensor<2x2x4x4xf32> into tensor<4x4x4xf32>
    %collapsed_13 = tensor.collapse_shape %arg2 [[0, 1], [2], [3]] : tensor<2x2x4x4xf32> into tensor<4x4x4xf32>
    %25 = linalg.batch_matmul ins(%collapsed_12, %collapsed_13 : tensor<4x4x4xf32>, tensor<4x4x4xf32>) outs(%2 : tensor<4x4x4xf32>) -> tensor<4x4x4xf32>
    %expanded_14 = tensor.expand_shape %25 [[0, 1], [2], [3]] output_shape [2, 2, 4, 4] : tensor<4x4x4xf32> into tensor<2x2x4x4xf32>
    return %expanded_14 : tensor<2x2x4x4xf32>
  }
}
