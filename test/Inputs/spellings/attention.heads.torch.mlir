#map = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map1 = affine_map<(d0) -> (d0)>
#map2 = affine_map<(d0, d1) -> (0, d1)>
#map3 = affine_map<(d0, d1) -> (d0, 0)>
#map4 = affine_map<(d0, d1) -> (d0, d1)>
#map5 = affine_map<(d0, d1) -> ()>
#map6 = affine_map<(d0, d1, d2, d3) -> (d2, d3)>
#map7 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
#map8 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, 0)>
module {
  func.func @main(%arg0: tensor<2x4x8xf32>, %arg1: tensor<2x4x8xf32>, %arg2: tensor<2x4x8xf32>) -> tensor<2x2x4x4xf32> {
    %c0_i64 = arith.constant 0 : i64
    %cst = arith.constant 0.000000e+00 : f32
    %cst_0 = arith.constant 0xFF800000 : f32
    %true = arith.constant true
    %cst_1 = arith.constant dense<0.000000e+00> : tensor<2x2x4x4xf32>
    %cst_2 = arith.constant dense<0.000000e+00> : tensor<f32>
    %cst_3 = arith.constant dense<0xFF800000> : tensor<f32>
    %cst_4 = arith.constant dense<true> : tensor<4x4xi1>
    %cst_5 = arith.constant 0xFFF0000000000000 : f64
    %cst_6 = arith.constant 0.70710678118654757 : f64
    %expanded = tensor.expand_shape %arg0 [[0], [1], [2, 3]] output_shape [2, 4, 2, 4] : tensor<2x4x8xf32> into tensor<2x4x2x4xf32>
    %0 = tensor.empty() : tensor<2x2x4x4xf32>
    %transposed = linalg.transpose ins(%expanded : tensor<2x4x2x4xf32>) outs(%0 : tensor<2x2x4x4xf32>) permutation = [0, 2, 1, 3] 
    %expanded_7 = tensor.expand_shape %arg1 [[0], [1], [2, 3]] output_shape [2, 4, 2, 4] : tensor<2x4x8xf32> into tensor<2x4x2x4xf32>
    %expanded_8 = tensor.expand_shape %arg2 [[0], [1], [2, 3]] output_shape [2, 4, 2, 4] : tensor<2x4x8xf32> into tensor<2x4x2x4xf32>
    %transposed_9 = linalg.transpose ins(%expanded_8 : tensor<2x4x2x4xf32>) outs(%0 : tensor<2x2x4x4xf32>) permutation = [0, 2, 1, 3] 
    %1 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed : tensor<2x2x4x4xf32>) outs(%0 : tensor<2x2x4x4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %34 = arith.truncf %cst_6 : f64 to f32
      %35 = arith.mulf %in, %34 : f32
      linalg.yield %35 : f32
    } -> tensor<2x2x4x4xf32>
    %2 = tensor.empty() : tensor<4xi64>
    %3 = linalg.generic {indexing_maps = [#map1], iterator_types = ["parallel"]} outs(%2 : tensor<4xi64>) {
    ^bb0(%out: i64):
      %34 = linalg.index 0 : index
      %35 = arith.index_cast %34 : index to i64
      linalg.yield %35 : i64
    } -> tensor<4xi64>
    %expanded_10 = tensor.expand_shape %3 [[0, 1]] output_shape [1, 4] : tensor<4xi64> into tensor<1x4xi64>
    %expanded_11 = tensor.expand_shape %3 [[0, 1]] output_shape [4, 1] : tensor<4xi64> into tensor<4x1xi64>
    %4 = tensor.empty() : tensor<4x4xi64>
    %5 = linalg.generic {indexing_maps = [#map2, #map3, #map4], iterator_types = ["parallel", "parallel"]} ins(%expanded_10, %expanded_11 : tensor<1x4xi64>, tensor<4x1xi64>) outs(%4 : tensor<4x4xi64>) {
    ^bb0(%in: i64, %in_19: i64, %out: i64):
      %34 = arith.subi %in, %in_19 : i64
      linalg.yield %34 : i64
    } -> tensor<4x4xi64>
    %6 = tensor.empty() : tensor<4x4xi1>
    %7 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel"]} ins(%5 : tensor<4x4xi64>) outs(%6 : tensor<4x4xi1>) {
    ^bb0(%in: i64, %out: i1):
      %34 = arith.cmpi sle, %in, %c0_i64 : i64
      linalg.yield %34 : i1
    } -> tensor<4x4xi1>
    %8 = linalg.generic {indexing_maps = [#map4, #map4, #map4], iterator_types = ["parallel", "parallel"]} ins(%7, %cst_4 : tensor<4x4xi1>, tensor<4x4xi1>) outs(%6 : tensor<4x4xi1>) {
    ^bb0(%in: i1, %in_19: i1, %out: i1):
      %34 = arith.andi %in, %in_19 : i1
      linalg.yield %34 : i1
    } -> tensor<4x4xi1>
    %9 = tensor.empty() : tensor<4x4xf32>
    %10 = linalg.generic {indexing_maps = [#map4, #map5, #map5, #map4], iterator_types = ["parallel", "parallel"]} ins(%8, %cst_2, %cst_3 : tensor<4x4xi1>, tensor<f32>, tensor<f32>) outs(%9 : tensor<4x4xf32>) {
    ^bb0(%in: i1, %in_19: f32, %in_20: f32, %out: f32):
      %34 = arith.select %in, %in_19, %in_20 : f32
      linalg.yield %34 : f32
    } -> tensor<4x4xf32>
    %transposed_12 = linalg.transpose ins(%expanded_7 : tensor<2x4x2x4xf32>) outs(%0 : tensor<2x2x4x4xf32>) permutation = [0, 2, 3, 1] 
    %11 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed_12 : tensor<2x2x4x4xf32>) outs(%0 : tensor<2x2x4x4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %34 = arith.truncf %cst_6 : f64 to f32
      %35 = arith.mulf %in, %34 : f32
      linalg.yield %35 : f32
    } -> tensor<2x2x4x4xf32>
    %collapsed = tensor.collapse_shape %1 [[0, 1], [2], [3]] : tensor<2x2x4x4xf32> into tensor<4x4x4xf32>
    %collapsed_13 = tensor.collapse_shape %11 [[0, 1], [2], [3]] : tensor<2x2x4x4xf32> into tensor<4x4x4xf32>
    %12 = tensor.empty() : tensor<4x4x4xf32>
    %13 = linalg.fill ins(%cst : f32) outs(%12 : tensor<4x4x4xf32>) -> tensor<4x4x4xf32>
    %14 = linalg.batch_matmul ins(%collapsed, %collapsed_13 : tensor<4x4x4xf32>, tensor<4x4x4xf32>) outs(%13 : tensor<4x4x4xf32>) -> tensor<4x4x4xf32>
    %expanded_14 = tensor.expand_shape %14 [[0, 1], [2], [3]] output_shape [2, 2, 4, 4] : tensor<4x4x4xf32> into tensor<2x2x4x4xf32>
    %15 = linalg.generic {indexing_maps = [#map, #map6, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_14, %10 : tensor<2x2x4x4xf32>, tensor<4x4xf32>) outs(%0 : tensor<2x2x4x4xf32>) {
    ^bb0(%in: f32, %in_19: f32, %out: f32):
      %34 = arith.addf %in, %in_19 : f32
      linalg.yield %34 : f32
    } -> tensor<2x2x4x4xf32>
    %16 = tensor.empty() : tensor<2x2x4xi64>
    %17 = linalg.fill ins(%c0_i64 : i64) outs(%16 : tensor<2x2x4xi64>) -> tensor<2x2x4xi64>
    %18 = tensor.empty() : tensor<2x2x4xf32>
    %19 = linalg.fill ins(%cst_0 : f32) outs(%18 : tensor<2x2x4xf32>) -> tensor<2x2x4xf32>
    %20:2 = linalg.generic {indexing_maps = [#map, #map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%15 : tensor<2x2x4x4xf32>) outs(%19, %17 : tensor<2x2x4xf32>, tensor<2x2x4xi64>) {
    ^bb0(%in: f32, %out: f32, %out_19: i64):
      %34 = linalg.index 3 : index
      %35 = arith.index_cast %34 : index to i64
      %36 = arith.maximumf %in, %out : f32
      %37 = arith.cmpf ogt, %in, %out : f32
      %38 = arith.select %37, %35, %out_19 : i64
      linalg.yield %36, %38 : f32, i64
    } -> (tensor<2x2x4xf32>, tensor<2x2x4xi64>)
    %expanded_15 = tensor.expand_shape %20#0 [[0], [1], [2, 3]] output_shape [2, 2, 4, 1] : tensor<2x2x4xf32> into tensor<2x2x4x1xf32>
    %21 = linalg.generic {indexing_maps = [#map, #map8, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%15, %expanded_15 : tensor<2x2x4x4xf32>, tensor<2x2x4x1xf32>) outs(%0 : tensor<2x2x4x4xf32>) {
    ^bb0(%in: f32, %in_19: f32, %out: f32):
      %34 = arith.subf %in, %in_19 : f32
      linalg.yield %34 : f32
    } -> tensor<2x2x4x4xf32>
    %22 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%21 : tensor<2x2x4x4xf32>) outs(%0 : tensor<2x2x4x4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %34 = math.exp %in : f32
      linalg.yield %34 : f32
    } -> tensor<2x2x4x4xf32>
    %23 = tensor.empty() : tensor<2x2x4x1xf32>
    %24 = linalg.fill ins(%cst : f32) outs(%23 : tensor<2x2x4x1xf32>) -> tensor<2x2x4x1xf32>
    %25 = linalg.generic {indexing_maps = [#map, #map8], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%22 : tensor<2x2x4x4xf32>) outs(%24 : tensor<2x2x4x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %34 = arith.addf %in, %out : f32
      linalg.yield %34 : f32
    } -> tensor<2x2x4x1xf32>
    %26 = linalg.generic {indexing_maps = [#map, #map8, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%22, %25 : tensor<2x2x4x4xf32>, tensor<2x2x4x1xf32>) outs(%0 : tensor<2x2x4x4xf32>) {
    ^bb0(%in: f32, %in_19: f32, %out: f32):
      %34 = arith.divf %in, %in_19 : f32
      linalg.yield %34 : f32
    } -> tensor<2x2x4x4xf32>
    %27 = tensor.empty() : tensor<2x2x4x4xi1>
    %28 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%15 : tensor<2x2x4x4xf32>) outs(%27 : tensor<2x2x4x4xi1>) {
    ^bb0(%in: f32, %out: i1):
      %34 = arith.extf %in : f32 to f64
      %35 = arith.cmpf oeq, %34, %cst_5 : f64
      linalg.yield %35 : i1
    } -> tensor<2x2x4x4xi1>
    %29 = tensor.empty() : tensor<2x2x4x1xi1>
    %30 = linalg.fill ins(%true : i1) outs(%29 : tensor<2x2x4x1xi1>) -> tensor<2x2x4x1xi1>
    %31 = linalg.generic {indexing_maps = [#map, #map8], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%28 : tensor<2x2x4x4xi1>) outs(%30 : tensor<2x2x4x1xi1>) {
    ^bb0(%in: i1, %out: i1):
      %34 = arith.andi %in, %out : i1
      linalg.yield %34 : i1
    } -> tensor<2x2x4x1xi1>
    %32 = linalg.generic {indexing_maps = [#map8, #map, #map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%31, %cst_1, %26 : tensor<2x2x4x1xi1>, tensor<2x2x4x4xf32>, tensor<2x2x4x4xf32>) outs(%0 : tensor<2x2x4x4xf32>) {
    ^bb0(%in: i1, %in_19: f32, %in_20: f32, %out: f32):
      %34 = arith.select %in, %in_19, %in_20 : f32
      linalg.yield %34 : f32
    } -> tensor<2x2x4x4xf32>
    %collapsed_16 = tensor.collapse_shape %32 [[0, 1], [2], [3]] : tensor<2x2x4x4xf32> into tensor<4x4x4xf32>
    %collapsed_17 = tensor.collapse_shape %transposed_9 [[0, 1], [2], [3]] : tensor<2x2x4x4xf32> into tensor<4x4x4xf32>
    %33 = linalg.batch_matmul ins(%collapsed_16, %collapsed_17 : tensor<4x4x4xf32>, tensor<4x4x4xf32>) outs(%13 : tensor<4x4x4xf32>) -> tensor<4x4x4xf32>
    %expanded_18 = tensor.expand_shape %33 [[0, 1], [2], [3]] output_shape [2, 2, 4, 4] : tensor<4x4x4xf32> into tensor<2x2x4x4xf32>
    return %expanded_18 : tensor<2x2x4x4xf32>
  }
}
