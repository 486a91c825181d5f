// Buffers, a loop that fits no group, and a check on data.
func.func @main(%x: memref<4xf32>, %steps: i64) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i64
  %isPositive = arith.cmpi sgt, %steps, %zero : i64
  cf.assert %isPositive, "no steps"
  %n = arith.index_cast %steps : i64 to index
  scf.for %i = %c0 to %n step %c1 {
    %old = memref.load %x[%c0] : memref<4xf32>
    %new = arith.addf %old, %old : f32
    memref.store %new, %x[%c0] : memref<4xf32>
  }
  return
}
