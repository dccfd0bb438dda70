import itertools
import random

import numpy
import pytest

import klarner


def is_cover(chosen, bounds):
    entries = [entry.partition(":") for option in chosen for entry in option]
    colours = {name: [colour for other, _, colour in entries if other == name] for name, _, _ in entries}
    is_shared_well = all(len(its) == 1 or (its[0] and len(set(its)) == 1) for it, its in colours.items() if it in "xy")
    return is_shared_well and all(least <= len(colours.get(it, [])) <= most for it, (least, most) in bounds.items())


@pytest.mark.parametrize("seed", range(30))
def test_covers_with_colours_multiplicities_and_costs_match_a_brute_force(seed):
    dice = random.Random(seed)
    bounds = {item: dice.choice([(1, 1), (1, 1), (0, 1), (1, 2)]) for item in "abc"}
    secondaries = [[], ["x"], ["x:red"], ["x:blue"], ["x:red", "y:red"]]
    options = [dice.sample("abc", dice.randint(0, 2)) + dice.choice(secondaries) for _ in range(9)]
    costs = [dice.randint(0, 9) for _ in options]
    usable = [number for number, option in enumerate(options) if set(option) & set("abc")]
    subsets = (list(it) for size in range(7) for it in itertools.combinations(usable, size))
    expected = sorted(it for it in subsets if is_cover([options[number] for number in it], bounds))
    cover = klarner.exact_cover(options, bounds, colored=True, costs=costs)
    assert sorted(klarner.solutions(cover)) == expected
    assert klarner.minimize(cover).best == min((sum(costs[number] for number in it) for it in expected), default=None)


def test_one_cover_in_every_form():
    options, matrix = [["a", "b"], ["c"], ["a"], ["b", "c"]], numpy.array([[1, 1, 0], [0, 0, 1], [1, 0, 0], [0, 1, 1]])
    for found in [
        klarner.covers(options),
        klarner.covers(map(set, options), primary="abc"),
        klarner.covers(["ab", "c", "a", "bc"]),
        klarner.covers_bool(matrix),
        klarner.covers_bool(matrix.tolist()),
        klarner.solutions(klarner.exact_cover(matrix.astype(bool)), backend="dlx"),
    ]:
        assert sorted(found) == [[0, 1], [2, 3]]
    named = klarner.exact_cover(dict(zip("PQRS", options, strict=True)), given=["R"])
    assert list(klarner.solutions(named)) == [["R", "S"]] and klarner.verify(named, ["S", "R"])
    assert klarner.count(klarner.exact_cover(matrix, secondary=[2])) == 2
    assert klarner.count(klarner.exact_cover(numpy.array([[1, 0]]))) == 0


def test_a_tiling_has_a_picture_and_another_cover_has_none():
    dominoes = [[(r, c), (r + a, c + b)] for r in range(2) for c in range(3) for a, b in [(0, 1), (1, 0)]]
    tiling = klarner.solve(klarner.exact_cover([it for it in dominoes if it[1][0] < 2 and it[1][1] < 3]))
    assert tiling._repr_svg_().startswith("<svg")
    assert klarner.solve(klarner.exact_cover([["a"]]))._repr_svg_() is None


@pytest.mark.parametrize(
    ("call", "exception", "words"),
    [
        (lambda: klarner.covers([["a", "z"]], ["a"], ["b"]), ValueError, "option 0 has the unknown item 'z'"),
        (lambda: klarner.covers([["a", "a"]]), ValueError, "twice"),
        (lambda: klarner.covers([["a:red"]], colored=True), ValueError, "colours a primary item"),
        (lambda: klarner.covers([1, 2]), TypeError, "each option must be a list"),
        (lambda: klarner.covers([[["a"]]]), TypeError, "unhashable"),
        (lambda: klarner.covers_bool([[1, 0], [1]]), ValueError, "ragged"),
        (lambda: klarner.exact_cover(numpy.array([[1, 0], [1]], dtype=object)), ValueError, "ragged"),
        (lambda: klarner.exact_cover(numpy.array([[1, 2]])), ValueError, "other than 0 or 1"),
        (lambda: klarner.exact_cover([["a"]], costs=[1.5]), TypeError, "cost"),
        (lambda: klarner.exact_cover([["a"]], costs=[1, 2]), ValueError, "2 costs for 1"),
    ],
)
def test_a_wrong_cover_is_refused(call, exception, words):
    with pytest.raises(exception, match=words):
        call()


@pytest.mark.parametrize("rows", [[[1, 0], [0, 1]], [[1, 0, 1], [0, 1]], [[True], [False]]])
def test_lists_that_may_be_a_matrix_are_refused(rows):
    with pytest.raises(klarner.InvalidInput, match="NumPy array"):
        klarner.exact_cover(rows)


def test_items_may_still_be_called_0_and_1():
    assert klarner.count(klarner.exact_cover([[1, 0], [0, 1]], primary=[0, 1])) == 2
    assert sorted(klarner.covers([[1, 0], [0, 1]])) == [[0], [1]]


@pytest.mark.parametrize(
    ("costs", "words"), [({"A": 1}, "'B' has no cost"), ({"A": 1, "B": 1, "Z": 1}, "no option 'Z'")]
)
def test_costs_name_just_the_options(costs, words):
    with pytest.raises(klarner.InvalidInput, match=words):
        klarner.exact_cover({"A": [1], "B": [1]}, costs=costs)


def test_a_problem_shows_its_kind_or_its_own_name():
    board = klarner.problem({"name": "a DLX file", "dimensions": 2, "moves": ["rook"]}, 4)
    assert repr(board) == "<klarner.Problem: a DLX file 4>"
    assert repr(klarner.exact_cover({"A": [1]})) == "<klarner.Problem: an exact cover>"
    assert repr(klarner.formula([[1]])) == "<klarner.Problem: a formula>"
