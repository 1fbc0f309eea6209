from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
import sympy
from scipy.optimize import linprog

from aecheck.files.relu_model import read_relu_model
from aecheck.problems.budget import Budget
from aecheck.problems.errors import Rejected
from aecheck.problems.relu import ReluProblem
from aecheck.solvers.relu import bound, decide
from aecheck.solvers.relu.forms import CubeProblem
from aecheck.solvers.relu.regions import find_regions
from aecheck.solvers.relu.vertices import Vertices

LOW, HIGH = Fraction(-1), Fraction(3, 2)


def small_model(seed):
    """Small integers, so that planes often coincide, vanish or pass through corners."""
    random = np.random.default_rng(seed)
    n, p = 1 + seed % 3, 1 + seed % 5
    return {
        "encoder": random.integers(-1, 2, (p, n)),
        "encoder_bias": random.integers(-2, 3, p) / 2,
        "decoder": random.integers(-4, 5, (n, p)) / 4,
        "decoder_bias": random.integers(-2, 3, n) / 2,
    }


def problem_of(arrays, epsilon=0, norm="l2"):
    model = read_relu_model(arrays)
    n = model.inputs
    return ReluProblem(model, (LOW,) * n, (HIGH,) * n, Fraction(epsilon), norm)


def patterns_by_linear_programming(arrays):
    """Each sign pattern of the units that holds with some margin."""
    encoder, bias = arrays["encoder"], arrays["encoder_bias"]
    n = encoder.shape[1]
    found = set()
    for pattern in product((1, -1), repeat=len(bias)):
        signs = np.array(pattern)
        needs_margin = encoder.any(axis=1) | (signs > 0)
        margin = linprog(
            [0] * n + [-1],
            np.column_stack([-signs[:, None] * encoder, needs_margin]),
            signs * bias,
            bounds=[(float(LOW), float(HIGH))] * n + [(0, 1)],
        )
        if margin.success and -margin.fun > 1e-7:
            found.add(tuple(np.flatnonzero(signs > 0)))
    return found


def worst_error_by_crossing_all_planes(problem):
    n = problem.model.inputs
    planes = list(zip(problem.model.encoder, problem.model.encoder_bias, strict=True))
    planes += [([int(i == j) for j in range(n)], -end) for i in range(n) for end in (LOW, HIGH)]
    errors = []
    for chosen in combinations(planes, n):
        reduced, pivots = sympy.Matrix([[*row, -bias] for row, bias in chosen]).rref()
        point = tuple(Fraction(int(x.p), int(x.q)) for x in reduced[:, -1])
        if pivots == tuple(range(n)) and all(LOW <= x <= HIGH for x in point):
            errors.append(problem.error(point))
    return max(errors)


@pytest.mark.parametrize("seed", range(45))
def test_regions_are_those_that_linear_programming_finds(seed):
    arrays = small_model(seed)
    regions = find_regions(CubeProblem(problem_of(arrays)))
    assert sorted(tuple(sorted(region.active)) for region in regions) == sorted(
        patterns_by_linear_programming(arrays)
    )


def test_lines_in_general_position_give_the_known_counts():
    counts = []
    for k in range(1, 7):
        slopes = np.arange(k) / 8
        tangents = np.column_stack([2 * slopes, -np.ones(k)])
        arrays = {"encoder": tangents, "encoder_bias": -(slopes**2), "decoder": tangents.T}
        counts.append(len(find_regions(CubeProblem(problem_of(arrays)))))
    assert counts == [2, 4, 7, 11, 16, 22]


@pytest.mark.parametrize("norm", ["l2", "linf"])
@pytest.mark.parametrize("seed", range(30))
def test_vertices_and_z3_both_switch_exactly_at_the_worst_error(seed, norm, monkeypatch):
    arrays = small_model(seed)
    worst = worst_error_by_crossing_all_planes(problem_of(arrays, norm=norm))
    holding = CubeProblem(problem_of(arrays, worst, norm))
    broken = problem_of(arrays, worst * (1 - Fraction(1, 10**20)), norm)
    regions = find_regions(holding)
    for limit in 3, 0:
        monkeypatch.setattr(bound, "MAX_VERTEX_INPUTS", limit)
        assert bound.find_violation(holding, regions) is None
        violation = bound.find_violation(CubeProblem(broken), regions)
        broken.confirm_counterexample(holding.in_box(violation))


@pytest.mark.parametrize(
    ("point", "reason"), [((-2,), "outside"), ((-1, 0), "outside"), ((Fraction(-1, 2),), "keeps")]
)
def test_a_wrong_counterexample_is_rejected(point, reason):
    problem = problem_of({"encoder": [[1]], "decoder": [[1]]}, Fraction(1, 4))
    with pytest.raises(Rejected, match=reason):
        problem.confirm_counterexample(point)


def test_a_search_that_lies_refutes_nothing(monkeypatch):
    def call(self, budget, function, *arguments):
        return (1, 1) if function is bound.find_violation else function(*arguments)

    monkeypatch.setattr(decide.Worker, "call", call)
    found = decide.decide(problem_of({"encoder": [[1]], "decoder": [[1]]}, 1), Budget())
    assert (found.verdict, found.counterexample, found.regions) == ("unknown", None, 2)


@pytest.mark.parametrize("seed", range(20))
def test_vertices_are_the_feasible_crossings_of_faces(seed):
    n, random = 4, np.random.default_rng(seed)
    spread = 1 + seed % 3
    walls = np.column_stack([random.integers(-spread, spread + 1, (4, n)), [1, 1, 2, 1]])
    faces = np.vstack([walls, np.column_stack([np.vstack([np.eye(n), -np.eye(n)]), [1] * 2 * n])])
    expected = set()
    for chosen in map(np.array, combinations(faces, n)):
        if abs(np.linalg.det(chosen[:, :n])) > 0.5:
            point = np.linalg.solve(chosen[:, :n], -chosen[:, n])
            if (faces @ [*point, 1] > -1e-9).all():
                expected.add(tuple(Fraction(x).limit_denominator(10**4) for x in point))
    found = Vertices(n).of(tuple(map(tuple, walls.tolist())))
    assert sorted(tuple(Fraction(x, v[n]) for x in v[:n]) for v in found) == sorted(expected)
