"""Proofs in all dimensions, by noncommutative algebra."""

from collections import Counter

from aecheck.claims.algebra.search import find_steps
from aecheck.claims.provers.attempt import Attempt, Proof, Task

_STEPS = {
    "sum": "combining equations with cofactors",
    "trace": "taking traces",
    "square": "squared norms",
    "root": "a matrix of norm 0 being 0",
    "swap": "a square matrix's one-sided inverse",
}


def prove(task: Task) -> Attempt:
    steps = find_steps(task.statement, task.hints, task.budget)
    if steps is None:
        return None
    counts = Counter(step[0] for step in steps if step[-1] != [])
    used = ", ".join(f"{words} ({counts[name]})" for name, words in _STEPS.items() if counts[name])
    summary = f"Algebra, checked by the kernel: {used or 'both sides expand alike'}."
    return Proof(summary, {"method": "algebra", "steps": steps})
