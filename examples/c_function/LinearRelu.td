include "upraise/Algebra.td"

// y[M, n] = relu(sum over k of x[M, k] * weight[n, k] + bias[n])
def LinearRelu : CFunction<"linear_relu", "f32[Mk], f32[nk], f32[n] -> f32[Mn]",
  (ins $x, $weight, $bias, $k),
  (relu "nan_lhs_tie_lhs", (addf (reduce addf, (mulf $x, $weight), $k, 0), $bias))>;
