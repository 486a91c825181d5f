"""What a run finds for one row."""

from dataclasses import dataclass

OURS = "upraise"
FLASH_ATTENTION = {"flash": True, "plain": False}


@dataclass(frozen=True)
class Timing:
    cell: str
    threads: int
    milliseconds: dict[str, float]
    """The median of ours, and of llama.cpp with each attention."""

    @property
    def speed_up(self) -> float:
        return min(self.milliseconds[each] for each in FLASH_ATTENTION) / self.milliseconds[OURS]


@dataclass(frozen=True)
class Result:
    row: str
    timings: list[Timing]
    error: float
    late_error: float
    peer_distance: float
    compile_s: float
    open_s: float
    memory_mb: float
    needed_mb: float
    """For the model's weights and the filled cache."""
    prepared_mb: float
    cache_size_ratio: float | None
    """A token's time with the large cache over that with the small one."""
