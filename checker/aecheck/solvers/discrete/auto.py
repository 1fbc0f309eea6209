"""The default engine: the cheapest kind of proof that fits the shape of the data."""

from collections.abc import Iterator

from aecheck.heuristics.local_search import local_search
from aecheck.problems.budget import Budget
from aecheck.problems.discrete import DiscreteProblem
from aecheck.solvers.answer import TRIVIAL_PROOF, Answer
from aecheck.solvers.discrete.proofs import Progress
from aecheck.solvers.discrete.subsets import solve_by_subsets


def search(problem: DiscreteProblem, budget: Budget, seed: int) -> Iterator[Answer]:
    t = problem.table
    c = local_search(t, problem.k, seed)
    yield Progress(c, int(t.nearest(c)[1] @ t.weights), 0, TRIVIAL_PROOF).answer(problem)
    if t.clients <= 20:
        yield solve_by_subsets(problem.median, budget).answer(problem)
