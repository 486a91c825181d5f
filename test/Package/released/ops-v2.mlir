#map = affine_map<(d0, d1, d2, d3) -> (d0, d3)>
#map1 = affine_map<(d0, d1, d2, d3) -> (d2, d3)>
#map2 = affine_map<(d0, d1, d2, d3) -> (d2, d1)>
#map3 = affine_map<(d0, d1, d2, d3) -> ()>
module {
  func.func @elementwise(%arg0: f32, %arg1: vector<4xi16>, %arg2: tensor<?xf16>, %arg3: f16) -> (f32, f32, f32, vector<4xi16>, vector<4xi16>, vector<4xi8>, tensor<?xf16>, tensor<?xf16>) {
    %0 = up.min nan_lhs_tie_rhs %arg0, %arg0 : f32
    %1 = up.abs keep_zero %arg0 : f32
    %2 = up.relu propagate_nan %arg0 : f32
    %3 = up.add_sat signed %arg1, %arg1 : vector<4xi16>
    %4 = up.sub_sat unsigned %arg1, %arg1 : vector<4xi16>
    %5 = up.cast_sat unsigned to signed %arg1 : (vector<4xi16>) -> vector<4xi8>
    %6 = up.clamp ignore_nan, nan_rhs_tie_lhs, upper wins %arg2, %arg3, %arg2 : (tensor<?xf16>, f16, tensor<?xf16>) -> tensor<?xf16>
    %7 = up.gelu tanh %arg2 : tensor<?xf16>
    %8 = up.max signed %arg1, %arg1 : vector<4xi16>
    return %0, %1, %2, %3, %4, %5, %6, %7 : f32, f32, f32, vector<4xi16>, vector<4xi16>, vector<4xi8>, tensor<?xf16>, tensor<?xf16>
  }
  func.func @conversions(%arg0: f32, %arg1: tensor<?xf16>) -> (i8, i32, tensor<?xi64>, f32, f32) {
    %0 = up.cast_sat float to signed %arg0 : (f32) -> i8
    %1 = up.cast_sat float to signed, nan to zero %arg0 : (f32) -> i32
    %2 = up.cast_sat float to unsigned, nan to poison %arg1 : (tensor<?xf16>) -> tensor<?xi64>
    %3 = up.clamp nan_lhs_tie_lhs, prefer_number, lower_test wins %arg0, %arg0, %arg0 : f32
    %4 = up.abs either_zero %arg0 : f32
    return %0, %1, %2, %3, %4 : i8, i32, tensor<?xi64>, f32, f32
  }
  func.func @along_axes(%arg0: tensor<2x?x8xf32>, %arg1: tensor<8xf32>, %arg2: f32) -> tensor<2x?x8xf32> {
    %0 = up.softmax %arg0 along [0, 1] : tensor<2x?x8xf32>
    %1 = up.layer_norm %0, %arg1, %arg2, %arg2 along [2] : tensor<2x?x8xf32>, tensor<8xf32>, f32, f32
    return %1 : tensor<2x?x8xf32>
  }
  func.func @activations(%arg0: tensor<?xf16>, %arg1: f32) -> tensor<?xf16> {
    %0 = up.leaky_relu %arg0, %arg1 : (tensor<?xf16>, f32) -> tensor<?xf16>
    %1 = up.elu %0, %arg0 : tensor<?xf16>
    %2 = up.softplus %1, %arg1, %arg1 : (tensor<?xf16>, f32, f32) -> tensor<?xf16>
    %3 = up.sigmoid %2 : tensor<?xf16>
    %4 = up.silu %3 : tensor<?xf16>
    %5 = up.hardsigmoid %4 : tensor<?xf16>
    %6 = up.hardswish %5 nan as lowest pieces gt : tensor<?xf16>
    %7 = up.mish %6 : tensor<?xf16>
    %8 = up.softmax %7 along [0] masked_rows zero shift none : tensor<?xf16>
    %9 = up.log_softmax %8 along [0] shift none log_of quotient : tensor<?xf16>
    %10 = up.rms_norm %9, %arg0, %arg1 along [0] : tensor<?xf16>, tensor<?xf16>, f32
    return %10 : tensor<?xf16>
  }
  func.func @attention(%arg0: tensor<?x8xf32>, %arg1: f32) -> tensor<?x8xf32> {
    %0 = up.attention %arg0, %arg0, %arg0, %arg1 fill_causal(%arg1) masked_rows zero keys [2] depth [3] queries [0] maps [#map, #map1, #map2, #map3, #map3] : (tensor<?x8xf32>, tensor<?x8xf32>, tensor<?x8xf32>, f32, f32) -> tensor<?x8xf32>
    %1 = up.attention %0, %arg0, %arg0, %arg1 skip_causal masked_rows nan keys [2] depth [3] queries [0] maps [#map, #map1, #map2, #map3] : (tensor<?x8xf32>, tensor<?x8xf32>, tensor<?x8xf32>, f32) -> tensor<?x8xf32>
    return %1 : tensor<?x8xf32>
  }
  func.func @group(%arg0: f32) -> f32 {
    %0 = up.group "negation"(%arg0) : (f32) -> f32 {
    ^bb0(%arg1: f32):
      %1 = arith.negf %arg1 : f32
      up.yield %1 : f32
    }
    return %0 : f32
  }
}

