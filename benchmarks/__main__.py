"""Run benchmark areas, and print a Markdown table for each."""

import argparse
import pkgutil
from importlib import import_module
from pathlib import Path

from .harness import Timing

AREAS = [
    module.name
    for module in pkgutil.iter_modules([str(Path(__file__).parent)])
    if module.name not in ("__main__", "harness") and not module.ispkg
]


def table_row(timing: Timing) -> str:
    peers = "; ".join(
        f"{timing.seconds / seconds:.2f} units of {seconds:.3g} s"
        if peer == "one unit"
        else f"{peer} {seconds:.3g} s ({seconds / timing.seconds:,.1f}x)"
        for peer, seconds in timing.peers.items()
    )
    return f"| {timing.job} | {timing.seconds:.3g} | {peers} | {timing.note} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("areas", nargs="*", help=f"any of {', '.join(AREAS)}; all by default")
    areas = parser.parse_args().areas or AREAS
    if unknown := set(areas) - set(AREAS):
        parser.error(f"unknown area: {', '.join(sorted(unknown))}")
    for area in areas:
        print(f"\n## {area}\n\n| Job | Seconds | Peers (their time over ours) | Note |")
        print("| --- | --- | --- | --- |")
        for timing in import_module(f"benchmarks.{area}").run():
            print(table_row(timing), flush=True)


if __name__ == "__main__":
    main()
