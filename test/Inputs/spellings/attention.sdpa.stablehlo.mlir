#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0, d1, d2, d3) -> ()>
#map2 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map3 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d3, d2)>
#map4 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
#map5 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, 0)>
#map6 = affine_map<() -> ()>
module {
  func.func @main(%arg0: tensor<2x3x4x8xf32>, %arg1: tensor<2x3x5x8xf32>, %arg2: tensor<2x3x5x6xf32>) -> tensor<2x3x4x6xf32> {
    %cst = arith.constant dense<0xFFF0000000000000> : tensor<f64>
    %true = arith.constant true
    %cst_0 = arith.constant 0xFF800000 : f32
    %cst_1 = arith.constant 0.000000e+00 : f32
    %cst_2 = arith.constant 0.59460355750136051 : f64
    %0 = tensor.empty() : tensor<1xf32>
    %1 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel"]} outs(%0 : tensor<1xf32>) {
    ^bb0(%out: f32):
      %36 = arith.truncf %cst_2 : f64 to f32
      linalg.yield %36 : f32
    } -> tensor<1xf32>
    %collapsed = tensor.collapse_shape %1 [] : tensor<1xf32> into tensor<f32>
    %2 = tensor.empty() : tensor<2x3x4x8xf32>
    %3 = linalg.generic {indexing_maps = [#map1, #map2], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%collapsed : tensor<f32>) outs(%2 : tensor<2x3x4x8xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<2x3x4x8xf32>
    %4 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%arg0, %3 : tensor<2x3x4x8xf32>, tensor<2x3x4x8xf32>) outs(%2 : tensor<2x3x4x8xf32>) {
    ^bb0(%in: f32, %in_11: f32, %out: f32):
      %36 = arith.mulf %in, %in_11 : f32
      linalg.yield %36 : f32
    } -> tensor<2x3x4x8xf32>
    %5 = tensor.empty() : tensor<2x3x8x5xf32>
    %6 = linalg.generic {indexing_maps = [#map3, #map2], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%arg1 : tensor<2x3x5x8xf32>) outs(%5 : tensor<2x3x8x5xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<2x3x8x5xf32>
    %7 = linalg.generic {indexing_maps = [#map1, #map2], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%collapsed : tensor<f32>) outs(%5 : tensor<2x3x8x5xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<2x3x8x5xf32>
    %8 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%6, %7 : tensor<2x3x8x5xf32>, tensor<2x3x8x5xf32>) outs(%5 : tensor<2x3x8x5xf32>) {
    ^bb0(%in: f32, %in_11: f32, %out: f32):
      %36 = arith.mulf %in, %in_11 : f32
      linalg.yield %36 : f32
    } -> tensor<2x3x8x5xf32>
    %collapsed_3 = tensor.collapse_shape %4 [[0, 1], [2], [3]] : tensor<2x3x4x8xf32> into tensor<6x4x8xf32>
    %collapsed_4 = tensor.collapse_shape %8 [[0, 1], [2], [3]] : tensor<2x3x8x5xf32> into tensor<6x8x5xf32>
    %9 = tensor.empty() : tensor<6x4x5xf32>
    %10 = linalg.fill ins(%cst_1 : f32) outs(%9 : tensor<6x4x5xf32>) -> tensor<6x4x5xf32>
    %11 = linalg.batch_matmul ins(%collapsed_3, %collapsed_4 : tensor<6x4x8xf32>, tensor<6x8x5xf32>) outs(%10 : tensor<6x4x5xf32>) -> tensor<6x4x5xf32>
    %expanded = tensor.expand_shape %11 [[0, 1], [2], [3]] output_shape [2, 3, 4, 5] : tensor<6x4x5xf32> into tensor<2x3x4x5xf32>
    %12 = tensor.empty() : tensor<2x3x4xf32>
    %13 = linalg.fill ins(%cst_0 : f32) outs(%12 : tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
    %14 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%expanded : tensor<2x3x4x5xf32>) outs(%13 : tensor<2x3x4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %36 = arith.maximumf %out, %in : f32
      linalg.yield %36 : f32
    } -> tensor<2x3x4xf32>
    %expanded_5 = tensor.expand_shape %14 [[0], [1], [2, 3]] output_shape [2, 3, 4, 1] : tensor<2x3x4xf32> into tensor<2x3x4x1xf32>
    %15 = tensor.empty() : tensor<2x3x4x5xf32>
    %16 = linalg.generic {indexing_maps = [#map5, #map2], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_5 : tensor<2x3x4x1xf32>) outs(%15 : tensor<2x3x4x5xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<2x3x4x5xf32>
    %17 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded, %16 : tensor<2x3x4x5xf32>, tensor<2x3x4x5xf32>) outs(%15 : tensor<2x3x4x5xf32>) {
    ^bb0(%in: f32, %in_11: f32, %out: f32):
      %36 = arith.subf %in, %in_11 : f32
      linalg.yield %36 : f32
    } -> tensor<2x3x4x5xf32>
    %18 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%17 : tensor<2x3x4x5xf32>) outs(%15 : tensor<2x3x4x5xf32>) {
    ^bb0(%in: f32, %out: f32):
      %36 = math.exp %in : f32
      linalg.yield %36 : f32
    } -> tensor<2x3x4x5xf32>
    %19 = linalg.fill ins(%cst_1 : f32) outs(%12 : tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
    %20 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%18 : tensor<2x3x4x5xf32>) outs(%19 : tensor<2x3x4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %36 = arith.addf %out, %in : f32
      linalg.yield %36 : f32
    } -> tensor<2x3x4xf32>
    %expanded_6 = tensor.expand_shape %20 [[0], [1], [2, 3]] output_shape [2, 3, 4, 1] : tensor<2x3x4xf32> into tensor<2x3x4x1xf32>
    %21 = linalg.generic {indexing_maps = [#map5, #map2], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_6 : tensor<2x3x4x1xf32>) outs(%15 : tensor<2x3x4x5xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<2x3x4x5xf32>
    %22 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%18, %21 : tensor<2x3x4x5xf32>, tensor<2x3x4x5xf32>) outs(%15 : tensor<2x3x4x5xf32>) {
    ^bb0(%in: f32, %in_11: f32, %out: f32):
      %36 = arith.divf %in, %in_11 : f32
      linalg.yield %36 : f32
    } -> tensor<2x3x4x5xf32>
    %23 = tensor.empty() : tensor<f32>
    %24 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = []} ins(%cst : tensor<f64>) outs(%23 : tensor<f32>) {
    ^bb0(%in: f64, %out: f32):
      %36 = arith.truncf %in : f64 to f32
      linalg.yield %36 : f32
    } -> tensor<f32>
    %25 = linalg.generic {indexing_maps = [#map1, #map2], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%24 : tensor<f32>) outs(%15 : tensor<2x3x4x5xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<2x3x4x5xf32>
    %26 = tensor.empty() : tensor<2x3x4x5xi1>
    %27 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded, %25 : tensor<2x3x4x5xf32>, tensor<2x3x4x5xf32>) outs(%26 : tensor<2x3x4x5xi1>) {
    ^bb0(%in: f32, %in_11: f32, %out: i1):
      %36 = arith.cmpf oeq, %in, %in_11 : f32
      linalg.yield %36 : i1
    } -> tensor<2x3x4x5xi1>
    %28 = tensor.empty() : tensor<2x3x4xi1>
    %29 = linalg.fill ins(%true : i1) outs(%28 : tensor<2x3x4xi1>) -> tensor<2x3x4xi1>
    %30 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%27 : tensor<2x3x4x5xi1>) outs(%29 : tensor<2x3x4xi1>) {
    ^bb0(%in: i1, %out: i1):
      %36 = arith.andi %out, %in : i1
      linalg.yield %36 : i1
    } -> tensor<2x3x4xi1>
    %expanded_7 = tensor.expand_shape %30 [[0], [1], [2, 3]] output_shape [2, 3, 4, 1] : tensor<2x3x4xi1> into tensor<2x3x4x1xi1>
    %31 = linalg.generic {indexing_maps = [#map5, #map2], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_7 : tensor<2x3x4x1xi1>) outs(%26 : tensor<2x3x4x5xi1>) {
    ^bb0(%in: i1, %out: i1):
      linalg.yield %in : i1
    } -> tensor<2x3x4x5xi1>
    %32 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%31, %22 : tensor<2x3x4x5xi1>, tensor<2x3x4x5xf32>) outs(%15 : tensor<2x3x4x5xf32>) {
    ^bb0(%in: i1, %in_11: f32, %out: f32):
      %36 = arith.select %in, %cst_1, %in_11 : f32
      linalg.yield %36 : f32
    } -> tensor<2x3x4x5xf32>
    %collapsed_8 = tensor.collapse_shape %32 [[0, 1], [2], [3]] : tensor<2x3x4x5xf32> into tensor<6x4x5xf32>
    %collapsed_9 = tensor.collapse_shape %arg2 [[0, 1], [2], [3]] : tensor<2x3x5x6xf32> into tensor<6x5x6xf32>
    %33 = tensor.empty() : tensor<6x4x6xf32>
    %34 = linalg.fill ins(%cst_1 : f32) outs(%33 : tensor<6x4x6xf32>) -> tensor<6x4x6xf32>
    %35 = linalg.batch_matmul ins(%collapsed_8, %collapsed_9 : tensor<6x4x5xf32>, tensor<6x5x6xf32>) outs(%34 : tensor<6x4x6xf32>) -> tensor<6x4x6xf32>
    %expanded_10 = tensor.expand_shape %35 [[0, 1], [2], [3]] output_shape [2, 3, 4, 6] : tensor<6x4x6xf32> into tensor<2x3x4x6xf32>
    return %expanded_10 : tensor<2x3x4x6xf32>
  }
}
