"""A quick search for a bad corner of the box, in floating point. It decides nothing."""

import numpy as np

from aecheck.problems.relu import ReluProblem, Vector

_STARTS = 256
_STEPS = 20


def bad_corner(problem: ReluProblem) -> Vector:
    """From many corners, jump to the corner that the error's gradient points at."""
    model = problem.model
    encoder, decoder, encoder_bias, decoder_bias, low, high = (
        np.array(values, float)
        for values in (
            *(model.encoder, model.decoder, model.encoder_bias, model.decoder_bias),
            *(problem.low, problem.high),
        )
    )
    is_high = np.random.default_rng(0).random((_STARTS, model.inputs)) < 0.5
    best_error, best = -1.0, is_high[0]
    for _ in range(_STEPS):
        points = np.where(is_high, high, low)
        codes = np.maximum(points @ encoder.T + encoder_bias, 0)
        misses = codes @ decoder.T + decoder_bias - points
        if problem.norm == "linf":
            misses *= np.arange(model.inputs) == np.abs(misses).argmax(axis=1, keepdims=True)
        errors = (misses**2).sum(axis=1)
        if errors.max() > best_error:
            best_error, best = errors.max(), is_high[errors.argmax()]
        is_high = (misses @ decoder * (codes > 0)) @ encoder > misses
    return tuple(b if up else a for a, b, up in zip(problem.low, problem.high, best, strict=True))
