#map = affine_map<(d0, d1) -> (0, d1)>
#map1 = affine_map<(d0, d1) -> (d0, d1)>
#map2 = affine_map<(d0, d1) -> (d0, 0)>
module {
  func.func @main(%arg0: tensor<?x?xf32>) -> tensor<?x?xf32> {
    %cst = arith.constant 1.000000e+00 : f32
    %cst_0 = arith.constant 0.000000e+00 : f32
    %c1 = arith.constant 1 : index
    %cst_1 = arith.constant -3.40282347E+38 : f32
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %arg0, %c0 : tensor<?x?xf32>
    %0 = tensor.empty(%dim) : tensor<?xf32>
    %1 = linalg.fill ins(%cst_1 : f32) outs(%0 : tensor<?xf32>) -> tensor<?xf32>
    %reduced = linalg.reduce ins(%arg0 : tensor<?x?xf32>) outs(%1 : tensor<?xf32>) dimensions = [1] 
      (%in: f32, %init: f32) {
        %26 = arith.maximumf %in, %init : f32
        linalg.yield %26 : f32
      }
    %expanded = tensor.expand_shape %reduced [[0, 1]] output_shape [%dim, 1] : tensor<?xf32> into tensor<?x1xf32>
    %dim_2 = tensor.dim %expanded, %c0 : tensor<?x1xf32>
    %2 = arith.maxui %dim, %dim_2 : index
    %dim_3 = tensor.dim %arg0, %c1 : tensor<?x?xf32>
    %3 = arith.cmpi eq, %dim, %c1 : index
    %4 = scf.if %3 -> (tensor<?x?xf32>) {
      %26 = tensor.empty(%2, %dim_3) : tensor<?x?xf32>
      %27 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel"]} ins(%arg0 : tensor<?x?xf32>) outs(%26 : tensor<?x?xf32>) {
      ^bb0(%in: f32, %out: f32):
        linalg.yield %in : f32
      } -> tensor<?x?xf32>
      scf.yield %27 : tensor<?x?xf32>
    } else {
      scf.yield %arg0 : tensor<?x?xf32>
    }
    %dim_4 = tensor.dim %4, %c1 : tensor<?x?xf32>
    %5 = arith.cmpi eq, %dim_4, %c1 : index
    %6 = scf.if %5 -> (tensor<?x?xf32>) {
      %dim_9 = tensor.dim %4, %c0 : tensor<?x?xf32>
      %26 = tensor.empty(%dim_9, %dim_3) : tensor<?x?xf32>
      %27 = linalg.generic {indexing_maps = [#map2, #map1], iterator_types = ["parallel", "parallel"]} ins(%4 : tensor<?x?xf32>) outs(%26 : tensor<?x?xf32>) {
      ^bb0(%in: f32, %out: f32):
        linalg.yield %in : f32
      } -> tensor<?x?xf32>
      scf.yield %27 : tensor<?x?xf32>
    } else {
      scf.yield %4 : tensor<?x?xf32>
    }
    %7 = arith.cmpi eq, %dim_2, %c1 : index
    %8 = scf.if %7 -> (tensor<?x1xf32>) {
      %26 = tensor.empty(%2) : tensor<?x1xf32>
      %27 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel"]} ins(%expanded : tensor<?x1xf32>) outs(%26 : tensor<?x1xf32>) {
      ^bb0(%in: f32, %out: f32):
        linalg.yield %in : f32
      } -> tensor<?x1xf32>
      scf.yield %27 : tensor<?x1xf32>
    } else {
      scf.yield %expanded : tensor<?x1xf32>
    }
    %9 = tensor.empty(%2, %dim_3) : tensor<?x?xf32>
    %10 = linalg.generic {indexing_maps = [#map1, #map2, #map1], iterator_types = ["parallel", "parallel"]} ins(%6, %8 : tensor<?x?xf32>, tensor<?x1xf32>) outs(%9 : tensor<?x?xf32>) {
    ^bb0(%in: f32, %in_9: f32, %out: f32):
      %26 = arith.subf %in, %in_9 : f32
      linalg.yield %26 : f32
    } -> tensor<?x?xf32>
    %11 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%10 : tensor<?x?xf32>) outs(%9 : tensor<?x?xf32>) {
    ^bb0(%in: f32, %out: f32):
      %26 = math.exp %in : f32
      linalg.yield %26 : f32
    } -> tensor<?x?xf32>
    %12 = tensor.empty(%2) : tensor<?xf32>
    %13 = linalg.fill ins(%cst_0 : f32) outs(%12 : tensor<?xf32>) -> tensor<?xf32>
    %reduced_5 = linalg.reduce ins(%11 : tensor<?x?xf32>) outs(%13 : tensor<?xf32>) dimensions = [1] 
      (%in: f32, %init: f32) {
        %26 = arith.addf %in, %init : f32
        linalg.yield %26 : f32
      }
    %expanded_6 = tensor.expand_shape %reduced_5 [[0, 1]] output_shape [%2, 1] : tensor<?xf32> into tensor<?x1xf32>
    %dim_7 = tensor.dim %expanded_6, %c0 : tensor<?x1xf32>
    %14 = tensor.empty(%dim_7) : tensor<?x1xf32>
    %15 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%expanded_6 : tensor<?x1xf32>) outs(%14 : tensor<?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %26 = arith.divf %cst, %in : f32
      linalg.yield %26 : f32
    } -> tensor<?x1xf32>
    %16 = arith.maxui %2, %dim_7 : index
    %17 = arith.cmpi eq, %2, %c1 : index
    %18 = scf.if %17 -> (tensor<?x?xf32>) {
      %26 = tensor.empty(%16, %dim_3) : tensor<?x?xf32>
      %27 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel"]} ins(%11 : tensor<?x?xf32>) outs(%26 : tensor<?x?xf32>) {
      ^bb0(%in: f32, %out: f32):
        linalg.yield %in : f32
      } -> tensor<?x?xf32>
      scf.yield %27 : tensor<?x?xf32>
    } else {
      scf.yield %11 : tensor<?x?xf32>
    }
    %dim_8 = tensor.dim %18, %c1 : tensor<?x?xf32>
    %19 = arith.cmpi eq, %dim_8, %c1 : index
    %20 = scf.if %19 -> (tensor<?x?xf32>) {
      %dim_9 = tensor.dim %18, %c0 : tensor<?x?xf32>
      %26 = tensor.empty(%dim_9, %dim_3) : tensor<?x?xf32>
      %27 = linalg.generic {indexing_maps = [#map2, #map1], iterator_types = ["parallel", "parallel"]} ins(%18 : tensor<?x?xf32>) outs(%26 : tensor<?x?xf32>) {
      ^bb0(%in: f32, %out: f32):
        linalg.yield %in : f32
      } -> tensor<?x?xf32>
      scf.yield %27 : tensor<?x?xf32>
    } else {
      scf.yield %18 : tensor<?x?xf32>
    }
    %21 = arith.cmpi eq, %dim_7, %c1 : index
    %22 = scf.if %21 -> (tensor<?x1xf32>) {
      %26 = tensor.empty(%16) : tensor<?x1xf32>
      %27 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel"]} ins(%15 : tensor<?x1xf32>) outs(%26 : tensor<?x1xf32>) {
      ^bb0(%in: f32, %out: f32):
        linalg.yield %in : f32
      } -> tensor<?x1xf32>
      scf.yield %27 : tensor<?x1xf32>
    } else {
      scf.yield %15 : tensor<?x1xf32>
    }
    %23 = tensor.empty(%16, %dim_3) : tensor<?x?xf32>
    %24 = linalg.generic {indexing_maps = [#map1, #map2, #map1], iterator_types = ["parallel", "parallel"]} ins(%20, %22 : tensor<?x?xf32>, tensor<?x1xf32>) outs(%23 : tensor<?x?xf32>) {
    ^bb0(%in: f32, %in_9: f32, %out: f32):
      %26 = arith.mulf %in, %in_9 : f32
      linalg.yield %26 : f32
    } -> tensor<?x?xf32>
    %25 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%24 : tensor<?x?xf32>) outs(%23 : tensor<?x?xf32>) {
    ^bb0(%in: f32, %out: f32):
      %26 = math.log %in : f32
      linalg.yield %26 : f32
    } -> tensor<?x?xf32>
    return %25 : tensor<?x?xf32>
  }
}
