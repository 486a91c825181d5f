// Static sizes, a layer that comes twice, and a weight that is returned as it is.
!x = tensor<8x32xf32>
!w = tensor<32x32xf32>
func.func private @layer(%x: !x, %w: !w) -> !x {
  %zero = arith.constant dense<0.0> : !x
  %y = linalg.matmul ins(%x, %w : !x, !w) outs(%zero : !x) -> !x
  %r = arith.maximumf %y, %zero : !x
  return %r : !x
}
func.func @main(%x: !x, %v: !w {up.weight}, %w: !w {up.weight}) -> (!x, !w) {
  %y = call @layer(%x, %v) : (!x, !w) -> !x
  %z = call @layer(%y, %w) : (!x, !w) -> !x
  return %z, %w : !x, !w
}
