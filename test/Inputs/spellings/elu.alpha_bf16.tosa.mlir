#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (0, 0)>
module {
  func.func @main(%arg0: tensor<4x8xbf16>) -> tensor<4x8xbf16> {
    %cst = arith.constant dense<0.000000e+00> : tensor<1x1xbf16>
    %cst_0 = arith.constant dense<1.000000e+00> : tensor<1x1xbf16>
    %cst_1 = arith.constant dense<5.000000e-01> : tensor<1x1xbf16>
    %0 = tensor.empty() : tensor<4x8xbf16>
    %1 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel"]} ins(%arg0, %cst : tensor<4x8xbf16>, tensor<1x1xbf16>) outs(%0 : tensor<4x8xbf16>) {
    ^bb0(%in: bf16, %in_2: bf16, %out: bf16):
      %7 = arith.maximumf %in, %in_2 : bf16
      linalg.yield %7 : bf16
    } -> tensor<4x8xbf16>
    %2 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel"]} ins(%arg0, %cst : tensor<4x8xbf16>, tensor<1x1xbf16>) outs(%0 : tensor<4x8xbf16>) {
    ^bb0(%in: bf16, %in_2: bf16, %out: bf16):
      %7 = arith.minimumf %in, %in_2 : bf16
      linalg.yield %7 : bf16
    } -> tensor<4x8xbf16>
    %3 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%2 : tensor<4x8xbf16>) outs(%0 : tensor<4x8xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      %7 = math.exp %in : bf16
      linalg.yield %7 : bf16
    } -> tensor<4x8xbf16>
    %4 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel"]} ins(%3, %cst_0 : tensor<4x8xbf16>, tensor<1x1xbf16>) outs(%0 : tensor<4x8xbf16>) {
    ^bb0(%in: bf16, %in_2: bf16, %out: bf16):
      %7 = arith.subf %in, %in_2 : bf16
      linalg.yield %7 : bf16
    } -> tensor<4x8xbf16>
    %5 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel"]} ins(%4, %cst_1 : tensor<4x8xbf16>, tensor<1x1xbf16>) outs(%0 : tensor<4x8xbf16>) {
    ^bb0(%in: bf16, %in_2: bf16, %out: bf16):
      %7 = arith.mulf %in, %in_2 : bf16
      linalg.yield %7 : bf16
    } -> tensor<4x8xbf16>
    %6 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%1, %5 : tensor<4x8xbf16>, tensor<4x8xbf16>) outs(%0 : tensor<4x8xbf16>) {
    ^bb0(%in: bf16, %in_2: bf16, %out: bf16):
      %7 = arith.addf %in, %in_2 : bf16
      linalg.yield %7 : bf16
    } -> tensor<4x8xbf16>
    return %6 : tensor<4x8xbf16>
  }
}
