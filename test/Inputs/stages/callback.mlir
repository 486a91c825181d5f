!t = tensor<?x4xf32>
func.func private @double(!t) -> (!t {up.like = 0 : i64}) attributes {up.callback}
func.func @main(%x: !t) -> !t {
  %y = arith.negf %x : !t
  %z = call @double(%y) : (!t) -> !t
  %r = arith.subf %z, %x : !t
  return %r : !t
}
