"""Z3 over the points of the cube. Run it in a child process: Z3 can ignore its own timeout."""

from typing import Any

import z3

from aecheck.solvers.relu.forms import Form, Point, as_point


class Undecided(Exception):
    """Z3 gave up."""


class CubeSolver:
    def __init__(self, solver: Any, inputs: int, *, interior: bool) -> None:
        self.solver = solver
        self._coordinates = z3.RealVector("t", inputs)
        for t in self._coordinates:
            solver.add(*((t > -1, t < 1) if interior else (t >= -1, t <= 1)))

    def term(self, form: Form) -> Any:
        products = [z3.RealVal(a) * t for a, t in zip(form, self._coordinates, strict=False) if a]
        return z3.Sum([*products, z3.RealVal(form[-1])])

    def is_satisfiable(self) -> bool:
        answer = self.solver.check()
        if answer == z3.unknown:
            raise Undecided(f"Z3 gave up: {self.solver.reason_unknown()}")
        return bool(answer == z3.sat)

    def point(self) -> Point:
        """The last solution. An irrational coordinate is rounded, so the caller must test it."""
        model = self.solver.model()
        values = [model.eval(t, model_completion=True) for t in self._coordinates]
        rational = [v.approx(60) if z3.is_algebraic_value(v) else v for v in values]
        return as_point([value.as_fraction() for value in rational])
