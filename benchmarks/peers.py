"""General solvers on the Boolean autoencoder, each with the best model that we know for it.

A peer takes distinct rows, their counts, k and the seconds allowed, and returns the proved optimum
or None. Building the model counts towards its time.
"""

import os

import highspy
import numpy as np
import z3
from ortools.sat.python import cp_model
from pysat.examples.rc2 import RC2Stratified
from pysat.formula import WCNF, IDPool
from scipy import sparse

MAX_P_MEDIAN_PAIRS = 2**25


def highs(rows, counts, k, seconds):
    """p-median over all 2^n centroids, in the radius form, which has the fewest variables.

    far[t, r] says that no chosen centroid is within r of row t.
    """
    m, n = rows.shape
    if m * 2**n > MAX_P_MEDIAN_PAIRS:
        return None
    keys = rows @ (1 << np.arange(n))
    distance = np.bitwise_count(keys[:, None] ^ np.arange(2**n)).astype(np.int64)
    t, c = np.nonzero(distance < n)
    shells = sparse.csr_array((np.ones(len(t)), (t * n + distance[t, c], c)), (m * n, 2**n))
    steps = sparse.kron(sparse.eye(m), sparse.eye(n) - sparse.eye(n, k=-1))
    matrix = sparse.block_array([[shells, steps], [np.ones((1, 2**n)), None]], format="csr")
    lower = np.append(np.tile(np.arange(n) == 0, m), k).astype(float)
    upper = np.append(np.full(m * n, np.inf), k)

    solver = highspy.Highs()
    # Presolve spends longer on these dense columns than the whole search does.
    options = {"output_flag": False, "time_limit": float(seconds), "presolve": "off"}
    for name, value in (options | {"mip_rel_gap": 0.0, "mip_abs_gap": 0.999}).items():
        solver.setOptionValue(name, value)
    size = matrix.shape[1]
    solver.addVars(size, np.zeros(size), np.ones(size))
    solver.changeColsCost(m * n, np.arange(2**n, size), np.repeat(counts, n).astype(float))
    solver.changeColsIntegrality(2**n, np.arange(2**n), np.ones(2**n, np.uint8))
    solver.addRows(len(lower), lower, upper, matrix.nnz, matrix.indptr, matrix.indices, matrix.data)
    solver.run()
    proved = solver.getModelStatus() == highspy.HighsModelStatus.kOptimal
    return round(solver.getObjectiveValue()) if proved else None


def _formula(rows, counts, k):
    """The autoencoder as weighted clauses. Codes are numbered in order of first use."""
    number, formula = IDPool().id, WCNF()
    for t, row in enumerate(rows.tolist()):
        codes = range(min(t + 1, k))
        formula.append([number(("code", t, c)) for c in codes])
        for c in codes:
            if c:
                earlier = [number(("code", s, c - 1)) for s in range(c - 1, t)]
                formula.append([-number(("code", t, c)), *earlier])
            for j, bit in enumerate(row):
                agrees = number(("bit", c, j)) * (1 if bit else -1)
                formula.append([-number(("code", t, c)), agrees, number(("error", t, j))])
        for j in range(len(row)):
            formula.append([-number(("error", t, j))], weight=int(counts[t]))
    return formula


def rc2(rows, counts, k, seconds):
    formula = _formula(rows, counts, k)
    with RC2Stratified(formula, adapt=True, exhaust=True, minz=True) as solver:
        solver.compute()
        return solver.cost


def z3_optimize(rows, counts, k, seconds):
    formula, solver = _formula(rows, counts, k), z3.Optimize()
    solver.set("timeout", int(1000 * seconds))
    true = [z3.Bool(v) for v in range(formula.nv + 1)]
    solver.add([z3.Or([true[v] if v > 0 else ~true[-v] for v in c]) for c in formula.hard])
    for (literal,), weight in zip(formula.soft, formula.wght, strict=True):
        objective = solver.add_soft(~true[-literal], weight)
    return objective.value().as_long() if solver.check() == z3.sat else None


def cp_sat(rows, counts, k, seconds):
    formula, model = _formula(rows, counts, k), cp_model.CpModel()
    true = [model.new_bool_var("") for _ in range(formula.nv + 1)]
    for clause in formula.hard:
        model.add_bool_or([true[v] if v > 0 else ~true[-v] for v in clause])
    model.minimize(sum(w * true[-v] for (v,), w in zip(formula.soft, formula.wght, strict=True)))
    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds, solver.parameters.num_workers = seconds, os.cpu_count()
    return round(solver.objective_value) if solver.solve(model) == cp_model.OPTIMAL else None


PEERS = {"HiGHS": highs, "CP-SAT": cp_sat, "RC2": rc2, "Z3 Optimize": z3_optimize}
