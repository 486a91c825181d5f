// The rules of --up-raise.

include "raise/MinMax.td"
include "raise/Abs.td"
include "raise/Clamp.td"
include "raise/Saturation.td"
include "raise/Gelu.td"
include "raise/Softmax.td"
include "raise/LayerNorm.td"
