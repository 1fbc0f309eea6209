"""A statement as text, close to the way in which it is typed."""

from aecheck.problems.statements.statement import Statement
from aecheck.problems.statements.terms import BINDERS, VARIABLES, Term, conjuncts

FIELD_NAMES = {"real": "the reals", "complex": "the complex numbers", "gf2": "GF(2)"}

# The sign of each infix operation, and how tightly it binds.
INFIX = {
    "or": ("or", 1),
    "and": ("and", 2),
    "eq": ("==", 4),
    "le": ("<=", 4),
    "lt": ("<", 4),
    "add": ("+", 5),
    "times": ("*", 6),
    "matmul": ("@", 6),
}
TIGHTEST = 8


def negated(term: Term) -> Term | None:
    """x, if the term is -1 * x."""
    is_minus = term.op == "times" and term.args[0].op == "number" and term.args[0].data == -1
    return term.args[1] if is_minus else None


def binding(term: Term) -> int:
    if negated(term) or (term.op == "number" and term.data < 0):
        return INFIX["add"][1]
    if (term.op == "number" and term.data.denominator > 1) or term.op == "power_of_two":
        return INFIX["times"][1]
    if term.op == "size" and "+" in term.sizes[0]:
        return INFIX["add"][1]
    return 3 if term.op == "not" else INFIX.get(term.op, ("", TIGHTEST))[1]


def needs(term: Term, place: int) -> int:
    """How tightly an argument of an infix term must bind, to go without brackets."""
    level = INFIX[term.op][1]
    return level + (place > 0 or level == INFIX["eq"][1])


def term_text(term: Term, least: int = 0) -> str:
    text = _bare(term)
    return f"({text})" if binding(term) < least else text


def _bare(term: Term) -> str:
    op, args = term.op, term.args
    if op in VARIABLES or op in ("number", "place"):
        return str(term.data)
    if not args:
        size = term.sizes[0]
        return {"size": size, "eye": f"I({size})", "ones": f"ones({size})", "zero": "0"}[op]
    if inner := negated(term):
        return "-" + term_text(inner, 6)
    if op in INFIX:
        text = term_text(args[0], needs(term, 0))
        for arg in args[1:]:
            if op == "add" and (inner := negated(arg)):
                text += f" - {term_text(inner, 6)}"
            else:
                sign = INFIX[op][0]
                text += (sign if sign in "*@" else f" {sign} ") + term_text(arg, needs(term, 1))
        return text
    if op in BINDERS:
        return f"{op}({declaration(args[0])}; {term_text(args[1])})"
    first, listed = term_text(args[0], TIGHTEST), [term_text(arg) for arg in args]
    if op == "at":
        return f"{first}[{', '.join(listed[1:])}]"
    special = {"T": f"{first}.T", "H": f"{first}.H", "not": f"not {first}"}
    return (special | {"power_of_two": f"2**{first}"}).get(op, f"{op}({', '.join(listed)})")


def domain(variable: Term) -> str:
    shape = "×".join(f"({size})" if "+" in size else size for size in variable.shape)
    if variable.op == "map":
        return f"map from {variable.shape[0]} to {variable.shape[1]}"
    names = {"matrix": shape, "bits": f"{shape} bits", "index": f"index in {shape}"}
    return names.get(variable.op, variable.op)


def declaration(variable: Term) -> str:
    return f"{variable.data}: {domain(variable)}"


def invertibles(statement: Statement) -> list[Term]:
    found = {term_text(term.args[0]): term.args[0] for term in statement.terms if term.op == "inv"}
    return list(found.values())


def _joined_by_and(parts: list[Term], others: int) -> list[str]:
    return [term_text(part, INFIX["and"][1] if others + len(parts) > 1 else 0) for part in parts]


def statement_lines(statement: Statement) -> list[str]:
    variables = ", ".join(map(declaration, statement.variables))
    opening = "there are" if statement.existential else "for all"
    given, then = ("with", "and") if statement.existential else ("if", "then")
    conditions = [f"{term_text(matrix)} is invertible" for matrix in invertibles(statement)]
    premises = [part for each in statement.premises for part in conjuncts(each)]
    conditions += _joined_by_and(premises, len(conditions))
    goals = _joined_by_and(conjuncts(statement.goal), 0)
    lines = [f"over {FIELD_NAMES[statement.field]}" + (variables and f", {opening} {variables}")]
    for first, parts in ((given, conditions), (then if conditions else "", goals)):
        lines += [f"{'and' if n else first:>6} {part}" for n, part in enumerate(parts)]
    return lines
