// All of the cpu dialect.

include "IR/Kernels.td"
include "IR/Program.td"
