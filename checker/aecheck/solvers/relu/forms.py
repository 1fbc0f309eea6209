"""The problem in integers, with the box moved onto the cube [-1, 1]^n.

A form (a_1, ..., a_n, c) is the function a.t + c. A point (t_1 d, ..., t_n d, d), with d > 0,
stands for t, so a form's sign at a point is the sign of their dot product.
"""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from operator import mul

from aecheck.problems.relu import ReluProblem, Vector, dot

Form = tuple[int, ...]
Point = tuple[int, ...]


def inner(left: Iterable[int], right: Iterable[int]) -> int:
    total: int = sum(map(mul, left, right))
    return total


def primitive(entries: Sequence[int]) -> tuple[int, ...]:
    divisor = math.gcd(*entries) or 1
    return tuple(entry // divisor for entry in entries)


def negated(form: Form) -> Form:
    return tuple(-entry for entry in form)


def reach(form: Form) -> int:
    """How far the form strays from its constant on the cube."""
    return sum(map(abs, form[:-1]))


def as_point(coordinates: Sequence[Fraction]) -> Point:
    return _integers([[*coordinates, Fraction(1)]])[0][0]


class CubeProblem:
    """`drives` has the input of each unit, times a common positive factor."""

    def __init__(self, problem: ReluProblem) -> None:
        model = problem.model
        self.inputs, self.norm = model.inputs, problem.norm
        ends = list(zip(problem.low, problem.high, strict=True))
        self._centre = [(high + low) / 2 for low, high in ends]
        self._radius = [(high - low) / 2 for low, high in ends]
        self.drives, drive_scale = _integers(
            [
                [*map(mul, row, self._radius), dot(row, self._centre) + bias]
                for row, bias in zip(model.encoder, model.encoder_bias, strict=True)
            ]
        )
        silent = [[Fraction(0)] * (self.inputs + 1) for _ in ends]
        for i, row in enumerate(silent):
            row[i], row[-1] = -self._radius[i], model.decoder_bias[i] - self._centre[i]
        decoder = [[entry / drive_scale for entry in row] for row in model.decoder]
        rows, scale = _integers([*silent, *decoder])
        self._silent, self._decoder = rows[: self.inputs], rows[self.inputs :]
        self._power = 2 if self.norm == "l2" else 1
        self.limit: Fraction = problem.epsilon * scale**self._power

    def residual(self, active: Sequence[int]) -> list[Form]:
        """Output minus input while just these units are on, in the units of `limit`."""
        columns = [[self.drives[unit][j] for unit in active] for j in range(self.inputs + 1)]
        forms = []
        for silent, row in zip(self._silent, self._decoder, strict=True):
            weights = [row[unit] for unit in active]
            added = (inner(weights, column) for column in columns)
            forms.append(tuple(map(sum, zip(silent, added, strict=True))))
        return forms

    def error(self, residual: Sequence[Form], point: Point) -> Fraction:
        misses = [inner(form, point) for form in residual]
        return Fraction(self.size(misses), point[-1] ** self._power)

    def size(self, misses: Sequence[int]) -> int:
        return inner(misses, misses) if self.norm == "l2" else max(map(abs, misses))

    def in_box(self, point: Point) -> Vector:
        return tuple(
            centre + radius * Fraction(entry, point[-1])
            for centre, radius, entry in zip(self._centre, self._radius, point[:-1], strict=True)
        )


def _integers(rows: Sequence[Sequence[Fraction]]) -> tuple[list[Form], int]:
    scale = math.lcm(*(entry.denominator for row in rows for entry in row))
    return [tuple(x.numerator * (scale // x.denominator) for x in row) for row in rows], scale
