#include <stdint.h>

int linear_relu(const float *x, const float *weight, const float *bias,
                float *y, int64_t rows, int64_t depth, int64_t columns,
                int64_t thread, int64_t threads) {
  for (int64_t n = thread; n < columns; n += threads) {
    for (int64_t m = 0; m < rows; ++m) {
      float sum = bias[n];
      for (int64_t k = 0; k < depth; ++k)
        sum += x[m * depth + k] * weight[n * depth + k];
      y[m * columns + n] = sum < 0 ? 0 : sum;
    }
  }
  return 0;
}
