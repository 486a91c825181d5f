"""The decoding benchmark judges its figures rightly. Nothing here depends on a time."""

import math
from dataclasses import replace

import numpy as np
import pytest

from decode import report, targets
from decode.engine import Engine
from decode.result import Result, Timing
from decode.rows import CACHE, CELLS, LATE

TIMINGS = [
    Timing(cell, threads, {"upraise": 1.0, "flash": 3.0, "plain": 2.0})
    for cell in CELLS
    for threads in (1, 2)
]
GOOD = Result("int8", TIMINGS, error=1e-6, late_error=1e-5, peer_distance=0.01, compile_s=10, open_s=0.1, memory_mb=110, needed_mb=100, prepared_mb=80, cache_size_ratio=1.0)  # fmt: skip


def with_speed_up(cell, threads, speed_up):
    timing = Timing(cell, threads, {"upraise": 1.0, "flash": speed_up, "plain": 9.0})
    others = [each for each in TIMINGS if (each.cell, each.threads) != (cell, threads)]
    return replace(GOOD, timings=[timing, *others])


def test_the_speed_up_is_over_the_faster_attention():
    text = report.tables([GOOD])
    assert "| Next token | 1.00 | 3.00 | 2.00 | 2.00x (holds: at least 1.20x) |" in text
    assert text.endswith("All these targets hold.\n")


@pytest.mark.parametrize(
    "result",
    [
        with_speed_up("late", 1, 1.49),
        with_speed_up("prompt", 2, 0.99),
        replace(GOOD, error=math.nan),
        replace(GOOD, late_error=2e-4),
        replace(GOOD, row="bf16", error=1.3, late_error=1.0),
        replace(GOOD, compile_s=21),
        replace(GOOD, open_s=0.2),
        replace(GOOD, memory_mb=121),
        replace(GOOD, cache_size_ratio=1.2),
    ],
)
def test_a_miss_is_marked_and_counted(result):
    text = report.tables([result])
    assert text.count("MISSED") == 1
    assert text.endswith("1 target(s) missed.\n")


def test_a_cell_without_a_target_cannot_miss():
    assert targets.missed(replace(with_speed_up("late", 1, 0.5), row="f32")) == 0


def test_the_plot_is_drawn(tmp_path):
    report.plot([GOOD, replace(GOOD, row="f32")], tmp_path / "decode.png")
    assert (tmp_path / "decode.png").read_bytes().startswith(b"\x89PNG")


def test_late_tokens_stay_late_and_inside_the_cache():
    class Counter(Engine):
        def use_threads(self, threads):
            pass

        def _clear(self):
            self.length = 0

        def _append(self, ids):
            self.length += len(ids)
            assert len(ids) and LATE <= self.length <= CACHE
            return np.zeros(1, np.float32)

    engine = Counter(vocabulary=10)
    for _ in range(100):
        engine.late_turn()
