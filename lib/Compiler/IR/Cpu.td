// All of the cpu dialect.

include "IR/Kernels.td"
