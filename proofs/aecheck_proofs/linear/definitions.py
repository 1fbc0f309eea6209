"""B encodes n coordinates as p, and A decodes."""

from aecheck.claims import Expr, Size, assume, eye, grad, inv, norm2
from aecheck_proofs.sizes import n, p


def loss(A: Expr, B: Expr, X: Expr) -> Expr:
    return norm2(A @ B @ X - X)


def critical(A: Expr, B: Expr, X: Expr) -> Expr:
    return (grad(loss(A, B, X), A) == 0) & (grad(loss(A, B, X), B) == 0)


def full_rank_data(X: Expr) -> Expr:
    return X @ X.T @ inv(X @ X.T) == eye(n)


def assume_top_eigenvectors(
    U: Expr, X: Expr, mu: Expr, F: Expr, H: Expr, rows: type[Size] = n, columns: type[Size] = p
) -> None:
    """U's columns are top eigenvectors of XXᵀ. F holds the excess over mu, and H the shortfall."""
    assume(
        U.T @ U == eye(columns),
        X @ X.T == mu * eye(rows) + F.T @ F - H.T @ H,
        F @ U @ U.T == F,
        H @ U == 0,
        by="spectral-theorem",
    )


def assume_range_within(V: Expr, A: Expr, columns: type[Size] | int = p) -> None:
    assume(V.T @ V == eye(columns), V @ V.T @ A == A, by="bases")


# S = diag(25, 9), whose top eigenvector is the first axis.
TOP_OF_TWO = {"X": [[5, 0], [0, 3]], "U": [1, 0], "mu": 25, "F": [[0, 0]], "H": [[0, 4]]}
