// A reversed and wrapped read, and a body that reads its init.
func.func @main(%x: tensor<19x19xi32>, %v: tensor<19xi32>)
    -> (tensor<19xi32>, tensor<19xi32>) {
  %wrapped = linalg.generic {
      indexing_maps = [affine_map<(i) -> (18 - i, (i - 7) mod 19)>, affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]}
      ins(%x : tensor<19x19xi32>) outs(%v : tensor<19xi32>) {
  ^bb0(%a: i32, %o: i32):
    %0 = arith.xori %a, %o : i32
    linalg.yield %0 : i32
  } -> tensor<19xi32>
  %mapped = linalg.map ins(%wrapped : tensor<19xi32>) outs(%v : tensor<19xi32>)
    (%a: i32, %o: i32) {
      %0 = arith.subi %a, %o : i32
      linalg.yield %0 : i32
    }
  return %wrapped, %mapped : tensor<19xi32>, tensor<19xi32>
}
