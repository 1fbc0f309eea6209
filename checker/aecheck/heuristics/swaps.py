"""Local search for points: move one centroid to a row, settle, and keep what is better."""

import numpy as np

from aecheck.heuristics.classic import Array, distinct

_TRIALS_PER_CENTROID = 40


def swap_search(points: Array, k: int, seed: int) -> Array:
    """Labels, whose exact means cost no more than any float centroids would."""
    random, rows = np.random.default_rng(seed), distinct(points)
    centroids = random.permutation(rows)[:k]
    cost, centroids, labels = _settle(points, centroids)
    for _ in range(_TRIALS_PER_CENTROID * len(centroids)):
        moved = centroids.copy()
        moved[random.integers(len(moved))] = rows[random.integers(len(rows))]
        tried = _settle(points, moved)
        if tried[0] < cost:
            cost, centroids, labels = tried
    return labels


def _settle(points: Array, centroids: Array) -> tuple[float, Array, Array]:
    """Lloyd's rule, and where it stops, Hartigan's: move the one row that saves most."""
    everyone = np.arange(len(points))
    labels = _squared(points, centroids).argmin(axis=1)
    for turn in range(101):
        members = labels == np.arange(len(centroids))[:, None]
        sizes = members.sum(axis=1)
        centroids = members @ points / np.maximum(sizes, 1)[:, None]
        apart = _squared(points, centroids)
        own, nearest = apart[everyone, labels], apart.argmin(axis=1)
        if turn == 100:
            break
        if (apart[everyone, nearest] < own).any():
            labels = nearest
            continue
        leaving = own * sizes[labels] / np.maximum(sizes[labels] - 1, 1)
        savings = leaving[:, None] - apart * sizes / (sizes + 1)
        savings[everyone, labels] = 0
        if savings.max() <= 1e-12 * own.sum():
            break
        row, label = np.unravel_index(savings.argmax(), savings.shape)
        labels[row] = label
    return float(own.sum()), centroids, labels


def _squared(points: Array, centroids: Array) -> Array:
    return np.asarray(((points[:, None] - centroids) ** 2).sum(axis=2))
