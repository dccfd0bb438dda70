#!/usr/bin/env python3
"""Draws one step of the induction, from the boards that `klarner solve --backend construct` prints.

Usage: scripts/slater_picture.py > results/slater/step.svg
Set KLARNER to the program if it is not on the PATH.
"""

import json
import os
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass

Queen = tuple[int, int]

M, R = 30, 8
N = 5 * M + R
INK, BLOCK, PATCH, PATCH_LINES, MARKED, MARKED_BLOCK = "#222", "#cfdcec", "#c2410c", "#fde8d7", "#047857", "#a7e8cb"


def board(n: int) -> list[Queen]:
    command = [os.environ.get("KLARNER", "klarner"), "solve", "reflecting", str(n), "--backend", "construct", "--json"]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode != 10:
        raise SystemExit(f"{' '.join(command)} found no board: {run.stderr}")
    return sorted((row, column) for row, column in json.loads(run.stdout)["solution"])


def text(x: float, y: float, words: str, anchor: str = "middle", size: int = 15) -> str:
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}" font-size="{size}" fill="{INK}">{words}</text>'


@dataclass
class Panel:
    """A square board with its top left corner at (x, y)."""

    x: float
    y: float
    cells: int
    unit: float

    def box(self, row: int, column: int, height: int, width: int, fill: str, stroke: str = "none") -> str:
        x, y = self.x + (column - 1) * self.unit, self.y + (row - 1) * self.unit
        size = f'width="{width * self.unit:g}" height="{height * self.unit:g}"'
        return f'<rect x="{x:g}" y="{y:g}" {size} fill="{fill}" stroke="{stroke}"/>'

    def queen(self, row: int, column: int, fill: str, radius: float) -> str:
        x, y = self.x + (column - 0.5) * self.unit, self.y + (row - 0.5) * self.unit
        return f'<circle cx="{x:g}" cy="{y:g}" r="{radius:g}" fill="{fill}"/>'

    def frame(self, title: str) -> Iterator[str]:
        yield self.box(1, 1, self.cells, self.cells, "none", INK)
        yield text(self.x + self.cells * self.unit / 2, self.y - 10, title)


def small_board(queens: list[Queen], marked: Queen) -> Iterator[str]:
    panel = Panel(20, 36, M, 9)
    for queen in queens:
        yield panel.box(*queen, 1, 1, MARKED_BLOCK if queen == marked else BLOCK)
        yield panel.queen(*queen, MARKED if queen == marked else INK, 2.8)
    yield from panel.frame(f"An open board, m = {M}")


def one_block(offsets: list[Queen]) -> Iterator[str]:
    panel = Panel(75, 380, 5, 32)
    for row in range(1, 6):
        yield from (panel.box(row, column, 1, 1, MARKED_BLOCK, "white") for column in range(1, 6))
        yield text(panel.x - 8, panel.y + row * panel.unit - 11, f"{row - 3}".replace("-", "−"), "end", 13)
        yield text(panel.x + (row - 0.5) * panel.unit, panel.y + 178, f"{row - 3}".replace("-", "−"), size=13)
    yield from (panel.queen(i + 3, j + 3, MARKED, 10) for i, j in offsets)
    yield from panel.frame("Each queen becomes this block")


def large_board(small: list[Queen], large: list[Queen], marked: Queen, margin: int) -> Iterator[str]:
    panel = Panel(330, 36, N, 4)
    yield panel.box(1, 1, N, N, PATCH_LINES)
    yield panel.box(3, margin + 1, 5 * M, 5 * M, "white")
    for row, column in small:
        yield panel.box(5 * row - 2, 5 * column - 4 + margin, 5, 5, MARKED_BLOCK if (row, column) == marked else BLOCK)
    for row, column in large:
        if 3 <= row <= 5 * M + 2:
            yield panel.queen(row, column, MARKED if (row + 2) // 5 == marked[0] else INK, 1.8)
        else:
            yield panel.queen(row, column, PATCH, 2.6)
    yield from panel.frame(f"The open board that it gives, n = 5m + {R} = {N}")


def main() -> None:
    small, large = board(M), board(N)
    marked = small[M // 2]
    block = large[5 * marked[0] - 3 : 5 * marked[0] + 2]
    centre = block[2]
    print('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 982 688" font-family="DejaVu Sans, sans-serif">')
    print('<rect width="982" height="688" fill="white"/>')
    print(*small_board(small, marked), sep="\n")
    print(*one_block([(row - centre[0], column - centre[1]) for row, column in block]), sep="\n")
    print(*large_board(small, large, marked, margin=centre[1] - 5 * marked[1] + 2), sep="\n")
    print(f'<rect x="20" y="612" width="22" height="22" fill="{PATCH_LINES}"/>')
    print(f'<circle cx="31" cy="623" r="4" fill="{PATCH}"/>')
    print(text(52, 628, f"The patch: {R} queens on the", "start"), text(52, 648, "rows and columns left over", "start"))
    print("</svg>")


if __name__ == "__main__":
    main()
