func.func @main(%a: i32, %b: i32, %x: f32) -> (i32, f32) {
  %zero = arith.constant 0 : i32
  %eight = arith.constant 8 : i32
  %sum = arith.addi %b, %a : i32
  %least = arith.minsi %a, %b : i32
  %most = arith.subi %sum, %least : i32
  %negative = arith.cmpi slt, %most, %zero : i32
  %rectified = arith.select %negative, %zero, %most : i32
  %rest = arith.remui %rectified, %eight : i32

  %one = arith.constant 1.0 : f32
  %half = arith.constant 0.5 : f32
  %square = arith.mulf %x, %x : f32
  %size = math.absf %square : f32
  %negated = arith.negf %size : f32
  %exp = math.exp %negated : f32
  %divisor = arith.addf %exp, %one : f32
  %swish = arith.divf %size, %divisor : f32
  %halved = arith.mulf %half, %swish : f32
  return %rest, %halved : i32, f32
}
