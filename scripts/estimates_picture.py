#!/usr/bin/env python3
"""Draws how the recorded counts and estimates approach their growth constants, and where reflecting queens stand.

Usage: scripts/estimates_picture.py results/estimates > results/estimates/picture.svg
Set KLARNER to the program if it is not on the PATH.
"""

import json
import math
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

INK, RULE = "#222", "#ddd"
COLOURS = {"reflecting": "#0072b2", "queens": "#d55e00", "shen": "#008a5e"}
LEFT, TOP, WIDTH, SIDE = 60, 40, 420, 350
MAP_LEFT = LEFT + WIDTH + 50
FIRST_N, LAST_N, LOW, HIGH = 8, 1200, 1.0, 2.6
# Each square of the heat map joins so many rows and columns, and its darkest shade is this many times the mean.
JOINED, DARKEST = 2, 2.0


def label(x: float, y: float, words: str, anchor: str = "middle", colour: str = INK) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" fill="{colour}">{words}</text>'


def across(n: float) -> float:
    return LEFT + WIDTH * math.log(n / FIRST_N) / math.log(LAST_N / FIRST_N)


def down(alpha: float) -> float:
    return TOP + SIDE * (HIGH - alpha) / (HIGH - LOW)


def agreement(folder: Path) -> Iterator[str]:
    command = [os.environ.get("KLARNER", "klarner"), "merge", str(folder / "ledger.csv"), "--json"]
    totals = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    yield label(LEFT + WIDTH / 2, TOP - 14, "ln n − (ln count)/n: ● counted, ○ estimated, and the line of α")
    yield label(LEFT + WIDTH / 2, TOP + SIDE + 38, "n")
    for n in [10, 30, 100, 300, 1000]:
        yield f'<path d="M{across(n):.1f} {TOP}v{SIDE}" stroke="{RULE}"/>' + label(across(n), TOP + SIDE + 18, str(n))
    for alpha in [1.0, 1.4, 1.8, 2.2, 2.6]:
        yield f'<path d="M{LEFT} {down(alpha):.1f}h{WIDTH}" stroke="{RULE}"/>'
        yield label(LEFT - 8, down(alpha) + 4, str(alpha), "end")
    for growth in map(json.loads, (folder / "growth.jsonl").read_text().splitlines()):
        problem, alpha = growth["problem"], growth["alpha"]
        colour = COLOURS[problem]
        yield f'<path d="M{LEFT} {down(alpha):.1f}h{WIDTH}" stroke="{colour}"/>'
        yield label(LEFT + WIDTH - 4, down(alpha) - 9, f"{problem}, α = {alpha:.6f}", "end", colour)
        counts = [(it, math.log(int(it["count"])), colour) for it in totals["answers"]]
        estimates = [(it, it["log10"] * math.log(10), "white") for it in totals["estimates"]]
        for point, ln_count, fill in counts + estimates:
            if point["problem"] == problem:
                x, y = across(point["n"]), down(math.log(point["n"]) - ln_count / point["n"])
                yield f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3" fill="{fill}" stroke="{colour}" stroke-width="1.3"/>'


def shade(density: float) -> str:
    depth = min(density / DARKEST, 1.0)
    return "#" + "".join(f"{round(255 + (dark - 255) * depth):02x}" for dark in (8, 48, 107))


def heat_map(folder: Path) -> Iterator[str]:
    cells = json.loads((folder / "cells-reflecting-100.json").read_text())
    rows, n = cells["rows"], len(cells["rows"])
    unit, mean = SIDE * JOINED // n, cells["samples"] / n * JOINED**2
    yield label(MAP_LEFT + SIDE / 2, TOP - 14, f"Queens on {cells['samples']:,} reflecting boards, mirror on top")
    yield '<g shape-rendering="crispEdges">'
    for i in range(n // JOINED):
        for j in range(n // JOINED):
            queens = sum(sum(row[j * JOINED : (j + 1) * JOINED]) for row in rows[i * JOINED : (i + 1) * JOINED])
            corner = f"{MAP_LEFT + j * unit} {TOP + i * unit}"
            yield f'<path d="M{corner}h{unit}v{unit}h-{unit}" fill="{shade(queens / mean)}"/>'
    yield f'</g><path d="M{MAP_LEFT} {TOP - 3}h{SIDE}" stroke="{INK}" stroke-width="4"/>'
    for place, density in enumerate([0.0, 0.5, 1.0, 1.5, DARKEST]):
        x, y = MAP_LEFT + 50 * place, TOP + SIDE + 16
        yield f'<rect x="{x}" y="{y}" width="14" height="14" fill="{shade(density)}" stroke="{RULE}"/>'
        yield label(x + 18, y + 12, f"{density:g}{'+' if density == DARKEST else ''}", "start")
    yield label(MAP_LEFT + SIDE, TOP + SIDE + 28, "times the mean", "end")


def main() -> None:
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    folder, size = Path(sys.argv[1]), f"{MAP_LEFT + SIDE + 20} {TOP + SIDE + 50}"
    print(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {size}" font-family="sans-serif" font-size="13">')
    print('<rect width="100%" height="100%" fill="white"/>', *agreement(folder), *heat_map(folder), "</svg>", sep="\n")


if __name__ == "__main__":
    main()
