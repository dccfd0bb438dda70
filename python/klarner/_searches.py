"""The searches. Each releases the GIL, and stops on Ctrl-C or at its timeout."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from . import _arguments as check
from . import _klarner
from ._arguments import FilePath
from ._problems import Problem, instance_of
from ._problems import problem as make_problem
from ._solutions import Armies, Solution, dressed
from .errors import Incomplete, InvalidInput

if TYPE_CHECKING:
    from typing_extensions import Unpack

WORKERS = _klarner.Workers(sys.executable, ["-I", "-S", os.path.join(os.path.dirname(__file__), "_worker.py")])

Status = Literal["sat", "unsat", "unknown"]


class Settings(TypedDict, total=False):
    """The keyword arguments of every search. Each is as the command's option of that name."""

    #: A name from `klarner.backends()`. The default, "auto", picks one.
    backend: str
    #: The command of an outside SAT solver, such as "kissat -q".
    solver: str | None
    #: The at-most-one encoding of a CNF.
    amo: Literal["pairwise", "sequential", "commander", "product"]
    symmetry: bool | None
    implied: bool | None
    seed: int
    #: The default is one for each core.
    threads: int | None
    #: (I, K) searches only part I of K, counted from 0.
    part: tuple[int, int] | None
    #: Whether a count or a listing takes one solution of each orbit of the board's symmetries.
    orbits: bool
    #: Whether "unsat" must come with a checked proof.
    certify: bool
    #: A number of bytes, or a size such as "2G".
    memory: int | str | None
    #: In seconds.
    timeout: float | None


def _checked(settings: Settings) -> dict[str, Any]:
    for name in settings.keys() - Settings.__optional_keys__:
        raise TypeError(f"unknown argument {name!r}; choose from {', '.join(sorted(Settings.__optional_keys__))}")
    solver, threads, part, memory, timeout = map(settings.get, ["solver", "threads", "part", "memory", "timeout"])
    if part is not None and len(check.several("part", part)) != 2:
        raise InvalidInput("part must be a pair (I, K)")
    return {
        "backend": check.of_type("backend", settings.get("backend", "auto" if solver is None else "solver"), str),
        "solver": check.of_type("solver", solver, str, True),
        "amo": check.of_type("amo", settings.get("amo", "pairwise"), str),
        "symmetry": check.of_type("symmetry", settings.get("symmetry"), bool, True),
        "implied": check.of_type("implied", settings.get("implied"), bool, True),
        "seed": check.whole("seed", settings.get("seed", 0), most=2**64 - 1),
        "threads": 0 if threads is None else check.whole("threads", threads, 1),
        "part": part and tuple(check.whole("part", it, most=2**64 - 1) for it in check.several("part", part)),
        "orbits": check.of_type("orbits", settings.get("orbits", False), bool),
        "certify": check.of_type("certify", settings.get("certify", False), bool),
        "memory": memory if isinstance(memory, str | None) else str(check.whole("memory", memory, most=2**64 - 1)),
        "timeout": None if timeout is None else check.positive("timeout", timeout),
    }


def _search(settings: Settings) -> _klarner.Search:
    return _klarner.Search(WORKERS, _checked(settings))


@dataclass(frozen=True)
class Result:
    """What a search found. A notebook shows the picture of its solution."""

    #: "unknown" after a timeout. `maximize` and `minimize` give only "unsat" or "unknown"; see `best` and `optimal`.
    status: Status
    #: Why it can be believed: "witness", "lrat", "pigeonhole", "exhaustive" or "claimed".
    evidence: str | None
    #: It has passed the verifier.
    solution: Solution | Armies | None
    count: int | None
    #: The value of the best solution, and the bound that no solution passes.
    best: int | None
    bound: int | None
    #: The back end that answered.
    backend: str
    #: Its nodes, or a SAT solver's conflicts.
    nodes: int | None
    #: The size of a SAT solver's formula.
    variables: int | None = field(repr=False)
    clauses: int | None = field(repr=False)
    #: For "lrat", whether the CNF was checked against the problem too.
    encoding_checked: bool | None = field(repr=False)
    details: dict[str, int] = field(repr=False)
    #: What the command would have printed as notes. None of them puts the answer in doubt.
    notes: list[str]

    @property
    def optimal(self) -> bool:
        """Whether the best solution meets the bound."""
        return self.best is not None and self.best == self.bound

    def _repr_svg_(self) -> str | None:
        return None if self.solution is None else self.solution._repr_svg_()


def _run(mode: str, problem: Problem, settings: Settings) -> Result:
    fields = _search(settings).run(mode, instance_of(problem))
    solution = None if fields["solution"] is None else dressed(problem, fields["solution"])
    fields.update(solution=solution, count=check.integer(fields["count"]))
    return Result(**fields)


def solve(problem: Problem, **settings: Unpack[Settings]) -> Result:
    """Finds one solution, or shows that there is none. After a timeout, the status is "unknown".

    >>> result = klarner.solve(klarner.problem("reflecting", 6), certify=True)
    >>> result.status, result.evidence
    ('unsat', 'lrat')
    """
    return _run("solve", problem, settings)


def count_with_details(problem: Problem, **settings: Unpack[Settings]) -> Result:
    """As `count`, with the evidence, the nodes and the notes. After a timeout, its count is None."""
    return _run("count", problem, settings)


