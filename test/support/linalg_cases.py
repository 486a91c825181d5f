"""A generic for each named linalg op, and generics that only look like one."""

from support.generics import Case

MAC = "arith.mulf %a, %b : $T; arith.addf %out, %0 : $T"
COMMUTED = "arith.mulf %b, %a : $T; arith.addf %0, %out : $T"
INTEGER_MAC = "arith.muli %a, %b : $T; arith.addi %out, %0 : $T"
QUANTIZED = (
    "arith.extsi %a : i8 to i32; arith.extsi %b : i8 to i32; arith.subi %0, %c : i32; "
    "arith.subi %1, %d : i32; arith.muli %2, %3 : i32; arith.addi %out, %4 : i32"
)


def cast_mac(expected, indexing, left, right, types):
    a, b, out = types.split()
    kind = "f" if "f" in out else "i"
    body = (
        f"arith.{left} %a : {a} to $T; arith.{right} %b : {b} to $T; "
        f"arith.mul{kind} %0, %1 : $T; arith.add{kind} %2, %out : $T"
    )
    return Case(expected, indexing, body, types)


PRODUCTS = {
    "dot": "k,k->",
    "matvec": "mk,k->m",
    "vecmat": "k,kn->n",
    "matmul": "mk,kn->mn",
    "batch_matvec": "bmk,bk->bm",
    "batch_vecmat": "bk,bkn->bn",
    "batch_matmul": "bmk,bkn->bmn",
    "batch_reduce_matmul": "bmk,bkn->mn",
    "mmt4d": "mkal,nkbl->mnab",
    "batch_mmt4d": "zmkal,znkbl->zmnab",
    "conv_1d": "(w+x),x->w",
    "conv_2d": "(h+y)(w+x),yx->hw",
    "conv_3d": "(d+z)(h+y)(w+x),zyx->dhw",
    "conv_1d_nwc_wcf": "n(w+x)c,xcf->nwf",
    "conv_1d_ncw_fcw": "nc(w+x),fcx->nfw",
    "conv_2d_nhwc_hwcf": "n(h+y)(w+x)c,yxcf->nhwf",
    "conv_2d_nhwc_fhwc": "n(h+y)(w+x)c,fyxc->nhwf",
    "conv_2d_nchw_fchw": "nc(h+y)(w+x),fcyx->nfhw",
    "conv_2d_ngchw_fgchw": "ngc(h+y)(w+x),fgcyx->ngfhw",
    "conv_2d_ngchw_gfchw": "ngc(h+y)(w+x),gfcyx->ngfhw",
    "conv_2d_nhwgc_gfhwc": "n(h+y)(w+x)gc,gfyxc->nhwgf",
    "conv_3d_ndhwc_dhwcf": "n(d+z)(h+y)(w+x)c,zyxcf->ndhwf",
    "conv_3d_ncdhw_fcdhw": "nc(d+z)(h+y)(w+x),fczyx->nfdhw",
    "depthwise_conv_1d_nwc_wc": "n(w+x)c,xc->nwc",
    "depthwise_conv_1d_ncw_cw": "nc(w+x),cx->ncw",
    "depthwise_conv_1d_nwc_wcm": "n(w+x)c,xcm->nwcm",
    "depthwise_conv_2d_nhwc_hwc": "n(h+y)(w+x)c,yxc->nhwc",
    "depthwise_conv_2d_nchw_chw": "nc(h+y)(w+x),cyx->nchw",
    "depthwise_conv_2d_nhwc_hwcm": "n(h+y)(w+x)c,yxcm->nhwcm",
    "depthwise_conv_3d_ndhwc_dhwc": "n(d+z)(h+y)(w+x)c,zyxc->ndhwc",
    "depthwise_conv_3d_ncdhw_cdhw": "nc(d+z)(h+y)(w+x),czyx->ncdhw",
    "depthwise_conv_3d_ndhwc_dhwcm": "n(d+z)(h+y)(w+x)c,zyxcm->ndhwcm",
}
WITH_ZERO_POINTS = {
    "quantized_matmul": "matmul",
    "quantized_batch_matmul": "batch_matmul",
    **{f"conv_2d_{s}_q": f"conv_2d_{s}" for s in ["nhwc_hwcf", "nhwc_fhwc", "nchw_fchw"]},
    **{f"conv_2d_{s}_q": f"conv_2d_{s}" for s in ["ngchw_gfchw", "nhwgc_gfhwc"]},
    "conv_3d_ndhwc_dhwcf_q": "conv_3d_ndhwc_dhwcf",
    **{f"depthwise_conv_2d_nhwc_{s}_q": f"depthwise_conv_2d_nhwc_{s}" for s in ["hwc", "hwcm"]},
}
POOLS = {
    "nwc": ("n(w+x)c,x->nwc", "sum max min max_unsigned min_unsigned"),
    "ncw": ("nc(w+x),x->ncw", "sum max"),
    "nhwc": ("n(h+y)(w+x)c,yx->nhwc", "sum max min max_unsigned min_unsigned"),
    "nchw": ("nc(h+y)(w+x),yx->nchw", "sum max"),
    "ndhwc": ("n(d+z)(h+y)(w+x)c,zyx->ndhwc", "sum max min"),
}
COMBINERS = {
    "sum": ["addf", "addi"],
    "max": ["maximumf", "maxsi"],
    "min": ["minimumf", "minsi"],
    "max_unsigned": ["maxui"],
    "min_unsigned": ["minui"],
}
UNARY = {
    **{
        n: f"math.{n} %a : $T"
        for n in ["ceil", "erf", "exp", "floor", "log", "round", "rsqrt", "sqrt", "tanh"]
    },
    "abs": "math.absf %a : $T",
    "negf": "arith.negf %a : $T",
    "square": "arith.mulf %a, %a : $T",
    "reciprocal": "arith.constant 1.0 : $T; arith.divf %0, %a : $T",
}
BINARY = [
    *[(name, f"arith.{name}f", "f32") for name in ["add", "sub", "mul", "div"]],
    *[(name, f"arith.{name}i", "i16") for name in ["add", "sub", "mul"]],
    *[(name, f"arith.{name}imumf", "f64") for name in ["max", "min"]],
    *[(name, f"arith.{name}si", "i32") for name in ["max", "min", "div"]],
    ("div_unsigned", "arith.divui", "i32"),
    ("powf", "math.powf", "f32"),
    ("add", "arith.ori", "i1"),
    ("mul", "arith.andi", "i1"),
]
SELECT = "arith.select %a, %c, %b : $T"


