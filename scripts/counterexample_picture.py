#!/usr/bin/env python3
"""Draws the steps of the construction on small examples, and beside them the listed queens of a certificate.

Usage: scripts/counterexample_picture.py data/counterexample.txt > results/counterexample/construction.svg
"""

import sys
from collections.abc import Iterator
from itertools import combinations, product

from check_counterexample import read

Square = dict[tuple[int, int], int]

INK, GRID, EMPTY = "#222", "#bbb", "#2563eb"
BORDER, PROLONGED, SWITCHED = "#eee", "#bfdbfe", "#fdba74"
SIDE, TOP = 216, 40
# The small Latin square has this order, and its border is layer 0.
ORDER = 7


def label(x: float, y: float, words: object, size: int = 12) -> str:
    return f'<text x="{x:g}" y="{y:g}" text-anchor="middle" font-size="{size}" fill="{INK}">{words}</text>'


def box(x: float, y: float, side: float, fill: str) -> str:
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{side:.1f}" height="{side:.1f}" fill="{fill}" stroke="{GRID}"/>'


def dot(x: float, y: float, radius: float, fill: str) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" fill="{fill}"/>'


def captions(left: int, title: str, *lines: str) -> Iterator[str]:
    yield label(left + SIDE / 2, TOP - 14, title, 15)
    yield from (label(left + SIDE / 2, TOP + SIDE + 20 + 16 * at, line) for at, line in enumerate(lines))


def wrapped_diagonal(left: int) -> Iterator[str]:
    """A slice of a block of order 11, with a border on its left."""
    p, start = 11, 6
    step = SIDE / (p + 1)

    def centre(u: int, w: int) -> tuple[float, float]:
        return left + step * (u + 1.5), TOP + step * (p - 0.5 - w) + step / 2

    for u, w in product(range(-1, p), range(p)):
        x, y = centre(u, w)
        yield box(x - step / 2, y - step / 2, step, BORDER if u < 0 else "white")
    turn = p - start
    for ends, colour in [(((-1, start - 1), (turn - 1, p - 1)), EMPTY), (((turn, 0), (p - 1, start - 1)), INK)]:
        (x1, y1), (x2, y2) = (centre(*end) for end in ends)
        yield f'<line x1="{x1:g}" y1="{y1:g}" x2="{x2:g}" y2="{y2:g}" stroke="{colour}" stroke-width="2"/>'
    yield from (dot(*centre(u, (2 * u + 9) % p), 5, INK) for u in range(p))
    yield dot(*centre(-1, start - 1), 6, EMPTY)
    yield from captions(left, "A slice of a block", "A wrapped diagonal has one queen,", "so its other part is empty")


def prolonged() -> Square:
    square = {(x + 1, y + 1): (x + y) % ORDER + 1 for x, y in product(range(ORDER), repeat=2)}
    for x in range(1, ORDER + 1):
        y = 3 * x % ORDER + 1
        square[x, 0] = square[0, y] = square[x, y]
        square[x, y] = 0
    return {**square, (0, 0): 0}


def switched(square: Square) -> Square:
    """Swaps the first two heights of the top border that some inner row holds the other way round."""
    for x, (y, other) in product(range(ORDER // 2, ORDER + 1), combinations(range(1, ORDER + 1), 2)):
        if (square[0, y], square[0, other]) == (square[x, other], square[x, y]):
            return {**square, **{(row, a): square[row, b] for row in (0, x) for a, b in [(y, other), (other, y)]}}
    raise ValueError("the square has no such switch")


def table(left: int, square: Square, marked: set[tuple[int, int]], colour: str) -> Iterator[str]:
    step = SIDE / (ORDER + 1)
    for (x, y), height in square.items():
        yield box(left + step * y, TOP + step * x, step, colour if (x, y) in marked else "white" if x * y else BORDER)
        yield label(left + step * (y + 0.5), TOP + step * (x + 0.5) + 5, height, 14)


def listed_queens(left: int, path: str) -> Iterator[str]:
    entries = read(path)
    (n,), (p,), (m,), (offset,) = (entries[name][()] for name in ("order", "fibre", "base", "offset"))
    core = range(offset, offset + p * m)
    yield box(left, TOP, SIDE, "white")
    for (x, y), (z,) in entries["queen"].items():
        if x in core and y in core:
            yield dot(left + SIDE * y / n, TOP + SIDE * x / n, 0.8, "#ea580c" if z in core else EMPTY)
    yield from captions(
        left, f"Order {n:,}, from above", "Blue: the queens of the face z = 0", "Orange: those of switches"
    )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    before = prolonged()
    after = switched(before)
    print(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 980 305" font-family="sans-serif">',
        '<rect width="980" height="305" fill="white"/>',
        *wrapped_diagonal(16),
        *table(260, before, {cell for cell, height in before.items() if height == 0 and any(cell)}, PROLONGED),
        *captions(260, "A prolongation", "Each marked height became 0, and", "went to the top and to the left"),
        *table(504, after, {cell for cell in after if after[cell] != before[cell]}, SWITCHED),
        *captions(504, "A switch", "Two queens of the face x = 0 move,", "and the other faces stay the same"),
        *listed_queens(748, sys.argv[1]),
        "</svg>",
        sep="\n",
    )
