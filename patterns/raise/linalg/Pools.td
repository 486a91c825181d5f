// Reductions over a sliding window. The second input only gives the window's size.

include "raise/linalg/Bodies.td"

class Pool<string indexing, dag body, Op op> : NameRule<(structured indexing, $x, $window, $out, body), (op)>;

class SumPool<string indexing, Op op> : Pool<indexing, (LinalgAdd $out, (Converted "cast_signed", $x)), op>;
class SignedPool<string indexing, Op real, Op integer, Op op> : Pool<indexing,
  (oneOf (real $out, (Converted "cast_signed", $x)), (integer $out, (Converted "cast_signed", $x))), op>;
class MaxPool<string indexing, Op op> : SignedPool<indexing, Arith_MaximumFOp, Arith_MaxSIOp, op>;
class MinPool<string indexing, Op op> : SignedPool<indexing, Arith_MinimumFOp, Arith_MinSIOp, op>;
class UnsignedPool<string indexing, Op integer, Op op>
    : Pool<indexing, (integer $out, (Converted "cast_unsigned", $x)), op>;

defvar Nwc = "n(w+r)c,r->nwc";
def ToPoolNwcSum : SumPool<Nwc, PoolingNwcSumOp>;
def ToPoolNwcMax : MaxPool<Nwc, PoolingNwcMaxOp>;
def ToPoolNwcMin : MinPool<Nwc, PoolingNwcMinOp>;
def ToPoolNwcMaxUnsigned : UnsignedPool<Nwc, Arith_MaxUIOp, PoolingNwcMaxUnsignedOp>;
def ToPoolNwcMinUnsigned : UnsignedPool<Nwc, Arith_MinUIOp, PoolingNwcMinUnsignedOp>;

defvar Ncw = "nc(w+r),r->ncw";
def ToPoolNcwSum : SumPool<Ncw, PoolingNcwSumOp>;
def ToPoolNcwMax : MaxPool<Ncw, PoolingNcwMaxOp>;

defvar Nhwc = "n(h+q)(w+r)c,qr->nhwc";
def ToPoolNhwcSum : SumPool<Nhwc, PoolingNhwcSumOp>;
def ToPoolNhwcMax : MaxPool<Nhwc, PoolingNhwcMaxOp>;
def ToPoolNhwcMin : MinPool<Nhwc, PoolingNhwcMinOp>;
def ToPoolNhwcMaxUnsigned : UnsignedPool<Nhwc, Arith_MaxUIOp, PoolingNhwcMaxUnsignedOp>;
def ToPoolNhwcMinUnsigned : UnsignedPool<Nhwc, Arith_MinUIOp, PoolingNhwcMinUnsignedOp>;

defvar Nchw = "nc(h+q)(w+r),qr->nchw";
def ToPoolNchwSum : SumPool<Nchw, PoolingNchwSumOp>;
def ToPoolNchwMax : MaxPool<Nchw, PoolingNchwMaxOp>;

defvar Ndhwc = "n(d+p)(h+q)(w+r)c,pqr->ndhwc";
def ToPoolNdhwcSum : SumPool<Ndhwc, PoolingNdhwcSumOp>;
def ToPoolNdhwcMax : MaxPool<Ndhwc, PoolingNdhwcMaxOp>;
def ToPoolNdhwcMin : MinPool<Ndhwc, PoolingNdhwcMinOp>;
