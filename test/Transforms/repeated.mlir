// The pass remembers how it has named an op. The next one like it keeps its own
// location, and one that differs only in a size of one is judged anew.

// RUN: upraise-opt %s --up-raise --mlir-print-debuginfo --mlir-print-local-scope \
// RUN:   --mlir-print-op-generic | FileCheck %s --check-prefix=PLACES
// RUN: upraise-opt %s --up-raise | FileCheck %s

#all = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (0, j)>
#copy = {indexing_maps = [#row, #all], iterator_types = ["parallel", "parallel"]}

// PLACES:      "linalg.exp"
// PLACES-NEXT: f32 loc("one"), {{.*}} f32 loc("one")
// PLACES-NEXT: "math.exp"{{.*}} loc("one")
// PLACES:      "linalg.exp"
// PLACES-NEXT: f32 loc("two"), {{.*}} f32 loc("two")
// PLACES-NEXT: "math.exp"{{.*}} loc("two")
// PLACES-NEXT: "linalg.yield"{{.*}} loc("two")
// PLACES-NEXT: loc("two")

// CHECK-LABEL: @alike
// CHECK-COUNT-2: linalg.exp
func.func @alike(%a: tensor<1x4xf32>) -> tensor<1x4xf32> {
  %0 = linalg.generic #copy ins(%a : tensor<1x4xf32>) outs(%a : tensor<1x4xf32>) {
  ^bb0(%x: f32, %o: f32):
    %y = math.exp %x : f32
    linalg.yield %y : f32
  } -> tensor<1x4xf32> loc("one")
  %1 = linalg.generic #copy ins(%0 : tensor<1x4xf32>) outs(%a : tensor<1x4xf32>) {
  ^bb0(%x: f32, %o: f32):
    %y = math.exp %x : f32
    linalg.yield %y : f32
  } -> tensor<1x4xf32> loc("two")
  return %1 : tensor<1x4xf32>
}

// CHECK-LABEL: @broadcast
// CHECK: linalg.elementwise kind=#linalg.elementwise_kind<exp>
func.func @broadcast(%a: tensor<1x4xf32>, %b: tensor<3x4xf32>) -> tensor<3x4xf32> {
  %0 = linalg.generic #copy ins(%a : tensor<1x4xf32>) outs(%b : tensor<3x4xf32>) {
  ^bb0(%x: f32, %o: f32):
    %y = math.exp %x : f32
    linalg.yield %y : f32
  } -> tensor<3x4xf32>
  return %0 : tensor<3x4xf32>
}
