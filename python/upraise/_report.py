from dataclasses import dataclass


@dataclass(frozen=True)
class Report:
    """What the compiler did with a model."""

    raised: dict[str, int]
    """How often each raising rule fired."""
    named_ops: dict[str, int]
    """How often each `up` op occurs after raising."""
    lowered: dict[str, int]
    """How often each rule that groups ops or chooses a kernel fired."""
    calls: int
    """Kernel calls in one run."""
    kernels: int
    """Distinct kernels in the library."""
    arena_bytes: int
    """Memory for the intermediate tensors of one run."""
