#!/usr/bin/env python3
"""The stand-alone checkers accept the project's certificates, and reject each kind of damage."""

import re
import subprocess
import tempfile
import unittest
from array import array
from itertools import combinations, product
from pathlib import Path

from check_counterexample import check

ROOT = Path(__file__).resolve().parent.parent


def run(script: str, text: str) -> str:
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(text.encode())
        done = subprocess.run([ROOT / "scripts" / script, file.name], capture_output=True, text=True, check=False)
    return done.stdout if done.returncode == 0 else done.stderr


class Checkers(unittest.TestCase):
    def test_the_cube_is_valid_from_windows_too_and_no_damaged_copy_is(self) -> None:
        cube = (ROOT / "data/counterexample.txt").read_text()
        windows = "\ufeff" + cube.replace(":", " :\t").replace("\n", " \r\n\r\n")
        self.assertRegex(run("check_counterexample.py", windows), "^valid: ")
        lines = cube.splitlines()
        first = {line.split()[0]: line for line in reversed(lines)}
        for old, new, fault in [
            (first["order:"], "order: 99999999999", "out of range"),
            (first["default:"], "", "it needs a line"),
            (first["queen"], "", "is empty"),
            (first["queen"], first["queen"] + "00000", "outside the cube"),
            (first["block"], first["block"] + "\n" + first["block"], "repeated"),
            (first["plane:"], "plane: 1 1 0", "attack each other"),
        ]:
            self.assertRegex(run("check_counterexample.py", cube.replace(old, new, 1)), f"^error: .*{fault}")

    def test_the_cube_checker_finds_an_attack_between_any_two_cells_and_no_other(self) -> None:
        """All other queens stand far apart, above the cube."""
        n = 4
        for first, second in combinations(product(range(n), repeat=3), 2):
            if first[:2] != second[:2]:
                heights = array("i", [10 * n * (column + 1) for column in range(n * n)])
                for x, y, z in first, second:
                    heights[n * x + y] = z
                if len({abs(a - b) for a, b in zip(first, second, strict=True)} - {0}) == 1:
                    self.assertRaisesRegex(ValueError, re.escape(f"{first} and {second}"), check, n, heights)
                else:
                    check(n, heights)

    def test_slaters_certificate_is_valid_and_no_damaged_copy_is(self) -> None:
        certificate = (ROOT / "data/slater.txt").read_text()
        self.assertRegex(run("check_slater.py", certificate), "^valid: ")
        for old, new in [
            ("reserved: -1 0", "reserved: 0"),
            ("bound: 30", "bound: 29"),
            ("(-2,1) (-1,-2)", "(-2,-2) (-1,1)"),
            ("(1,n-2) (2,n-4)", "(1,n-4) (2,n-2)"),
            ("patch 8 margin 2", "patch 8 margin 3"),
            ("impossible: 2 3 6", "impossible: 2 3 4 6"),
            ("board 4: 2 4 1 3", "board 4: 4 2 1 3"),
            ("open 157:", "open 158:"),
        ]:
            self.assertRegex(run("check_slater.py", certificate.replace(old, new, 1)), "^error: ", new)


if __name__ == "__main__":
    unittest.main()
