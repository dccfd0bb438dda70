#!/usr/bin/env python3
"""Checks from the definition that a certificate puts n^2 non-attacking queens in a cube with gcd(n, 210) > 1.

Usage: scripts/check_counterexample.py data/counterexample.txt      (or a packed FILE.xz)
"""

import lzma
import sys
from array import array
from itertools import product
from math import gcd

Entries = dict[str, dict[tuple[int, ...], tuple[int, ...]]]
HEADER = ("order", "fibre", "base", "offset", "plane", "default")


def need(condition: bool, fault: str) -> None:
    if not condition:
        raise ValueError(fault)


def read(path: str) -> Entries:
    """The numbers of each line, by its name. Those of a block or a queen start with a key of two numbers."""
    with (lzma.open if path.endswith(".xz") else open)(path, "rt", encoding="utf-8-sig") as file:
        lines = [words for line in file if (words := line.split("#")[0].replace(":", " ").split())]
    need(lines[:1] == [["bordered-cube", "version", "1"]], "it must start with 'bordered-cube version: 1'")
    entries: Entries = {name: {} for name in (*HEADER, "block", "queen")}
    for name, *words in lines[1:]:
        numbers, keys = tuple(map(int, words)), 0 if name in HEADER else 2
        need(name in entries and numbers[:keys] not in entries[name], f"unknown or repeated: {name} {numbers}")
        entries[name][numbers[:keys]] = numbers[keys:]
    need(all(entries[name] for name in HEADER), f"it needs a line for each of {HEADER}")
    return entries


def expand(entries: Entries) -> tuple[int, "array[int]"]:
    """The order n, and the height of the queen of column (x, y) at index n * x + y."""
    (n,), (p,), (m,), (o,), (a0, b0, c0), default = (entries[name][()] for name in HEADER)
    need(min(p, m, o + 1) > 0 and o + p * m <= n <= 2**15, "the header is out of range")
    heights = array("i", [-1]) * (n * n)
    for x0, y0 in product(range(m), repeat=2):
        (a, b, c), z0 = entries["block"].get((x0, y0), default), (a0 * x0 + b0 * y0 + c0) % m
        for u, v in product(range(p), repeat=2):
            heights[n * (o + x0 + m * u) + o + y0 + m * v] = o + z0 + m * ((a * u + b * v + c) % p)
    for (x, y), (z,) in entries["queen"].items():
        need(0 <= min(x, y, z) <= max(x, y, z) < n, f"queen {x} {y} {z} is outside the cube")
        heights[n * x + y] = z
    if -1 in heights:
        raise ValueError(f"column {divmod(heights.index(-1), n)} is empty")
    return n, heights


def check(n: int, heights: "array[int]") -> None:
    """A column has one queen. Any other move follows a row, column or diagonal, and climbs by dz at each step."""
    need(gcd(n, 210) > 1, "gcd(n, 210) = 1, so it is no counterexample")
    for (dx, dy), i in product([(0, 1), (1, 0), (1, 1), (1, -1)], range(n)):
        for x, y in {(0, i), (i, 0), (i, n - 1)}:
            if 0 <= x - dx < n and 0 <= y - dy < n:
                continue
            steps = min(n - dx * x, y + 1 if dy < 0 else n - dy * y)
            start, stride = n * x + y, n * dx + dy
            line = heights[start : start + steps * stride : stride]
            for dz in (-1, 0, 1):
                levels = [z - t * dz for t, z in enumerate(line)]
                if len(set(levels)) < steps:
                    level = next(level for level in levels if levels.count(level) > 1)
                    pair = [(x + t * dx, y + t * dy, line[t]) for t in range(steps) if levels[t] == level]
                    raise ValueError(f"queens {pair[0]} and {pair[1]} attack each other")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        order, table = expand(read(sys.argv[1]))
        check(order, table)
    except (OSError, EOFError, ValueError, lzma.LZMAError) as error:
        sys.exit(f"error: {error}")
    print(f"valid: n^2 queens fit in the cube of order {order}, though gcd(n, 210) = {gcd(order, 210)}")
