"""Comparison and choice on Z3's terms, and the one query that a child process runs."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import z3

from aecheck.problems.statements.arithmetic import Logic, is_known


def real(value: Any) -> Any:
    return z3.RealVal(str(Fraction(value))) if is_known(value) else value


class Z3Logic(Logic):
    """Every number is a real term, so that no fraction is ever rounded to an integer."""

    def __init__(self) -> None:
        self.constants: list[Any] = []
        self.ranges: list[Any] = []

    def _constant(self, name: str, sort: Any) -> Any:
        self.constants.append(z3.Const(f"{name}!{len(self.constants)}", sort))
        return self.constants[-1]

    def unknown(self, name: str, domain: str, count: int) -> Any:
        if domain == "real":
            return self._constant(name, z3.RealSort())
        whole = self._constant(name, z3.IntSort())
        if domain == "place":
            self.ranges += [whole >= 0, whole < count]
        return z3.ToReal(whole)

    def less(self, a: Any, b: Any) -> Any:
        return a < b if is_known(a) and is_known(b) else real(a) < real(b)

    def equal(self, a: Any, b: Any) -> Any:
        return a == b if is_known(a) and is_known(b) else real(a) == real(b)

    def negate(self, truth: Any) -> Any:
        return not truth if isinstance(truth, bool) else z3.Not(truth)

    def every(self, truths: Iterable[Any]) -> Any:
        open_truths = []
        for truth in truths:
            if truth is False:
                return False
            if truth is not True:
                open_truths.append(truth)
        return z3.And(open_truths) if open_truths[1:] else next(iter(open_truths), True)

    def choose(self, truth: Any, a: Any, b: Any) -> Any:
        return (a if truth else b) if isinstance(truth, bool) else z3.If(truth, real(a), real(b))

    def parity(self, a: Any) -> Any:
        return super().parity(a) if is_known(a) else z3.ToReal(z3.ToInt(a) % 2)


def smt_text(*assertions: Any) -> str:
    solver = z3.Solver()
    solver.add(*assertions)
    return "(set-logic ALL)\n" + str(solver.to_smt2())


def ask(text: str, seconds: float) -> tuple[str, dict[str, str]]:
    """sat, unsat or unknown, and the values of a model. Z3 may overrun, so run this in a child."""
    solver = z3.Solver(ctx=z3.Context())
    solver.set(timeout=int(1000 * min(seconds, 10**6)) + 1, random_seed=0)
    solver.from_string(text)
    answer = str(solver.check())
    model = solver.model() if answer == "sat" else []
    return answer, {d.name(): _spelt(model[d]) for d in model if d.arity() == 0}


def _spelt(value: Any) -> str:
    is_rational = z3.is_int_value(value) or z3.is_rational_value(value)
    return str(value.as_string() if is_rational else value)
