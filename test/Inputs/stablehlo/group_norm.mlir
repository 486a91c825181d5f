#map = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map1 = affine_map<(d0, d1, d2, d3) -> (d0, d1)>
#map2 = affine_map<(d0) -> (d0)>
#map3 = affine_map<(d0, d1, d2, d3) -> ()>
#map4 = affine_map<(d0, d1, d2, d3) -> (d0, d1, 0, 0)>
#map5 = affine_map<(d0, d1, d2, d3) -> (d0, d1, 0, d3)>
#map6 = affine_map<(d0, d1, d2, d3) -> (0, d1, d2, d3)>
#map7 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map8 = affine_map<(d0, d1) -> (d0, d1)>
module {
  func.func @main(%arg0: tensor<2x6x3x5xf32>, %arg1: tensor<6xf32>, %arg2: tensor<6xf32>) -> tensor<2x6x3x5xf32> {
    %cst = arith.constant 4.500000e+01 : f32
    %cst_0 = arith.constant 4.500000e+01 : f64
    %c3 = arith.constant 3 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c0 = arith.constant 0 : index
    %cst_1 = arith.constant 1.000000e-05 : f64
    %cst_2 = arith.constant 0.000000e+00 : f32
    %cst_3 = arith.constant 0.000000e+00 : f64
    %cst_4 = arith.constant dense<[[0, 0, 0, 0, 0, 0], [1, 1, 1, 1, 1, 1]]> : tensor<2x6xi64>
    %cst_5 = arith.constant dense<[[0, 0, 0, 1, 1, 1], [0, 0, 0, 1, 1, 1]]> : tensor<2x6xi64>
    %cst_6 = arith.constant dense<[[0, 1, 2, 0, 1, 2], [0, 1, 2, 0, 1, 2]]> : tensor<2x6xi64>
    %cst_7 = arith.constant dense<[[0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0]]> : tensor<2x6xi64>
    %cst_8 = arith.constant dense<[[0, 0, 0, 0, 0, 0], [1, 1, 1, 1, 1, 1]]> : tensor<2x6xi64>
    %cst_9 = arith.constant dense<[[0, 0, 0, 1, 1, 1], [0, 0, 0, 1, 1, 1]]> : tensor<2x6xi64>
    %cst_10 = arith.constant dense<[[0, 1, 2, 0, 1, 2], [0, 1, 2, 0, 1, 2]]> : tensor<2x6xi64>
    %cst_11 = arith.constant dense<[[0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0]]> : tensor<2x6xi64>
    %collapsed = tensor.collapse_shape %arg0 [[0, 1, 2, 3]] : tensor<2x6x3x5xf32> into tensor<180xf32>
    %expanded = tensor.expand_shape %collapsed [[0, 1, 2, 3]] output_shape [2, 2, 3, 15] : tensor<180xf32> into tensor<2x2x3x15xf32>
    %0 = tensor.empty() : tensor<2x2x3x15xf64>
    %1 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded : tensor<2x2x3x15xf32>) outs(%0 : tensor<2x2x3x15xf64>) {
    ^bb0(%in: f32, %out: f64):
      %48 = arith.extf %in : f32 to f64
      linalg.yield %48 : f64
    } -> tensor<2x2x3x15xf64>
    %2 = tensor.empty() : tensor<2x2xf64>
    %3 = linalg.fill ins(%cst_3 : f64) outs(%2 : tensor<2x2xf64>) -> tensor<2x2xf64>
    %4 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "reduction", "reduction"]} ins(%1 : tensor<2x2x3x15xf64>) outs(%3 : tensor<2x2xf64>) {
    ^bb0(%in: f64, %out: f64):
      %48 = arith.addf %out, %in : f64
      linalg.yield %48 : f64
    } -> tensor<2x2xf64>
    %expanded_12 = tensor.expand_shape %4 [[0], [1, 2, 3]] output_shape [2, 2, 1, 1] : tensor<2x2xf64> into tensor<2x2x1x1xf64>
    %5 = tensor.empty() : tensor<1xf64>
    %6 = linalg.generic {indexing_maps = [#map2], iterator_types = ["parallel"]} outs(%5 : tensor<1xf64>) {
    ^bb0(%out: f64):
      linalg.yield %cst_0 : f64
    } -> tensor<1xf64>
    %collapsed_13 = tensor.collapse_shape %6 [] : tensor<1xf64> into tensor<f64>
    %7 = tensor.empty() : tensor<2x2x1x1xf64>
    %8 = linalg.generic {indexing_maps = [#map3, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%collapsed_13 : tensor<f64>) outs(%7 : tensor<2x2x1x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      linalg.yield %in : f64
    } -> tensor<2x2x1x1xf64>
    %9 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_12, %8 : tensor<2x2x1x1xf64>, tensor<2x2x1x1xf64>) outs(%7 : tensor<2x2x1x1xf64>) {
    ^bb0(%in: f64, %in_30: f64, %out: f64):
      %48 = arith.divf %in, %in_30 : f64
      linalg.yield %48 : f64
    } -> tensor<2x2x1x1xf64>
    %10 = linalg.generic {indexing_maps = [#map4, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%9 : tensor<2x2x1x1xf64>) outs(%0 : tensor<2x2x3x15xf64>) {
    ^bb0(%in: f64, %out: f64):
      linalg.yield %in : f64
    } -> tensor<2x2x3x15xf64>
    %11 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%1, %10 : tensor<2x2x3x15xf64>, tensor<2x2x3x15xf64>) outs(%0 : tensor<2x2x3x15xf64>) {
    ^bb0(%in: f64, %in_30: f64, %out: f64):
      %48 = arith.subf %in, %in_30 : f64
      linalg.yield %48 : f64
    } -> tensor<2x2x3x15xf64>
    %12 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%11, %11 : tensor<2x2x3x15xf64>, tensor<2x2x3x15xf64>) outs(%0 : tensor<2x2x3x15xf64>) {
    ^bb0(%in: f64, %in_30: f64, %out: f64):
      %48 = arith.mulf %in, %in_30 : f64
      linalg.yield %48 : f64
    } -> tensor<2x2x3x15xf64>
    %13 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "reduction", "reduction"]} ins(%12 : tensor<2x2x3x15xf64>) outs(%3 : tensor<2x2xf64>) {
    ^bb0(%in: f64, %out: f64):
      %48 = arith.addf %out, %in : f64
      linalg.yield %48 : f64
    } -> tensor<2x2xf64>
    %expanded_14 = tensor.expand_shape %13 [[0], [1, 2, 3]] output_shape [2, 2, 1, 1] : tensor<2x2xf64> into tensor<2x2x1x1xf64>
    %14 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_14, %8 : tensor<2x2x1x1xf64>, tensor<2x2x1x1xf64>) outs(%7 : tensor<2x2x1x1xf64>) {
    ^bb0(%in: f64, %in_30: f64, %out: f64):
      %48 = arith.divf %in, %in_30 : f64
      linalg.yield %48 : f64
    } -> tensor<2x2x1x1xf64>
    %15 = tensor.empty() : tensor<2x2x1x1xf32>
    %16 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%14 : tensor<2x2x1x1xf64>) outs(%15 : tensor<2x2x1x1xf32>) {
    ^bb0(%in: f64, %out: f32):
      %48 = arith.truncf %in : f64 to f32
      linalg.yield %48 : f32
    } -> tensor<2x2x1x1xf32>
    %17 = tensor.empty() : tensor<2x2xf32>
    %18 = linalg.fill ins(%cst_2 : f32) outs(%17 : tensor<2x2xf32>) -> tensor<2x2xf32>
    %19 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "reduction", "reduction"]} ins(%expanded : tensor<2x2x3x15xf32>) outs(%18 : tensor<2x2xf32>) {
    ^bb0(%in: f32, %out: f32):
      %48 = arith.addf %out, %in : f32
      linalg.yield %48 : f32
    } -> tensor<2x2xf32>
    %expanded_15 = tensor.expand_shape %19 [[0], [1, 2, 3]] output_shape [2, 2, 1, 1] : tensor<2x2xf32> into tensor<2x2x1x1xf32>
    %20 = tensor.empty() : tensor<1xf32>
    %21 = linalg.generic {indexing_maps = [#map2], iterator_types = ["parallel"]} outs(%20 : tensor<1xf32>) {
    ^bb0(%out: f32):
      linalg.yield %cst : f32
    } -> tensor<1xf32>
    %collapsed_16 = tensor.collapse_shape %21 [] : tensor<1xf32> into tensor<f32>
    %22 = linalg.generic {indexing_maps = [#map3, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%collapsed_16 : tensor<f32>) outs(%15 : tensor<2x2x1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<2x2x1x1xf32>
    %23 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_15, %22 : tensor<2x2x1x1xf32>, tensor<2x2x1x1xf32>) outs(%15 : tensor<2x2x1x1xf32>) {
    ^bb0(%in: f32, %in_30: f32, %out: f32):
      %48 = arith.divf %in, %in_30 : f32
      linalg.yield %48 : f32
    } -> tensor<2x2x1x1xf32>
    %24 = linalg.generic {indexing_maps = [#map2], iterator_types = ["parallel"]} outs(%20 : tensor<1xf32>) {
    ^bb0(%out: f32):
      %48 = arith.truncf %cst_1 : f64 to f32
      linalg.yield %48 : f32
    } -> tensor<1xf32>
    %collapsed_17 = tensor.collapse_shape %24 [] : tensor<1xf32> into tensor<f32>
    %25 = linalg.generic {indexing_maps = [#map3, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%collapsed_17 : tensor<f32>) outs(%15 : tensor<2x2x1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<2x2x1x1xf32>
    %26 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%16, %25 : tensor<2x2x1x1xf32>, tensor<2x2x1x1xf32>) outs(%15 : tensor<2x2x1x1xf32>) {
    ^bb0(%in: f32, %in_30: f32, %out: f32):
      %48 = arith.addf %in, %in_30 : f32
      linalg.yield %48 : f32
    } -> tensor<2x2x1x1xf32>
    %27 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%26 : tensor<2x2x1x1xf32>) outs(%15 : tensor<2x2x1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %48 = math.rsqrt %in : f32
      linalg.yield %48 : f32
    } -> tensor<2x2x1x1xf32>
    %expanded_18 = tensor.expand_shape %arg1 [[0, 1, 2, 3]] output_shape [1, 2, 3, 1] : tensor<6xf32> into tensor<1x2x3x1xf32>
    %28 = tensor.empty() : tensor<2x2x3x1xf32>
    %29 = linalg.generic {indexing_maps = [#map5, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%27 : tensor<2x2x1x1xf32>) outs(%28 : tensor<2x2x3x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<2x2x3x1xf32>
    %30 = linalg.generic {indexing_maps = [#map6, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_18 : tensor<1x2x3x1xf32>) outs(%28 : tensor<2x2x3x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<2x2x3x1xf32>
    %31 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%29, %30 : tensor<2x2x3x1xf32>, tensor<2x2x3x1xf32>) outs(%28 : tensor<2x2x3x1xf32>) {
    ^bb0(%in: f32, %in_30: f32, %out: f32):
      %48 = arith.mulf %in, %in_30 : f32
      linalg.yield %48 : f32
    } -> tensor<2x2x3x1xf32>
    %32 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%23 : tensor<2x2x1x1xf32>) outs(%15 : tensor<2x2x1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %48 = arith.negf %in : f32
      linalg.yield %48 : f32
    } -> tensor<2x2x1x1xf32>
    %33 = linalg.generic {indexing_maps = [#map5, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%32 : tensor<2x2x1x1xf32>) outs(%28 : tensor<2x2x3x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<2x2x3x1xf32>
    %34 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%33, %31 : tensor<2x2x3x1xf32>, tensor<2x2x3x1xf32>) outs(%28 : tensor<2x2x3x1xf32>) {
    ^bb0(%in: f32, %in_30: f32, %out: f32):
      %48 = arith.mulf %in, %in_30 : f32
      linalg.yield %48 : f32
    } -> tensor<2x2x3x1xf32>
    %expanded_19 = tensor.expand_shape %arg2 [[0, 1, 2, 3]] output_shape [1, 2, 3, 1] : tensor<6xf32> into tensor<1x2x3x1xf32>
    %35 = linalg.generic {indexing_maps = [#map6, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_19 : tensor<1x2x3x1xf32>) outs(%28 : tensor<2x2x3x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<2x2x3x1xf32>
    %36 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%34, %35 : tensor<2x2x3x1xf32>, tensor<2x2x3x1xf32>) outs(%28 : tensor<2x2x3x1xf32>) {
    ^bb0(%in: f32, %in_30: f32, %out: f32):
      %48 = arith.addf %in, %in_30 : f32
      linalg.yield %48 : f32
    } -> tensor<2x2x3x1xf32>
    %expanded_20 = tensor.expand_shape %cst_4 [[0], [1, 2]] output_shape [2, 6, 1] : tensor<2x6xi64> into tensor<2x6x1xi64>
    %expanded_21 = tensor.expand_shape %cst_5 [[0], [1, 2]] output_shape [2, 6, 1] : tensor<2x6xi64> into tensor<2x6x1xi64>
    %expanded_22 = tensor.expand_shape %cst_6 [[0], [1, 2]] output_shape [2, 6, 1] : tensor<2x6xi64> into tensor<2x6x1xi64>
    %expanded_23 = tensor.expand_shape %cst_7 [[0], [1, 2]] output_shape [2, 6, 1] : tensor<2x6xi64> into tensor<2x6x1xi64>
    %37 = tensor.empty() : tensor<2x6x4xi64>
    %38 = linalg.generic {indexing_maps = [#map7], iterator_types = ["parallel", "parallel", "parallel"]} outs(%37 : tensor<2x6x4xi64>) {
    ^bb0(%out: i64):
      %48 = linalg.index 0 : index
      %49 = linalg.index 1 : index
      %50 = linalg.index 2 : index
      %51 = arith.cmpi ult, %50, %c1 : index
      %52 = scf.if %51 -> (i64) {
        %extracted = tensor.extract %expanded_20[%48, %49, %50] : tensor<2x6x1xi64>
        scf.yield %extracted : i64
      } else {
        %53 = arith.cmpi ult, %50, %c2 : index
        %54 = scf.if %53 -> (i64) {
          %55 = arith.subi %50, %c1 : index
          %extracted = tensor.extract %expanded_21[%48, %49, %55] : tensor<2x6x1xi64>
          scf.yield %extracted : i64
        } else {
          %55 = arith.cmpi ult, %50, %c3 : index
          %56 = scf.if %55 -> (i64) {
            %57 = arith.subi %50, %c2 : index
            %extracted = tensor.extract %expanded_22[%48, %49, %57] : tensor<2x6x1xi64>
            scf.yield %extracted : i64
          } else {
            %57 = arith.subi %50, %c3 : index
            %extracted = tensor.extract %expanded_23[%48, %49, %57] : tensor<2x6x1xi64>
            scf.yield %extracted : i64
          }
          scf.yield %56 : i64
        }
        scf.yield %54 : i64
      }
      linalg.yield %52 : i64
    } -> tensor<2x6x4xi64>
    %39 = tensor.empty() : tensor<2x6xf32>
    %40 = linalg.generic {indexing_maps = [#map8], iterator_types = ["parallel", "parallel"]} outs(%39 : tensor<2x6xf32>) {
    ^bb0(%out: f32):
      %48 = linalg.index 0 : index
      %49 = linalg.index 1 : index
      %extracted = tensor.extract %38[%48, %49, %c0] : tensor<2x6x4xi64>
      %50 = arith.index_cast %extracted : i64 to index
      %extracted_30 = tensor.extract %38[%48, %49, %c1] : tensor<2x6x4xi64>
      %51 = arith.index_cast %extracted_30 : i64 to index
      %extracted_31 = tensor.extract %38[%48, %49, %c2] : tensor<2x6x4xi64>
      %52 = arith.index_cast %extracted_31 : i64 to index
      %extracted_32 = tensor.extract %38[%48, %49, %c3] : tensor<2x6x4xi64>
      %53 = arith.index_cast %extracted_32 : i64 to index
      %54 = arith.maxsi %50, %c0 : index
      %55 = arith.minsi %54, %c1 : index
      %56 = arith.maxsi %51, %c0 : index
      %57 = arith.minsi %56, %c1 : index
      %58 = arith.maxsi %52, %c0 : index
      %59 = arith.minsi %58, %c2 : index
      %60 = arith.maxsi %53, %c0 : index
      %61 = arith.minsi %60, %c0 : index
      %extracted_33 = tensor.extract %31[%55, %57, %59, %61] : tensor<2x2x3x1xf32>
      linalg.yield %extracted_33 : f32
    } -> tensor<2x6xf32>
    %expanded_24 = tensor.expand_shape %cst_8 [[0], [1, 2]] output_shape [2, 6, 1] : tensor<2x6xi64> into tensor<2x6x1xi64>
    %expanded_25 = tensor.expand_shape %cst_9 [[0], [1, 2]] output_shape [2, 6, 1] : tensor<2x6xi64> into tensor<2x6x1xi64>
    %expanded_26 = tensor.expand_shape %cst_10 [[0], [1, 2]] output_shape [2, 6, 1] : tensor<2x6xi64> into tensor<2x6x1xi64>
    %expanded_27 = tensor.expand_shape %cst_11 [[0], [1, 2]] output_shape [2, 6, 1] : tensor<2x6xi64> into tensor<2x6x1xi64>
    %41 = linalg.generic {indexing_maps = [#map7], iterator_types = ["parallel", "parallel", "parallel"]} outs(%37 : tensor<2x6x4xi64>) {
    ^bb0(%out: i64):
      %48 = linalg.index 0 : index
      %49 = linalg.index 1 : index
      %50 = linalg.index 2 : index
      %51 = arith.cmpi ult, %50, %c1 : index
      %52 = scf.if %51 -> (i64) {
        %extracted = tensor.extract %expanded_24[%48, %49, %50] : tensor<2x6x1xi64>
        scf.yield %extracted : i64
      } else {
        %53 = arith.cmpi ult, %50, %c2 : index
        %54 = scf.if %53 -> (i64) {
          %55 = arith.subi %50, %c1 : index
          %extracted = tensor.extract %expanded_25[%48, %49, %55] : tensor<2x6x1xi64>
          scf.yield %extracted : i64
        } else {
          %55 = arith.cmpi ult, %50, %c3 : index
          %56 = scf.if %55 -> (i64) {
            %57 = arith.subi %50, %c2 : index
            %extracted = tensor.extract %expanded_26[%48, %49, %57] : tensor<2x6x1xi64>
            scf.yield %extracted : i64
          } else {
            %57 = arith.subi %50, %c3 : index
            %extracted = tensor.extract %expanded_27[%48, %49, %57] : tensor<2x6x1xi64>
            scf.yield %extracted : i64
          }
          scf.yield %56 : i64
        }
        scf.yield %54 : i64
      }
      linalg.yield %52 : i64
    } -> tensor<2x6x4xi64>
    %42 = linalg.generic {indexing_maps = [#map8], iterator_types = ["parallel", "parallel"]} outs(%39 : tensor<2x6xf32>) {
    ^bb0(%out: f32):
      %48 = linalg.index 0 : index
      %49 = linalg.index 1 : index
      %extracted = tensor.extract %41[%48, %49, %c0] : tensor<2x6x4xi64>
      %50 = arith.index_cast %extracted : i64 to index
      %extracted_30 = tensor.extract %41[%48, %49, %c1] : tensor<2x6x4xi64>
      %51 = arith.index_cast %extracted_30 : i64 to index
      %extracted_31 = tensor.extract %41[%48, %49, %c2] : tensor<2x6x4xi64>
      %52 = arith.index_cast %extracted_31 : i64 to index
      %extracted_32 = tensor.extract %41[%48, %49, %c3] : tensor<2x6x4xi64>
      %53 = arith.index_cast %extracted_32 : i64 to index
      %54 = arith.maxsi %50, %c0 : index
      %55 = arith.minsi %54, %c1 : index
      %56 = arith.maxsi %51, %c0 : index
      %57 = arith.minsi %56, %c1 : index
      %58 = arith.maxsi %52, %c0 : index
      %59 = arith.minsi %58, %c2 : index
      %60 = arith.maxsi %53, %c0 : index
      %61 = arith.minsi %60, %c0 : index
      %extracted_33 = tensor.extract %36[%55, %57, %59, %61] : tensor<2x2x3x1xf32>
      linalg.yield %extracted_33 : f32
    } -> tensor<2x6xf32>
    %expanded_28 = tensor.expand_shape %40 [[0], [1, 2, 3]] output_shape [2, 6, 1, 1] : tensor<2x6xf32> into tensor<2x6x1x1xf32>
    %expanded_29 = tensor.expand_shape %42 [[0], [1, 2, 3]] output_shape [2, 6, 1, 1] : tensor<2x6xf32> into tensor<2x6x1x1xf32>
    %43 = tensor.empty() : tensor<2x6x3x5xf32>
    %44 = linalg.generic {indexing_maps = [#map4, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_28 : tensor<2x6x1x1xf32>) outs(%43 : tensor<2x6x3x5xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<2x6x3x5xf32>
    %45 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%arg0, %44 : tensor<2x6x3x5xf32>, tensor<2x6x3x5xf32>) outs(%43 : tensor<2x6x3x5xf32>) {
    ^bb0(%in: f32, %in_30: f32, %out: f32):
      %48 = arith.mulf %in, %in_30 : f32
      linalg.yield %48 : f32
    } -> tensor<2x6x3x5xf32>
    %46 = linalg.generic {indexing_maps = [#map4, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_29 : tensor<2x6x1x1xf32>) outs(%43 : tensor<2x6x3x5xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<2x6x3x5xf32>
    %47 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%45, %46 : tensor<2x6x3x5xf32>, tensor<2x6x3x5xf32>) outs(%43 : tensor<2x6x3x5xf32>) {
    ^bb0(%in: f32, %in_30: f32, %out: f32):
      %48 = arith.addf %in, %in_30 : f32
      linalg.yield %48 : f32
    } -> tensor<2x6x3x5xf32>
    return %47 : tensor<2x6x3x5xf32>
  }
}
