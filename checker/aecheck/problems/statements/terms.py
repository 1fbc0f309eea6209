"""The terms of which statements are made. `make` checks every shape, and simplifies nothing."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from aecheck.problems.errors import InputError

# A size is a name, a number, or a sum of them such as "n+p", which marks a matrix's blocks.
Shape = tuple[str, ...]
Type = tuple[str, Shape]

MAX_WEIGHT, MAX_DEPTH, MAX_SIZE, MAX_DIGITS = 100_000, 120, 64, 100
TRUTH: Type = ("truth", ())
SCALAR: Type = ("scalar", ())

# For each leaf: its sort, and how many sizes it takes.
VARIABLES = {
    "matrix": ("matrix", 2),
    "bits": ("matrix", 2),
    "map": ("map", 2),
    "index": ("index", 1),
    "real": ("scalar", 0),
    "integer": ("scalar", 0),
}
_CONSTANTS = {
    "number": ("scalar", 0),
    "size": ("scalar", 1),
    "place": ("index", 1),
    "eye": ("matrix", 1),
    "ones": ("matrix", 1),
    "zero": ("matrix", 2),
}
BINDERS = ("for_all", "exists", "total", "least")
OPTIMA = ("optimum", "medoid_optimum", "mixed_optimum", "gf2_optimum")
# Two names must not look alike when printed, so other alphabets are left out.
_LETTERS = "A-Za-z_βδεζηθλμξπστφψωαγΓΔΘΛΞΠΣΦΨΩ"
_NAME = re.compile(f"[{_LETTERS}][{_LETTERS}0-9]{{0,39}}")
_PART = re.compile(f"{_NAME.pattern}|[1-9][0-9]?")


@dataclass(frozen=True, eq=False)
class Term:
    """`data` is a variable's name, a number or a place. `sizes` are those a leaf was given.

    `weight` counts nodes as if nothing were shared. `in_field` tells an element of the field from
    a count, such as a rank: over GF(2) only the first is taken modulo 2.
    """

    op: str
    args: tuple["Term", ...]
    data: Any
    sizes: Shape
    sort: str
    shape: Shape
    outer: frozenset["Term"]
    weight: int
    depth: int
    in_field: bool

    @property
    def free(self) -> frozenset["Term"]:
        return frozenset([self]) if self.op in VARIABLES else self.outer

    @property
    def type(self) -> Type:
        return self.sort, self.shape


def leaf(op: str, data: Any = None, *sizes: str) -> Term:
    sort, count = (VARIABLES | _CONSTANTS).get(op, ("", -1))
    if count != len(sizes):
        raise InputError(f"{op!r:.40} with {len(sizes)} sizes is not a variable or a constant")
    for part in (part for size in sizes for part in size.split("+")):
        if not _PART.fullmatch(part) or (part.isdigit() and int(part) > MAX_SIZE):
            raise InputError(f"the size {part!r:.40} must be a name, or from 1 to {MAX_SIZE}")
    if op in VARIABLES:
        if not (fits := isinstance(data, str) and bool(_NAME.fullmatch(data))):
            raise InputError(f"{data!r:.40} is not a name; use up to 40 Latin letters and digits")
    elif op == "number":
        fits = type(data) is Fraction and max(map(abs, data.as_integer_ratio())) < 10**MAX_DIGITS
    elif op == "place":
        fits = type(data) is int and sizes[0].isdigit() and 0 <= data < int(sizes[0])
    else:
        fits = data is None
    if not fits:
        raise InputError(f"{data!r:.40} is not a valid {op} {' '.join(sizes)}".rstrip())
    shape = {"size": (), "eye": sizes * 2, "ones": (*sizes, "1")}.get(op, sizes)
    return Term(op, (), data, sizes, sort, shape, frozenset(), 1, 1, sort == "matrix")


def make(op: str, *args: Term) -> Term:
    found = _result_type(op, args) if args else None
    if found is None:
        given = " and ".join(map(described, args[:4]))
        raise InputError(f"{_NAMES.get(op, op[:40])} cannot take {given or 'nothing'}")
    free = frozenset().union(*(arg.free for arg in args))
    if op in BINDERS:
        free -= {args[0]}
        if any(other.data == args[0].data for other in free):
            raise InputError(f"two variables are called {args[0].data}; rename one")
    weight, depth = 1 + sum(arg.weight for arg in args), 1 + max(arg.depth for arg in args)
    if weight > MAX_WEIGHT or depth > MAX_DEPTH:
        raise InputError(f"a term may have {MAX_WEIGHT:,} parts, nested {MAX_DEPTH} deep")
    counts = op in ("rank", "hamming", "distortion", *OPTIMA)
    values = args[1:] if op in BINDERS else args
    in_field = found[0] in ("matrix", "scalar") and not counts and any(a.in_field for a in values)
    return Term(op, args, None, (), *found, free, weight, depth, in_field)


_NAMES = {
    "add": "the shapes do not fit: + or -",
    "matmul": "the shapes do not fit: @",
    "eq": "the shapes do not fit: ==",
    "times": "* needs a scalar on one side (the matrix product is @); it",
    "le": "an inequality compares scalars; it",
    "lt": "an inequality compares scalars; it",
    "inv": "inv needs a square matrix; it",
    "tr": "tr needs a square matrix; it",
    "grad": "grad needs a scalar and a matrix variable; it",
    "at": "indexing",
}


def described(term: Term) -> str:
    if term.sort == "matrix":
        return "a matrix of shape " + "×".join(f"({s})" if "+" in s else s for s in term.shape)
    if term.sort == "map":
        return f"a map from {term.shape[0]} to {term.shape[1]}"
    return f"an index in {term.shape[0]}" if term.sort == "index" else f"a {term.sort}"


def _result_type(op: str, args: tuple[Term, ...]) -> Type | None:
    first, last = args[0], args[-1]
    alike = all(arg.type == first.type for arg in args)
    match op, *(arg.type for arg in args):
        case ["add", ("scalar" | "matrix", _), *_] if alike:
            return first.type
        case ["and" | "or", ("truth", _), *_] if alike:
            return TRUTH
        case ("not", ("truth", _)) | ("le" | "lt", ("scalar", _), ("scalar", _)):
            return TRUTH
        case "eq", _, _ if alike:
            return TRUTH
        case "times", ("scalar", _), ("scalar" | "matrix", _):
            return last.type
        case "matmul", ("matrix", (rows, inner)), ("matrix", (other, columns)) if inner == other:
            return "matrix", (rows, columns)
        case "T" | "H", ("matrix", (rows, columns)):
            return "matrix", (columns, rows)
        case "inv" | "tr", ("matrix", (rows, columns)) if rows == columns:
            return first.type if op == "inv" else SCALAR
        case ("norm2" | "l1" | "rank", ("matrix", _)) | ("power_of_two", ("scalar", _)):
            return SCALAR
        case "relu" | "abs", ("scalar" | "matrix", _):
            return first.type
        case "active", ("matrix", (rows, "1")):
            return "matrix", (rows, rows)
        case "grad", ("scalar", _), _ if last.op == "matrix":
            return last.type
        case "beside", ("matrix", (rows, left)), ("matrix", (other, right)) if rows == other:
            return "matrix", (rows, f"{left}+{right}")
        case "where", ("truth", _), ("scalar", _), ("scalar", _):
            return SCALAR
        case "at", ("matrix", (rows, columns)), ("index", (row,)), ("index", (column,)):
            return SCALAR if (row, column) == (rows, columns) else None
        case "at", (("matrix" | "map") as sort, (rows, columns)), ("map", (many, row)):
            return (sort, (many, columns)) if row == rows else None
        case "at", ("matrix", (rows, columns)), ("index", (row,)) if row == rows:
            return "matrix", ("1", columns)
        case "at", ("map", (rows, columns)), ("index", (row,)) if row == rows:
            return "index", (columns,)
        case "hamming", ("matrix" | "map", _), _ if alike:
            return SCALAR
        case "distortion", ("matrix", (_, width)), ("matrix", (_, other)) if width == other:
            return SCALAR
        case _, ("matrix", _), ("scalar", _) if op in OPTIMA and not last.free:
            return SCALAR
        case _, _, body if op in BINDERS and first.op in ("bits", "map", "index"):
            return last.type if body == (TRUTH if op in BINDERS[:2] else SCALAR) else None
    return None


def subterms(*roots: Term) -> Iterator[Term]:
    """Each one once, after its arguments."""
    seen: set[Term] = set()

    def visit(term: Term) -> Iterator[Term]:
        if term not in seen:
            seen.add(term)
            for arg in term.args:
                yield from visit(arg)
            yield term

    for root in roots:
        yield from visit(root)


def rebuilt(root: Term, change: Callable[[Term, tuple[Term, ...]], Term]) -> Term:
    """`change` gets each term with its arguments already changed."""
    done: dict[Term, Term] = {}
    for term in subterms(root):
        done[term] = change(term, tuple(done[arg] for arg in term.args))
    return done[root]


def conjuncts(term: Term) -> list[Term]:
    return [part for arg in term.args for part in conjuncts(arg)] if term.op == "and" else [term]


def number(value: int | Fraction) -> Term:
    return leaf("number", Fraction(value))
