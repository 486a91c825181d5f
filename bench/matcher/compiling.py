"""What five rules add to a user's build: one whole pass, with no precompiled header."""

import statistics
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from matcher import tools

STOCK = "DRR through `mlir-tblgen`"
# Without this, the headers define all that the static libraries would.
LIBRARY = "-DUPRAISE_MATCH_LIBRARY"


@dataclass(frozen=True)
class Unit:
    name: str
    source: str
    target: float | None = None
    """The most that it may take, over the time of the stock one."""
    is_header_only: bool = False


def _pass(includes: str, run: str) -> str:
    return f"""#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Pass/Pass.h"
{includes}
namespace {{
struct Five : mlir::PassWrapper<Five, mlir::OperationPass<>> {{
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Five)
  void runOnOperation() override {{
    {run}
      signalPassFailure();
  }}
}};
}}
std::unique_ptr<mlir::Pass> createFive() {{ return std::make_unique<Five>(); }}
"""


def _greedy(includes: str, populate: str) -> str:
    return _pass(
        f'#include "mlir/Transforms/GreedyPatternRewriteDriver.h"\n{includes}',
        f"""mlir::RewritePatternSet patterns(&getContext());
    {populate}(patterns);
    if (mlir::failed(mlir::applyPatternsGreedily(getOperation(), std::move(patterns))))""",
    )


def _drr(engine: str) -> str:
    return _greedy(f'namespace {{\n#include "{engine}.inc"\n}}', "populateWithGenerated")


def _populating(view: str) -> str:
    return _greedy(
        '#include "upraise/Match/Patterns.h"\n#include "FiveRules.h.inc"',
        f"upraise::populatePatterns<upraise::FiveRules, upraise::{view}>",
    )


def _applying(view: str) -> str:
    apply = f"upraise::applyRules<upraise::FiveRules, upraise::{view}>"
    return _pass(
        '#include "upraise/Match/Driver.h"\n#include "FiveRules.h.inc"',
        f"if (mlir::failed({apply}(getOperation())))",
    )


UNITS = [
    Unit(STOCK, _drr("drr")),
    Unit("DRR through `upraise-tblgen`", _drr("drr-dag"), 1.3),
    Unit("SSA view, `populatePatterns`", _populating("SsaView"), 1.3),
    Unit("SSA view, `applyRules`", _applying("SsaView"), 1.3),
    Unit("element view, `populatePatterns`", _populating("ElementView"), 2),
    Unit("element view, `applyRules`", _applying("ElementView"), 2),
    Unit("element view, `applyRules`, headers only", _applying("ElementView"), is_header_only=True),
]


def commands(directory: Path) -> dict[Unit, list[object]]:
    """Writes each unit's files, and gives the command that compiles it."""
    directory.mkdir(parents=True, exist_ok=True)
    tools.generate_rules(tools.INPUTS / "Five.td", directory)
    for engine, generator in tools.DRR_GENERATORS.items():
        tools.generate_drr(generator, tools.INPUTS / "FiveDrr.td", directory / f"{engine}.inc")
    made = {}
    for number, unit in enumerate(UNITS):
        (source := directory / f"{number}.cpp").write_text(unit.source)
        words = [w for w in tools.compile_command() if not (unit.is_header_only and w == LIBRARY)]
        made[unit] = [*words, "-c", source, "-o", source.with_suffix(".o")]
    return made


def seconds(directory: Path, rounds: int, with_header_only: bool) -> dict[str, float]:
    """The median processor time of each unit. They take turns, and the slowest has only one."""
    times = defaultdict(list)
    each = commands(directory)
    for turn in range(rounds):
        print(f"compile: round {turn + 1} of {rounds}", file=sys.stderr)
        for unit, command in each.items():
            if not unit.is_header_only or (with_header_only and turn == 0):
                times[unit.name].append(tools.run(command).seconds)
    return {name: statistics.median(own) for name, own in times.items()}
