"""`aecheck.relu`: prove or refute a bound on a ReLU autoencoder's error over a box."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction

from numpy.typing import ArrayLike

from aecheck.files.output import PathLike
from aecheck.files.relu_model import read_relu_model
from aecheck.problems.budget import Budget
from aecheck.problems.errors import InputError
from aecheck.problems.fields import Json
from aecheck.problems.relu import MAX_MAGNITUDE, NORMS, ReluProblem, Vector
from aecheck.solvers.relu.decide import decide
from aecheck.views.progress import progress
from aecheck.views.text import counted

Number = float | Fraction | str

# Short enough that no input can ask for a huge power of ten.
_NUMBER = re.compile(r"[-+]?([0-9.]{1,60}([eE][-+]?[0-9]{1,2})?|[0-9]{1,200}/[0-9]{1,200})")


@dataclass(frozen=True)
class ReluResult:
    """`verdict` is "proved", "refuted" or "unknown", and `error` is that of the counterexample.

    `regions` is None if the count did not finish. `reason` says why something is missing.
    """

    verdict: str
    regions: int | None
    counterexample: Vector | None
    error: Fraction | None
    reason: str | None
    seconds: float
    _problem: ReluProblem = field(repr=False)

    @property
    def trusts(self) -> list[str]:
        """What the verdict rests on. A counterexample is evaluated exactly, with no solver."""
        return ["z3"] if self.verdict == "proved" else []

    def to_json(self) -> Json:
        problem = self._problem
        value: Json = {
            "verdict": self.verdict,
            "regions": self.regions,
            "norm": problem.norm,
            "epsilon": _exact(problem.epsilon),
            "box": [list(map(_exact, end)) for end in (problem.low, problem.high)],
            "trusts": self.trusts,
            "seconds": round(self.seconds, 3),
        }
        if self.counterexample is not None and self.error is not None:
            value["counterexample"] = list(map(_exact, self.counterexample))
            value["error"] = _exact(self.error)
        if self.reason is not None:
            value["reason"] = self.reason
        return value

    def __str__(self) -> str:
        problem = self._problem
        sides = [
            f"[{_short(low)}, {_short(high)}]"
            for low, high in zip(problem.low, problem.high, strict=True)
        ]
        box = f"{sides[0]}^{len(sides)}" if len(set(sides)) == 1 else " × ".join(sides)
        count = f"not counted ({self.reason})" if self.regions is None else f"{self.regions:,}"
        lines = [
            f"Model: {counted(problem.model.inputs, 'input')}, "
            f"{counted(problem.model.units, 'ReLU unit')}.",
            f"Claim: the {NORMS[problem.norm]} is at most {_short(problem.epsilon)} on {box}.",
            f"Linear regions in the box: {count}.",
        ]
        if self.counterexample is not None and self.error is not None:
            point = ", ".join(map(_short, self.counterexample))
            lines.append(f"Refuted: the error is {_short(self.error)} at ({point}).")
        elif self.verdict == "proved":
            lines.append("Proved, trusting Z3.")
        else:
            lines.append(f"Unknown: {self.reason}. Raise --time-limit or shrink the box.")
        return "\n".join(lines)


def relu(
    model: PathLike | Mapping[str, ArrayLike],
    box: Sequence[Number | Iterable[Number]],
    epsilon: Number,
    *,
    norm: str = "l2",
    time_limit: float = 60,
    keep_on_interrupt: bool = False,
) -> ReluResult:
    """Count the linear regions in `box`, and decide whether the error stays within `epsilon`.

    `model` is a .npz file or a mapping of its arrays. `box` is (low, high), each one number or
    one per input. The box and `epsilon` are read as they print, so 0.1 is one tenth. The error
    is squared Euclidean ("l2") or the largest over the coordinates ("linf").
    """
    budget = Budget(time_limit)
    weights = read_relu_model(model)
    try:
        first, second = box
    except (TypeError, ValueError):
        raise InputError("the box must be a pair (low, high)") from None
    low, high = _box_end(first, weights.inputs), _box_end(second, weights.inputs)
    problem = ReluProblem(weights, low, high, _number(epsilon, "--epsilon"), norm)
    with progress("Searching the linear regions"):
        found = decide(problem, budget, keep_on_interrupt)
    point = found.counterexample
    error = None if point is None else problem.error(point)
    return ReluResult(
        found.verdict, found.regions, point, error, found.reason, budget.elapsed, problem
    )


def _box_end(end: Number | Iterable[Number], inputs: int) -> Vector:
    entries = (
        end.split(",") if isinstance(end, str) else end if isinstance(end, Iterable) else [end]
    )
    numbers = tuple(_number(entry, "--box") for entry in entries)
    return numbers * inputs if len(numbers) == 1 else numbers


def _number(value: Number, flag: str) -> Fraction:
    text = _exact(value) if isinstance(value, Fraction) else str(value).strip()
    try:
        number = Fraction(text) if _NUMBER.fullmatch(text) else None
    except (ValueError, ZeroDivisionError):
        number = None
    if number is None or abs(number) > MAX_MAGNITUDE:
        raise InputError(
            f"{flag} has {text!r:.40}; give a number such as 0.25, 1e-3 or 1/3, "
            f"no larger than {MAX_MAGNITUDE:.0e}"
        )
    return number


def _exact(number: Fraction) -> str:
    # Through Decimal, because Python refuses to print an int of over 4,300 digits.
    return f"{Decimal(number.numerator)}/{Decimal(number.denominator)}".removesuffix("/1")


def _short(number: Fraction) -> str:
    rounded = f"{float(number):.6g}"
    if Fraction(rounded) == number:
        return rounded
    return exact if len(exact := _exact(number)) <= 12 else f"≈{rounded}"
