"""Run the benchmarks and print Markdown tables. The exit status is 1 if a target is missed."""

import argparse
import os
import platform
import sys

from threadpoolctl import threadpool_limits

from benchmarks import command, fmri, random_graphs, safety, scale
from benchmarks.common import MISSED

PARTS = {
    "order": random_graphs.beside_flop,
    "ges": random_graphs.beside_xges,
    "images": fmri.published_table,
    "fmri": fmri.default_for_bold,
    "replication": fmri.replication,
    "fmri-speed": fmri.speed,
    "safety": safety.false_arrows,
    "hard": scale.hard_cases,
    "large": scale.large_study,
    "command": command.real_scans,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--seed", type=int, default=1_000_000, help="the first seed of simulated data")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts).difference(PARTS):
        parser.error(f"there is no part {min(unknown)}")
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores, first seed {arguments.seed}")
    with threadpool_limits(1):
        for part in arguments.parts or PARTS:
            PARTS[part](arguments.seed)
    print(f"\n{len(MISSED)} targets missed." if MISSED else "\nEvery target that was measured is met.")
    return bool(MISSED)


sys.exit(main())
