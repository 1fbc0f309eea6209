"""On data, an autoencoder is a map from rows to codes, and a table with a centroid for each code.

In all dimensions, it is a pair of maps between the space of inputs and the codes, and `d` is the
distance on that space.
"""

from aecheck.claims import Expr, Size, eye, for_all, l1, ones, size
from aecheck_proofs.sizes import k, m, n, space


def is_nearest(B: Expr, A: Expr, d: Expr) -> Expr:
    return for_all(space, lambda x: for_all(k, lambda c: d[x, A[B[x]]] <= d[x, A[c]]))


def has_distinct_rows(X: Expr, rows: type[Size] = m) -> Expr:
    return for_all(rows, lambda s: for_all(rows, lambda t: (s == t) | (X[s] != X[t])))


def margins(X: Expr, codes: Expr, count: type[Size] = k) -> Expr:
    """For each code and column, its rows' ones less their zeros."""
    return eye(count)[codes].T @ (2 * X - ones(m) @ ones(n).T)


def cost_of_labels(X: Expr, codes: Expr, count: type[Size] = k) -> Expr:
    """The distortion when each code decodes to the majority of its rows."""
    return (size(m) * size(n) - l1(margins(X, codes, count))) / 2
