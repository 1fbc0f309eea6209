"""The meaning of every term at given sizes. One reading serves exact values and solvers alike."""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import reduce
from itertools import product
from typing import Any

import numpy as np

from aecheck.problems.budget import Budget
from aecheck.problems.errors import InputError
from aecheck.problems.fields import simplest
from aecheck.problems.statements.arithmetic import (
    MAX_BITS,
    Array,
    Logic,
    bits,
    identity,
    inverse,
    is_known,
    row_reduced,
)
from aecheck.problems.statements.gradient import gradient
from aecheck.problems.statements.optima import MAX_CHOICES, Optima
from aecheck.problems.statements.statement import Statement
from aecheck.problems.statements.terms import BINDERS, OPTIMA, Term

MAX_SIDE = 256


def entrywise(function: Callable[[Any], Any], value: Any) -> Any:
    return (
        np.frompyfunc(function, 1, 1)(value) if isinstance(value, np.ndarray) else function(value)
    )


def entries(value: Any) -> list[Any]:
    return list(value.flat) if isinstance(value, np.ndarray) else [value]


def packed(cells: list[Any], shape: tuple[int, ...]) -> Any:
    return np.fromiter(cells, object, len(cells)).reshape(shape) if shape else cells[0]


class Evaluation:
    """Matrices and maps are arrays of Python objects, and an index is a number from 0."""

    def __init__(
        self, field: str, sizes: Mapping[str, int], budget: Budget, logic: Logic | None = None
    ) -> None:
        self.field, self.sizes, self.logic = field, sizes, logic or Logic()
        self._budget, self._optima = budget, Optima(self.logic, budget)
        self.known: dict[Term, Any] = {}
        self._scopes: list[tuple[Term, dict[Term, Any]]] = []
        self._inverse_conditions: list[Any] = []
        self._folds: dict[str, Callable[[Iterator[Any]], Any]] = {
            "and": self.logic.every,
            "for_all": self.logic.every,
            "or": self.logic.some,
            "exists": self.logic.some,
            "total": sum,
            "least": self._optima.least,
        }

    def size(self, size: str) -> int:
        total = sum(int(part) if part.isdigit() else self.sizes[part] for part in size.split("+"))
        if total > MAX_SIDE:
            raise InputError(f"the blocks of a size may add up to {MAX_SIDE}, not {total:,}")
        return total

    def layout(self, variable: Term) -> tuple[tuple[int, ...], str, int]:
        """A variable's array shape, and the `Logic.unknown` domain and count of each entry."""
        shape = tuple(map(self.size, variable.shape))
        if variable.sort in ("map", "index"):
            return shape[:-1], "place", shape[-1]
        if variable.op == "bits" or (variable.op == "matrix" and self.field == "gf2"):
            return shape, "place", 2
        return shape, "integer" if variable.op == "integer" else "real", 0

    def unknowns(self, variable: Term, name: str) -> Any:
        shape, domain, count = self.layout(variable)
        names = ("_".join(map(str, (name, *place))) for place in np.ndindex(shape))
        return packed([self.logic.unknown(each, domain, count) for each in names], shape)

    def premises(self, statement: Statement) -> Any:
        """Raises `Singular` where an inverse anywhere in the statement is known not to exist."""
        for term in statement.terms:
            if term.op == "inv":
                self.value(term)
        stated = self.logic.every(map(self.value, statement.premises))
        return self.logic.every([stated, *self._inverse_conditions])

    def value(self, term: Term) -> Any:
        # A value is remembered for as long as the quantified variables in it keep theirs.
        scopes = (known for variable, known in reversed(self._scopes) if variable in term.free)
        known = next(scopes, self.known)
        if term not in known:
            self._budget.check()
            found = self._compute(term)
            known[term] = entrywise(self._reduced, found) if term.in_field else found
        return known[term]

    def _reduced(self, entry: Any) -> Any:
        return self.logic.parity(entry) if self.field == "gf2" else entry

    def _compute(self, term: Term) -> Any:
        if not term.args:
            return self._constant(term)
        if term.op == "grad":
            return self.gradient(*term.args)
        if term.op in self._folds:
            parts = self._cases(*term.args) if term.op in BINDERS else map(self.value, term.args)
            return self._folds[term.op](parts)
        values = [self.value(arg) for arg in term.args]
        if term.sort == "truth":
            return self._truth(term, *values)
        return self._operation(term, values)

    def gradient(self, scalar: Term, variable: Term) -> Any:
        return self.value(gradient(scalar, variable))

    def _constant(self, term: Term) -> Any:
        if term.op in ("number", "place"):
            return simplest(term.data)
        sizes = [self.size(size) for size in term.sizes]
        if term.op in ("size", "eye"):
            return sizes[0] if term.op == "size" else identity(sizes[0])
        return {"ones": np.full((sizes[0], 1), 1, object), "zero": np.zeros(sizes, object)}[term.op]

    def _cases(self, variable: Term, body: Term) -> Iterator[Any]:
        shape, _, count = self.layout(variable)
        if count ** math.prod(shape) > MAX_CHOICES:
            raise InputError(f"the quantified {variable.data} has over {MAX_CHOICES:,} values")
        for cells in product(range(count), repeat=math.prod(shape)):
            self._scopes.append((variable, {variable: packed(list(cells), shape)}))
            try:
                found = self.value(body)
            finally:
                self._scopes.pop()
            yield found

    def _truth(self, term: Term, a: Any, b: Any = None) -> Any:
        logic = self.logic
        if term.op == "not":
            return logic.negate(a)
        if term.op == "eq" and term.args[0].sort == "truth":
            return logic.equal(logic.choose(a, 1, 0), logic.choose(b, 1, 0))
        if term.op == "eq":
            if any(arg.in_field for arg in term.args):
                a, b = entrywise(self._reduced, a), entrywise(self._reduced, b)
            return logic.every(map(logic.equal, entries(a), entries(b)))
        if self.field == "complex" and (a.imag or b.imag):
            return False  # an inequality also says that both sides are real
        return logic.less(a, b) if term.op == "lt" else logic.negate(logic.less(b, a))

    def _operation(self, term: Term, values: list[Any]) -> Any:
        logic, a, b = self.logic, values[0], values[-1]
        # These multiply the length of the numbers, so nesting them would exhaust the memory.
        is_growing = term.op in ("norm2", "inv", "mixed_optimum")
        if is_growing and len(a) * max(map(bits, a.flat)) > MAX_BITS:
            raise InputError(f"the numbers under {term.op} grow too long")
        match term.op:
            case "add":
                return reduce(lambda total, more: total + more, values)
            case "times":
                return entrywise(lambda entry: a * entry, b)
            case "matmul":
                return a @ b
            case "T":
                return a.T
            case "H":
                return self._conjugate(a).T
            case "tr":
                return a.trace()
            case "norm2":
                return (a * self._conjugate(a)).sum()
            case "inv":
                return self.inverse(a)
            case "beside":
                self.size(term.shape[1])  # refuses a matrix that is too wide
                return np.hstack(values)
            case "relu":
                return entrywise(lambda x: logic.choose(logic.less(0, x), x, 0), a)
            case "abs" | "l1":
                sizes = entrywise(lambda x: logic.choose(logic.less(0, x), x, x * -1), a)
                return sizes if term.op == "abs" else sizes.sum()
            case "active":
                return identity(len(a)) * entrywise(
                    lambda x: logic.choose(logic.less(0, x), 1, 0), a
                )
            case "where":
                return logic.choose(*values)
            case "power_of_two":
                return logic.power_of_two(a)
            case "at":
                return self._at(term, values)
            case "rank" if all(map(is_known, a.flat)):
                return len(row_reduced(a, self.field == "gf2", self._budget.check)[1])
            case "rank":
                return self._optima.rank(a, self._reduced)
        if term.op in OPTIMA:
            if not is_known(b) or b.imag or b.denominator != 1 or b < 1:
                raise InputError("the code size in an optimum must be a whole number from 1")
            if term.op == "gf2_optimum":
                self._require_bits(term.args[0])
            b = int(b)
        return getattr(self._optima, term.op)(a, b)

    def _require_bits(self, data: Term) -> None:
        if self.field != "gf2" and data.op != "bits":
            raise InputError("a gf2 optimum needs a Bits variable, or a claim over GF2")

    def _conjugate(self, matrix: Array) -> Any:
        return entrywise(lambda x: x.conjugate(), matrix) if self.field == "complex" else matrix

    def inverse(self, matrix: Array) -> Any:
        if all(map(is_known, matrix.flat)):
            return inverse(matrix, self.field == "gf2", self._budget.check)
        domain = ("place", 2) if self.field == "gf2" else ("real", 0)
        found = packed([self.logic.unknown("inverse", *domain) for _ in matrix.flat], matrix.shape)
        wanted = entrywise(self._reduced, matrix @ found).flat, identity(len(matrix)).flat
        self._inverse_conditions += map(self.logic.equal, *wanted)
        return found

    def _at(self, term: Term, values: list[Any]) -> Any:
        table, place = values[:2]
        if term.args[1].sort == "map":
            return np.array([self._row(table, each) for each in place], object)
        row = self._row(table, place)
        if len(values) == 3:
            return self._row(row, values[2])
        return row[None, :] if term.sort == "matrix" else row

    def _row(self, table: Array, place: Any) -> Any:
        if is_known(place):
            return table[int(place)]
        if table.ndim == 2:
            return packed([self._row(column, place) for column in table.T], table.shape[1:])
        found = table[0]
        for number in range(1, len(table)):
            found = self.logic.choose(self.logic.equal(place, number), table[number], found)
        return found
