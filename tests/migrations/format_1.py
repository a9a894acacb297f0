"""The problem on which the learners in tests/saved/1 and 3 were trained."""

from pathlib import Path

import numpy as np

SAVED = Path(__file__).parents[1] / "saved" / "1"
NAMES = ["coût", "$delay", "=risk"]
FEATURES = [[0.1, 3.0], [0.9, 1.0], [0.4, 2.0], [0.6, 0.5]]
LOSSES = np.array([[1, 7, 5], [7, 2, 4], [5, 6, 1], [4, 4, 5]]) / 10


def spread(t):
    """Three numbers in (0, 1) for round t, the same in every release of NumPy."""
    return (
        t * t * np.array([37, 59, 83]) + t * np.array([11, 5, 2])
    ) % 997 / 998 + 1e-3


def weights(t):
    return spread(t) ** 2 / (spread(t) ** 2).sum()


def costs(t, action):
    return LOSSES[action] + 0.2 * (spread(t + 500) - 0.5)


def loss(t, action):
    return float(weights(t) @ costs(t, action))
