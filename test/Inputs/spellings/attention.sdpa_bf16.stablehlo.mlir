#map = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map1 = affine_map<(d0) -> (d0)>
#map2 = affine_map<(d0, d1, d2, d3) -> ()>
#map3 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d3, d2)>
#map4 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
#map5 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, 0)>
#map6 = affine_map<() -> ()>
module {
  func.func @main(%arg0: tensor<2x3x4x8xbf16>, %arg1: tensor<2x3x5x8xbf16>, %arg2: tensor<2x3x5x6xbf16>) -> tensor<2x3x4x6xbf16> {
    %cst = arith.constant dense<0xFFF0000000000000> : tensor<f64>
    %true = arith.constant true
    %cst_0 = arith.constant 0xFF800000 : f32
    %cst_1 = arith.constant 0.000000e+00 : f32
    %cst_2 = arith.constant 0.59460355750136051 : f64
    %0 = tensor.empty() : tensor<2x3x4x8xf32>
    %1 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%arg0 : tensor<2x3x4x8xbf16>) outs(%0 : tensor<2x3x4x8xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %43 = arith.extf %in : bf16 to f32
      linalg.yield %43 : f32
    } -> tensor<2x3x4x8xf32>
    %2 = tensor.empty() : tensor<2x3x5x8xf32>
    %3 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%arg1 : tensor<2x3x5x8xbf16>) outs(%2 : tensor<2x3x5x8xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %43 = arith.extf %in : bf16 to f32
      linalg.yield %43 : f32
    } -> tensor<2x3x5x8xf32>
    %4 = tensor.empty() : tensor<2x3x5x6xf32>
    %5 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%arg2 : tensor<2x3x5x6xbf16>) outs(%4 : tensor<2x3x5x6xf32>) {
    ^bb0(%in: bf16, %out: f32):
      %43 = arith.extf %in : bf16 to f32
      linalg.yield %43 : f32
    } -> tensor<2x3x5x6xf32>
    %6 = tensor.empty() : tensor<1xf32>
    %7 = linalg.generic {indexing_maps = [#map1], iterator_types = ["parallel"]} outs(%6 : tensor<1xf32>) {
    ^bb0(%out: f32):
      %43 = arith.truncf %cst_2 : f64 to f32
      linalg.yield %43 : f32
    } -> tensor<1xf32>
    %collapsed = tensor.collapse_shape %7 [] : tensor<1xf32> into tensor<f32>
    %8 = linalg.generic {indexing_maps = [#map2, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%collapsed : tensor<f32>) outs(%0 : tensor<2x3x4x8xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<2x3x4x8xf32>
    %9 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%1, %8 : tensor<2x3x4x8xf32>, tensor<2x3x4x8xf32>) outs(%0 : tensor<2x3x4x8xf32>) {
    ^bb0(%in: f32, %in_11: f32, %out: f32):
      %43 = arith.mulf %in, %in_11 : f32
      linalg.yield %43 : f32
    } -> tensor<2x3x4x8xf32>
    %10 = tensor.empty() : tensor<2x3x8x5xf32>
    %11 = linalg.generic {indexing_maps = [#map3, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%3 : tensor<2x3x5x8xf32>) outs(%10 : tensor<2x3x8x5xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<2x3x8x5xf32>
    %12 = linalg.generic {indexing_maps = [#map2, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%collapsed : tensor<f32>) outs(%10 : tensor<2x3x8x5xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<2x3x8x5xf32>
    %13 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%11, %12 : tensor<2x3x8x5xf32>, tensor<2x3x8x5xf32>) outs(%10 : tensor<2x3x8x5xf32>) {
    ^bb0(%in: f32, %in_11: f32, %out: f32):
      %43 = arith.mulf %in, %in_11 : f32
      linalg.yield %43 : f32
    } -> tensor<2x3x8x5xf32>
    %collapsed_3 = tensor.collapse_shape %9 [[0, 1], [2], [3]] : tensor<2x3x4x8xf32> into tensor<6x4x8xf32>
    %collapsed_4 = tensor.collapse_shape %13 [[0, 1], [2], [3]] : tensor<2x3x8x5xf32> into tensor<6x8x5xf32>
    %14 = tensor.empty() : tensor<6x4x5xf32>
    %15 = linalg.fill ins(%cst_1 : f32) outs(%14 : tensor<6x4x5xf32>) -> tensor<6x4x5xf32>
    %16 = linalg.batch_matmul ins(%collapsed_3, %collapsed_4 : tensor<6x4x8xf32>, tensor<6x8x5xf32>) outs(%15 : tensor<6x4x5xf32>) -> tensor<6x4x5xf32>
    %expanded = tensor.expand_shape %16 [[0, 1], [2], [3]] output_shape [2, 3, 4, 5] : tensor<6x4x5xf32> into tensor<2x3x4x5xf32>
    %17 = tensor.empty() : tensor<2x3x4xf32>
    %18 = linalg.fill ins(%cst_0 : f32) outs(%17 : tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
    %19 = linalg.generic {indexing_maps = [#map, #map4], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%expanded : tensor<2x3x4x5xf32>) outs(%18 : tensor<2x3x4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %43 = arith.maximumf %out, %in : f32
      linalg.yield %43 : f32
    } -> tensor<2x3x4xf32>
    %expanded_5 = tensor.expand_shape %19 [[0], [1], [2, 3]] output_shape [2, 3, 4, 1] : tensor<2x3x4xf32> into tensor<2x3x4x1xf32>
    %20 = tensor.empty() : tensor<2x3x4x5xf32>
    %21 = linalg.generic {indexing_maps = [#map5, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_5 : tensor<2x3x4x1xf32>) outs(%20 : tensor<2x3x4x5xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<2x3x4x5xf32>
    %22 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded, %21 : tensor<2x3x4x5xf32>, tensor<2x3x4x5xf32>) outs(%20 : tensor<2x3x4x5xf32>) {
    ^bb0(%in: f32, %in_11: f32, %out: f32):
      %43 = arith.subf %in, %in_11 : f32
      linalg.yield %43 : f32
    } -> tensor<2x3x4x5xf32>
    %23 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%22 : tensor<2x3x4x5xf32>) outs(%20 : tensor<2x3x4x5xf32>) {
    ^bb0(%in: f32, %out: f32):
      %43 = math.exp %in : f32
      linalg.yield %43 : f32
    } -> tensor<2x3x4x5xf32>
    %24 = linalg.fill ins(%cst_1 : f32) outs(%17 : tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
    %25 = linalg.generic {indexing_maps = [#map, #map4], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%23 : tensor<2x3x4x5xf32>) outs(%24 : tensor<2x3x4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %43 = arith.addf %out, %in : f32
      linalg.yield %43 : f32
    } -> tensor<2x3x4xf32>
    %expanded_6 = tensor.expand_shape %25 [[0], [1], [2, 3]] output_shape [2, 3, 4, 1] : tensor<2x3x4xf32> into tensor<2x3x4x1xf32>
    %26 = linalg.generic {indexing_maps = [#map5, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_6 : tensor<2x3x4x1xf32>) outs(%20 : tensor<2x3x4x5xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<2x3x4x5xf32>
    %27 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%23, %26 : tensor<2x3x4x5xf32>, tensor<2x3x4x5xf32>) outs(%20 : tensor<2x3x4x5xf32>) {
    ^bb0(%in: f32, %in_11: f32, %out: f32):
      %43 = arith.divf %in, %in_11 : f32
      linalg.yield %43 : f32
    } -> tensor<2x3x4x5xf32>
    %28 = tensor.empty() : tensor<f32>
    %29 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = []} ins(%cst : tensor<f64>) outs(%28 : tensor<f32>) {
    ^bb0(%in: f64, %out: f32):
      %43 = arith.truncf %in : f64 to f32
      linalg.yield %43 : f32
    } -> tensor<f32>
    %30 = linalg.generic {indexing_maps = [#map2, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%29 : tensor<f32>) outs(%20 : tensor<2x3x4x5xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<2x3x4x5xf32>
    %31 = tensor.empty() : tensor<2x3x4x5xi1>
    %32 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded, %30 : tensor<2x3x4x5xf32>, tensor<2x3x4x5xf32>) outs(%31 : tensor<2x3x4x5xi1>) {
    ^bb0(%in: f32, %in_11: f32, %out: i1):
      %43 = arith.cmpf oeq, %in, %in_11 : f32
      linalg.yield %43 : i1
    } -> tensor<2x3x4x5xi1>
    %33 = tensor.empty() : tensor<2x3x4xi1>
    %34 = linalg.fill ins(%true : i1) outs(%33 : tensor<2x3x4xi1>) -> tensor<2x3x4xi1>
    %35 = linalg.generic {indexing_maps = [#map, #map4], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%32 : tensor<2x3x4x5xi1>) outs(%34 : tensor<2x3x4xi1>) {
    ^bb0(%in: i1, %out: i1):
      %43 = arith.andi %out, %in : i1
      linalg.yield %43 : i1
    } -> tensor<2x3x4xi1>
    %expanded_7 = tensor.expand_shape %35 [[0], [1], [2, 3]] output_shape [2, 3, 4, 1] : tensor<2x3x4xi1> into tensor<2x3x4x1xi1>
    %36 = linalg.generic {indexing_maps = [#map5, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_7 : tensor<2x3x4x1xi1>) outs(%31 : tensor<2x3x4x5xi1>) {
    ^bb0(%in: i1, %out: i1):
      linalg.yield %in : i1
    } -> tensor<2x3x4x5xi1>
    %37 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%36, %27 : tensor<2x3x4x5xi1>, tensor<2x3x4x5xf32>) outs(%20 : tensor<2x3x4x5xf32>) {
    ^bb0(%in: i1, %in_11: f32, %out: f32):
      %43 = arith.select %in, %cst_1, %in_11 : f32
      linalg.yield %43 : f32
    } -> tensor<2x3x4x5xf32>
    %collapsed_8 = tensor.collapse_shape %37 [[0, 1], [2], [3]] : tensor<2x3x4x5xf32> into tensor<6x4x5xf32>
    %collapsed_9 = tensor.collapse_shape %5 [[0, 1], [2], [3]] : tensor<2x3x5x6xf32> into tensor<6x5x6xf32>
    %38 = tensor.empty() : tensor<6x4x6xf32>
    %39 = linalg.fill ins(%cst_1 : f32) outs(%38 : tensor<6x4x6xf32>) -> tensor<6x4x6xf32>
    %40 = linalg.batch_matmul ins(%collapsed_8, %collapsed_9 : tensor<6x4x5xf32>, tensor<6x5x6xf32>) outs(%39 : tensor<6x4x6xf32>) -> tensor<6x4x6xf32>
    %expanded_10 = tensor.expand_shape %40 [[0, 1], [2], [3]] output_shape [2, 3, 4, 6] : tensor<6x4x6xf32> into tensor<2x3x4x6xf32>
    %41 = tensor.empty() : tensor<2x3x4x6xbf16>
    %42 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_10 : tensor<2x3x4x6xf32>) outs(%41 : tensor<2x3x4x6xbf16>) {
    ^bb0(%in: f32, %out: bf16):
      %43 = arith.truncf %in : f32 to bf16
      linalg.yield %43 : bf16
    } -> tensor<2x3x4x6xbf16>
    return %42 : tensor<2x3x4x6xbf16>
  }
}
