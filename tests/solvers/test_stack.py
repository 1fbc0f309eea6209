from fractions import Fraction

import numpy as np
import pytest

import aecheck


@pytest.mark.parametrize("kind", ["boolean", "categorical", "gf2", "mixed"])
@pytest.mark.parametrize("seed", range(3))
def test_a_stack_never_beats_the_direct_optimum(kind, seed):
    data = np.random.default_rng(seed).integers(0, 2, (9, 5))
    result = aecheck.solve(data, kind=kind, stack=(2, 1))
    stack = result.stack
    assert stack["layers_optimal"]
    assert Fraction(stack["first_layer"]) == aecheck.solve(data, kind=kind, p=2).distortion
    for key in {"distortion", "on_centroids"} & set(stack):
        assert Fraction(stack[key]) >= result.distortion


@pytest.mark.parametrize("options", [{}, {"center": True}, {"targets": np.eye(8)[:, :5] * 1j}])
@pytest.mark.parametrize("rank", [3, 6])
def test_a_linear_stack_loses_nothing(options, rank):
    random = np.random.default_rng(rank)
    data = random.integers(-9, 9, (8, rank)) @ random.integers(-9, 9, (rank, 6))
    result = aecheck.solve(data, kind="linear", stack=(4, 2), **options)
    assert 0 <= Fraction(result.stack["distortion"]) / result.lower_bound - 1 < 1e-11


@pytest.mark.parametrize(
    ("options", "message"),
    [({"stack": (1, 2)}, "wider"), ({"stack": (3,)}, "two"), ({"stack": (3, 2), "p": 1}, "-p")],
)
def test_bad_layers(options, message):
    with pytest.raises(aecheck.InputError, match=message):
        aecheck.solve(["01", "10"], **options)
