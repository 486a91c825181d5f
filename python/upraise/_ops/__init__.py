"""How each ATen op lowers. An op with no entry here takes PyTorch's own decomposition."""

from upraise._ops import (
    attention,
    bins,
    contractions,
    creation,
    factorizations,
    fourier,
    indexing,
    layers,
    norms,
    ordering,
    pointwise,
    pooling,
    quantized,
    recurrent,
    reductions,
    resizing,
    sampling,
    scans,
    segments,
    special,
    spectra,
    views,
)

__all__ = [
    "attention", "bins", "contractions", "creation", "factorizations", "fourier",
    "indexing", "layers", "norms", "ordering", "pointwise", "pooling", "quantized", "recurrent",
    "reductions", "resizing", "sampling", "scans", "segments", "special", "spectra", "views",
]  # fmt: skip
