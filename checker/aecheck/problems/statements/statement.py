"""A formal statement: for all (or some) values of its variables, premises and a goal."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from aecheck.problems.errors import InputError
from aecheck.problems.fields import (
    Json,
    as_bool,
    as_exact,
    as_int,
    as_ints,
    as_list,
    as_object,
    as_text,
    exact_to_json,
    require,
)
from aecheck.problems.statements.gradient import gradient
from aecheck.problems.statements.lemmas import LEMMAS
from aecheck.problems.statements.terms import (
    BINDERS,
    MAX_WEIGHT,
    OPTIMA,
    VARIABLES,
    Term,
    leaf,
    make,
    subterms,
)

FIELDS = ("real", "complex", "gf2")
_ORDERED = ("le", "lt", "relu", "abs", "active", "l1", "least", "power_of_two")


@dataclass(frozen=True, eq=False)
class Statement:
    """Named sizes range from 1 up. Every `inv(M)` adds the premise that M is invertible."""

    field: str
    variables: tuple[Term, ...]
    premises: tuple[Term, ...]
    goal: Term
    existential: bool = False
    lemmas: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.field not in FIELDS:
            raise InputError(f"the field is {self.field!r:.40}; choose from {', '.join(FIELDS)}")
        names = {variable.data for variable in self.variables if variable.op in VARIABLES}
        if len(names) != len(self.variables) or names.intersection(self.sizes):
            raise InputError("each variable needs a name that no other variable or size has")
        if sum(part.weight for part in (*self.premises, self.goal)) > MAX_WEIGHT:
            raise InputError(f"a statement may have {MAX_WEIGHT:,} parts")
        for part in (*self.premises, self.goal):
            if part.sort != "truth" or not part.free <= set(self.variables):
                raise InputError("premises and goal must be true or false of the variables")
        for name in self.lemmas:
            if name not in LEMMAS:
                raise InputError(f"{name!r:.60} is not a lemma; there are {', '.join(LEMMAS)}")
        bound = {term.args[0] for term in self.terms if term.op in BINDERS}
        for term in self.terms:
            if term.op == "inv" and term.free & bound:
                raise InputError("inv cannot be taken of a quantified variable")
            if term.op in BINDERS and term.args[0].data in self._counted(term):
                raise InputError(f"a variable and a size are both called {term.args[0].data}")
            if term.op == "grad":
                gradient(*term.args)
            if reason := self._misfit(term):
                raise InputError(reason)

    @staticmethod
    def _counted(term: Term) -> set[str]:
        """The sizes that stand as numbers in the term, where they print as a variable does."""
        return {part for t in subterms(term) if t.op == "size" for part in t.sizes[0].split("+")}

    def _misfit(self, term: Term) -> str | None:
        is_ordered = term.op in _ORDERED and any(
            arg.in_field for arg in term.args[term.op in BINDERS :]
        )
        if self.field == "complex":
            if (is_ordered and term.op not in ("le", "lt")) or term.op in OPTIMA:
                return f"{term.op} has no meaning over the complex numbers"
        elif self.field == "gf2":
            if is_ordered:
                return "GF(2) has no order, so inequalities hold only between counts"
            if term.op in ("real", "grad", "mixed_optimum"):
                return f"{term.op} has no meaning over GF(2)"
            if term.op == "number" and term.data.denominator % 2 == 0:
                return f"{term.data} does not exist in GF(2), where 2 = 0"
        return None

    @cached_property
    def terms(self) -> list[Term]:
        return list(subterms(*self.variables, *self.premises, self.goal))

    @cached_property
    def sizes(self) -> list[str]:
        parts = (part for term in self.terms for size in term.sizes for part in size.split("+"))
        return [part for part in dict.fromkeys(parts) if not part.isdigit()]

    @property
    def is_finite(self) -> bool:
        """Whether the variables have only finitely many values at each size."""
        finite = ("bits", "map", "index", *(["matrix"] if self.field == "gf2" else []))
        return all(variable.op in finite for variable in self.variables)

    def to_json(self) -> Json:
        places = {term: place for place, term in enumerate(self.terms)}

        def entry(term: Term) -> list[object]:
            if term.args:
                return [term.op, [places[arg] for arg in term.args]]
            data = exact_to_json(term.data) if term.op == "number" else term.data
            return [term.op, data, list(term.sizes)]

        return {
            "kind": "claim",
            "field": self.field,
            "terms": list(map(entry, self.terms)),
            "variables": [places[variable] for variable in self.variables],
            "premises": [places[premise] for premise in self.premises],
            "goal": places[self.goal],
            "existential": self.existential,
            "lemmas": list(self.lemmas),
        }

    @classmethod
    def from_json(cls, value: object) -> "Statement":
        keys = "kind", "field", "terms", "variables", "premises", "goal", "existential", "lemmas"
        problem = as_object(value, "problem", keys)
        terms: list[Term] = []

        def earlier(places: object) -> tuple[Term, ...]:
            return tuple(terms[n] for n in as_ints(places, "term numbers", high=len(terms) - 1))

        for entry in as_list(problem["terms"], "problem.terms"):
            require(len(as_list(entry, "a term")) in (2, 3), "a term has two or three entries")
            op = as_text(entry[0], "an operation")
            if len(entry) == 2:
                terms.append(make(op, *earlier(entry[1])))
            else:
                data = Fraction(as_exact(entry[1], "a number")) if op == "number" else entry[1]
                sizes = [as_text(size, "a size") for size in as_list(entry[2], "sizes")]
                terms.append(leaf(op, data, *sizes))
        return cls(
            as_text(problem["field"], "problem.field"),
            earlier(problem["variables"]),
            earlier(problem["premises"]),
            terms[as_int(problem["goal"], "problem.goal", high=len(terms) - 1)],
            as_bool(problem["existential"], "problem.existential"),
            tuple(as_text(name, "a lemma") for name in as_list(problem["lemmas"], "lemmas")),
        )
