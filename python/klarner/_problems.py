"""Problems: boards, pairings, cubes, files and formulas."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, Literal

from . import _arguments as check
from . import _klarner
from ._arguments import FilePath

Cells = Iterable[Sequence[int]]
Goal = Literal["independent", "dominating", "independent-dominating", "peaceable"]


class Problem:
    """One question to search. Make it with `problem`, `exact_cover` or `formula`. It never changes, and it pickles."""

    def __init__(self, recipe: Callable[[], _klarner.Instance]) -> None:
        self._recipe = recipe
        self._instance = recipe()

    def __reduce__(self) -> tuple[type["Problem"], tuple[Callable[[], _klarner.Instance]]]:
        return Problem, (self._recipe,)

    def __repr__(self) -> str:
        return f"<klarner.Problem: {self._instance.title()}>"

    @property
    def digest(self) -> str | None:
        """The SHA-256 that tells a board's question from every other. A cover and a formula have none."""
        return self._instance.digest()

    def limit(self, cells: Cells, least: int = 0, most: int | None = None) -> "Problem":
        """A new problem with one more condition: from `least` to `most` of these cells hold a piece.

        >>> diagonal = [(i, i) for i in range(1, 9)]
        >>> klarner.count(klarner.problem("queens", 8).limit(diagonal, most=0))
        28
        """
        most = check.MOST_U32 if most is None else check.whole("most", most)
        return Problem(partial(_limited, self, check.cells("cells", cells), check.whole("least", least), most))


def _limited(plain: Problem, cells: list[list[int]], least: int, most: int) -> _klarner.Instance:
    return plain._instance.limit(cells, least, most)


def instance_of(problem: Any) -> _klarner.Instance:
    if not isinstance(problem, Problem):
        raise TypeError(f"expected a klarner.Problem, such as klarner.problem('queens', 8), not {problem!r:.60}")
    return problem._instance


def _board(
    rules: str | dict[str, Any],
    size: list[int],
    terms: tuple[str | None, str | None, list[str]],
    cells: list[list[list[int]]],
    files: list[str | None],
) -> _klarner.Instance:
    if isinstance(rules, str):
        instance = _klarner.Instance.named(rules, size)
    else:
        with check.as_toml(rules) as text:
            instance = _klarner.Instance.of_variant(text, size)
    instance = instance.with_terms(*terms).with_cells(*cells)
    return instance.with_files(*files) if any(files) else instance


def _file(path: str, read_as: str | None, given: list[int], blocked: list[int]) -> _klarner.Instance:
    instance = _klarner.Instance.of_file(path, read_as)
    return instance.with_options(given, blocked) if given or blocked else instance


def option_numbers(name: str, numbers: Any) -> list[int]:
    return [check.whole(f"each option of {name}", number) for number in check.several(name, numbers)]


def problem(
    rules: FilePath | Mapping[str, Any],
    n: int | Sequence[int] | None = None,
    *,
    given: Cells | Iterable[int] | FilePath = (),
    blocked: Cells | Iterable[int] | FilePath = (),
    walls: Cells | FilePath = (),
    invariant: str | Iterable[str] = (),
    queens: int | str | None = None,
    goal: Goal | None = None,
    read_as: str | None = None,
) -> Problem:
    """A problem at one size.

    `rules` is a name from `klarner problems`, the path of a variant's file, or a dict of such a file's keys. `n` is the
    size, or a side for each axis. Without an `n`, `rules` is the path of a DLX or DIMACS file, and `read_as` may say
    which.

    `given`, `blocked` and `walls` are cells, counted from 1, or board files. For a DLX file they are the numbers of
    options, from 0. `invariant` has one map or several, such as "half-turn". `queens` is a number, an expression in n,
    or "best".

    >>> klarner.count(klarner.problem("queens", 8, given=[(4, 2), (5, 4)]))
    2
    >>> klarner.count(klarner.problem({"dimensions": 2, "moves": ["rook", "knight"]}, 6))
    94
    """
    if not isinstance(rules, str | os.PathLike | Mapping):
        raise TypeError(f"a problem is a name, a path or a dict, not {rules!r:.60}")
    source = dict(rules) if isinstance(rules, Mapping) else os.fspath(rules)
    if n is None:
        is_file = isinstance(source, str) and not source.endswith(".toml")
        if not (isinstance(source, str) and is_file and (os.path.exists(source) or "." in source or "/" in source)):
            raise TypeError(f"{rules!r:.60} needs its n, as in klarner.problem({rules!r:.60}, 8)")
        if walls or invariant or queens is not None or goal:
            raise TypeError("walls, invariant, queens and goal go with a board, not with a file")
        options = option_numbers("given", given), option_numbers("blocked", blocked)
        return Problem(partial(_file, os.path.abspath(source), check.of_type("read_as", read_as, str, True), *options))

    is_several = isinstance(n, Iterable) and not isinstance(n, str | bytes)
    size = [check.whole("n", side) for side in (check.several("n", n) if is_several else [n])] or [check.whole("n", n)]
    maps = [invariant] if isinstance(invariant, str) else check.several("invariant", invariant)
    number = queens if queens is None or isinstance(queens, str) else str(check.whole("queens", queens))
    terms = check.of_type("goal", goal, str, True), number, [check.of_type("a map", text, str) for text in maps]
    lists = {"given": given, "blocked": blocked, "walls": walls}
    files = [os.path.abspath(it) if isinstance(it, str | os.PathLike) else None for it in lists.values()]
    cells = [[] if file else check.cells(name, it) for (name, it), file in zip(lists.items(), files, strict=True)]
    return Problem(partial(_board, source, size, terms, cells, files))


def _formula(variables: int, clauses: list[list[int]]) -> _klarner.Instance:
    return _klarner.Instance.of_clauses(variables, clauses)


def formula(clauses: Iterable[Iterable[int]], variables: int | None = None) -> Problem:
    """A formula in CNF, with literals as DIMACS and PySAT write them. Its solutions are lists of literals.

    >>> klarner.count(klarner.formula([[1, 2], [-1, -2, 3]]))
    5
    """
    most = 2**31 - 1
    lists = [check.several("each clause", clause) for clause in check.several("clauses", clauses)]
    lists = [[check.whole("a literal", literal, -most, most) for literal in clause] for clause in lists]
    used = max((abs(literal) for clause in lists for literal in clause), default=0)
    return Problem(partial(_formula, used if variables is None else check.whole("variables", variables), lists))
