"""Decide the bound region by region. The closed regions cover the box."""

from collections.abc import Sequence

import z3

from aecheck.solvers.relu.cube_solver import CubeSolver, Undecided
from aecheck.solvers.relu.forms import CubeProblem, Form, Point, inner, reach
from aecheck.solvers.relu.regions import Region
from aecheck.solvers.relu.vertices import Vertices

# The cube alone has 2^n vertices.
MAX_VERTEX_INPUTS = 16


def find_violation(problem: CubeProblem, regions: Sequence[Region]) -> Point | None:
    """None means that the bound holds."""
    vertices = Vertices(problem.inputs) if problem.inputs <= MAX_VERTEX_INPUTS else None
    for region in regions:
        residual = problem.residual(region.active)
        if _holds_by_intervals(problem, residual):
            continue
        if vertices is not None:
            # The error is convex on a region, so it peaks at a vertex.
            worst = max(vertices.of(region.walls), key=lambda v: problem.error(residual, v))
            if problem.error(residual, worst) > problem.limit:
                return worst
        elif (found := ask_z3(problem, region, residual)) is not None:
            return found
    return None


def _holds_by_intervals(problem: CubeProblem, residual: Sequence[Form]) -> bool:
    """Over the whole cube, which contains the region."""
    if problem.size([abs(form[-1]) + reach(form) for form in residual]) <= problem.limit:
        return True
    if problem.norm != "l2":
        return False
    # Expanding the squares first lets terms of different outputs cancel.
    columns = list(zip(*residual, strict=True))
    return sum(abs(inner(a, b)) for a in columns for b in columns) <= problem.limit


def ask_z3(problem: CubeProblem, region: Region, residual: Sequence[Form]) -> Point | None:
    is_squared = problem.norm == "l2"
    solver = z3.SolverFor("QF_NRA") if is_squared else z3.SimpleSolver()
    cube = CubeSolver(solver, problem.inputs, interior=False)
    solver.add(*(cube.term(wall) >= 0 for wall in region.walls))
    misses, limit = [cube.term(form) for form in residual], z3.RealVal(problem.limit)
    if is_squared:
        solver.add(z3.Sum([miss * miss for miss in misses]) > limit)
    else:
        solver.add(z3.Or([z3.Or(miss > limit, -miss > limit) for miss in misses]))
    if not cube.is_satisfiable():
        return None
    point = cube.point()
    is_inside = max(map(abs, point)) == point[-1] and all(
        inner(wall, point) >= 0 for wall in region.walls
    )
    if not is_inside or problem.error(residual, point) <= problem.limit:
        raise Undecided("Z3's counterexample did not survive exact evaluation")
    return point
