"""Turns uprobe hits on a function's lines into the table that SystemTap's linetimes.stp prints.

usage: perf script --ns -F time,event | linetimes.py PROGRAM FUNCTION SOURCE
Events are named lineN, with N counted from the function's first line, and leave__return.
"""

import re
import sys
from collections import Counter, defaultdict
from pathlib import Path


def main(program: str, function: str, source: str) -> None:
    lines = Path(source).read_text().splitlines()
    first = next(i for i, text in enumerate(lines, 1) if f" {function}(" in text)
    leave = f'process("{program}").function("{function}@{source}:{first}").return'
    times: dict[str, list[int]] = defaultdict(list)
    edges: dict[str, Counter[str]] = defaultdict(Counter)
    previous, since, calls = leave, 0.0, 0
    for hit in sys.stdin:
        now = float(hit.split(":")[0])
        line = re.search(r":line(\d+)", hit)
        place = f"{function}@{source}:{first + int(line[1])}" if line else ""
        probe = f'process("{program}").statement("{place}")' if line else leave
        # One line may have several probes.
        if probe == previous:
            continue
        if previous != leave:
            times[previous].append(int((now - since) * 1e6))
            edges[previous][probe] += 1
        calls += probe == leave
        previous, since = probe, now
    print(f'process("{program}") {function} call count: {calls}\n')
    print(f"{'region':58} {'avg(us)':>10} {'max(us)':>10}")
    for probe, spans in sorted(times.items()):
        print(f"{probe:58} {sum(spans) // len(spans):10} {max(spans):10}")
    print("\n\ncontrol flow graph information\nfrom\n\tto\n=======================")
    for probe, targets in sorted(edges.items()):
        print(probe)
        for target, count in sorted(targets.items()):
            print(f"\t{target} {count}")


if __name__ == "__main__":
    main(*sys.argv[1:4])
