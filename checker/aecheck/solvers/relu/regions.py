"""The sets of active units that fill some volume of the box, by depth-first search."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import z3

from aecheck.solvers.relu.cube_solver import CubeSolver
from aecheck.solvers.relu.forms import CubeProblem, Form, Point, inner, negated, primitive, reach


@dataclass(frozen=True, slots=True)
class Region:
    """The points of the cube at which every wall is at least 0."""

    active: tuple[int, ...]
    walls: tuple[Form, ...]


@dataclass(frozen=True)
class _Side:
    """One side of a unit's plane. `condition` is Z3's form of wall > 0."""

    active: tuple[int, ...]
    wall: Form
    condition: Any

    def of(self, region: Region) -> Region:
        return Region(region.active + self.active, (*region.walls, self.wall))


def find_regions(problem: CubeProblem) -> list[Region]:
    """Strict inequalities define an open set, which has volume if it has a point."""
    solver = z3.SimpleSolver()
    solver.set("arith.propagation_mode", 0)  # nothing to propagate to in a conjunction
    cube = CubeSolver(solver, problem.inputs, interior=True)
    always_on, switches = [], []
    for unit, drive in enumerate(problem.drives):
        if abs(drive[-1]) < reach(drive):
            on, off = primitive(drive), negated(primitive(drive))
            term = cube.term(on)
            switches.append((_Side((unit,), on, term > 0), _Side((), off, term < 0)))
        elif drive[-1] > 0:
            always_on.append(unit)

    def split(region: Region, inside: Point, depth: int) -> Iterator[Region]:
        """`inside` is an inner point of the region, which saves asking about its own side."""
        if depth == len(switches):
            yield region
            return
        near, far = switches[depth]
        if inner(near.wall, inside) < 0:
            near, far = far, near
        solver.push()
        solver.add(far.condition)
        is_cut = cube.is_satisfiable()
        if is_cut:
            yield from split(far.of(region), cube.point(), depth + 1)
        solver.pop()
        if not is_cut:
            yield from split(Region(region.active + near.active, region.walls), inside, depth + 1)
            return
        solver.push()
        solver.add(near.condition)
        # A plane through an inner point has volume on both sides, but the point must move.
        if inner(near.wall, inside) == 0 and cube.is_satisfiable():
            inside = cube.point()
        yield from split(near.of(region), inside, depth + 1)
        solver.pop()

    centre = (0,) * problem.inputs + (1,)
    return list(split(Region(tuple(always_on), ()), centre, 0))
