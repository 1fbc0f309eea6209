"""A bound on the error of a ReLU autoencoder over a box, in exact arithmetic."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from aecheck.problems.errors import InputError, Rejected

Vector = tuple[Fraction, ...]
Matrix = tuple[Vector, ...]

MAX_INPUTS = 256
MAX_UNITS = 256
MAX_MAGNITUDE = 10**30
NORMS = {"l2": "squared Euclidean error", "linf": "largest absolute error of a coordinate"}


def dot(left: Sequence[Fraction], right: Sequence[Fraction]) -> Fraction:
    return sum((a * b for a, b in zip(left, right, strict=True)), Fraction(0))


@dataclass(frozen=True)
class ReluModel:
    """x goes to decoder @ max(encoder @ x + encoder_bias, 0) + decoder_bias."""

    encoder: Matrix
    encoder_bias: Vector
    decoder: Matrix
    decoder_bias: Vector

    @property
    def inputs(self) -> int:
        return len(self.decoder)

    @property
    def units(self) -> int:
        return len(self.encoder)

    def reconstruct(self, point: Vector) -> Vector:
        code = [max(z, Fraction(0)) for z in _affine(self.encoder, self.encoder_bias, point)]
        return _affine(self.decoder, self.decoder_bias, code)


@dataclass(frozen=True)
class ReluProblem:
    """The statement that error(x) <= epsilon wherever low <= x <= high."""

    model: ReluModel
    low: Vector
    high: Vector
    epsilon: Fraction
    norm: str = "l2"

    def __post_init__(self) -> None:
        if self.norm not in NORMS:
            raise InputError(f"--norm is {self.norm!r:.40}; choose {' or '.join(NORMS)}")
        if self.epsilon < 0:
            raise InputError(f"--epsilon is {self.epsilon}; it must be 0 or more")
        for end in self.low, self.high:
            if len(end) != self.model.inputs:
                raise InputError(
                    f"an end of --box has {len(end)} numbers, but the model's input has "
                    f"{self.model.inputs}; give one number for all coordinates, or one for each"
                )
        for place, (low, high) in enumerate(zip(self.low, self.high, strict=True), 1):
            if low >= high:
                raise InputError(
                    f"--box runs from {low} to {high} in coordinate {place}; LOW must be below HIGH"
                )

    def error(self, point: Vector) -> Fraction:
        misses = [y - x for y, x in zip(self.model.reconstruct(point), point, strict=True)]
        return dot(misses, misses) if self.norm == "l2" else max(map(abs, misses))

    def confirm_counterexample(self, point: Vector) -> Fraction:
        """The error at `point`, which must lie in the box and break the bound."""
        if len(point) != self.model.inputs or not all(
            low <= x <= high for low, x, high in zip(self.low, point, self.high, strict=True)
        ):
            raise Rejected("the counterexample lies outside the box")
        error = self.error(point)
        if error <= self.epsilon:
            raise Rejected("the counterexample keeps the bound")
        return error


def _affine(matrix: Matrix, bias: Vector, point: Sequence[Fraction]) -> Vector:
    return tuple(dot(row, point) + shift for row, shift in zip(matrix, bias, strict=True))
