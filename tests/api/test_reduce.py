from fractions import Fraction

import numpy as np
import pytest

import aecheck
from reduction.formulas import distances


@pytest.fixture(scope="module")
def yes():
    return aecheck.reduce([[1, 2], [-1]], epsilon=0.75)


def test_the_autoencoder_meets_the_threshold(yes):
    rows = yes.hypercube()
    assert (yes.satisfiable, yes.assignment, yes.k, yes.points) == (True, [-1, 2], 64, 256)
    assert rows.shape == (yes.points, yes.dimension)
    assert np.count_nonzero(yes.decode(yes.encode(rows)) != rows) == yes.threshold == 192
    assert distances(yes.plane, yes.centres).min(axis=1).max() == 1


def test_any_row_gets_its_nearest_centre(yes):
    rows = np.random.default_rng(0).integers(2, size=(50, yes.dimension))
    assert (yes.encode(rows) == distances(rows, yes.decode(range(yes.k))).argmin(axis=1)).all()


def test_rows_and_codes_are_checked(yes):
    for rows in [[0, 1]], [[2] * yes.dimension], [0] * yes.dimension:
        with pytest.raises(aecheck.InputError, match="each row must hold"):
            yes.encode(rows)
    for codes in [-1], [yes.k], [0.5], 3:
        with pytest.raises(aecheck.InputError, match="from 0 to 63"):
            yes.decode(codes)


def test_a_no_has_a_certificate_and_no_autoencoder(tmp_path):
    no = aecheck.reduce([[1], []])
    assert (no.satisfiable, no.assignment, no.centres) == (False, None, None)
    with pytest.raises(aecheck.InputError, match="only for a formula found satisfiable"):
        no.decode([0])
    no.save(tmp_path / "no.json")
    assert '"lrat"' in (tmp_path / "no.json").read_text()


@pytest.mark.parametrize("epsilon", [1 / 3, "1/3", Fraction(1, 3)])
def test_a_third_however_it_is_spelt(epsilon):
    result = aecheck.reduce([[1]], epsilon=epsilon, time_limit=0)
    assert (result.k, result.points, result.satisfiable) == (16, 16**3, None)


@pytest.mark.parametrize("clauses", [[[1, 0]], [[1.5]], [1, 2], 7, [["1"]]])
def test_bad_clauses_are_refused(clauses):
    with pytest.raises(aecheck.InputError):
        aecheck.reduce(clauses)
