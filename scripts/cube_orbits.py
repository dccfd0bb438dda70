#!/usr/bin/env python3
"""Sorts all cubes of one order into orbits under the 48 symmetries, and says which are linear and which toroidal.

    klarner list latin3d 13 | scripts/cube_orbits.py

It fails if the list repeats a cube, holds a non-solution, lacks an image of a cube, or lacks a linear solution.
"""

import sys
from collections.abc import Iterable
from itertools import permutations, product

Cell = tuple[int, ...]
Cube = tuple[Cell, ...]

DIRECTIONS: list[Cell] = [step for step in product((-1, 0, 1), repeat=3) if step > (0, 0, 0)]


def read_cubes(lines: Iterable[str]) -> list[Cube]:
    """The cubes in the output of `klarner list`, with coordinates from 0."""
    cubes: list[list[Cell]] = []
    for number, line in enumerate(lines, 1):
        words = line.split()
        if line.startswith("# solution"):
            cubes.append([])
        elif cubes and len(words) == 3 and all(word.isdecimal() for word in words):
            cubes[-1].append(tuple(int(word) - 1 for word in words))
        elif words:
            sys.exit(f"line {number} is not from `klarner list latin3d`")
    return [tuple(sorted(cube)) for cube in cubes]


def is_solution(n: int, cube: Cube, wraps: bool) -> bool:
    """Two cells share a line when their cross products with its direction are equal."""
    for a, b, c in DIRECTIONS:
        lines = [(y * c - z * b, z * a - x * c, x * b - y * a) for x, y, z in cube]
        if len({(u % n, v % n, w % n) if wraps else (u, v, w) for u, v, w in lines}) != n * n:
            return False
    return len(cube) == n * n and all(0 <= place < n for cell in cube for place in cell)


def images(n: int, cube: Cube) -> set[Cube]:
    return {
        tuple(sorted(tuple(n - 1 - cell[axis] if flips[axis] else cell[axis] for axis in axes) for cell in cube))
        for axes in permutations(range(3))
        for flips in product((False, True), repeat=3)
    }


def linear_solutions(n: int) -> dict[Cube, Cell]:
    """The solutions z = ax + by + c mod n, each with its coefficients."""
    cubes = {
        tuple((x, y, (a * x + b * y + c) % n) for x, y in product(range(n), repeat=2)): (a, b, c)
        for a, b, c in product(range(n), repeat=3)
    }
    return {cube: coefficients for cube, coefficients in cubes.items() if is_solution(n, cube, wraps=False)}


def main() -> None:
    listed = read_cubes(sys.stdin)
    if not listed or not all(listed):
        sys.exit("the input has no cubes, or an empty one")
    n, cubes = round(len(listed[0]) ** 0.5), set(listed)
    if len(cubes) != len(listed) or not all(is_solution(n, cube, wraps=False) for cube in cubes):
        sys.exit("the list repeats a cube, or holds one that is not a solution")
    linear = linear_solutions(n)
    if missing := linear.keys() - cubes:
        sys.exit(f"the list lacks {len(missing)} of the {len(linear)} linear solutions")
    print("n,orbit,cubes,linear,toroidal,a,b,c")
    number = 0
    while cubes:
        least = min(cubes)
        orbit = images(n, least)
        if not orbit <= cubes:
            sys.exit("the list lacks an image of one of its cubes")
        cubes -= orbit
        number += 1
        kinds = ["yes" if holds else "no" for holds in (least in linear, is_solution(n, least, wraps=True))]
        print(n, number, len(orbit), *kinds, *linear.get(least, ("", "", "")), sep=",")


if __name__ == "__main__":
    main()
