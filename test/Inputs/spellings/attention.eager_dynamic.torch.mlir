#map = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map1 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
#map2 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, 0)>
module {
  func.func @main(%arg0: tensor<?x?x?x?xf32>, %arg1: tensor<?x?x?x?xf32>, %arg2: tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32> {
    %c1_i64 = arith.constant 1 : i64
    %c0_i64 = arith.constant 0 : i64
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %c2 = arith.constant 2 : index
    %cst = arith.constant 0.000000e+00 : f32
    %cst_0 = arith.constant 0xFF800000 : f32
    %cst_1 = arith.constant 2.8284271247461903 : f64
    %dim = tensor.dim %arg0, %c0 : tensor<?x?x?x?xf32>
    %0 = arith.index_cast %dim : index to i64
    %dim_2 = tensor.dim %arg0, %c2 : tensor<?x?x?x?xf32>
    %1 = arith.index_cast %dim_2 : index to i64
    %dim_3 = tensor.dim %arg0, %c3 : tensor<?x?x?x?xf32>
    %2 = arith.index_cast %dim_3 : index to i64
    %dim_4 = tensor.dim %arg1, %c1 : tensor<?x?x?x?xf32>
    %3 = arith.index_cast %dim_4 : index to i64
    %dim_5 = tensor.dim %arg1, %c2 : tensor<?x?x?x?xf32>
    %4 = arith.index_cast %dim_5 : index to i64
    %dim_6 = tensor.dim %arg2, %c3 : tensor<?x?x?x?xf32>
    %5 = arith.index_cast %dim_6 : index to i64
    %dim_7 = tensor.dim %arg1, %c0 : tensor<?x?x?x?xf32>
    %dim_8 = tensor.dim %arg1, %c3 : tensor<?x?x?x?xf32>
    %6 = tensor.empty(%dim_7, %dim_4, %dim_8, %dim_5) : tensor<?x?x?x?xf32>
    %transposed = linalg.transpose ins(%arg1 : tensor<?x?x?x?xf32>) outs(%6 : tensor<?x?x?x?xf32>) permutation = [0, 1, 3, 2] 
    %7 = arith.muli %0, %3 : i64
    %8 = arith.cmpi sge, %0, %c0_i64 : i64
    cf.assert %8, "unimplemented: dynamic negative broadcast sizes"
    %9 = arith.cmpi sge, %3, %c0_i64 : i64
    cf.assert %9, "unimplemented: dynamic negative broadcast sizes"
    %10 = arith.cmpi sge, %1, %c0_i64 : i64
    cf.assert %10, "unimplemented: dynamic negative broadcast sizes"
    %11 = arith.cmpi sge, %2, %c0_i64 : i64
    cf.assert %11, "unimplemented: dynamic negative broadcast sizes"
    %12 = tensor.empty(%dim, %dim_4, %dim_2, %dim_3) : tensor<?x?x?x?xf32>
    %13 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} outs(%12 : tensor<?x?x?x?xf32>) {
    ^bb0(%out: f32):
      %149 = linalg.index 0 : index
      %150 = linalg.index 1 : index
      %151 = linalg.index 2 : index
      %152 = linalg.index 3 : index
      %153 = arith.cmpi eq, %dim, %c1 : index
      %154 = arith.select %153, %c0, %149 : index
      %dim_19 = tensor.dim %arg0, %c1 : tensor<?x?x?x?xf32>
      %155 = arith.cmpi eq, %dim_19, %c1 : index
      %156 = arith.select %155, %c0, %150 : index
      %157 = arith.cmpi eq, %dim_2, %c1 : index
      %158 = arith.select %157, %c0, %151 : index
      %159 = arith.cmpi eq, %dim_3, %c1 : index
      %160 = arith.select %159, %c0, %152 : index
      %extracted = tensor.extract %arg0[%154, %156, %158, %160] : tensor<?x?x?x?xf32>
      linalg.yield %extracted : f32
    } -> tensor<?x?x?x?xf32>
    %14 = arith.cmpi slt, %7, %c0_i64 : i64
    %15 = arith.select %14, %c1_i64, %7 : i64
    %16 = arith.extui %14 : i1 to i64
    %17 = arith.muli %15, %1 : i64
    %18 = arith.addi %16, %c1_i64 : i64
    %19 = arith.cmpi slt, %1, %c0_i64 : i64
    %20 = arith.select %19, %15, %17 : i64
    %21 = arith.select %19, %18, %16 : i64
    %22 = arith.muli %20, %2 : i64
    %23 = arith.addi %21, %c1_i64 : i64
    %24 = arith.cmpi slt, %2, %c0_i64 : i64
    %25 = arith.select %24, %20, %22 : i64
    %26 = arith.select %24, %23, %21 : i64
    %27 = arith.cmpi sle, %26, %c1_i64 : i64
    cf.assert %27, "must have at most one inferred (negative) dimension"
    %28 = arith.muli %7, %1 : i64
    %29 = arith.muli %28, %2 : i64
    %30 = arith.divsi %29, %25 : i64
    %31 = arith.select %14, %30, %7 : i64
    %32 = arith.select %19, %30, %1 : i64
    %33 = arith.select %24, %30, %2 : i64
    %from_elements = tensor.from_elements %31, %32, %33 : tensor<3xi64>
    %reshape = tensor.reshape %13(%from_elements) : (tensor<?x?x?x?xf32>, tensor<3xi64>) -> tensor<?x?x?xf32>
    cf.assert %8, "unimplemented: dynamic negative broadcast sizes"
    cf.assert %9, "unimplemented: dynamic negative broadcast sizes"
    cf.assert %11, "unimplemented: dynamic negative broadcast sizes"
    %34 = arith.cmpi sge, %4, %c0_i64 : i64
    cf.assert %34, "unimplemented: dynamic negative broadcast sizes"
    %35 = tensor.empty(%dim, %dim_4, %dim_3, %dim_5) : tensor<?x?x?x?xf32>
    %36 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} outs(%35 : tensor<?x?x?x?xf32>) {
    ^bb0(%out: f32):
      %149 = linalg.index 0 : index
      %150 = linalg.index 1 : index
      %151 = linalg.index 2 : index
      %152 = linalg.index 3 : index
      %153 = arith.cmpi eq, %dim_7, %c1 : index
      %154 = arith.select %153, %c0, %149 : index
      %155 = arith.cmpi eq, %dim_4, %c1 : index
      %156 = arith.select %155, %c0, %150 : index
      %157 = arith.cmpi eq, %dim_8, %c1 : index
      %158 = arith.select %157, %c0, %151 : index
      %159 = arith.cmpi eq, %dim_5, %c1 : index
      %160 = arith.select %159, %c0, %152 : index
      %extracted = tensor.extract %transposed[%154, %156, %158, %160] : tensor<?x?x?x?xf32>
      linalg.yield %extracted : f32
    } -> tensor<?x?x?x?xf32>
    %37 = arith.muli %15, %2 : i64
    %38 = arith.select %24, %15, %37 : i64
    %39 = arith.select %24, %18, %16 : i64
    %40 = arith.muli %38, %4 : i64
    %41 = arith.addi %39, %c1_i64 : i64
    %42 = arith.cmpi slt, %4, %c0_i64 : i64
    %43 = arith.select %42, %38, %40 : i64
    %44 = arith.select %42, %41, %39 : i64
    %45 = arith.cmpi sle, %44, %c1_i64 : i64
    cf.assert %45, "must have at most one inferred (negative) dimension"
    %46 = arith.muli %7, %2 : i64
    %47 = arith.muli %46, %4 : i64
    %48 = arith.divsi %47, %43 : i64
    %49 = arith.select %14, %48, %7 : i64
    %50 = arith.select %24, %48, %2 : i64
    %51 = arith.select %42, %48, %4 : i64
    %from_elements_9 = tensor.from_elements %49, %50, %51 : tensor<3xi64>
    %reshape_10 = tensor.reshape %36(%from_elements_9) : (tensor<?x?x?x?xf32>, tensor<3xi64>) -> tensor<?x?x?xf32>
    %52 = arith.index_cast %31 : i64 to index
    %53 = arith.index_cast %32 : i64 to index
    %54 = arith.index_cast %51 : i64 to index
    %55 = arith.cmpi eq, %31, %49 : i64
    cf.assert %55, "mismatching contracting dimension"
    %56 = arith.cmpi eq, %33, %50 : i64
    cf.assert %56, "mismatching contracting dimension"
    %57 = tensor.empty(%52, %53, %54) : tensor<?x?x?xf32>
    %58 = linalg.fill ins(%cst : f32) outs(%57 : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
    %59 = linalg.batch_matmul ins(%reshape, %reshape_10 : tensor<?x?x?xf32>, tensor<?x?x?xf32>) outs(%58 : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
    %60 = arith.cmpi slt, %0, %c0_i64 : i64
    %61 = arith.select %60, %c1_i64, %0 : i64
    %62 = arith.extui %60 : i1 to i64
    %63 = arith.muli %61, %3 : i64
    %64 = arith.addi %62, %c1_i64 : i64
    %65 = arith.cmpi slt, %3, %c0_i64 : i64
    %66 = arith.select %65, %61, %63 : i64
    %67 = arith.select %65, %64, %62 : i64
    %68 = arith.muli %66, %1 : i64
    %69 = arith.addi %67, %c1_i64 : i64
    %70 = arith.select %19, %66, %68 : i64
    %71 = arith.select %19, %69, %67 : i64
    %72 = arith.muli %70, %4 : i64
    %73 = arith.addi %71, %c1_i64 : i64
    %74 = arith.select %42, %70, %72 : i64
    %75 = arith.select %42, %73, %71 : i64
    %76 = arith.cmpi sle, %75, %c1_i64 : i64
    cf.assert %76, "must have at most one inferred (negative) dimension"
    %77 = arith.muli %31, %32 : i64
    %78 = arith.muli %77, %51 : i64
    %79 = arith.divsi %78, %74 : i64
    %80 = arith.select %60, %79, %0 : i64
    %81 = arith.select %65, %79, %3 : i64
    %82 = arith.select %19, %79, %1 : i64
    %83 = arith.select %42, %79, %4 : i64
    %from_elements_11 = tensor.from_elements %80, %81, %82, %83 : tensor<4xi64>
    %reshape_12 = tensor.reshape %59(%from_elements_11) : (tensor<?x?x?xf32>, tensor<4xi64>) -> tensor<?x?x?x?xf32>
    %84 = arith.index_cast %80 : i64 to index
    %85 = arith.index_cast %81 : i64 to index
    %86 = arith.index_cast %82 : i64 to index
    %87 = arith.index_cast %83 : i64 to index
    %88 = tensor.empty(%84, %85, %86, %87) : tensor<?x?x?x?xf32>
    %89 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%reshape_12 : tensor<?x?x?x?xf32>) outs(%88 : tensor<?x?x?x?xf32>) {
    ^bb0(%in: f32, %out: f32):
      %149 = arith.truncf %cst_1 : f64 to f32
      %150 = arith.divf %in, %149 : f32
      linalg.yield %150 : f32
    } -> tensor<?x?x?x?xf32>
    %90 = tensor.empty(%84, %85, %86) : tensor<?x?x?xi64>
    %91 = linalg.fill ins(%c0_i64 : i64) outs(%90 : tensor<?x?x?xi64>) -> tensor<?x?x?xi64>
    %92 = tensor.empty(%84, %85, %86) : tensor<?x?x?xf32>
    %93 = linalg.fill ins(%cst_0 : f32) outs(%92 : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
    %94:2 = linalg.generic {indexing_maps = [#map, #map1, #map1], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%89 : tensor<?x?x?x?xf32>) outs(%93, %91 : tensor<?x?x?xf32>, tensor<?x?x?xi64>) {
    ^bb0(%in: f32, %out: f32, %out_19: i64):
      %149 = linalg.index 3 : index
      %150 = arith.index_cast %149 : index to i64
      %151 = arith.maximumf %in, %out : f32
      %152 = arith.cmpf ogt, %in, %out : f32
      %153 = arith.select %152, %150, %out_19 : i64
      linalg.yield %151, %153 : f32, i64
    } -> (tensor<?x?x?xf32>, tensor<?x?x?xi64>)
    %expanded = tensor.expand_shape %94#0 [[0], [1], [2, 3]] output_shape [%84, %85, %86, 1] : tensor<?x?x?xf32> into tensor<?x?x?x1xf32>
    %95 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%89, %expanded : tensor<?x?x?x?xf32>, tensor<?x?x?x1xf32>) outs(%88 : tensor<?x?x?x?xf32>) {
    ^bb0(%in: f32, %in_19: f32, %out: f32):
      %149 = arith.subf %in, %in_19 : f32
      linalg.yield %149 : f32
    } -> tensor<?x?x?x?xf32>
    %96 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%95 : tensor<?x?x?x?xf32>) outs(%88 : tensor<?x?x?x?xf32>) {
    ^bb0(%in: f32, %out: f32):
      %149 = math.exp %in : f32
      linalg.yield %149 : f32
    } -> tensor<?x?x?x?xf32>
    %97 = tensor.empty(%84, %85, %86) : tensor<?x?x?x1xf32>
    %98 = linalg.fill ins(%cst : f32) outs(%97 : tensor<?x?x?x1xf32>) -> tensor<?x?x?x1xf32>
    %99 = linalg.generic {indexing_maps = [#map, #map2], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%96 : tensor<?x?x?x?xf32>) outs(%98 : tensor<?x?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %149 = arith.addf %in, %out : f32
      linalg.yield %149 : f32
    } -> tensor<?x?x?x1xf32>
    %100 = linalg.generic {indexing_maps = [#map, #map2, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%96, %99 : tensor<?x?x?x?xf32>, tensor<?x?x?x1xf32>) outs(%88 : tensor<?x?x?x?xf32>) {
    ^bb0(%in: f32, %in_19: f32, %out: f32):
      %149 = arith.divf %in, %in_19 : f32
      linalg.yield %149 : f32
    } -> tensor<?x?x?x?xf32>
    cf.assert %8, "unimplemented: dynamic negative broadcast sizes"
    cf.assert %9, "unimplemented: dynamic negative broadcast sizes"
    cf.assert %10, "unimplemented: dynamic negative broadcast sizes"
    cf.assert %34, "unimplemented: dynamic negative broadcast sizes"
    %101 = tensor.empty(%dim, %dim_4, %dim_2, %dim_5) : tensor<?x?x?x?xf32>
    %102 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} outs(%101 : tensor<?x?x?x?xf32>) {
    ^bb0(%out: f32):
      %149 = linalg.index 0 : index
      %150 = linalg.index 1 : index
      %151 = linalg.index 2 : index
      %152 = linalg.index 3 : index
      %153 = arith.cmpi eq, %84, %c1 : index
      %154 = arith.select %153, %c0, %149 : index
      %155 = arith.cmpi eq, %85, %c1 : index
      %156 = arith.select %155, %c0, %150 : index
      %157 = arith.cmpi eq, %86, %c1 : index
      %158 = arith.select %157, %c0, %151 : index
      %159 = arith.cmpi eq, %87, %c1 : index
      %160 = arith.select %159, %c0, %152 : index
      %extracted = tensor.extract %100[%154, %156, %158, %160] : tensor<?x?x?x?xf32>
      linalg.yield %extracted : f32
    } -> tensor<?x?x?x?xf32>
    %103 = arith.muli %20, %4 : i64
    %104 = arith.select %42, %20, %103 : i64
    %105 = arith.select %42, %23, %21 : i64
    %106 = arith.cmpi sle, %105, %c1_i64 : i64
    cf.assert %106, "must have at most one inferred (negative) dimension"
    %107 = arith.muli %28, %4 : i64
    %108 = arith.divsi %107, %104 : i64
    %109 = arith.select %14, %108, %7 : i64
    %110 = arith.select %19, %108, %1 : i64
    %111 = arith.select %42, %108, %4 : i64
    %from_elements_13 = tensor.from_elements %109, %110, %111 : tensor<3xi64>
    %reshape_14 = tensor.reshape %102(%from_elements_13) : (tensor<?x?x?x?xf32>, tensor<3xi64>) -> tensor<?x?x?xf32>
    cf.assert %8, "unimplemented: dynamic negative broadcast sizes"
    cf.assert %9, "unimplemented: dynamic negative broadcast sizes"
    cf.assert %34, "unimplemented: dynamic negative broadcast sizes"
    %112 = arith.cmpi sge, %5, %c0_i64 : i64
    cf.assert %112, "unimplemented: dynamic negative broadcast sizes"
    %113 = tensor.empty(%dim, %dim_4, %dim_5, %dim_6) : tensor<?x?x?x?xf32>
    %114 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} outs(%113 : tensor<?x?x?x?xf32>) {
    ^bb0(%out: f32):
      %149 = linalg.index 0 : index
      %150 = linalg.index 1 : index
      %151 = linalg.index 2 : index
      %152 = linalg.index 3 : index
      %dim_19 = tensor.dim %arg2, %c0 : tensor<?x?x?x?xf32>
      %153 = arith.cmpi eq, %dim_19, %c1 : index
      %154 = arith.select %153, %c0, %149 : index
      %dim_20 = tensor.dim %arg2, %c1 : tensor<?x?x?x?xf32>
      %155 = arith.cmpi eq, %dim_20, %c1 : index
      %156 = arith.select %155, %c0, %150 : index
      %dim_21 = tensor.dim %arg2, %c2 : tensor<?x?x?x?xf32>
      %157 = arith.cmpi eq, %dim_21, %c1 : index
      %158 = arith.select %157, %c0, %151 : index
      %159 = arith.cmpi eq, %dim_6, %c1 : index
      %160 = arith.select %159, %c0, %152 : index
      %extracted = tensor.extract %arg2[%154, %156, %158, %160] : tensor<?x?x?x?xf32>
      linalg.yield %extracted : f32
    } -> tensor<?x?x?x?xf32>
    %115 = arith.muli %15, %4 : i64
    %116 = arith.select %42, %15, %115 : i64
    %117 = arith.select %42, %18, %16 : i64
    %118 = arith.muli %116, %5 : i64
    %119 = arith.addi %117, %c1_i64 : i64
    %120 = arith.cmpi slt, %5, %c0_i64 : i64
    %121 = arith.select %120, %116, %118 : i64
    %122 = arith.select %120, %119, %117 : i64
    %123 = arith.cmpi sle, %122, %c1_i64 : i64
    cf.assert %123, "must have at most one inferred (negative) dimension"
    %124 = arith.muli %7, %4 : i64
    %125 = arith.muli %124, %5 : i64
    %126 = arith.divsi %125, %121 : i64
    %127 = arith.select %14, %126, %7 : i64
    %128 = arith.select %42, %126, %4 : i64
    %129 = arith.select %120, %126, %5 : i64
    %from_elements_15 = tensor.from_elements %127, %128, %129 : tensor<3xi64>
    %reshape_16 = tensor.reshape %114(%from_elements_15) : (tensor<?x?x?x?xf32>, tensor<3xi64>) -> tensor<?x?x?xf32>
    %130 = arith.index_cast %109 : i64 to index
    %131 = arith.index_cast %110 : i64 to index
    %132 = arith.index_cast %129 : i64 to index
    %133 = arith.cmpi eq, %109, %127 : i64
    cf.assert %133, "mismatching contracting dimension"
    %134 = arith.cmpi eq, %111, %128 : i64
    cf.assert %134, "mismatching contracting dimension"
    %135 = tensor.empty(%130, %131, %132) : tensor<?x?x?xf32>
    %136 = linalg.fill ins(%cst : f32) outs(%135 : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
    %137 = linalg.batch_matmul ins(%reshape_14, %reshape_16 : tensor<?x?x?xf32>, tensor<?x?x?xf32>) outs(%136 : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
    %138 = arith.muli %70, %5 : i64
    %139 = arith.select %120, %70, %138 : i64
    %140 = arith.select %120, %73, %71 : i64
    %141 = arith.cmpi sle, %140, %c1_i64 : i64
    cf.assert %141, "must have at most one inferred (negative) dimension"
    %142 = arith.muli %109, %110 : i64
    %143 = arith.muli %142, %129 : i64
    %144 = arith.divsi %143, %139 : i64
    %145 = arith.select %60, %144, %0 : i64
    %146 = arith.select %65, %144, %3 : i64
    %147 = arith.select %19, %144, %1 : i64
    %148 = arith.select %120, %144, %5 : i64
    %from_elements_17 = tensor.from_elements %145, %146, %147, %148 : tensor<4xi64>
    %reshape_18 = tensor.reshape %137(%from_elements_17) : (tensor<?x?x?xf32>, tensor<4xi64>) -> tensor<?x?x?x?xf32>
    return %reshape_18 : tensor<?x?x?x?xf32>
  }
}
