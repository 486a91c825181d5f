#map = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map1 = affine_map<(d0, d1, d2, d3) -> (0, 0, 0, 0)>
#map2 = affine_map<(d0, d1) -> (d0, d1)>
#map3 = affine_map<(d0, d1) -> (0, d1)>
#map4 = affine_map<(d0, d1) -> (d0, 0)>
#map5 = affine_map<(d0, d1) -> (0, 0)>
#map6 = affine_map<(d0, d1, d2, d3) -> (0, 0, d2, d3)>
#map7 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, 0)>
module {
  func.func @main(%arg0: tensor<2x2x4x4xf32>, %arg1: tensor<2x2x4x4xf32>, %arg2: tensor<2x2x4x4xf32>) -> tensor<2x2x4x4xf32> {
    %cst = arith.constant 1.000000e+00 : f32
    %cst_0 = arith.constant -3.40282347E+38 : f32
    %cst_1 = arith.constant dense<[[0], [1], [2], [3]]> : tensor<4x1xi64>
    %cst_2 = arith.constant dense<[[0, 1, 2, 3]]> : tensor<1x4xi64>
    %cst_3 = arith.constant 0.000000e+00 : f32
    %cst_4 = arith.constant dense<1.000000e+00> : tensor<4x4xf32>
    %cst_5 = arith.constant dense<5.000000e-01> : tensor<1x1x1x1xf32>
    %cst_6 = arith.constant dense<0> : tensor<1x1xi64>
    %cst_7 = arith.constant dense<0.000000e+00> : tensor<1x1xf32>
    %cst_8 = arith.constant dense<0xFF800000> : tensor<1x1x1x1xf32>
    %0 = tensor.empty() : tensor<2x2x4x4xf32>
    %transposed = linalg.transpose ins(%arg1 : tensor<2x2x4x4xf32>) outs(%0 : tensor<2x2x4x4xf32>) permutation = [0, 1, 3, 2] 
    %collapsed = tensor.collapse_shape %arg0 [[0, 1], [2], [3]] : tensor<2x2x4x4xf32> into tensor<4x4x4xf32>
    %collapsed_9 = tensor.collapse_shape %transposed [[0, 1], [2], [3]] : tensor<2x2x4x4xf32> into tensor<4x4x4xf32>
    %1 = tensor.empty() : tensor<4x4x4xf32>
    %2 = linalg.fill ins(%cst_3 : f32) outs(%1 : tensor<4x4x4xf32>) -> tensor<4x4x4xf32>
    %3 = linalg.batch_matmul ins(%collapsed, %collapsed_9 : tensor<4x4x4xf32>, tensor<4x4x4xf32>) outs(%2 : tensor<4x4x4xf32>) -> tensor<4x4x4xf32>
    %expanded = tensor.expand_shape %3 [[0, 1], [2], [3]] output_shape [2, 2, 4, 4] : tensor<4x4x4xf32> into tensor<2x2x4x4xf32>
    %4 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded, %cst_5 : tensor<2x2x4x4xf32>, tensor<1x1x1x1xf32>) outs(%0 : tensor<2x2x4x4xf32>) {
    ^bb0(%in: f32, %in_17: f32, %out: f32):
      %28 = arith.mulf %in, %in_17 : f32
      linalg.yield %28 : f32
    } -> tensor<2x2x4x4xf32>
    %5 = tensor.empty() : tensor<4x1xi32>
    %6 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel"]} ins(%cst_1 : tensor<4x1xi64>) outs(%5 : tensor<4x1xi32>) {
    ^bb0(%in: i64, %out: i32):
      %28 = arith.trunci %in : i64 to i32
      linalg.yield %28 : i32
    } -> tensor<4x1xi32>
    %7 = tensor.empty() : tensor<1x4xi32>
    %8 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel"]} ins(%cst_2 : tensor<1x4xi64>) outs(%7 : tensor<1x4xi32>) {
    ^bb0(%in: i64, %out: i32):
      %28 = arith.trunci %in : i64 to i32
      linalg.yield %28 : i32
    } -> tensor<1x4xi32>
    %9 = tensor.empty() : tensor<4x4xi32>
    %10 = linalg.generic {indexing_maps = [#map3, #map4, #map2], iterator_types = ["parallel", "parallel"]} ins(%8, %6 : tensor<1x4xi32>, tensor<4x1xi32>) outs(%9 : tensor<4x4xi32>) {
    ^bb0(%in: i32, %in_17: i32, %out: i32):
      %28 = arith.subi %in, %in_17 : i32
      linalg.yield %28 : i32
    } -> tensor<4x4xi32>
    %11 = tensor.empty() : tensor<4x4xi64>
    %12 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel"]} ins(%10 : tensor<4x4xi32>) outs(%11 : tensor<4x4xi64>) {
    ^bb0(%in: i32, %out: i64):
      %28 = arith.extsi %in : i32 to i64
      linalg.yield %28 : i64
    } -> tensor<4x4xi64>
    %13 = tensor.empty() : tensor<4x4xi1>
    %14 = linalg.generic {indexing_maps = [#map5, #map2, #map2], iterator_types = ["parallel", "parallel"]} ins(%cst_6, %12 : tensor<1x1xi64>, tensor<4x4xi64>) outs(%13 : tensor<4x4xi1>) {
    ^bb0(%in: i64, %in_17: i64, %out: i1):
      %28 = arith.cmpi sge, %in, %in_17 : i64
      linalg.yield %28 : i1
    } -> tensor<4x4xi1>
    %15 = tensor.empty() : tensor<4x4xf32>
    %16 = linalg.generic {indexing_maps = [#map2, #map2, #map5, #map2], iterator_types = ["parallel", "parallel"]} ins(%14, %cst_4, %cst_7 : tensor<4x4xi1>, tensor<4x4xf32>, tensor<1x1xf32>) outs(%15 : tensor<4x4xf32>) {
    ^bb0(%in: i1, %in_17: f32, %in_18: f32, %out: f32):
      %28 = arith.select %in, %in_17, %in_18 : f32
      linalg.yield %28 : f32
    } -> tensor<4x4xf32>
    %17 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel"]} ins(%16, %cst_7 : tensor<4x4xf32>, tensor<1x1xf32>) outs(%13 : tensor<4x4xi1>) {
    ^bb0(%in: f32, %in_17: f32, %out: i1):
      %28 = arith.cmpf oeq, %in, %in_17 : f32
      linalg.yield %28 : i1
    } -> tensor<4x4xi1>
    %expanded_10 = tensor.expand_shape %17 [[0, 1, 2], [3]] output_shape [1, 1, 4, 4] : tensor<4x4xi1> into tensor<1x1x4x4xi1>
    %18 = linalg.generic {indexing_maps = [#map6, #map1, #map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_10, %cst_8, %4 : tensor<1x1x4x4xi1>, tensor<1x1x1x1xf32>, tensor<2x2x4x4xf32>) outs(%0 : tensor<2x2x4x4xf32>) {
    ^bb0(%in: i1, %in_17: f32, %in_18: f32, %out: f32):
      %28 = arith.select %in, %in_17, %in_18 : f32
      linalg.yield %28 : f32
    } -> tensor<2x2x4x4xf32>
    %19 = tensor.empty() : tensor<2x2x4xf32>
    %20 = linalg.fill ins(%cst_0 : f32) outs(%19 : tensor<2x2x4xf32>) -> tensor<2x2x4xf32>
    %reduced = linalg.reduce ins(%18 : tensor<2x2x4x4xf32>) outs(%20 : tensor<2x2x4xf32>) dimensions = [3] 
      (%in: f32, %init: f32) {
        %28 = arith.maximumf %in, %init : f32
        linalg.yield %28 : f32
      }
    %expanded_11 = tensor.expand_shape %reduced [[0], [1], [2, 3]] output_shape [2, 2, 4, 1] : tensor<2x2x4xf32> into tensor<2x2x4x1xf32>
    %21 = linalg.generic {indexing_maps = [#map, #map7, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%18, %expanded_11 : tensor<2x2x4x4xf32>, tensor<2x2x4x1xf32>) outs(%0 : tensor<2x2x4x4xf32>) {
    ^bb0(%in: f32, %in_17: f32, %out: f32):
      %28 = arith.subf %in, %in_17 : f32
      linalg.yield %28 : f32
    } -> tensor<2x2x4x4xf32>
    %22 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%21 : tensor<2x2x4x4xf32>) outs(%0 : tensor<2x2x4x4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %28 = math.exp %in : f32
      linalg.yield %28 : f32
    } -> tensor<2x2x4x4xf32>
    %23 = linalg.fill ins(%cst_3 : f32) outs(%19 : tensor<2x2x4xf32>) -> tensor<2x2x4xf32>
    %reduced_12 = linalg.reduce ins(%22 : tensor<2x2x4x4xf32>) outs(%23 : tensor<2x2x4xf32>) dimensions = [3] 
      (%in: f32, %init: f32) {
        %28 = arith.addf %in, %init : f32
        linalg.yield %28 : f32
      }
    %expanded_13 = tensor.expand_shape %reduced_12 [[0], [1], [2, 3]] output_shape [2, 2, 4, 1] : tensor<2x2x4xf32> into tensor<2x2x4x1xf32>
    %24 = tensor.empty() : tensor<2x2x4x1xf32>
    %25 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_13 : tensor<2x2x4x1xf32>) outs(%24 : tensor<2x2x4x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %28 = arith.divf %cst, %in : f32
      linalg.yield %28 : f32
    } -> tensor<2x2x4x1xf32>
    %26 = linalg.generic {indexing_maps = [#map, #map7, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%22, %25 : tensor<2x2x4x4xf32>, tensor<2x2x4x1xf32>) outs(%0 : tensor<2x2x4x4xf32>) {
    ^bb0(%in: f32, %in_17: f32, %out: f32):
      %28 = arith.mulf %in, %in_17 : f32
      linalg.yield %28 : f32
    } -> tensor<2x2x4x4xf32>
    %collapsed_14 = tensor.collapse_shape %26 [[0, 1], [2], [3]] : tensor<2x2x4x4xf32> into tensor<4x4x4xf32>
    %collapsed_15 = tensor.collapse_shape %arg2 [[0, 1], [2], [3]] : tensor<2x2x4x4xf32> into tensor<4x4x4xf32>
    %27 = linalg.batch_matmul ins(%collapsed_14, %collapsed_15 : tensor<4x4x4xf32>, tensor<4x4x4xf32>) outs(%2 : tensor<4x4x4xf32>) -> tensor<4x4x4xf32>
    %expanded_16 = tensor.expand_shape %27 [[0, 1], [2], [3]] output_shape [2, 2, 4, 4] : tensor<4x4x4xf32> into tensor<2x2x4x4xf32>
    return %expanded_16 : tensor<2x2x4x4xf32>
  }
}