def type_for(op):
    return "f32" if op.endswith("f") else "i16"


def quantized(name, plain):
    return Case(name, PRODUCTS[plain].replace("->", ",.,.->"), QUANTIZED, "i8 i8 i32")


# These have their named op's own layout.
NAMED = [
    *[Case(name, indexing, MAC) for name, indexing in PRODUCTS.items()],
    *[quantized(*pair) for pair in WITH_ZERO_POINTS.items()],
    *[
        Case(f"pooling_{layout}_{kind}", indexing, f"arith.{op} %a, %out : $T", type_for(op))
        for layout, (indexing, kinds) in POOLS.items()
        for kind in kinds.split()
        for op in COMBINERS[kind]
    ],
    *[Case(name, "ij->ij", body) for name, body in UNARY.items()],
    *[Case(name, "ij,ij->ij", f"{op} %b, %a : $T", types) for name, op, types in BINARY],
    Case("select", "ij,ij,ij->ij", SELECT, "i1 f32"),
    Case("fill", ".->ij", "%a"),
    Case("copy", "ij->ij", "%a"),
    Case("copy", "ij->ij", "arith.sitofp %a : i8 to $T", "i8 f32"),
    Case("copy", "->", "arith.truncf %a : f64 to $T", "f64 f32"),
    Case("matmul", "mk,kn->mn", "arith.andi %a, %b : i1; arith.ori %out, %0 : i1", "i1"),
    cast_mac("matmul", "mk,kn->mn", "extsi", "extsi", "i8 i16 i32"),
    cast_mac("matvec", "mk,k->m", "sitofp", "extf", "i8 f32 f64"),
    cast_mac("conv_1d_nwc_wcf", PRODUCTS["conv_1d_nwc_wcf"], "extsi", "extsi", "i8 i8 i32"),
]

