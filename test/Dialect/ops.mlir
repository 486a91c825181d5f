// The stored form of each op. It has to keep parsing.
// RUN: upraise-opt %s | upraise-opt | FileCheck %s
// RUN: upraise-opt %s --emit-bytecode | upraise-opt | FileCheck %s
// RUN: upraise-opt %s --up-expand | mlir-opt | FileCheck %s --check-prefix=EXPANDED --implicit-check-not=up.

// EXPANDED: @elementwise
func.func @elementwise(%x: f32, %v: vector<4xi16>, %t: tensor<?xf16>, %s: f16)
    -> (f32, f32, f32, vector<4xi16>, vector<4xi16>, vector<4xi8>, tensor<?xf16>, tensor<?xf16>) {
  // CHECK: up.min nan_lhs_tie_rhs %arg0, %arg0 : f32
  %0 = up.min nan_lhs_tie_rhs %x, %x : f32
  // CHECK: up.abs keep_zero %arg0 : f32
  %1 = up.abs keep_zero %x : f32
  // CHECK: up.relu propagate_nan %arg0 : f32
  %2 = up.relu propagate_nan %x : f32
  // CHECK: up.add_sat signed %arg1, %arg1 : vector<4xi16>
  %3 = up.add_sat signed %v, %v : vector<4xi16>
  // CHECK: up.sub_sat unsigned %arg1, %arg1 : vector<4xi16>
  %4 = up.sub_sat unsigned %v, %v : vector<4xi16>
  // CHECK: up.cast_sat unsigned to signed %arg1 : (vector<4xi16>) -> vector<4xi8>
  %5 = up.cast_sat unsigned to signed %v : (vector<4xi16>) -> vector<4xi8>
  // CHECK: up.clamp ignore_nan, nan_rhs_tie_lhs, upper wins %arg2, %arg3, %arg2 : (tensor<?xf16>, f16, tensor<?xf16>) -> tensor<?xf16>
  %6 = up.clamp ignore_nan, nan_rhs_tie_lhs, upper wins %t, %s, %t : (tensor<?xf16>, f16, tensor<?xf16>) -> tensor<?xf16>
  // CHECK: up.gelu tanh %arg2 : tensor<?xf16>
  %7 = up.gelu tanh %t : tensor<?xf16>
  // CHECK: up.max signed
  %unused = up.max signed %v, %v : vector<4xi16>
  return %0, %1, %2, %3, %4, %5, %6, %7
      : f32, f32, f32, vector<4xi16>, vector<4xi16>, vector<4xi8>, tensor<?xf16>, tensor<?xf16>
}

// EXPANDED: @conversions
func.func @conversions(%x: f32, %t: tensor<?xf16>) -> (i8, i32, tensor<?xi64>, f32, f32) {
  // CHECK: up.cast_sat float to signed %arg0 : (f32) -> i8
  %0 = up.cast_sat float to signed, nan to lowest %x : (f32) -> i8
  // CHECK: up.cast_sat float to signed, nan to zero %arg0 : (f32) -> i32
  %1 = up.cast_sat float to signed, nan to zero %x : (f32) -> i32
  // CHECK: up.cast_sat float to unsigned, nan to poison %arg1 : (tensor<?xf16>) -> tensor<?xi64>
  %2 = up.cast_sat float to unsigned, nan to poison %t : (tensor<?xf16>) -> tensor<?xi64>
  // CHECK: up.clamp nan_lhs_tie_lhs, prefer_number, lower_test wins %arg0, %arg0, %arg0 : f32
  %3 = up.clamp nan_lhs_tie_lhs, prefer_number, lower_test wins %x, %x, %x : f32
  // CHECK: up.abs either_zero %arg0 : f32
  %4 = up.abs either_zero %x : f32
  return %0, %1, %2, %3, %4 : i8, i32, tensor<?xi64>, f32, f32
}

