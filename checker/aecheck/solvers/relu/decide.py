"""Count the regions and decide the bound, keeping whatever is known when time runs out."""

from dataclasses import dataclass
from typing import Literal

from aecheck.problems.budget import Budget
from aecheck.problems.errors import OutOfTime, Rejected
from aecheck.problems.relu import ReluProblem, Vector
from aecheck.runtime.worker import Worker, WorkerDied
from aecheck.solvers.relu.bound import find_violation
from aecheck.solvers.relu.climb import bad_corner
from aecheck.solvers.relu.cube_solver import Undecided
from aecheck.solvers.relu.forms import CubeProblem
from aecheck.solvers.relu.regions import find_regions


@dataclass
class Findings:
    """`reason` says why the count or the verdict is missing."""

    verdict: Literal["proved", "refuted", "unknown"] = "unknown"
    regions: int | None = None
    counterexample: Vector | None = None
    reason: str | None = None


def decide(problem: ReluProblem, budget: Budget, keep_on_interrupt: bool = False) -> Findings:
    findings = Findings()
    try:
        with Worker() as worker:
            _search(problem, budget, worker, findings)
    except OutOfTime:
        findings.reason = "the time limit passed"
    except (Undecided, WorkerDied, Rejected) as failure:
        findings.reason = str(failure)
    except KeyboardInterrupt:
        if not keep_on_interrupt:
            raise
        findings.reason = "interrupted"
    return findings


def _search(problem: ReluProblem, budget: Budget, worker: Worker, findings: Findings) -> None:
    def refute(point: Vector) -> None:
        problem.confirm_counterexample(point)
        findings.counterexample, findings.verdict = point, "refuted"

    budget.check()
    corner = bad_corner(problem)
    if problem.error(corner) > problem.epsilon:
        refute(corner)
    budget.check()
    cube = CubeProblem(problem)
    regions = worker.call(budget, find_regions, cube)
    findings.regions = len(regions)
    if findings.verdict == "refuted":
        return
    violation = worker.call(budget, find_violation, cube, regions)
    if violation is None:
        findings.verdict = "proved"
    else:
        refute(cube.in_box(violation))