RESPELLED = [
    *[
        Case(expected, indexing, body)
        for body in [MAC, COMMUTED]
        for expected, indexings in {
            "matmul": "km,kn->mn mk,nk->mn km,nk->mn mk,kn->nm kn,mk->mn k,kn->mn",
            "batch_matmul": "bkm,bkn->bmn bmk,bnk->bmn bmk,bkn->bnm",
            "batch_reduce_matmul": "bmk,bnk->nm",
            "matvec": "k,mk->m",
            "vecmat": "km,k->m",
            "conv_2d_nchw_fchw": "fcyx,nc(h+y)(w+x)->nfhw",
            # Blocked, VNNI, BFMMLA with a batch inside, a shared factor, rows of dots.
            "contract": "mkal,nklb->mnab mkv,knv->mn mkabl,nkcbl->mnabc bmk,kn->bmn mk,mk->m "
            "mbk,bkn->bmn 0mk,bkn->bmn",
        }.items()
        for indexing in indexings.split()
    ],
    cast_mac("matmul", "mk,nk->mn", "extui", "extui", "i8 i8 i32"),
    cast_mac("batch_matmul", "bmk,bkn->bmn", "uitofp", "uitofp", "i8 i8 f32"),
    cast_mac("contract", "mk,k->m", "extui", "extui", "i8 i8 i32"),
    cast_mac("contract", "mkv,knv->mn", "extsi", "trunci", "i8 i64 i32"),
    Case("matmul", "mk,kn->mn", MAC, sizes={"m": 1, "k": 1}),
    Case("matmul", "0k,kn->mn", MAC, sizes={"m": 1}),
    Case("matmul", "mk,mn,kn->mn", "arith.mulf %a, %c : $T; arith.addf %out, %0 : $T"),
    Case("conv_2d_nhwc_hwcf", PRODUCTS["conv_2d_nhwc_hwcf"], MAC, sizes=dict.fromkeys("nyx", 1)),
    *[
        Case(f"depthwise_conv_{name}", indexing, MAC, sizes={"c": 1, "f": 1})
        for name, indexing in {
            "1d_ncw_cw": "ngc(w+x),gfcx->ngfw",
            "2d_nchw_chw": PRODUCTS["conv_2d_ngchw_gfchw"],
            "3d_ncdhw_cdhw": "ngc(d+z)(h+y)(w+x),gfczyx->ngfdhw",
        }.items()
    ],
    Case(
        "pooling_nwc_max_unsigned",
        POOLS["nwc"][0],
        "arith.extui %a : i8 to $T; arith.maxui %out, %0 : $T",
        "i8 f32 i32",
    ),
    *[Case("elementwise", "ji->ij", body) for body in UNARY.values()],
    *[Case("elementwise", "ji,j->ij", f"{op} %b, %a : $T", types) for _, op, types in BINARY],
    *[Case("elementwise", "i,i->i", f"arith.{op} %a, %b : $T", "i8") for op in ["maxui", "minui"]],
    Case("elementwise", "i,ji,.->ij", SELECT, "i1 f32"),
    Case("elementwise", "ij,0j->ij", "arith.subf %a, %b : $T"),
    Case("sub", "ji,ji->ji", "arith.subf %b, %a : $T"),
    Case("sub", "0j,ij->ij", "arith.subf %a, %b : $T", sizes={"i": 1}),
    Case("sub", "ij,->ij", "arith.subf %b, %a : $T"),
    Case("div", "ij,.->ij", "arith.divf %a, %b : $T"),
    Case("max", "ij->ij", "arith.constant 0.5 : $T; arith.maximumf %a, %0 : $T"),
    Case("fill", "ij->ji", "arith.constant 7 : $T", "i16"),
    Case("copy", "ij->ij", "arith.extui %a : i8 to $T", "i8 i32"),
    Case("copy", "ij,ij->ij", "%b"),
    *[
        Case("copy", "i->i", f"arith.{cast} %a : {types.split()[0]} to $T", types)
        for cast, types in [
            ("extsi", "i1 i8"),
            ("extui", "i1 i8"),
            ("sitofp", "i1 f32"),
            ("uitofp", "i1 f32"),
            ("trunci", "i8 i1"),
        ]
    ],
    Case("max", "i,i->i", "arith.maxsi %a, %b : $T", "i1"),
    Case("mul", "i,i->i", "arith.muli %a, %b : $T", "i1"),
    *[Case("transpose", f"{order}->ijk", "%a") for order in ["jki", "kij", "ikj"]],
    Case("transpose", "ij->ji", "%a"),
    *[Case("broadcast", f"{kept}->ijk", "%a") for kept in ["", "j", "ik", "0j0"]],
    *[
        Case("reduce", f"ijk->{kept}", "arith.addf %a, %out : $T")
        for kept in ["", "ik", "j", "i0k"]
    ],
    Case("reduce", "ij->i", "arith.maxnumf %out, %a : $T"),
    Case("reduce", "ij->j", "arith.subf %a, %out : $T"),
    Case("reduce", "ij->i", "arith.extui %a : i8 to $T; arith.xori %out, %0 : $T", "i8 i32"),
]


