// Each kind of symbol, a size that may be negative, and two sizes that must agree.
!t = tensor<?xf32>
func.func @main(%x: !t {up.sizes = ["n"]}, %y: !t) -> (!t, !t, !t, !t)
    attributes {up.ranges = {n = array<i64: 1, 512, 64>}} {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %n = tensor.dim %x, %c0 : !t
  %m = tensor.dim %y, %c0 : !t
  %same = arith.cmpi eq, %n, %m : index
  cf.assert %same, "the lengths differ" {up.shows_operands}

  %third = arith.divui %n, %c3 : index
  %least = arith.minsi %n, %c3 : index
  %fewer = arith.subi %n, %c3 : index
  %whole = arith.index_cast %n : index to i64
  %real = arith.sitofp %whole : i64 to f64
  %share = arith.constant 0.7 : f64
  %scaled = arith.mulf %real, %share : f64
  %cut = arith.fptosi %scaled : f64 to i64
  %most = arith.index_cast %cut : i64 to index

  %a = tensor.extract_slice %x[0] [%third] [1] : !t to !t
  %b = tensor.extract_slice %x[0] [%least] [1] : !t to !t
  %c = tensor.extract_slice %x[0] [%fewer] [1] : !t to !t
  %d = tensor.extract_slice %y[0] [%most] [1] : !t to !t
  return %a, %b, %c, %d : !t, !t, !t, !t
}
