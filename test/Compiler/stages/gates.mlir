// RUN: upraise-compile %s --stages=fold | FileCheck %s

!keys = tensor<8xi64>
!t = tensor<8xf32>
#n = affine_map<(n, t) -> (n)>
#t = affine_map<(n, t) -> (t)>
#keyed = {indexing_maps = [#t, #t, #n], iterator_types = ["parallel", "reduction"]}
#ranged = {indexing_maps = [#n, #n, #t, #n], iterator_types = ["parallel", "reduction"]}
#moving = {indexing_maps = [#n, #t, #t, #n], iterator_types = ["parallel", "reduction"]}

func.func @main(%a: !keys, %b: !keys, %x: !t) -> (!t, !t, !t, !t) {
  // CHECK: linalg.generic {{.*}}cpu.gate = array<i64: 0, 0>
  %scatter = linalg.generic #keyed ins(%a, %x : !keys, !t) outs(%x : !t) {
  ^bb0(%key: i64, %term: f32, %old: f32):
    %n = linalg.index 0 : index
    %i = arith.index_cast %n : index to i64
    %misses = arith.cmpi ne, %i, %key : i64
    %new = arith.select %misses, %old, %term : f32
    linalg.yield %new : f32
  } -> !t

  // The end comes first among the inputs.
  // CHECK: linalg.generic {{.*}}cpu.gate = array<i64: 1, 1, 0>
  %segments = linalg.generic #ranged ins(%a, %b, %x : !keys, !keys, !t) outs(%x : !t) {
  ^bb0(%end: i64, %begin: i64, %term: f32, %old: f32):
    %t = linalg.index 1 : index
    %i = arith.index_cast %t : index to i64
    %before = arith.cmpi sgt, %end, %i : i64
    %after = arith.cmpi sge, %i, %begin : i64
    %inside = arith.andi %before, %after : i1
    %new = arith.select %inside, %term, %old : f32
    linalg.yield %new : f32
  } -> !t

  // CHECK-NOT: cpu.gate
  // Each element but the key's changes.
  %others = linalg.generic #keyed ins(%a, %x : !keys, !t) outs(%x : !t) {
  ^bb0(%key: i64, %term: f32, %old: f32):
    %n = linalg.index 0 : index
    %i = arith.index_cast %n : index to i64
    %hits = arith.cmpi eq, %i, %key : i64
    %new = arith.select %hits, %old, %term : f32
    linalg.yield %new : f32
  } -> !t

  // The end differs from term to term.
  %moving = linalg.generic #moving ins(%a, %b, %x : !keys, !keys, !t) outs(%x : !t) {
  ^bb0(%begin: i64, %end: i64, %term: f32, %old: f32):
    %t = linalg.index 1 : index
    %i = arith.index_cast %t : index to i64
    %before = arith.cmpi slt, %i, %end : i64
    %after = arith.cmpi sle, %begin, %i : i64
    %inside = arith.andi %before, %after : i1
    %new = arith.select %inside, %term, %old : f32
    linalg.yield %new : f32
  } -> !t
  return %scatter, %segments, %others, %moving : !t, !t, !t, !t
}
