#!/usr/bin/env python3
"""Counts random subproblems of Shen's pairing on `halves`, and again on `bitboard`, which shares no search with it.

A subproblem says which odd numbers pair with each other, so `bitboard` is given all other pairs as blocked.

Usage: scripts/check_shen.py N SAMPLES
KLARNER names the binary.
"""

import itertools
import os
import random
import subprocess
import sys


def count(n: int, backend: str, *options: str, blocked: str = "") -> int:
    command = [os.environ.get("KLARNER", "klarner"), "count", "shen", str(n), "--backend", backend, *options]
    return int(subprocess.run(command, input=blocked, capture_output=True, text=True, check=True).stdout)


def blocked_pairs(n: int, subproblem: int) -> str:
    unmixed = 2 * subproblem + subproblem.bit_count() % 2

    def breaks(own: int, other: int) -> bool:
        return own % 2 == 1 and unmixed >> own // 2 & 1 != other % 2

    pairs = itertools.combinations(range(1, 2 * n + 1), 2)
    return "".join(f"{a} {b}\n" for a, b in pairs if breaks(a, b) or breaks(b, a))


def main(n: int, samples: int) -> None:
    subproblems = 2 ** (n - 1)
    print("part,halves,bitboard")
    for part in random.Random(0).sample(range(subproblems), samples):
        by_halves = count(n, "halves", "--part", f"{part}/{subproblems}")
        by_bitboard = count(n, "bitboard", "--blocked", "-", blocked=blocked_pairs(n, part))
        print(f"{part}/{subproblems},{by_halves},{by_bitboard}", flush=True)
        if by_halves != by_bitboard:
            sys.exit("they differ")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(int(sys.argv[1]), int(sys.argv[2]))
