// What each up op means, as the rule that expands it. These are the rules of
// --up-expand.

include "lower/define/Bounds.td"
include "lower/define/Saturation.td"
include "lower/define/Quantize.td"
include "lower/define/Activations.td"
include "lower/define/Rows.td"
include "lower/define/ArgMax.td"
include "lower/define/Attention.td"
