"""What `grad(scalar, M)` means, derived from the scalar by the chain rule.

Over the complex numbers it is the gradient of the real part: the derivative in each entry's real
part, plus i times the derivative in its imaginary part.
"""

from collections.abc import Iterator

from aecheck.problems.errors import InputError
from aecheck.problems.statements.terms import Term, leaf, make, number


def gradient(scalar: Term, variable: Term) -> Term:
    zero = leaf("zero", None, *variable.shape)
    return make("add", zero, *_shares(scalar, number(1), variable))


def _shares(term: Term, slope: Term, variable: Term) -> Iterator[Term]:
    """A small change d in `term` changes the scalar by the real part of <slope, d>."""
    if term is variable:
        yield slope
    elif variable in term.free:
        for arg, passed in zip(term.args, _slopes(term, slope), strict=True):
            yield from _shares(arg, passed, variable)


def _slopes(term: Term, slope: Term) -> list[Term]:
    first, last = term.args[0], term.args[-1]
    match term.op:
        case "add":
            return [slope] * len(term.args)
        case "times":
            scaled = make("times", _conjugate(first), slope)
            if term.sort == "scalar":
                return [make("times", _conjugate(last), slope), scaled]
            return [make("tr", make("matmul", make("H", last), slope)), scaled]
        case "matmul":
            return [make("matmul", slope, make("H", last)), make("matmul", make("H", first), slope)]
        case "T" | "H":
            return [make(term.op, slope)]
        case "inv":
            adjoint = make("H", term)
            product = make("matmul", make("matmul", adjoint, slope), adjoint)
            return [make("times", number(-1), product)]
        case "tr":
            return [make("times", slope, leaf("eye", None, first.shape[0]))]
        case "norm2":
            return [make("times", make("add", slope, _conjugate(slope)), first)]
        case "grad":
            raise InputError("grad cannot be taken of a gradient; write the inner one out")
    raise InputError(f"grad cannot be taken through {term.op}")


def _conjugate(scalar: Term) -> Term:
    if not scalar.in_field:
        return scalar
    return make("tr", make("H", make("times", scalar, leaf("eye", None, "1"))))
