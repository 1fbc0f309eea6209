import copy

import pytest

from aecheck.kernel.certificate import check_certificate
from aecheck.problems.errors import Rejected


def scaled(entries):
    return {"unit": 1, "entries": entries}


SPECTRAL = {
    "format": 1,
    "problem": {"kind": "linear", "p": 1, "rows": [[5, 0], [0, 3]]},
    "solution": {"encoder": [[1, 0]], "decoder": [[1], [0]]},
    "distortion": 9,
    "lower_bound": 9,
    "proof": {
        "method": "spectral",
        "level": 9,
        "excess": scaled([[4], [0]]),
        "factor": scaled([[0], [0]]),
    },
}
REGRESSION = {
    "format": 1,
    "problem": {"kind": "linear", "p": 1, "rows": [[1, 2], [0, 0]], "targets": [[3], [2]]},
    "solution": {"encoder": [[3, 0]], "decoder": [[1]]},
    "distortion": 4,
    "lower_bound": 4,
    "proof": {
        "method": "regression",
        "level": 0,
        "excess": scaled([[3]]),
        "factor": scaled([[1], [3]]),
        "basis": [0],
        "dependence": [[2]],
    },
}


def changed(certificate, changes):
    certificate = copy.deepcopy(certificate)
    for path, value in changes.items():
        section, _, key = path.rpartition(".")
        (certificate[section] if section else certificate)[key] = value
    return certificate


@pytest.mark.parametrize(
    ("low", "status"),
    [(9, "optimal"), ("8999999999992/1000000000000", "enclosed"), ("899/100", "bounded")],
)
def test_the_status_follows_the_width(low, status):
    assert check_certificate(changed(SPECTRAL, {"lower_bound": low})).status == status


def test_a_regression_with_a_dependent_column():
    assert check_certificate(REGRESSION).status == "optimal"


WORSE = {"solution.encoder": [[0, 1]], "solution.decoder": [[0], [1]], "distortion": 25}
COMPLEX = {
    "problem.complex": True,
    "problem.rows": [[[0, 5], [0, 0]], [[0, 0], [3, 0]]],
    "solution.encoder": [[[0, 1], [0, 0]]],
    "solution.decoder": [[[0, -1]], [[0, 0]]],
    "proof.excess": scaled([[4, 0], [0, 4], [0, 0], [0, 0]]),
    "proof.factor": scaled([[0]] * 4),
}


def test_complex_entries_multiply_as_complex_numbers():
    assert check_certificate(changed(SPECTRAL, COMPLEX)).status == "optimal"


@pytest.mark.parametrize(
    ("certificate", "changes", "reason"),
    [
        (SPECTRAL, {"distortion": 8}, "costs 9"),
        (SPECTRAL, WORSE | {"lower_bound": 25}, "lower bound of 9"),
        (SPECTRAL, {"problem.p": 2}, "lower bound of 0"),
        (SPECTRAL, {"problem.rows": [[6, 0], [0, 3]]}, "dominant"),
        (SPECTRAL, {"problem.weights": [1, -1]}, "negative"),
        (SPECTRAL, {"problem.rows": [[5, 0], [3]]}, "entries"),
        (SPECTRAL, {"problem.rows": [[5.0, 0], [0, 3]]}, "fraction"),
        (SPECTRAL, {"solution.encoder": [[1, 0], [0, 1]]}, "2 wide"),
        (SPECTRAL, {"solution.encoder": [[1, 0]] * 3, "problem.p": 3}, "wider than"),
        (SPECTRAL, {"solution.encoder": [[10**3000, 0]]}, "digits"),
        (SPECTRAL, {"proof": {"method": "trivial"}}, "lower bound of 0"),
        (SPECTRAL, {"proof.method": "faith"}, "unknown method"),
        (SPECTRAL, {"proof.level": 8}, "dominant"),
        (SPECTRAL, {"proof.level": -1}, "negative"),
        (SPECTRAL, {"proof.factor": scaled([[1], [0]])}, "dominant"),
        (SPECTRAL, {"proof.factor": scaled([[0] * 3] * 2)}, "more columns"),
        (SPECTRAL, COMPLEX | {"solution.decoder": [[[0, 1]], [[0, 0]]]}, "costs 109"),
        (REGRESSION, {"proof.excess": scaled([[2]])}, "dominant"),
        (REGRESSION, {"proof.basis": [0, 0]}, "rising"),
        (REGRESSION, {"proof.dependence": []}, "entries"),
        (REGRESSION, {"problem.rows": [[1, 2], [0, 1]]}, "combination"),
    ],
)
def test_rejections(certificate, changes, reason):
    with pytest.raises(Rejected, match=reason):
        check_certificate(changed(certificate, changes))
