// A preloaded sanitizer would turn the crash into an exit.
// RUN: env -u LD_PRELOAD not --crash mlir-opt %s --expand-strided-metadata
// RUN: mlir-opt %s | FileCheck %s

// The op itself is valid.
// CHECK: memref.expand_shape
func.func @split(%x: memref<?xf32>, %m: index, %n: index) -> memref<?x?xf32> {
  %r = memref.expand_shape %x [[0, 1]] output_shape [%m, %n] : memref<?xf32> into memref<?x?xf32>
  return %r : memref<?x?xf32>
}
