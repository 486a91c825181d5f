// Sums of products whose indices are plain loops.

include "raise/linalg/Bodies.td"

def ToDot         : SumOfProducts<"k,k->",              DotOp>;
def ToMatvec      : SumOfProducts<"mk,k->m",            MatvecOp>;
def ToVecmat      : SumOfProducts<"k,kn->n",            VecmatOp>;
def ToBatchMatvec : SumOfProducts<"bmk,bk->bm",         BatchMatvecOp>;
def ToBatchVecmat : SumOfProducts<"bk,bkn->bn",         BatchVecmatOp>;
def ToMmt4D       : SumOfProducts<"akmc,bknc->abmn",    Mmt4DOp>;
def ToBatchMmt4D  : SumOfProducts<"zakmc,zbknc->zabmn", BatchMmt4DOp>;

// A transposed output is the product of the other two transposes.
defm ToMatmul            : CastSumOfProducts<"{mk}|k,{kn}|k->mn",    MatmulOp>;
defm ToBatchMatmul       : CastSumOfProducts<"bmk|bkm,bkn|bnk->bmn", BatchMatmulOp>;
defm ToBatchReduceMatmul : CastSumOfProducts<"bmk|bkm,bkn|bnk->mn",  BatchReduceMatmulOp>;

def ToQuantizedMatmul      : QuantizedSumOfProducts<"mk,kn->mn",    QuantizedMatmulOp>;
def ToQuantizedBatchMatmul : QuantizedSumOfProducts<"bmk,bkn->bmn", QuantizedBatchMatmulOp>;

// Any other layout: blocked, packed for VNNI, with a shared factor, or repeated along loops J of the output.
defm ToContract : CastSumOfProducts<"{BMKk},{BNKk}->{BMNJ}", ContractOp, 1>;