def miss(indexing, body, types="f32", **rest):
    return Case("generic", indexing, body, types, **rest)


NEGATED = "arith.mulf %a, %b : $T; arith.subf %out, %0 : $T"
NEAR_MISSES = [
    *[miss(indexing, NEGATED) for indexing in [*PRODUCTS.values(), "mkv,knv->mn"]],
    *[
        miss(quantized(*pair).indexing, QUANTIZED.replace("extsi %b", "extui %b"), "i8 i8 i32")
        for pair in WITH_ZERO_POINTS.items()
    ],
    *[
        miss(indexing, f"arith.{op} %out, %a : $T")
        for indexing, _ in POOLS.values()
        for op in ["mulf", "maxnumf", "minnumf"]
    ],
    *[
        miss(indexing, "arith.extui %a : i8 to $T; arith.maxsi %out, %0 : $T", "i8 i8 i32")
        for indexing, _ in POOLS.values()
    ],
    *[miss("ij->ij", body.replace("%a", "%out")) for body in UNARY.values()],
    *[miss("ij->ij", f"{op} %out, %a : $T", types) for _, op, types in BINARY],
    miss("mk,kn->mn", INTEGER_MAC, "i1"),
    miss("mk,kn->mn", "arith.andi %a, %b : $T; arith.ori %out, %0 : $T", "i8"),
    miss("mk,kn->mn", "arith.mulf %a, %b : $T"),
    miss("mk,kn->mn", "arith.mulf %a, %out : $T; arith.addf %out, %0 : $T"),
    miss("mk,kn,mn->mn", "arith.mulf %a, %b : $T; arith.addf %c, %0 : $T"),
    miss("mk,kn->mn", "math.fma %a, %b, %out : $T"),
    miss(
        "mk,kn->mn",
        "arith.muli %a, %b : i8; arith.extsi %0 : i8 to $T; arith.addi %out, %1 : $T",
        "i8 i8 i32",
    ),
    cast_mac("generic", "mk,kn->mn", "extsi", "extui", "i8 i8 i32"),
    cast_mac("generic", "mk,kn->mn", "sitofp", "uitofp", "i8 i8 f32"),
    cast_mac("generic", PRODUCTS["conv_1d_nwc_wcf"], "extui", "extui", "i8 i8 i32"),
    miss("mk,kn->mn", MAC, attributes='library_call = "gemm",'),
    miss("mk,kn->mn", MAC, parallel="k"),
    *[
        miss(indexing, MAC)
        for indexing in [
            "kk,kn->n",
            "mk,ln->mn",
            "m,n->mn",
            "mn,mn->mn",
            "m(k+1),kn->mn",
            "n(h+y)(w+x)c,xycf->nhwf",
            "n(h+y)(w+x)c,yxfc->nhwf",
            "n(w+x+1)c,xcf->nwf",
        ]
    ],
    miss("n(h+y)(w+x)c,yx->nhwc", "arith.addf %out, %b : $T"),
    miss("nc(h+y)(w+x),yx->nchw", "arith.minimumf %out, %a : $T"),
    miss("i,i->i", "arith.addi %a, %b : $T", "i1"),
    miss("i,i->i", "arith.subi %a, %b : $T", "i1"),
    miss("i,i->i", "arith.ori %a, %b : $T", "i8"),
    miss("i,i->i", "arith.maxnumf %a, %b : $T"),
    miss("i->i", "math.absi %a : $T", "i32"),
    miss("i->i", "math.roundeven %a : $T"),
    miss("i->i", "arith.bitcast %a : i32 to $T", "i32 f32"),
    miss("ij->ji", "arith.extf %a : f32 to $T", "f32 f64"),
    miss("i,i->i", "arith.select %a, %b, %out : $T", "i1 f32"),
    miss("ii->i", "%a"),
    miss("ii,i->i", "arith.addf %a, %b : $T"),
    miss("(i+1)->i", "%a"),
    miss("ji->ijk", "%a"),
    miss(".->ii", "%a"),
    miss("i->i", "linalg.index 0 : index; arith.index_cast %0 : index to $T", "i32"),
    miss("ijk->ki", "arith.addf %out, %a : $T"),
    miss(
        "ij->i",
        "linalg.index 0 : index; arith.index_cast %0 : index to $T; arith.addi %out, %1 : $T",
        "i32",
    ),
]
