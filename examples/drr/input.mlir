func.func @main(%a: i32, %b: i32) -> (i32, i32) {
  %less = arith.cmpi slt, %a, %b : i32
  %min = arith.select %less, %a, %b : i32
  %three = arith.constant 3 : i32
  %once = arith.addi %min, %three : i32
  %twice = arith.addi %once, %three : i32
  %below = arith.cmpi sle, %a, %twice : i32
  %other = arith.select %below, %a, %twice : i32
  return %twice, %other : i32, i32
}
