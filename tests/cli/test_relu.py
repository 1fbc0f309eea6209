from fractions import Fraction

import numpy as np
import pytest

import aecheck

PAIRS = np.vstack([np.eye(2), -np.eye(2)])
# Exact at both ends of [-1, 1]. The error peaks at 0, where the output is 1/2.
BUMP = {
    "encoder": [[1.0], [-1.0]],
    "decoder": [[0.5, -1.5]],
    "decoder_bias": [0.5],
}


@pytest.fixture
def saved(tmp_path):
    def save(**arrays):
        np.savez(tmp_path / "model.npz", **arrays)
        return tmp_path / "model.npz"

    return save


def test_paired_units_are_proved_lossless(cli, saved):
    model = saved(encoder=PAIRS, decoder=PAIRS.T)
    run = cli("relu", model, "--box", "-2,-1e3", "-1,1/3", "--epsilon", 0, "--json")
    assert run.code == 0
    assert (run.json["verdict"], run.json["regions"], run.json["trusts"]) == ("proved", 2, ["z3"])
    assert run.json["box"] == [["-2", "-1000"], ["-1", "1/3"]]


def test_a_counterexample_inside_the_box_is_found(cli, saved):
    run = cli("relu", saved(**BUMP), "--box", -1, 1, "--epsilon", 0.2)
    assert run.code == 1
    assert "squared Euclidean error is at most 0.2 on [-1, 1]^1" in run.out
    assert "Refuted: the error is 0.25 at (0)." in run.out


def test_the_norm_changes_the_verdict(cli, saved):
    words = "relu", saved(**BUMP), "--box", -1, 1, "--epsilon", 0.25, "--json"
    assert cli(*words).code == 0
    refuted = cli(*words, "--norm", "linf").json
    assert (refuted["counterexample"], refuted["error"], refuted["trusts"]) == (["0"], "1/2", [])


def test_weights_are_the_stored_floats_and_epsilon_is_the_decimal():
    result = aecheck.relu({"encoder": [[1]], "decoder": [[1.1]]}, (0, 1), 0.1, norm="linf")
    assert result.verdict == "refuted"
    assert result.error == Fraction(1.1) - 1


def test_running_out_of_time_is_unknown(cli, saved):
    encoder = np.random.default_rng(0).normal(size=(100, 10))
    model = saved(encoder=encoder, decoder=encoder.T)
    run = cli("relu", model, "--box", -1, 1, "--epsilon", "1e9", "--time-limit", 0.5, "--json")
    assert (run.code, run.json["verdict"], run.json["regions"]) == (3, "unknown", None)
    assert run.json["reason"] == "the time limit passed"


def test_a_counterexample_outlasts_an_unfinished_count():
    encoder = np.random.default_rng(0).normal(size=(100, 10))
    result = aecheck.relu({"encoder": encoder, "decoder": encoder.T}, (-1, 1), 1, time_limit=1.5)
    assert (result.verdict, result.regions) == ("refuted", None)
    assert "not counted" in str(result)


@pytest.mark.parametrize(
    ("change", "words", "message"),
    [
        ({"bias": [0, 0]}, [], "unknown array 'bias'"),
        ({"encoder": [1, 2]}, [], "no matrix named 'encoder'"),
        ({"decoder": [[1], [2]]}, [], "shape (2, 1), not (1, 2)"),
        ({"encoder_bias": [1]}, [], "shape (1,), not (2,)"),
        ({"decoder_bias": [np.nan]}, [], "NaN"),
        ({"decoder_bias": [1j]}, [], "real numbers"),
        ({"decoder_bias": [1e200]}, [], "past the limit"),
        ({"encoder": np.ones((257, 1))}, [], "past the limit of 256"),
        ({}, ["--box", 1, 1], "LOW must be below HIGH"),
        ({}, ["--box", "0,0", 1], "has 2 numbers"),
        ({}, ["--box", "-inf", 1], "--box has '-inf'"),
        ({}, ["--epsilon", -1], "0 or more"),
        ({}, ["--epsilon", "1/0"], "--epsilon has"),
        ({}, ["--epsilon", "1e999999999"], "--epsilon has"),
        ({}, ["--norm", "l1"], "choose l2 or linf"),
    ],
)
def test_bad_input_is_named(cli, saved, change, words, message):
    run = cli("relu", saved(**BUMP | change), "--box", -1, 1, "--epsilon", 1, *words)
    assert (run.code, run.out) == (2, "")
    assert message in run.err