// EXPANDED: @along_axes
func.func @along_axes(%t: tensor<2x?x8xf32>, %g: tensor<8xf32>, %s: f32) -> tensor<2x?x8xf32> {
  // CHECK: up.softmax %arg0 along [0, 1] : tensor<2x?x8xf32>
  %0 = up.softmax %t along [0, 1] : tensor<2x?x8xf32>
  // CHECK: up.layer_norm %0, %arg1, %arg2, %arg2 along [2] : tensor<2x?x8xf32>, tensor<8xf32>, f32, f32
  %1 = up.layer_norm %0, %g, %s, %s along [2] : tensor<2x?x8xf32>, tensor<8xf32>, f32, f32
  return %1 : tensor<2x?x8xf32>
}

// EXPANDED: @activations
func.func @activations(%t: tensor<?xf16>, %s: f32) -> tensor<?xf16> {
  // CHECK: up.leaky_relu %arg0, %arg1 : (tensor<?xf16>, f32) -> tensor<?xf16>
  %0 = up.leaky_relu %t, %s : (tensor<?xf16>, f32) -> tensor<?xf16>
  // CHECK: up.elu %0, %arg0 : tensor<?xf16>
  %1 = up.elu %0, %t : tensor<?xf16>
  // CHECK: up.softplus %1, %arg1, %arg1 : (tensor<?xf16>, f32, f32) -> tensor<?xf16>
  %2 = up.softplus %1, %s, %s : (tensor<?xf16>, f32, f32) -> tensor<?xf16>
  // CHECK: up.sigmoid %2 : tensor<?xf16>
  %3 = up.sigmoid %2 : tensor<?xf16>
  %4 = up.silu %3 : tensor<?xf16>
  %5 = up.hardsigmoid %4 : tensor<?xf16>
  // CHECK: up.hardswish %{{.*}} nan as lowest pieces gt : tensor<?xf16>
  %6 = up.hardswish %5 nan as lowest pieces gt : tensor<?xf16>
  %7 = up.mish %6 : tensor<?xf16>
  // CHECK: up.softmax %7 along [0] masked_rows zero shift none : tensor<?xf16>
  %8 = up.softmax %7 along [0] masked_rows zero shift none : tensor<?xf16>
  // CHECK: up.log_softmax %8 along [0] shift none log_of quotient : tensor<?xf16>
  %9 = up.log_softmax %8 along [0] shift none log_of quotient : tensor<?xf16>
  // CHECK: up.rms_norm %9, %arg0, %arg1 along [0] : tensor<?xf16>, tensor<?xf16>, f32
  %10 = up.rms_norm %9, %t, %s along [0] : tensor<?xf16>, tensor<?xf16>, f32
  return %10 : tensor<?xf16>
}

#query = affine_map<(m, n, j, d) -> (m, d)>
#key = affine_map<(m, n, j, d) -> (j, d)>
#value = affine_map<(m, n, j, d) -> (j, n)>
#scalar = affine_map<(m, n, j, d) -> ()>

