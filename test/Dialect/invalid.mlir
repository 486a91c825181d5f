// RUN: upraise-opt %s --split-input-file --verify-diagnostics

func.func @order(%x: i32) {
  // expected-error@+1 {{order 'ignore_nan' does not apply to 'i32'}}
  %0 = up.relu ignore_nan %x : i32
  return
}

// -----

func.func @types(%x: f32) {
  // expected-error@+1 {{expected a type with 2 input(s) and one result}}
  %0 = up.max ignore_nan %x, %x : (f32) -> f32
  return
}

// -----

func.func @widening(%x: i8) {
  // expected-error@+1 {{needs a source type that is wider than its result}}
  %0 = up.cast_sat signed to signed %x : (i8) -> i16
  return
}

// -----

func.func @integer_nan(%x: i32) {
  // expected-error@+1 {{says what NaN gives, but reads an integer}}
  %0 = up.cast_sat signed to signed, nan to zero %x : (i32) -> i8
  return
}

// -----

func.func @beyond_floats(%x: f32) {
  // expected-error@+1 {{converts a float to at most 128 bits}}
  %0 = up.cast_sat float to signed %x : (f32) -> i256
  return
}

// -----

func.func @axis(%x: tensor<4xf32>) {
  // expected-error@+1 {{axis 1 is outside a tensor of rank 1}}
  %0 = up.softmax %x along [1] : tensor<4xf32>
  return
}

// -----

func.func @scale(%x: tensor<4x8xf32>, %g: tensor<4xf32>, %s: f32) {
  // expected-error@+1 {{needs parameters with the shape of its axes}}
  %0 = up.layer_norm %x, %g, %s, %s along [1] : tensor<4x8xf32>, tensor<4xf32>, f32, f32
  return
}

// -----

func.func @yield(%x: f32) {
  // expected-error@+1 {{must end by yielding a value of its result type}}
  %0 = up.group "g"(%x) : (f32) -> i32 {
  ^bb0(%y: f32):
    up.yield %y : f32
  }
  return
}

// -----

func.func @wide_parameter(%x: f32, %slope: f64) {
  // expected-error@+1 {{cannot compute 'f32' from 'f64'}}
  %0 = up.leaky_relu %x, %slope : (f32, f64) -> f32
  return
}

// -----

#query = affine_map<(m, n, j, d) -> (m, d)>
#key = affine_map<(m, n, j, d) -> (j, d)>
#value = affine_map<(m, n, j, d) -> (j, n)>
#scalar = affine_map<(m, n, j, d) -> ()>
func.func @mask(%x: tensor<4x8xf32>, %s: f32) {
  // expected-error@+1 {{'fill_where' takes a condition and a fill}}
  %0 = up.attention %x, %x, %x, %s fill_where masked_rows nan keys [2] depth [3] maps [#query, #key, #value, #scalar]
      : (tensor<4x8xf32>, tensor<4x8xf32>, tensor<4x8xf32>, f32) -> tensor<4x8xf32>
  return
}

// -----

#query = affine_map<(m, n, j, d) -> (m, d)>
#key = affine_map<(m, n, j, d) -> (j, d)>
#value = affine_map<(m, n, j, d) -> (j, n)>
#scalar = affine_map<(m, n, j, d) -> ()>
func.func @loops(%x: tensor<4x8xf32>, %s: f32) {
  // expected-error@+1 {{needs each loop after the result's 2 in either 'keys' or 'depth'}}
  %0 = up.attention %x, %x, %x, %s unmasked masked_rows nan keys [1] depth [3] maps [#query, #key, #value, #scalar]
      : (tensor<4x8xf32>, tensor<4x8xf32>, tensor<4x8xf32>, f32) -> tensor<4x8xf32>
  return
}

// -----

#query = affine_map<(m, n, j, d) -> (m, d)>
#key = affine_map<(m, n, j, d) -> (j, d)>
#value = affine_map<(m, n, j, d) -> (j, n)>
#scalar = affine_map<(m, n, j, d) -> ()>
func.func @sizes(%x: tensor<4x8xf32>, %s: f32) {
  // expected-error@+1 {{has sizes 4 and 8 along loop 2}}
  %0 = up.attention %x, %x, %x, %s unmasked masked_rows nan keys [2] depth [3]
      maps [#query, #key, affine_map<(m, n, j, d) -> (m, j)>, #scalar]
      : (tensor<4x8xf32>, tensor<4x8xf32>, tensor<4x8xf32>, f32) -> tensor<4x8xf32>
  return
}

// -----

#all = affine_map<(i) -> (i)>
func.func @odd_axis(%x: tensor<7xf32>) {
  // expected-error@+1 {{needs one axis of an even, static size}}
  %0 = up.rotary halves %x, %x, %x along [0] maps [#all, #all, #all] : (tensor<7xf32>, tensor<7xf32>, tensor<7xf32>) -> tensor<7xf32>
  return
}

// -----

func.func @outside(%q: tensor<8xi8>, %s: tensor<3xf32>) {
  // expected-error@+1 {{can read outside 'tensor<3xf32>'}}
  %0 = up.dequantize signed %q times %s maps [affine_map<(i) -> (i)>, affine_map<(i) -> (i floordiv 2)>]
      : (tensor<8xi8>, tensor<3xf32>) -> tensor<8xf32>
  return
}

// -----

func.func @nan_of_integers(%x: tensor<8xi8>, %s: i8) {
  // expected-error@+1 {{says what a NaN does, but reads integers}}
  %0:2 = up.argmax signed, first_nan %x from %s along [0] maps [affine_map<(i) -> (i)>, affine_map<(i) -> ()>]
      : (tensor<8xi8>, i8) -> (tensor<i8>, tensor<i64>)
  return
}

// -----

func.func @one_bound(%x: f32) {
  // expected-error@+1 {{takes a lower and an upper bound, or none}}
  %0 = up.quantize signed %x over %x round to_even within(%x) nan to lowest : (f32, f32, f32) -> i8
  return
}
