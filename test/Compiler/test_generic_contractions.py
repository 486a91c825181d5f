"""A contraction that is spelled as a generic is named, and so gets the register tile."""

import numpy as np

from support.generics import Case, Program, whole_numbers
from support.linalg_cases import COMMUTED, PRODUCTS
from support.stock import Stock
from support.tools import report, run
from support.values import assert_same_bits

INDEXINGS = [
    "km,nk->mn",
    "mk,kn->nm",
    "bmk,kn->bmn",
    "bkm,bnk->mn",
    "mkv,knv->mn",
    "mkal,nklb->mnab",
    PRODUCTS["conv_2d_nchw_fchw"],
    PRODUCTS["conv_2d_nhwgc_gfhwc"],
]


def test_generics_reach_the_tile_kernel():
    program = Program(np.random.default_rng(0))
    for indexing in INDEXINGS:
        program.add(Case("", indexing, COMMUTED))
    source, inputs = program.text(), program.inputs(whole_numbers)
    assert report(source)["lowered"]["StartContraction"] == len(INDEXINGS)
    actual = run(source, inputs, results=len(INDEXINGS))
    for result, expected in zip(actual, Stock(source)(*inputs), strict=True):
        assert_same_bits(result, expected)
