#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (0, 0)>
#map2 = affine_map<(d0, d1) -> (0, d1)>
#map3 = affine_map<(d0, d1) -> (d0, 0)>
module {
  func.func @main(%arg0: tensor<?x?xf32>) -> tensor<?x?xf32> {
    %c1 = arith.constant 1 : index
    %cst = arith.constant dense<3.000000e+00> : tensor<1x1xf32>
    %cst_0 = arith.constant dense<0.000000e+00> : tensor<1x1xf32>
    %cst_1 = arith.constant dense<6.000000e+00> : tensor<1x1xf32>
    %cst_2 = arith.constant dense<0.166666672> : tensor<1x1xf32>
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %arg0, %c0 : tensor<?x?xf32>
    %dim_3 = tensor.dim %arg0, %c1 : tensor<?x?xf32>
    %0 = tensor.empty(%dim, %dim_3) : tensor<?x?xf32>
    %1 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel"]} ins(%arg0, %cst : tensor<?x?xf32>, tensor<1x1xf32>) outs(%0 : tensor<?x?xf32>) {
    ^bb0(%in: f32, %in_6: f32, %out: f32):
      %16 = arith.addf %in, %in_6 : f32
      linalg.yield %16 : f32
    } -> tensor<?x?xf32>
    %2 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel"]} ins(%1, %cst_0 : tensor<?x?xf32>, tensor<1x1xf32>) outs(%0 : tensor<?x?xf32>) {
    ^bb0(%in: f32, %in_6: f32, %out: f32):
      %16 = arith.maximumf %in, %in_6 : f32
      linalg.yield %16 : f32
    } -> tensor<?x?xf32>
    %3 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel"]} ins(%2, %cst_1 : tensor<?x?xf32>, tensor<1x1xf32>) outs(%0 : tensor<?x?xf32>) {
    ^bb0(%in: f32, %in_6: f32, %out: f32):
      %16 = arith.minimumf %in, %in_6 : f32
      linalg.yield %16 : f32
    } -> tensor<?x?xf32>
    %4 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel"]} ins(%3, %cst_2 : tensor<?x?xf32>, tensor<1x1xf32>) outs(%0 : tensor<?x?xf32>) {
    ^bb0(%in: f32, %in_6: f32, %out: f32):
      %16 = arith.mulf %in, %in_6 : f32
      linalg.yield %16 : f32
    } -> tensor<?x?xf32>
    %5 = arith.maxui %dim, %dim : index
    %6 = arith.maxui %dim_3, %dim_3 : index
    %7 = arith.cmpi eq, %dim, %c1 : index
    %8 = scf.if %7 -> (tensor<?x?xf32>) {
      %16 = tensor.empty(%5, %dim_3) : tensor<?x?xf32>
      %17 = linalg.generic {indexing_maps = [#map2, #map], iterator_types = ["parallel", "parallel"]} ins(%arg0 : tensor<?x?xf32>) outs(%16 : tensor<?x?xf32>) {
      ^bb0(%in: f32, %out: f32):
        linalg.yield %in : f32
      } -> tensor<?x?xf32>
      scf.yield %17 : tensor<?x?xf32>
    } else {
      scf.yield %arg0 : tensor<?x?xf32>
    }
    %dim_4 = tensor.dim %8, %c1 : tensor<?x?xf32>
    %9 = arith.cmpi eq, %dim_4, %c1 : index
    %10 = scf.if %9 -> (tensor<?x?xf32>) {
      %dim_6 = tensor.dim %8, %c0 : tensor<?x?xf32>
      %16 = tensor.empty(%dim_6, %6) : tensor<?x?xf32>
      %17 = linalg.generic {indexing_maps = [#map3, #map], iterator_types = ["parallel", "parallel"]} ins(%8 : tensor<?x?xf32>) outs(%16 : tensor<?x?xf32>) {
      ^bb0(%in: f32, %out: f32):
        linalg.yield %in : f32
      } -> tensor<?x?xf32>
      scf.yield %17 : tensor<?x?xf32>
    } else {
      scf.yield %8 : tensor<?x?xf32>
    }
    %11 = scf.if %7 -> (tensor<?x?xf32>) {
      %16 = tensor.empty(%5, %dim_3) : tensor<?x?xf32>
      %17 = linalg.generic {indexing_maps = [#map2, #map], iterator_types = ["parallel", "parallel"]} ins(%4 : tensor<?x?xf32>) outs(%16 : tensor<?x?xf32>) {
      ^bb0(%in: f32, %out: f32):
        linalg.yield %in : f32
      } -> tensor<?x?xf32>
      scf.yield %17 : tensor<?x?xf32>
    } else {
      scf.yield %4 : tensor<?x?xf32>
    }
    %dim_5 = tensor.dim %11, %c1 : tensor<?x?xf32>
    %12 = arith.cmpi eq, %dim_5, %c1 : index
    %13 = scf.if %12 -> (tensor<?x?xf32>) {
      %dim_6 = tensor.dim %11, %c0 : tensor<?x?xf32>
      %16 = tensor.empty(%dim_6, %6) : tensor<?x?xf32>
      %17 = linalg.generic {indexing_maps = [#map3, #map], iterator_types = ["parallel", "parallel"]} ins(%11 : tensor<?x?xf32>) outs(%16 : tensor<?x?xf32>) {
      ^bb0(%in: f32, %out: f32):
        linalg.yield %in : f32
      } -> tensor<?x?xf32>
      scf.yield %17 : tensor<?x?xf32>
    } else {
      scf.yield %11 : tensor<?x?xf32>
    }
    %14 = tensor.empty(%5, %6) : tensor<?x?xf32>
    %15 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%10, %13 : tensor<?x?xf32>, tensor<?x?xf32>) outs(%14 : tensor<?x?xf32>) {
    ^bb0(%in: f32, %in_6: f32, %out: f32):
      %16 = arith.mulf %in, %in_6 : f32
      linalg.yield %16 : f32
    } -> tensor<?x?xf32>
    return %15 : tensor<?x?xf32>
  }
}
