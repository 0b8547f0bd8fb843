"""What the benchmarks share: where the data are, and timing a command in a process of its own."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
GENOMES = ROOT / "benchmarks" / "genomes"
GENEFATE = Path(sys.executable).with_name("genefate")


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_mb: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s ({self.cpu_seconds:.1f} s of CPU), {self.peak_mb:.0f} MB"


def measure(*command: object, cache: Path | None = None) -> Cost:
    """Run a command, with an empty cache unless one is given. Memory is its largest process's."""
    with tempfile.TemporaryDirectory() as empty:
        environment = os.environ | {"GENEFATE_CACHE": str(cache or empty)}
        started = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), env=environment, stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
    if status:
        raise SystemExit(f"{' '.join(map(str, command))} failed")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