// EXPANDED: @attention
func.func @attention(%x: tensor<?x8xf32>, %s: f32) -> tensor<?x8xf32> {
  // CHECK: up.attention %arg0, %arg0, %arg0, %arg1 fill_causal(%arg1) masked_rows zero keys [2] depth [3] queries [0] maps [
  %0 = up.attention %x, %x, %x, %s fill_causal(%s) masked_rows zero keys [2] depth [3] queries [0]
      maps [#query, #key, #value, #scalar, #scalar]
      : (tensor<?x8xf32>, tensor<?x8xf32>, tensor<?x8xf32>, f32, f32) -> tensor<?x8xf32>
  // CHECK: up.attention %0, %arg0, %arg0, %arg1 skip_causal masked_rows nan keys [2] depth [3] queries [0] maps [
  %1 = up.attention %0, %x, %x, %s skip_causal masked_rows nan keys [2] depth [3] queries [0]
      maps [#query, #key, #value, #scalar]
      : (tensor<?x8xf32>, tensor<?x8xf32>, tensor<?x8xf32>, f32) -> tensor<?x8xf32>
  return %1 : tensor<?x8xf32>
}

// EXPANDED:      @group
// EXPANDED-NEXT: arith.negf %arg0
func.func @group(%x: f32) -> f32 {
  // CHECK: up.group "negation"(%arg0) : (f32) -> f32 {
  %0 = up.group "negation"(%x) : (f32) -> f32 {
  ^bb0(%y: f32):
    %1 = arith.negf %y : f32
    up.yield %1 : f32
  }
  return %0 : f32
}

#all = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
#pair = affine_map<(i, j) -> (i, j floordiv 2)>
#none = affine_map<(i, j) -> ()>
!floats = tensor<?x8xf32>

// EXPANDED: @mapped
func.func @mapped(%x: !floats, %half: tensor<?x4xf32>, %bytes: tensor<?x4xi8>, %rows: tensor<?xf32>, %s: f32, %z: i8)
    -> (!floats, !floats, tensor<?xi64>, tensor<?x8xi8>, i8, !floats, f32, i8, i8) {
  // CHECK: up.rotary pairs %arg0, %arg1, %arg1 along [1] maps [
  %0 = up.rotary pairs %x, %half, %half along [1] maps [#all, #pair, #pair]
      : (!floats, tensor<?x4xf32>, tensor<?x4xf32>) -> !floats
  // CHECK: up.group_norm %arg0, %arg3, %arg4, %arg4 along [1] maps [
  %1 = up.group_norm %x, %rows, %s, %s along [1] maps [#all, #row, #none, #none]
      : (!floats, tensor<?xf32>, f32, f32) -> !floats
  // CHECK: up.argmin propagate_nan, last_nan %arg0 from %arg4 along [1] maps [
  %value, %index = up.argmin propagate_nan, last_nan %x from %s along [1] maps [#all, #none]
      : (!floats, f32) -> (tensor<?xf32>, tensor<?xi64>)
  // CHECK: up.quantize signed %arg0 over %arg3 round away plus %arg5 nan to zero maps [
  %2 = up.quantize signed %x over %rows round away plus %z nan to zero maps [#all, #row, #none]
      : (!floats, tensor<?xf32>, i8) -> tensor<?x8xi8>
  // CHECK: up.quantize unsigned %arg4 times %arg4 round to_even within(%arg4, %arg4) nan to lowest :
  %3 = up.quantize unsigned %s times %s round to_even within(%s, %s) nan to lowest : (f32, f32, f32, f32) -> i8
  // CHECK: up.dequantize unsigned %arg2 packed high_pairs along [1] minus %arg5 times %arg3 maps [
  %4 = up.dequantize unsigned %bytes packed high_pairs along [1] minus %z times %rows maps [#pair, #row, #none]
      : (tensor<?x4xi8>, tensor<?xf32>, i8) -> !floats
  // CHECK: up.dequantize signed %arg5 times %arg4 : (i8, f32) -> f32
  %5 = up.dequantize signed %z times %s : (i8, f32) -> f32
  // CHECK: up.average unsigned, up %arg5, %arg5 : i8
  %6 = up.average unsigned, up %z, %z : i8
  // CHECK: up.abs_diff signed %arg5, %arg5 : i8
  %7 = up.abs_diff signed %z, %z : i8
  return %0, %1, %index, %2, %3, %4, %5, %6, %7 : !floats, !floats, tensor<?xi64>, tensor<?x8xi8>, i8, !floats, f32, i8, i8
}

// EXPANDED: @capped
func.func @capped(%x: tensor<?x8xf32>, %s: f32) -> tensor<?x8xf32> {
  // CHECK: up.attention %arg0, %arg0, %arg0, %arg1 on scores cap 3.000000e+01 add(%arg1, %arg1) masked_rows nan
  %0 = up.attention %x, %x, %x, %s on scores cap 30.0 add(%s, %s) masked_rows nan keys [2] depth [3]
      maps [#query, #key, #value, #scalar, #scalar, #scalar]
      : (tensor<?x8xf32>, tensor<?x8xf32>, tensor<?x8xf32>, f32, f32, f32) -> tensor<?x8xf32>
  return %0 : tensor<?x8xf32>
}
