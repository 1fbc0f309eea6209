"""Small certificates that once crashed the kernel, filled the memory or said too much."""

import tracemalloc

import pytest

from aecheck.kernel.certificate import check_certificate, make_certificate
from aecheck.problems.budget import Budget
from aecheck.problems.errors import OutOfTime, Rejected

LONGEST = 9 * 10**4299
TRIVIAL = {"method": "trivial"}
TWO_BITS = {"kind": "boolean", "k": 2, "rows": ["0", "1"]}


def check(problem, solution, distortion=0, lower_bound=0, proof=TRIVIAL, budget=None):
    certificate = make_certificate(problem, solution, distortion, lower_bound, proof)
    return check_certificate(certificate, budget)


def multipliers(clients, **changes):
    proof = {"method": "multipliers", "scale": 1, "multipliers": [0] * clients, "tree": [{}]}
    return proof | changes


@pytest.fixture
def peak_megabytes():
    tracemalloc.start()
    yield lambda: tracemalloc.get_traced_memory()[1] / 2**20
    tracemalloc.stop()


@pytest.mark.parametrize(
    ("problem", "solution"),
    [
        ({"kind": "boolean", "k": 1}, {"centroids": ["00"]}),
        ({"kind": "gf2", "p": 1}, {"encoder": [[0, 0]], "decoder": [[0], [0]]}),
    ],
)
def test_a_distortion_too_long_to_print_is_rejected(problem, solution):
    with pytest.raises(Rejected, match="4,300 digits"):
        check(problem | {"rows": ["11"], "weights": [LONGEST]}, solution)


@pytest.mark.parametrize("codes", [[0, True], [0.0, 1]])
def test_codes_must_be_integers(codes):
    with pytest.raises(Rejected, match="must be integers"):
        check(TWO_BITS, {"centroids": ["0", "1"], "codes": codes})


def test_a_leaf_has_no_unread_key():
    proof = multipliers(2, cap=-1, search="columns", blocks=[[0]], tree=[{"symmetries": "any"}])
    with pytest.raises(Rejected, match="leaf of the tree has symmetries"):
        check(TWO_BITS, {"centroids": ["0", "1"]}, proof=proof)


def test_an_optimum_for_medoids_says_so():
    # The free centroid 111 costs 3.
    problem = {"kind": "boolean", "k": 1, "rows": ["011", "101", "110"], "medoids": True}
    accepted = check(problem, {"centroids": ["011"]}, 4, 4, {"method": "exhaustive"})
    assert accepted.summary == "the optimum for medoids is 4"


def test_one_row_cannot_have_millions_of_survivors():
    names = [str(number) for number in range(170)]
    problem = {"kind": "categorical", "k": 1, "categories": [names] * 3, "rows": [["0"] * 3]}
    proof = multipliers(1, cap=-1, search="columns", blocks=[[0], [1], [2]])
    with pytest.raises(Rejected, match="too many centroids"):
        check(problem, {"centroids": [["0"] * 3]}, proof=proof)


def test_a_search_over_rows_cannot_queue_millions_of_tasks():
    names = [str(number) for number in range(2048)]
    rows = [[name] for name in names[:34]]
    problem = {"kind": "categorical", "k": 1, "categories": [names], "rows": rows}
    proof = multipliers(34, cap=0, search="rows")
    with pytest.raises(Rejected, match="too large for a search over rows"):
        check(problem, {"centroids": [["0"]]}, 33, 0, proof, Budget(10))


def test_a_wide_gf2_code_is_never_written_out_for_every_row(peak_megabytes):
    p = 10_001
    problem = {"kind": "gf2", "p": p, "rows": ["1"] * 10_000}
    assert check(problem, {"encoder": [[1]] * p, "decoder": [[1] * p]}).status == "optimal"
    assert peak_megabytes() < 100


def test_subsets_of_very_long_numbers_are_refused():
    rows = [[10**1300], *([number] for number in range(19))]
    problem = {"kind": "mixed", "k": 2, "rows": rows}
    with pytest.raises(Rejected, match="too long for a subsets proof"):
        check(problem, {"centroids": [rows[0], [9]]}, 570, 570, {"method": "subsets"})


def test_a_long_lower_bound_does_not_lengthen_every_subset(request):
    problem = {"kind": "mixed", "k": 1, "rows": [[0], *([2 * n + 1] for n in range(15))]}
    certificate = make_certificate(problem, {"centroids": [[0]]}, 4495, 1, {"method": "subsets"})
    check_certificate(certificate)  # compiles the loops before memory is counted
    peak_megabytes = request.getfixturevalue("peak_megabytes")
    certificate["lower_bound"] = f"{10**3999 + 1}/{10**3999}"
    assert check_certificate(certificate).status == "bounded"
    assert peak_megabytes() < 100


def test_the_time_limit_reaches_the_linear_loss():
    ones = [[1] * 16] * 16
    problem = {"kind": "linear", "p": 16, "rows": ones}
    with pytest.raises(OutOfTime):
        check(problem, {"encoder": ones, "decoder": ones}, budget=Budget(0))
