// Sums of products over a sliding window. In (w+r), the factor of w is the stride
// and that of r the dilation.

include "raise/linalg/Bodies.td"

def ToConv1D : SumOfProducts<"(w+r),r->w",               Conv1DOp>;
def ToConv2D : SumOfProducts<"(h+q)(w+r),qr->hw",        Conv2DOp>;
def ToConv3D : SumOfProducts<"(d+p)(h+q)(w+r),pqr->dhw", Conv3DOp>;

def ToConv1DNwcWcf     : SumOfProducts<"n(w+r)c,rcf->nwf",               Conv1DNwcWcfOp>;
def ToConv1DNcwFcw     : SumOfProducts<"nc(w+r),fcr->nfw",               Conv1DNcwFcwOp>;
def ToConv3DNcdhwFcdhw : SumOfProducts<"nc(d+p)(h+q)(w+r),fcpqr->nfdhw", Conv3DNcdhwFcdhwOp>;

multiclass AlsoQuantized<string indexing, Op op, Op quantized> {
  def "" : SumOfProducts<indexing, op>;
  def Q : QuantizedSumOfProducts<indexing, quantized>;
}
defm ToConv2DNhwcHwcf : AlsoQuantized<"n(h+q)(w+r)c,qrcf->nhwf", Conv2DNhwcHwcfOp, Conv2DNhwcHwcfQOp>;
defm ToConv2DNhwcFhwc : AlsoQuantized<"n(h+q)(w+r)c,fqrc->nhwf", Conv2DNhwcFhwcOp, Conv2DNhwcFhwcQOp>;
defm ToConv2DNchwFchw : AlsoQuantized<"nc(h+q)(w+r),fcqr->nfhw", Conv2DNchwFchwOp, Conv2DNchwFchwQOp>;
defm ToConv3DNdhwcDhwcf
    : AlsoQuantized<"n(d+p)(h+q)(w+r)c,pqrcf->ndhwf", Conv3DNdhwcDhwcfOp, Conv3DNdhwcDhwcfQOp>;

// In groups.
def ToConv2DNgchwFgchw : SumOfProducts<"ngc(h+q)(w+r),fgcqr->ngfhw", Conv2DNgchwFgchwOp>;
defm ToConv2DNgchwGfchw
    : AlsoQuantized<"ngc(h+q)(w+r),gfcqr->ngfhw", Conv2DNgchwGfchwOp, Conv2DNgchwGfchwQOp>;
defm ToConv2DNhwgcGfhwc
    : AlsoQuantized<"n(h+q)(w+r)gc,gfqrc->nhwgf", Conv2DNhwgcGfhwcOp, Conv2DNhwgcGfhwcQOp>;

// Each channel on its own, perhaps with m filters.
def ToDepthwise1DNwcWc      : SumOfProducts<"n(w+r)c,rc->nwc",                 DepthwiseConv1DNwcWcOp>;
def ToDepthwise1DNcwCw      : SumOfProducts<"nc(w+r),cr->ncw",                 DepthwiseConv1DNcwCwOp>;
def ToDepthwise1DNwcWcm     : SumOfProducts<"n(w+r)c,rcm->nwcm",               DepthwiseConv1DNwcWcmOp>;
def ToDepthwise2DNchwChw    : SumOfProducts<"nc(h+q)(w+r),cqr->nchw",          DepthwiseConv2DNchwChwOp>;
def ToDepthwise3DNdhwcDhwc  : SumOfProducts<"n(d+p)(h+q)(w+r)c,pqrc->ndhwc",   DepthwiseConv3DNdhwcDhwcOp>;
def ToDepthwise3DNcdhwCdhw  : SumOfProducts<"nc(d+p)(h+q)(w+r),cpqr->ncdhw",   DepthwiseConv3DNcdhwCdhwOp>;
def ToDepthwise3DNdhwcDhwcm : SumOfProducts<"n(d+p)(h+q)(w+r)c,pqrcm->ndhwcm", DepthwiseConv3DNdhwcDhwcmOp>;
defm ToDepthwise2DNhwcHwc
    : AlsoQuantized<"n(h+q)(w+r)c,qrc->nhwc", DepthwiseConv2DNhwcHwcOp, DepthwiseConv2DNhwcHwcQOp>;
defm ToDepthwise2DNhwcHwcm
    : AlsoQuantized<"n(h+q)(w+r)c,qrcm->nhwcm", DepthwiseConv2DNhwcHwcmOp, DepthwiseConv2DNhwcHwcmQOp>;

// Groups of one channel and one filter, which is how StableHLO spells depthwise.
class GroupsOfOne<string indexing, Op op> : SumOfProducts<indexing, op, 4>;
def GroupsToDepthwiseNcw  : GroupsOfOne<"nc1(w+r),c11r->nc1w",                DepthwiseConv1DNcwCwOp>;
def GroupsToDepthwiseNchw : GroupsOfOne<"nc1(h+q)(w+r),c11qr|1c1qr->nc1hw",   DepthwiseConv2DNchwChwOp>;
def GroupsToDepthwiseNcdhw
    : GroupsOfOne<"nc1(d+p)(h+q)(w+r),c11pqr->nc1dhw", DepthwiseConv3DNcdhwCdhwOp>;