def count(problem: Problem, **settings: Unpack[Settings]) -> int:
    """The number of solutions. It raises Incomplete if a limit ends the search first.

    >>> klarner.count(klarner.problem("reflecting", 12))
    496
    """
    found = count_with_details(problem, **settings).count
    if found is None:
        raise Incomplete(f"a limit ended the count of {instance_of(problem).title()}")
    return found


def maximize(problem: Problem, **settings: Unpack[Settings]) -> Result:
    """Finds the most pieces, the largest armies or the dearest cover. After a timeout, it has the best so far."""
    return _run("maximize", problem, settings)


def minimize(problem: Problem, **settings: Unpack[Settings]) -> Result:
    """Finds the fewest pieces that dominate, or the cheapest cover. After a timeout, it has the best so far.

    >>> result = klarner.minimize(klarner.problem("queens", 8, goal="dominating"))
    >>> result.best, result.optimal
    (5, True)
    """
    return _run("minimize", problem, settings)


def bare_solutions(problem: Problem, settings: Settings) -> Iterator[Any]:
    instance, checked = instance_of(problem), _checked(settings)

    def listed() -> Iterator[Any]:
        found = _klarner.Search(WORKERS, checked).solutions(instance)
        try:
            while (batch := found.next_batch()) is not None:
                yield from batch
        finally:
            found.close()

    return listed()


def solutions(problem: Problem, **settings: Unpack[Settings]) -> Iterator[Solution | Armies]:
    """Each solution, verified, as it is asked for. If a limit cuts the list short, the iterator raises Incomplete.

    >>> sorted(klarner.solutions(klarner.problem("queens", 4)))
    [[(1, 2), (2, 4), (3, 1), (4, 3)], [(1, 3), (2, 1), (3, 4), (4, 2)]]
    """
    found: Any = bare_solutions(problem, settings)

    def listed() -> Iterator[Solution | Armies]:
        try:
            for bare in found:
                yield dressed(problem, bare)
        finally:
            found.close()

    return listed()


@dataclass(frozen=True)
class Estimate:
    """An estimate of a count. That can be far too large for a float, so it is given by its logarithm."""

    #: "unknown" if no run found a solution. Only an exact count is ever "unsat".
    status: Status
    log10: float | None
    #: The ends of its 95% interval, or None with a `doubt` that says why there is none.
    log10_low: float | None
    log10_high: float | None
    doubt: str | None
    #: The count itself, if counting was cheaper.
    exact: int | None
    runs: int
    text: str = field(repr=False)

    def __str__(self) -> str:
        return self.text


def estimate_of(fields: dict[str, Any]) -> Estimate:
    fields.update(exact=check.integer(fields["exact"]))
    return Estimate(**fields)


def approximate(
    problem: Problem, error: float = 0.01, runs: int | None = None, **settings: Unpack[Settings]
) -> Estimate:
    """Estimates the number of solutions, until the 95% interval is within the share `error`, or for so many `runs`.

    After a timeout, it gives what it has.

    >>> round(klarner.approximate(klarner.problem("reflecting", 40), error=0.1).log10)
    25
    """
    runs = None if runs is None else check.whole("runs", runs, 1)
    return estimate_of(_search(settings).approximate(instance_of(problem), check.positive("error", error), runs))


class Samples(list[Solution | Armies]):
    """Solutions that were drawn at random, with replacement."""

    #: Whether they are exactly uniform and independent. If not, they come from a chain whose limit is uniform.
    exact: bool


def sample(problem: Problem, limit: int = 1, **settings: Unpack[Settings]) -> Samples:
    """Draws `limit` solutions, each as likely as any other, or none if there is none. A timeout raises Incomplete."""
    drawn, exact, status = _search(settings).sample(instance_of(problem), check.whole("limit", limit, 1))
    if status == "unknown":
        raise Incomplete(f"a limit ended the search after {len(drawn)} of {limit} samples")
    samples = Samples(dressed(problem, bare) for bare in drawn)
    samples.exact = exact
    return samples


@dataclass(frozen=True)
class Growth:
    """The constant of count = (n / e^alpha)^n, with the error of its extrapolation."""

    alpha: float
    error: float
    #: If not, it is a conjecture that the counts grow by it.
    is_theorem: bool


def growth(rules: FilePath | Mapping[str, Any]) -> Growth:
    """The constant that the counts of a flat board or a pairing grow by. `rules` is as for `problem`."""
    return Growth(*instance_of(make_problem(rules, 8)).growth())


def encode(
    problem: Problem,
    out: FilePath | None = None,
    *,
    format: Literal["dimacs", "dlx"] | None = None,
    amo: Literal["pairwise", "sequential", "commander", "product"] = "pairwise",
    symmetry: bool = False,
    implied: bool = False,
) -> str | None:
    """Writes the problem as DIMACS CNF or as DLX text, into `out`. Without `out`, it returns the text.

    The format is "dimacs", unless it is set or `out` ends in .dlx.
    """
    path = None if out is None else os.fspath(out)
    if format not in (None, "dimacs", "dlx"):
        raise InvalidInput(f"unknown format {format!r}; choose from dimacs, dlx")
    as_dlx = format == "dlx" or (format is None and str(path).endswith(".dlx"))
    return instance_of(problem).encode(as_dlx, _checked(Settings(amo=amo, symmetry=symmetry, implied=implied)), path)
