#map = affine_map<(d0, d1, d2, d3) -> (d0, d1, d3, d2)>
#map1 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map2 = affine_map<(d0) -> (d0)>
#map3 = affine_map<(d0, d1, d2, d3) -> ()>
#map4 = affine_map<(d0, d1) -> (0, d1)>
#map5 = affine_map<(d0, d1) -> (d0, d1)>
#map6 = affine_map<(d0, d1) -> (d0, 0)>
#map7 = affine_map<(d0, d1) -> ()>
#map8 = affine_map<() -> ()>
#map9 = affine_map<(d0, d1, d2, d3) -> (0, 0, d2, d3)>
#map10 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
#map11 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, 0)>
module {
  func.func @main(%arg0: tensor<2x2x4x4xf32>, %arg1: tensor<2x2x4x4xf32>, %arg2: tensor<2x2x4x4xf32>) -> tensor<2x2x4x4xf32> {
    %cst = arith.constant 5.000000e-01 : f32
    %cst_0 = arith.constant 0xFF800000 : f32
    %cst_1 = arith.constant 1.000000e+00 : f32
    %c0_i64 = arith.constant 0 : i64
    %cst_2 = arith.constant 0.000000e+00 : f32
    %cst_3 = arith.constant dense<0xFF800000> : tensor<f32>
    %cst_4 = arith.constant dense<0.000000e+00> : tensor<f32>
    %0 = tensor.empty() : tensor<2x2x4x4xf32>
    %1 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%arg1 : tensor<2x2x4x4xf32>) outs(%0 : tensor<2x2x4x4xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<2x2x4x4xf32>
    %collapsed = tensor.collapse_shape %arg0 [[0, 1], [2], [3]] : tensor<2x2x4x4xf32> into tensor<4x4x4xf32>
    %collapsed_5 = tensor.collapse_shape %1 [[0, 1], [2], [3]] : tensor<2x2x4x4xf32> into tensor<4x4x4xf32>
    %2 = tensor.empty() : tensor<4x4x4xf32>
    %3 = linalg.fill ins(%cst_2 : f32) outs(%2 : tensor<4x4x4xf32>) -> tensor<4x4x4xf32>
    %4 = linalg.batch_matmul ins(%collapsed, %collapsed_5 : tensor<4x4x4xf32>, tensor<4x4x4xf32>) outs(%3 : tensor<4x4x4xf32>) -> tensor<4x4x4xf32>
    %expanded = tensor.expand_shape %4 [[0, 1], [2], [3]] output_shape [2, 2, 4, 4] : tensor<4x4x4xf32> into tensor<2x2x4x4xf32>
    %5 = tensor.empty() : tensor<1xf32>
    %6 = linalg.generic {indexing_maps = [#map2], iterator_types = ["parallel"]} outs(%5 : tensor<1xf32>) {
    ^bb0(%out: f32):
      linalg.yield %cst : f32
    } -> tensor<1xf32>
    %collapsed_6 = tensor.collapse_shape %6 [] : tensor<1xf32> into tensor<f32>
    %7 = linalg.generic {indexing_maps = [#map3, #map1], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%collapsed_6 : tensor<f32>) outs(%0 : tensor<2x2x4x4xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<2x2x4x4xf32>
    %8 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded, %7 : tensor<2x2x4x4xf32>, tensor<2x2x4x4xf32>) outs(%0 : tensor<2x2x4x4xf32>) {
    ^bb0(%in: f32, %in_15: f32, %out: f32):
      %39 = arith.mulf %in, %in_15 : f32
      linalg.yield %39 : f32
    } -> tensor<2x2x4x4xf32>
    %9 = tensor.empty() : tensor<4xi64>
    %10 = linalg.generic {indexing_maps = [#map2], iterator_types = ["parallel"]} outs(%9 : tensor<4xi64>) {
    ^bb0(%out: i64):
      %39 = linalg.index 0 : index
      %40 = arith.index_cast %39 : index to i64
      linalg.yield %40 : i64
    } -> tensor<4xi64>
    %expanded_7 = tensor.expand_shape %10 [[0, 1]] output_shape [1, 4] : tensor<4xi64> into tensor<1x4xi64>
    %expanded_8 = tensor.expand_shape %10 [[0, 1]] output_shape [4, 1] : tensor<4xi64> into tensor<4x1xi64>
    %11 = tensor.empty() : tensor<4x4xi64>
    %12 = linalg.generic {indexing_maps = [#map4, #map5], iterator_types = ["parallel", "parallel"]} ins(%expanded_7 : tensor<1x4xi64>) outs(%11 : tensor<4x4xi64>) {
    ^bb0(%in: i64, %out: i64):
      linalg.yield %in : i64
    } -> tensor<4x4xi64>
    %13 = linalg.generic {indexing_maps = [#map6, #map5], iterator_types = ["parallel", "parallel"]} ins(%expanded_8 : tensor<4x1xi64>) outs(%11 : tensor<4x4xi64>) {
    ^bb0(%in: i64, %out: i64):
      linalg.yield %in : i64
    } -> tensor<4x4xi64>
    %14 = linalg.generic {indexing_maps = [#map5, #map5, #map5], iterator_types = ["parallel", "parallel"]} ins(%12, %13 : tensor<4x4xi64>, tensor<4x4xi64>) outs(%11 : tensor<4x4xi64>) {
    ^bb0(%in: i64, %in_15: i64, %out: i64):
      %39 = arith.subi %in, %in_15 : i64
      linalg.yield %39 : i64
    } -> tensor<4x4xi64>
    %15 = tensor.empty() : tensor<4x4xi1>
    %16 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel", "parallel"]} ins(%14 : tensor<4x4xi64>) outs(%15 : tensor<4x4xi1>) {
    ^bb0(%in: i64, %out: i1):
      %39 = arith.cmpi sle, %in, %c0_i64 : i64
      linalg.yield %39 : i1
    } -> tensor<4x4xi1>
    %17 = tensor.empty() : tensor<4x4xf32>
    %18 = linalg.generic {indexing_maps = [#map7, #map5], iterator_types = ["parallel", "parallel"]} ins(%cst_4 : tensor<f32>) outs(%17 : tensor<4x4xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<4x4xf32>
    %19 = linalg.generic {indexing_maps = [#map5, #map5, #map5], iterator_types = ["parallel", "parallel"]} ins(%16, %18 : tensor<4x4xi1>, tensor<4x4xf32>) outs(%17 : tensor<4x4xf32>) {
    ^bb0(%in: i1, %in_15: f32, %out: f32):
      %39 = arith.select %in, %cst_1, %in_15 : f32
      linalg.yield %39 : f32
    } -> tensor<4x4xf32>
    %20 = tensor.empty() : tensor<f32>
    %21 = linalg.generic {indexing_maps = [#map8], iterator_types = []} outs(%20 : tensor<f32>) {
    ^bb0(%out: f32):
      linalg.yield %cst_2 : f32
    } -> tensor<f32>
    %22 = linalg.generic {indexing_maps = [#map7, #map5], iterator_types = ["parallel", "parallel"]} ins(%21 : tensor<f32>) outs(%17 : tensor<4x4xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<4x4xf32>
    %23 = linalg.generic {indexing_maps = [#map5, #map5, #map5], iterator_types = ["parallel", "parallel"]} ins(%19, %22 : tensor<4x4xf32>, tensor<4x4xf32>) outs(%15 : tensor<4x4xi1>) {
    ^bb0(%in: f32, %in_15: f32, %out: i1):
      %39 = arith.cmpf oeq, %in, %in_15 : f32
      linalg.yield %39 : i1
    } -> tensor<4x4xi1>
    %expanded_9 = tensor.expand_shape %23 [[0, 1, 2], [3]] output_shape [1, 1, 4, 4] : tensor<4x4xi1> into tensor<1x1x4x4xi1>
    %24 = tensor.empty() : tensor<2x2x4x4xi1>
    %25 = linalg.generic {indexing_maps = [#map9, #map1], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_9 : tensor<1x1x4x4xi1>) outs(%24 : tensor<2x2x4x4xi1>) {
    ^bb0(%in: i1, %out: i1):
      linalg.yield %in : i1
    } -> tensor<2x2x4x4xi1>
    %26 = linalg.generic {indexing_maps = [#map3, #map1], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%cst_3 : tensor<f32>) outs(%0 : tensor<2x2x4x4xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<2x2x4x4xf32>
    %27 = linalg.generic {indexing_maps = [#map1, #map1, #map1, #map1], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%25, %26, %8 : tensor<2x2x4x4xi1>, tensor<2x2x4x4xf32>, tensor<2x2x4x4xf32>) outs(%0 : tensor<2x2x4x4xf32>) {
    ^bb0(%in: i1, %in_15: f32, %in_16: f32, %out: f32):
      %39 = arith.select %in, %in_15, %in_16 : f32
      linalg.yield %39 : f32
    } -> tensor<2x2x4x4xf32>
    %28 = tensor.empty() : tensor<2x2x4xf32>
    %29 = linalg.fill ins(%cst_0 : f32) outs(%28 : tensor<2x2x4xf32>) -> tensor<2x2x4xf32>
    %30 = linalg.generic {indexing_maps = [#map1, #map10], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%27 : tensor<2x2x4x4xf32>) outs(%29 : tensor<2x2x4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %39 = arith.maximumf %out, %in : f32
      linalg.yield %39 : f32
    } -> tensor<2x2x4xf32>
    %expanded_10 = tensor.expand_shape %30 [[0], [1], [2, 3]] output_shape [2, 2, 4, 1] : tensor<2x2x4xf32> into tensor<2x2x4x1xf32>
    %31 = linalg.generic {indexing_maps = [#map11, #map1], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_10 : tensor<2x2x4x1xf32>) outs(%0 : tensor<2x2x4x4xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<2x2x4x4xf32>
    %32 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%27, %31 : tensor<2x2x4x4xf32>, tensor<2x2x4x4xf32>) outs(%0 : tensor<2x2x4x4xf32>) {
    ^bb0(%in: f32, %in_15: f32, %out: f32):
      %39 = arith.subf %in, %in_15 : f32
      linalg.yield %39 : f32
    } -> tensor<2x2x4x4xf32>
    %33 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%32 : tensor<2x2x4x4xf32>) outs(%0 : tensor<2x2x4x4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %39 = math.exp %in : f32
      linalg.yield %39 : f32
    } -> tensor<2x2x4x4xf32>
    %34 = linalg.fill ins(%cst_2 : f32) outs(%28 : tensor<2x2x4xf32>) -> tensor<2x2x4xf32>
    %35 = linalg.generic {indexing_maps = [#map1, #map10], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%33 : tensor<2x2x4x4xf32>) outs(%34 : tensor<2x2x4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %39 = arith.addf %out, %in : f32
      linalg.yield %39 : f32
    } -> tensor<2x2x4xf32>
    %expanded_11 = tensor.expand_shape %35 [[0], [1], [2, 3]] output_shape [2, 2, 4, 1] : tensor<2x2x4xf32> into tensor<2x2x4x1xf32>
    %36 = linalg.generic {indexing_maps = [#map11, #map1], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_11 : tensor<2x2x4x1xf32>) outs(%0 : tensor<2x2x4x4xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<2x2x4x4xf32>
    %37 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%33, %36 : tensor<2x2x4x4xf32>, tensor<2x2x4x4xf32>) outs(%0 : tensor<2x2x4x4xf32>) {
    ^bb0(%in: f32, %in_15: f32, %out: f32):
      %39 = arith.divf %in, %in_15 : f32
      linalg.yield %39 : f32
    } -> tensor<2x2x4x4xf32>
    %collapsed_12 = tensor.collapse_shape %37 [[0, 1], [2], [3]] : tensor<2x2x4x4xf32> into tensor<4x4x4xf32>
    %collapsed_13 = tensor.collapse_shape %arg2 [[0, 1], [2], [3]] : tensor<2x2x4x4xf32> into tensor<4x4x4xf32>
    %38 = linalg.batch_matmul ins(%collapsed_12, %collapsed_13 : tensor<4x4x4xf32>, tensor<4x4x4xf32>) outs(%3 : tensor<4x4x4xf32>) -> tensor<4x4x4xf32>
    %expanded_14 = tensor.expand_shape %38 [[0, 1], [2], [3]] output_shape [2, 2, 4, 4] : tensor<4x4x4xf32> into tensor<2x2x4x4xf32>
    return %expanded_14 : tensor<2x2x4x4xf32>
  }
}
