"""What a prover is asked, and what it answers."""

from collections.abc import Mapping
from dataclasses import dataclass

from aecheck.problems.budget import Budget
from aecheck.problems.fields import Json
from aecheck.problems.statements.example import Example
from aecheck.problems.statements.statement import Statement
from aecheck.problems.statements.terms import Term
from aecheck.runtime.worker import Worker


@dataclass(frozen=True)
class Task:
    """With `bounds`, one for each named size, only the sizes up to them are in question."""

    statement: Statement
    hints: tuple[Term, ...]
    bounds: Mapping[str, int]
    budget: Budget
    worker: Worker


@dataclass(frozen=True)
class Proof:
    """Either the kernel is to check `for_kernel`, or the proof `trusts` a solver."""

    summary: str
    for_kernel: Json | None = None
    trusts: str | None = None
    smt: str | None = None


# An example is a candidate counterexample, and None means that the prover gave up.
Attempt = Proof | Example | None
