from fractions import Fraction

import numpy as np
import pytest

import aecheck

BITS = np.array([[0, 0, 0, 0], [0, 0, 0, 1], [1, 1, 1, 1], [1, 1, 1, 0], [0, 0, 0, 0]])


@pytest.mark.parametrize("kind", ["boolean", "categorical", "gf2", "mixed", "linear"])
def test_the_returned_autoencoder_has_the_stated_distortion(kind, tmp_path):
    result = aecheck.solve(BITS, p=1, kind=kind)
    decoded = result.decode(result.encode(BITS)).astype(float)
    assert ((decoded - BITS) ** 2).sum() == pytest.approx(float(result.distortion))
    assert (result.encode(BITS) == result.codes).all()
    result.save(tmp_path / "proof.json")
    checked = aecheck.check(tmp_path / "proof.json", data=BITS)
    assert (checked.status, checked.distortion) == (result.status, result.distortion)
    with pytest.raises(aecheck.Rejected, match="Row 1 differs"):
        aecheck.check(tmp_path / "proof.json", data=1 - BITS)


def test_a_range_gives_one_result_for_each_k():
    results = aecheck.solve(BITS, k=range(1, 5))
    assert [(r.k, r.distortion, r.optimal) for r in results] == [
        (1, 8, True),
        (2, 2, True),
        (3, 1, True),
        (4, 0, True),
    ]


def test_decimals_are_exact():
    assert aecheck.solve([[0.1], [0.2]], k=1, kind="mixed").distortion == Fraction(1, 200)


def test_complex_targets_for_real_inputs(tmp_path):
    path = tmp_path / "proof.json"
    aecheck.solve(BITS, p=1, kind="linear", targets=BITS * 1j, output=path)
    assert aecheck.check(path, data=BITS).valid
    with pytest.raises(aecheck.Rejected, match="Target 2 differs"):
        aecheck.check(path, data=BITS, targets=BITS)


def test_new_rows_and_codes_are_checked():
    result = aecheck.solve(BITS, k=2)
    with pytest.raises(aecheck.InputError, match="same 4 columns"):
        result.encode([[0, 1]])
    with pytest.raises(aecheck.InputError, match="from 0 to 1"):
        result.decode([2])
    with pytest.raises(aecheck.InputError, match="row of 2 numbers"):
        aecheck.solve(BITS, p=2, kind="linear").decode([[1.0]])


@pytest.mark.parametrize("p", [2, 70])
def test_gf2_codes_are_numbers_that_decode_as_the_matrices_do(p):
    rows = np.random.default_rng(0).integers(0, 2, (9, 5))
    result = aecheck.solve(rows, p=p, kind="gf2")
    outputs = rows @ result.encoder.T @ result.decoder.T % 2
    assert (result.decode(result.encode(rows)) == outputs).all()
    printed = result.to_json()
    assert printed["codes"] == result.codes.tolist()
    if p == 2:
        spelt = ["".join(map(str, output)) for output in outputs]
        assert [printed["centroids"][code] for code in printed["codes"]] == spelt
