"""The sets of active units that fill some volume of the box, by depth-first search."""

from collections.abc import Iterator
from dataclasses import dataclass

import z3

from aecheck.solvers.relu.cube_solver import CubeSolver
from aecheck.solvers.relu.forms import CubeProblem, Form, negated, primitive, reach


@dataclass(frozen=True, slots=True)
class Region:
    """The points of the cube at which every wall is at least 0."""

    active: tuple[int, ...]
    walls: tuple[Form, ...]


def find_regions(problem: CubeProblem) -> list[Region]:
    """Strict inequalities define an open set, which has volume if it has a point."""
    cube = CubeSolver(z3.SimpleSolver(), problem.inputs, interior=True)
    always_on, switches = [], []
    for unit, drive in enumerate(problem.drives):
        if abs(drive[-1]) < reach(drive):
            on, off = primitive(drive), negated(primitive(drive))
            switches.append([((unit,), on, cube.term(on) > 0), ((), off, cube.term(off) > 0)])
        elif drive[-1] > 0:
            always_on.append(unit)

    def split(region: Region, depth: int) -> Iterator[Region]:
        if depth == len(switches):
            yield region
            return
        sides = switches[depth]
        for (units, _, _), (_, _, opposite) in zip(sides, reversed(sides), strict=True):
            cube.solver.push()
            cube.solver.add(opposite)
            is_one_sided = not cube.is_satisfiable()
            cube.solver.pop()
            if is_one_sided:
                yield from split(Region(region.active + units, region.walls), depth + 1)
                return
        for units, wall, condition in sides:
            cube.solver.push()
            cube.solver.add(condition)
            yield from split(Region(region.active + units, (*region.walls, wall)), depth + 1)
            cube.solver.pop()

    return list(split(Region(tuple(always_on), ()), 0))
