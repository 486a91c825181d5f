#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (0, 0)>
#map2 = affine_map<(d0, d1) -> (0, d1)>
#map3 = affine_map<(d0, d1) -> (d0, 0)>
module {
  func.func @main(%arg0: tensor<?x?xf32>) -> tensor<?x?xf32> {
    %c1 = arith.constant 1 : index
    %cst = arith.constant dense<0.000000e+00> : tensor<1x1xf32>
    %cst_0 = arith.constant dense<1.000000e+00> : tensor<1x1xf32>
    %cst_1 = arith.constant dense<5.000000e-01> : tensor<1x1xf32>
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %arg0, %c0 : tensor<?x?xf32>
    %dim_2 = tensor.dim %arg0, %c1 : tensor<?x?xf32>
    %0 = tensor.empty(%dim, %dim_2) : tensor<?x?xf32>
    %1 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel"]} ins(%arg0, %cst : tensor<?x?xf32>, tensor<1x1xf32>) outs(%0 : tensor<?x?xf32>) {
    ^bb0(%in: f32, %in_5: f32, %out: f32):
      %17 = arith.maximumf %in, %in_5 : f32
      linalg.yield %17 : f32
    } -> tensor<?x?xf32>
    %2 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel"]} ins(%arg0, %cst : tensor<?x?xf32>, tensor<1x1xf32>) outs(%0 : tensor<?x?xf32>) {
    ^bb0(%in: f32, %in_5: f32, %out: f32):
      %17 = arith.minimumf %in, %in_5 : f32
      linalg.yield %17 : f32
    } -> tensor<?x?xf32>
    %3 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%2 : tensor<?x?xf32>) outs(%0 : tensor<?x?xf32>) {
    ^bb0(%in: f32, %out: f32):
      %17 = math.exp %in : f32
      linalg.yield %17 : f32
    } -> tensor<?x?xf32>
    %4 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel"]} ins(%3, %cst_0 : tensor<?x?xf32>, tensor<1x1xf32>) outs(%0 : tensor<?x?xf32>) {
    ^bb0(%in: f32, %in_5: f32, %out: f32):
      %17 = arith.subf %in, %in_5 : f32
      linalg.yield %17 : f32
    } -> tensor<?x?xf32>
    %5 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel"]} ins(%4, %cst_1 : tensor<?x?xf32>, tensor<1x1xf32>) outs(%0 : tensor<?x?xf32>) {
    ^bb0(%in: f32, %in_5: f32, %out: f32):
      %17 = arith.mulf %in, %in_5 : f32
      linalg.yield %17 : f32
    } -> tensor<?x?xf32>
    %6 = arith.maxui %dim, %dim : index
    %7 = arith.maxui %dim_2, %dim_2 : index
    %8 = arith.cmpi eq, %dim, %c1 : index
    %9 = scf.if %8 -> (tensor<?x?xf32>) {
      %17 = tensor.empty(%6, %dim_2) : tensor<?x?xf32>
      %18 = linalg.generic {indexing_maps = [#map2, #map], iterator_types = ["parallel", "parallel"]} ins(%1 : tensor<?x?xf32>) outs(%17 : tensor<?x?xf32>) {
      ^bb0(%in: f32, %out: f32):
        linalg.yield %in : f32
      } -> tensor<?x?xf32>
      scf.yield %18 : tensor<?x?xf32>
    } else {
      scf.yield %1 : tensor<?x?xf32>
    }
    %dim_3 = tensor.dim %9, %c1 : tensor<?x?xf32>
    %10 = arith.cmpi eq, %dim_3, %c1 : index
    %11 = scf.if %10 -> (tensor<?x?xf32>) {
      %dim_5 = tensor.dim %9, %c0 : tensor<?x?xf32>
      %17 = tensor.empty(%dim_5, %7) : tensor<?x?xf32>
      %18 = linalg.generic {indexing_maps = [#map3, #map], iterator_types = ["parallel", "parallel"]} ins(%9 : tensor<?x?xf32>) outs(%17 : tensor<?x?xf32>) {
      ^bb0(%in: f32, %out: f32):
        linalg.yield %in : f32
      } -> tensor<?x?xf32>
      scf.yield %18 : tensor<?x?xf32>
    } else {
      scf.yield %9 : tensor<?x?xf32>
    }
    %12 = scf.if %8 -> (tensor<?x?xf32>) {
      %17 = tensor.empty(%6, %dim_2) : tensor<?x?xf32>
      %18 = linalg.generic {indexing_maps = [#map2, #map], iterator_types = ["parallel", "parallel"]} ins(%5 : tensor<?x?xf32>) outs(%17 : tensor<?x?xf32>) {
      ^bb0(%in: f32, %out: f32):
        linalg.yield %in : f32
      } -> tensor<?x?xf32>
      scf.yield %18 : tensor<?x?xf32>
    } else {
      scf.yield %5 : tensor<?x?xf32>
    }
    %dim_4 = tensor.dim %12, %c1 : tensor<?x?xf32>
    %13 = arith.cmpi eq, %dim_4, %c1 : index
    %14 = scf.if %13 -> (tensor<?x?xf32>) {
      %dim_5 = tensor.dim %12, %c0 : tensor<?x?xf32>
      %17 = tensor.empty(%dim_5, %7) : tensor<?x?xf32>
      %18 = linalg.generic {indexing_maps = [#map3, #map], iterator_types = ["parallel", "parallel"]} ins(%12 : tensor<?x?xf32>) outs(%17 : tensor<?x?xf32>) {
      ^bb0(%in: f32, %out: f32):
        linalg.yield %in : f32
      } -> tensor<?x?xf32>
      scf.yield %18 : tensor<?x?xf32>
    } else {
      scf.yield %12 : tensor<?x?xf32>
    }
    %15 = tensor.empty(%6, %7) : tensor<?x?xf32>
    %16 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%11, %14 : tensor<?x?xf32>, tensor<?x?xf32>) outs(%15 : tensor<?x?xf32>) {
    ^bb0(%in: f32, %in_5: f32, %out: f32):
      %17 = arith.addf %in, %in_5 : f32
      linalg.yield %17 : f32
    } -> tensor<?x?xf32>
    return %16 : tensor<?x?xf32>
  }
}
