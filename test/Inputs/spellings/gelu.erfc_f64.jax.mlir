#map = affine_map<(d0, d1) -> ()>
#map1 = affine_map<(d0, d1) -> (d0, d1)>
module @jit__lambda attributes {mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<4x8xf64>) -> (tensor<4x8xf64> {jax.result_info = "result"}) {
    %cst = arith.constant 1.000000e+00 : f64
    %cst_0 = arith.constant 49267.394260863592 : f64
    %cst_1 = arith.constant 22629.000061389095 : f64
    %cst_2 = arith.constant 4594.3238297098014 : f64
    %cst_3 = arith.constant 521.35794978015269 : f64
    %cst_4 = arith.constant 33.561714164750313 : f64
    %cst_5 = arith.constant 55592.301301039493 : f64
    %cst_6 = arith.constant 7003.3251411280507 : f64
    %cst_7 = arith.constant 2232.0053459468431 : f64
    %cst_8 = arith.constant 90.026019720384269 : f64
    %cst_9 = arith.constant 9.6049737398705161 : f64
    %cst_10 = arith.constant 2.000000e+00 : f64
    %cst_11 = arith.constant 0.000000e+00 : f64
    %cst_12 = arith.constant -709.78271289338397 : f64
    %cst_13 = arith.constant 8.000000e+00 : f64
    %cst_14 = arith.constant 3.3690764510008151 : f64
    %cst_15 = arith.constant 9.6089680906328585 : f64
    %cst_16 = arith.constant 17.081445074756591 : f64
    %cst_17 = arith.constant 12.048953980809666 : f64
    %cst_18 = arith.constant 9.3960352493800147 : f64
    %cst_19 = arith.constant 2.2605286322011726 : f64
    %cst_20 = arith.constant 2.9788666537210022 : f64
    %cst_21 = arith.constant 7.4097426995044895 : f64
    %cst_22 = arith.constant 6.160210979930536 : f64
    %cst_23 = arith.constant 5.0190504225118051 : f64
    %cst_24 = arith.constant 1.275366707599781 : f64
    %cst_25 = arith.constant 0.56418958354775506 : f64
    %cst_26 = arith.constant 557.53534081772773 : f64
    %cst_27 = arith.constant 1656.6630919416134 : f64
    %cst_28 = arith.constant 2246.3376081871097 : f64
    %cst_29 = arith.constant 1823.9091668790973 : f64
    %cst_30 = arith.constant 975.70850174320549 : f64
    %cst_31 = arith.constant 354.93777888781989 : f64
    %cst_32 = arith.constant 86.707214088598973 : f64
    %cst_33 = arith.constant 13.228195115474499 : f64
    %cst_34 = arith.constant 557.53533536939938 : f64
    %cst_35 = arith.constant 1027.5518868951572 : f64
    %cst_36 = arith.constant 934.52852717195765 : f64
    %cst_37 = arith.constant 526.44519499547732 : f64
    %cst_38 = arith.constant 196.5208329560771 : f64
    %cst_39 = arith.constant 48.637197098568137 : f64
    %cst_40 = arith.constant 7.4632105644226989 : f64
    %cst_41 = arith.constant 0.56418956483106886 : f64
    %cst_42 = arith.constant 2.4619698147353052E-10 : f64
    %cst_43 = arith.constant dense<0.70710678118654757> : tensor<f64>
    %cst_44 = arith.constant dense<5.000000e-01> : tensor<f64>
    %0 = tensor.empty() : tensor<4x8xf64>
    %1 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel"]} ins(%cst_44 : tensor<f64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      linalg.yield %in : f64
    } -> tensor<4x8xf64>
    %2 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%1, %arg0 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_45: f64, %out: f64):
      %97 = arith.mulf %in, %in_45 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %3 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%arg0 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.negf %in : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %4 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel"]} ins(%cst_43 : tensor<f64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      linalg.yield %in : f64
    } -> tensor<4x8xf64>
    %5 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%3, %4 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_45: f64, %out: f64):
      %97 = arith.mulf %in, %in_45 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %6 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%5, %5 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_45: f64, %out: f64):
      %97 = arith.mulf %in, %in_45 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %7 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%6 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.negf %in : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %8 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%7 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = math.exp %in : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %9 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%5 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = math.absf %in : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %10 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%9 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.mulf %in, %cst_42 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %11 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%10 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.addf %in, %cst_41 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %12 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%11, %9 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_45: f64, %out: f64):
      %97 = arith.mulf %in, %in_45 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %13 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%12 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.addf %in, %cst_40 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %14 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%13, %9 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_45: f64, %out: f64):
      %97 = arith.mulf %in, %in_45 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %15 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%14 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.addf %in, %cst_39 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %16 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%15, %9 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_45: f64, %out: f64):
      %97 = arith.mulf %in, %in_45 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %17 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%16 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.addf %in, %cst_38 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %18 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%17, %9 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_45: f64, %out: f64):
      %97 = arith.mulf %in, %in_45 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %19 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%18 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.addf %in, %cst_37 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %20 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%19, %9 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_45: f64, %out: f64):
      %97 = arith.mulf %in, %in_45 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %21 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%20 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.addf %in, %cst_36 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %22 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%21, %9 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_45: f64, %out: f64):
      %97 = arith.mulf %in, %in_45 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %23 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%22 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.addf %in, %cst_35 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %24 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%23, %9 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_45: f64, %out: f64):
      %97 = arith.mulf %in, %in_45 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %25 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%24 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.addf %in, %cst_34 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %26 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%8, %25 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_45: f64, %out: f64):
      %97 = arith.mulf %in, %in_45 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %27 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%9 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.addf %in, %cst_33 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %28 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%27, %9 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_45: f64, %out: f64):
      %97 = arith.mulf %in, %in_45 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %29 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%28 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.addf %in, %cst_32 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %30 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%29, %9 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_45: f64, %out: f64):
      %97 = arith.mulf %in, %in_45 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %31 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%30 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.addf %in, %cst_31 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %32 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%31, %9 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_45: f64, %out: f64):
      %97 = arith.mulf %in, %in_45 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %33 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%32 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.addf %in, %cst_30 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %34 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%33, %9 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_45: f64, %out: f64):
      %97 = arith.mulf %in, %in_45 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %35 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%34 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.addf %in, %cst_29 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %36 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%35, %9 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_45: f64, %out: f64):
      %97 = arith.mulf %in, %in_45 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %37 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%36 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.addf %in, %cst_28 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %38 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%37, %9 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_45: f64, %out: f64):
      %97 = arith.mulf %in, %in_45 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %39 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%38 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.addf %in, %cst_27 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %40 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%39, %9 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_45: f64, %out: f64):
      %97 = arith.mulf %in, %in_45 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %41 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%40 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.addf %in, %cst_26 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %42 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%26, %41 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_45: f64, %out: f64):
      %97 = arith.divf %in, %in_45 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %43 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%9 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.mulf %in, %cst_25 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %44 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%43 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.addf %in, %cst_24 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %45 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%44, %9 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_45: f64, %out: f64):
      %97 = arith.mulf %in, %in_45 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %46 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%45 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.addf %in, %cst_23 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %47 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%46, %9 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_45: f64, %out: f64):
      %97 = arith.mulf %in, %in_45 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %48 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%47 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.addf %in, %cst_22 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %49 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%48, %9 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_45: f64, %out: f64):
      %97 = arith.mulf %in, %in_45 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %50 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%49 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.addf %in, %cst_21 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %51 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%50, %9 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_45: f64, %out: f64):
      %97 = arith.mulf %in, %in_45 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %52 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%51 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.addf %in, %cst_20 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %53 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%8, %52 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_45: f64, %out: f64):
      %97 = arith.mulf %in, %in_45 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %54 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%9 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.addf %in, %cst_19 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %55 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%54, %9 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_45: f64, %out: f64):
      %97 = arith.mulf %in, %in_45 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %56 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%55 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.addf %in, %cst_18 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %57 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%56, %9 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_45: f64, %out: f64):
      %97 = arith.mulf %in, %in_45 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %58 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%57 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.addf %in, %cst_17 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %59 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%58, %9 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_45: f64, %out: f64):
      %97 = arith.mulf %in, %in_45 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %60 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%59 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.addf %in, %cst_16 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %61 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%60, %9 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_45: f64, %out: f64):
      %97 = arith.mulf %in, %in_45 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %62 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%61 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.addf %in, %cst_15 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %63 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%62, %9 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_45: f64, %out: f64):
      %97 = arith.mulf %in, %in_45 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %64 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%63 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.addf %in, %cst_14 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %65 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%53, %64 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_45: f64, %out: f64):
      %97 = arith.divf %in, %in_45 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %66 = tensor.empty() : tensor<4x8xi1>
    %67 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%9 : tensor<4x8xf64>) outs(%66 : tensor<4x8xi1>) {
    ^bb0(%in: f64, %out: i1):
      %97 = arith.cmpf olt, %in, %cst_13 : f64
      linalg.yield %97 : i1
    } -> tensor<4x8xi1>
    %68 = linalg.generic {indexing_maps = [#map1, #map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%67, %42, %65 : tensor<4x8xi1>, tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: i1, %in_45: f64, %in_46: f64, %out: f64):
      %97 = arith.select %in, %in_45, %in_46 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %69 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%7 : tensor<4x8xf64>) outs(%66 : tensor<4x8xi1>) {
    ^bb0(%in: f64, %out: i1):
      %97 = arith.cmpf olt, %in, %cst_12 : f64
      linalg.yield %97 : i1
    } -> tensor<4x8xi1>
    %70 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%69, %68 : tensor<4x8xi1>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: i1, %in_45: f64, %out: f64):
      %97 = arith.select %in, %cst_11, %in_45 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %71 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%5 : tensor<4x8xf64>) outs(%66 : tensor<4x8xi1>) {
    ^bb0(%in: f64, %out: i1):
      %97 = arith.cmpf olt, %in, %cst_11 : f64
      linalg.yield %97 : i1
    } -> tensor<4x8xi1>
    %72 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%70 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.subf %cst_10, %in : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %73 = linalg.generic {indexing_maps = [#map1, #map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%71, %72, %70 : tensor<4x8xi1>, tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: i1, %in_45: f64, %in_46: f64, %out: f64):
      %97 = arith.select %in, %in_45, %in_46 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %74 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%6 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.mulf %in, %cst_9 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %75 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%74 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.addf %in, %cst_8 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %76 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%75, %6 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_45: f64, %out: f64):
      %97 = arith.mulf %in, %in_45 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %77 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%76 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.addf %in, %cst_7 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %78 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%77, %6 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_45: f64, %out: f64):
      %97 = arith.mulf %in, %in_45 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %79 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%78 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.addf %in, %cst_6 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %80 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%79, %6 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_45: f64, %out: f64):
      %97 = arith.mulf %in, %in_45 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %81 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%80 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.addf %in, %cst_5 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %82 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%5, %81 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_45: f64, %out: f64):
      %97 = arith.mulf %in, %in_45 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %83 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%6 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.addf %in, %cst_4 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %84 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%83, %6 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_45: f64, %out: f64):
      %97 = arith.mulf %in, %in_45 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %85 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%84 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.addf %in, %cst_3 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %86 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%85, %6 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_45: f64, %out: f64):
      %97 = arith.mulf %in, %in_45 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %87 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%86 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.addf %in, %cst_2 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %88 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%87, %6 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_45: f64, %out: f64):
      %97 = arith.mulf %in, %in_45 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %89 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%88 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.addf %in, %cst_1 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %90 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%89, %6 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_45: f64, %out: f64):
      %97 = arith.mulf %in, %in_45 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %91 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%90 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.addf %in, %cst_0 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %92 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%82, %91 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_45: f64, %out: f64):
      %97 = arith.divf %in, %in_45 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %93 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%92 : tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %out: f64):
      %97 = arith.subf %cst, %in : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %94 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%9 : tensor<4x8xf64>) outs(%66 : tensor<4x8xi1>) {
    ^bb0(%in: f64, %out: i1):
      %97 = arith.cmpf olt, %in, %cst : f64
      linalg.yield %97 : i1
    } -> tensor<4x8xi1>
    %95 = linalg.generic {indexing_maps = [#map1, #map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%94, %93, %73 : tensor<4x8xi1>, tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: i1, %in_45: f64, %in_46: f64, %out: f64):
      %97 = arith.select %in, %in_45, %in_46 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    %96 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%2, %95 : tensor<4x8xf64>, tensor<4x8xf64>) outs(%0 : tensor<4x8xf64>) {
    ^bb0(%in: f64, %in_45: f64, %out: f64):
      %97 = arith.mulf %in, %in_45 : f64
      linalg.yield %97 : f64
    } -> tensor<4x8xf64>
    return %96 : tensor<4x8xf64>
  }
}
