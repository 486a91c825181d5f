#map = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map1 = affine_map<(d0, d1, d2, d3) -> (0, 0, 0, 0)>
#map2 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, 0)>
module {
  func.func @main(%arg0: tensor<2x3x4x8xbf16>, %arg1: tensor<2x3x5x8xbf16>, %arg2: tensor<2x3x5x6xbf16>) -> tensor<2x3x4x6xbf16> {
    %true = arith.constant true
    %cst = arith.constant 1.000000e+00 : f32
    %cst_0 = arith.constant -3.40282347E+38 : f32
    %cst_1 = arith.constant 0.000000e+00 : f32
    %cst_2 = arith.constant dense<0.000000e+00> : tensor<2x3x4x5xf32>
    %cst_3 = arith.constant dense<0.594603539> : tensor<1x1x1x1xf32>
    %cst_4 = arith.constant dense<0xFFF0000000000000> : tensor<1x1x1x1xf64>
    %0 = tensor.empty() : tensor<2x3x4x8xf32>
    %1 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%arg0 : tensor<2x3x4x8xbf16>) outs(%0 : tensor<2x3x4x8xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %33 = arith.extf %in : bf16 to f32
      linalg.yield %33 : f32
    } -> tensor<2x3x4x8xf32>
    %2 = tensor.empty() : tensor<2x3x5x8xf32>
    %3 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%arg1 : tensor<2x3x5x8xbf16>) outs(%2 : tensor<2x3x5x8xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %33 = arith.extf %in : bf16 to f32
      linalg.yield %33 : f32
    } -> tensor<2x3x5x8xf32>
    %4 = tensor.empty() : tensor<2x3x5x6xf32>
    %5 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%arg2 : tensor<2x3x5x6xbf16>) outs(%4 : tensor<2x3x5x6xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %33 = arith.extf %in : bf16 to f32
      linalg.yield %33 : f32
    } -> tensor<2x3x5x6xf32>
    %6 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%1, %cst_3 : tensor<2x3x4x8xf32>, tensor<1x1x1x1xf32>) outs(%0 : tensor<2x3x4x8xf32>) {
    ^bb0(%in: f32, %in_14: f32, %out: f32):
      %33 = arith.mulf %in, %in_14 : f32
      linalg.yield %33 : f32
    } -> tensor<2x3x4x8xf32>
    %7 = tensor.empty() : tensor<2x3x8x5xf32>
    %transposed = linalg.transpose ins(%3 : tensor<2x3x5x8xf32>) outs(%7 : tensor<2x3x8x5xf32>) permutation = [0, 1, 3, 2] 
    %8 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed, %cst_3 : tensor<2x3x8x5xf32>, tensor<1x1x1x1xf32>) outs(%7 : tensor<2x3x8x5xf32>) {
    ^bb0(%in: f32, %in_14: f32, %out: f32):
      %33 = arith.mulf %in, %in_14 : f32
      linalg.yield %33 : f32
    } -> tensor<2x3x8x5xf32>
    %collapsed = tensor.collapse_shape %6 [[0, 1], [2], [3]] : tensor<2x3x4x8xf32> into tensor<6x4x8xf32>
    %collapsed_5 = tensor.collapse_shape %8 [[0, 1], [2], [3]] : tensor<2x3x8x5xf32> into tensor<6x8x5xf32>
    %9 = tensor.empty() : tensor<6x4x5xf32>
    %10 = linalg.fill ins(%cst_1 : f32) outs(%9 : tensor<6x4x5xf32>) -> tensor<6x4x5xf32>
    %11 = linalg.batch_matmul ins(%collapsed, %collapsed_5 : tensor<6x4x8xf32>, tensor<6x8x5xf32>) outs(%10 : tensor<6x4x5xf32>) -> tensor<6x4x5xf32>
    %expanded = tensor.expand_shape %11 [[0, 1], [2], [3]] output_shape [2, 3, 4, 5] : tensor<6x4x5xf32> into tensor<2x3x4x5xf32>
    %12 = tensor.empty() : tensor<2x3x4xf32>
    %13 = linalg.fill ins(%cst_0 : f32) outs(%12 : tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
    %reduced = linalg.reduce ins(%expanded : tensor<2x3x4x5xf32>) outs(%13 : tensor<2x3x4xf32>) dimensions = [3] 
      (%in: f32, %init: f32) {
        %33 = arith.maximumf %in, %init : f32
        linalg.yield %33 : f32
      }
    %expanded_6 = tensor.expand_shape %reduced [[0], [1], [2, 3]] output_shape [2, 3, 4, 1] : tensor<2x3x4xf32> into tensor<2x3x4x1xf32>
    %14 = tensor.empty() : tensor<2x3x4x5xf32>
    %15 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded, %expanded_6 : tensor<2x3x4x5xf32>, tensor<2x3x4x1xf32>) outs(%14 : tensor<2x3x4x5xf32>) {
    ^bb0(%in: f32, %in_14: f32, %out: f32):
      %33 = arith.subf %in, %in_14 : f32
      linalg.yield %33 : f32
    } -> tensor<2x3x4x5xf32>
    %16 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%15 : tensor<2x3x4x5xf32>) outs(%14 : tensor<2x3x4x5xf32>) {
    ^bb0(%in: f32, %out: f32):
      %33 = math.exp %in : f32
      linalg.yield %33 : f32
    } -> tensor<2x3x4x5xf32>
    %17 = linalg.fill ins(%cst_1 : f32) outs(%12 : tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
    %reduced_7 = linalg.reduce ins(%16 : tensor<2x3x4x5xf32>) outs(%17 : tensor<2x3x4xf32>) dimensions = [3] 
      (%in: f32, %init: f32) {
        %33 = arith.addf %in, %init : f32
        linalg.yield %33 : f32
      }
    %expanded_8 = tensor.expand_shape %reduced_7 [[0], [1], [2, 3]] output_shape [2, 3, 4, 1] : tensor<2x3x4xf32> into tensor<2x3x4x1xf32>
    %18 = tensor.empty() : tensor<2x3x4x1xf32>
    %19 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_8 : tensor<2x3x4x1xf32>) outs(%18 : tensor<2x3x4x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %33 = arith.divf %cst, %in : f32
      linalg.yield %33 : f32
    } -> tensor<2x3x4x1xf32>
    %20 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%16, %19 : tensor<2x3x4x5xf32>, tensor<2x3x4x1xf32>) outs(%14 : tensor<2x3x4x5xf32>) {
    ^bb0(%in: f32, %in_14: f32, %out: f32):
      %33 = arith.mulf %in, %in_14 : f32
      linalg.yield %33 : f32
    } -> tensor<2x3x4x5xf32>
    %21 = tensor.empty() : tensor<2x3x4x5xf64>
    %22 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded : tensor<2x3x4x5xf32>) outs(%21 : tensor<2x3x4x5xf64>) {
    ^bb0(%in: f32, %out: f64):
      %33 = arith.extf %in : f32 to f64
      linalg.yield %33 : f64
    } -> tensor<2x3x4x5xf64>
    %23 = tensor.empty() : tensor<2x3x4x5xi1>
    %24 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%22, %cst_4 : tensor<2x3x4x5xf64>, tensor<1x1x1x1xf64>) outs(%23 : tensor<2x3x4x5xi1>) {
    ^bb0(%in: f64, %in_14: f64, %out: i1):
      %33 = arith.cmpf oeq, %in, %in_14 : f64
      linalg.yield %33 : i1
    } -> tensor<2x3x4x5xi1>
    %25 = tensor.empty() : tensor<2x3x4xi1>
    %26 = linalg.fill ins(%true : i1) outs(%25 : tensor<2x3x4xi1>) -> tensor<2x3x4xi1>
    %reduced_9 = linalg.reduce ins(%24 : tensor<2x3x4x5xi1>) outs(%26 : tensor<2x3x4xi1>) dimensions = [3] 
      (%in: i1, %init: i1) {
        %33 = arith.andi %in, %init : i1
        linalg.yield %33 : i1
      }
    %expanded_10 = tensor.expand_shape %reduced_9 [[0], [1], [2, 3]] output_shape [2, 3, 4, 1] : tensor<2x3x4xi1> into tensor<2x3x4x1xi1>
    %27 = linalg.generic {indexing_maps = [#map2, #map, #map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_10, %cst_2, %20 : tensor<2x3x4x1xi1>, tensor<2x3x4x5xf32>, tensor<2x3x4x5xf32>) outs(%14 : tensor<2x3x4x5xf32>) {
    ^bb0(%in: i1, %in_14: f32, %in_15: f32, %out: f32):
      %33 = arith.select %in, %in_14, %in_15 : f32
      linalg.yield %33 : f32
    } -> tensor<2x3x4x5xf32>
    %collapsed_11 = tensor.collapse_shape %27 [[0, 1], [2], [3]] : tensor<2x3x4x5xf32> into tensor<6x4x5xf32>
    %collapsed_12 = tensor.collapse_shape %5 [[0, 1], [2], [3]] : tensor<2x3x5x6xf32> into tensor<6x5x6xf32>
    %28 = tensor.empty() : tensor<6x4x6xf32>
    %29 = linalg.fill ins(%cst_1 : f32) outs(%28 : tensor<6x4x6xf32>) -> tensor<6x4x6xf32>
    %30 = linalg.batch_matmul ins(%collapsed_11, %collapsed_12 : tensor<6x4x5xf32>, tensor<6x5x6xf32>) outs(%29 : tensor<6x4x6xf32>) -> tensor<6x4x6xf32>
    %expanded_13 = tensor.expand_shape %30 [[0, 1], [2], [3]] output_shape [2, 3, 4, 6] : tensor<6x4x6xf32> into tensor<2x3x4x6xf32>
    %31 = tensor.empty() : tensor<2x3x4x6xbf16>
    %32 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_13 : tensor<2x3x4x6xf32>) outs(%31 : tensor<2x3x4x6xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %33 = arith.truncf %in : f32 to bf16
      linalg.yield %33 : bf16
    } -> tensor<2x3x4x6xbf16>
    return %32 : tensor<2x3x4x6xbf16>
  }
}
