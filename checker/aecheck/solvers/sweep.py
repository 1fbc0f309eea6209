"""Several problems under one time limit."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from aecheck.problems.autoencoder import Problem
from aecheck.problems.budget import Budget
from aecheck.solvers.certify import Certified, certify


def sweep(
    problems: Sequence[Problem], budget: Budget, engine: str, seed: int
) -> Iterator[tuple[int, Certified, float]]:
    """Yield each problem's place, its answer and the seconds spent on it; again if it improves.

    Each gets an equal share of the time that is left. What the easy ones do not use goes to a
    second try at the others, where that at least doubles their share.
    """
    open_problems: list[tuple[int, Certified, float]] = []
    for place, problem in enumerate(problems):
        share = budget.part(budget.remaining / (len(problems) - place))
        answer = certify(problem, share, engine, seed)
        yield place, answer, share.elapsed
        if answer.status == "bounded":
            open_problems.append((place, answer, share.elapsed))
    for done, (place, first, spent) in enumerate(open_problems):
        share = budget.part(budget.remaining / (len(open_problems) - done))
        if len(problems) > 1 and share.remaining > 2 * spent:
            answer = certify(problems[place], share, engine, seed)
            if answer.distortion - answer.lower_bound > first.distortion - first.lower_bound:
                answer = replace(first, interrupted=answer.interrupted)
            yield place, answer, spent + share.elapsed
