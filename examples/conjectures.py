"""Two conjectures, and a false one. Run `aecheck verify examples/conjectures.py`."""

from aecheck.claims import GF2, Bits, Matrix, Reals, assume, claim, eye, norm2, optimum, rank


@claim(over=Reals, sizes="all")
def tied_weights_never_amplify(U: Matrix["n", "p"], X: Matrix["n", "m"]):
    """With orthonormal tied weights, the output is no longer than the input."""
    assume(U.T @ U == eye("p"))
    return norm2(U @ U.T @ X) <= norm2(X)


@claim(up_to=4)
def medoids_are_within_a_factor_of_two(X: Bits["m", "n"]):
    """Taking the two centroids from the data at most doubles the distortion."""
    return optimum(X, 2, "medoids") <= 2 * optimum(X, 2)


@claim(over=GF2, expect="refuted")
def gram_matrix_has_the_same_rank(A: Matrix["n", "p"]):
    """True of real matrices, but not modulo 2."""
    return rank(A.T @ A) == rank(A)
