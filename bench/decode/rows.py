"""What is compared, at which lengths, and the targets."""

from dataclasses import dataclass

PROMPT = 128
LATE = 2048
CACHE = 2304
SMALL_CACHE, LARGE_CACHE = 256, 32768
GROUP = 32

CELLS = {
    "token": "Next token",
    "late": f"Token at {LATE:,}",
    "prompt": f"Prompt of {PROMPT}",
}

THREADED_SPEED_UP = 1.0
COMPILE_SECONDS = 20
OPEN_SECONDS = 0.2
MEMORY_RATIO = 1.2
CACHE_SIZE_RATIO = 1.1


@dataclass(frozen=True)
class Row:
    peer_format: str
    speed_ups: dict[str, float]
    """The targets on one thread, by cell."""
    activations: str = "f32"
    weight_bits: int | None = None
    """Of integer weights."""

    def target(self, cell: str, threads: int) -> float | None:
        return self.speed_ups.get(cell) if threads == 1 else THREADED_SPEED_UP


ROWS = {
    "f32": Row("F32", {"token": 1.1, "prompt": 1.4}),
    "bf16": Row("BF16", {"token": 1.1, "prompt": 1.5}, activations="bf16"),
    "int8": Row("Q8_0", {"token": 1.2, "late": 1.5, "prompt": 1.6}, weight_bits=8),
    "int4": Row("Q4_0", {"token": 1.1, "prompt": 1.0}, weight_bits=4),
    "int4-a8": Row("Q4_0", {"token": 1.3, "prompt": 2.0}, activations="int8", weight_bits=4),
}
# Its token is the shortest, so a cost that grows with the cache shows most in it.
CACHE_SIZE_ROW = "int4-a8"
