"""A user's own DRR file, compiled through both generators."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from matcher import sweeps, tools
from matcher.tools import Built, Figures


@dataclass(frozen=True)
class Project:
    rules: Path
    includes: list[Path]
    prelude: Path | None

    def generated(self, *flags: str) -> str:
        command = [tools.BUILD / "bin/upraise-tblgen", self.rules, *flags]
        words = [*map(str, command), *(f"-I{directory}" for directory in self.includes)]
        done = subprocess.run(words, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise tools.BenchError(f"cannot compile {self.rules}:\n{done.stderr}")
        return done.stdout

    def engines(self) -> list[str]:
        """There are none if it has no DRR. If it has rules too, mlir-tblgen is no peer."""
        kinds = re.findall(r"^(rules|DRR patterns):", self.generated("--emit=stats"), re.MULTILINE)
        if "DRR patterns" not in kinds:
            return []
        return ["drr-dag"] if "rules" in kinds else list(tools.DRR_GENERATORS)

    def build(self, engine: str, directory: Path) -> Built:
        directory.mkdir(parents=True, exist_ok=True)
        code = directory / f"{engine}.inc"
        includes = [self.rules.parent, *self.includes, tools.SOURCE / "include"]
        generator = tools.generate_drr(
            tools.DRR_GENERATORS[engine], self.rules, code, includes=includes
        )
        # A rule set names the headers of its ops.
        lines = re.findall(r"^#include .*", self.generated(), re.MULTILINE)
        if self.prelude:
            lines.append(f'#include "{self.prelude.resolve()}"')
        if engine == "drr-dag":
            lines += ["#define GET_UPRAISE_RULES", f'#include "{code.name}"']
        lines += [
            "using namespace mlir;",
            f'namespace {{\n#include "{code.name}"\n}}',
            'extern "C" void populate(RewritePatternSet &set) { populateWithGenerated(set); }\n',
        ]
        (source := code.with_suffix(".cpp")).write_text("\n".join(lines))
        try:
            return tools.library(source, source, generator, includes=includes)
        except tools.BenchError as error:
            hint = "--prelude names a file with the C++ that the patterns need"
            raise tools.BenchError(f"the code for {self.rules} does not compile; {hint}") from error


def measure(
    built: dict[str, Built], file: Path, settings: sweeps.Settings
) -> tuple[dict[str, Figures], dict[str, Figures]]:
    """The figures of each engine on `file`, and those of each pattern, the dearest first."""
    flags = [f"--drr={engine}={path}" for engine, (path, _) in built.items()]
    flags += settings.loads
    times = tools.time_cases(file, [*flags, "--benchmark_filter=-^rule/"], *settings.rounds)
    engines = {
        engine: cost
        | {
            "greedy_ms": times[f"greedy/{engine}"]["ns"] / 1e6,
            "matches": times[f"greedy/{engine}"]["matches"],
            "ns_per_op": times[f"sweep/{engine}"]["ns"] / times[f"sweep/{engine}"]["ops"],
        }
        for engine, (_, cost) in built.items()
    }
    alone = tools.time_cases(file, [*flags, "--benchmark_filter=^rule/"], 3, 0.002)
    return engines, sweeps.dearest_first(alone)
