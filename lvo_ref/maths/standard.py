"""From raw rows to standard ones, in which every objective has the scale 1."""

import numpy as np

from lvo_ref.arrays import Array
from lvo_ref.compiling import compiled

EVEN = 0.1  # so that a scale stays above 0 when a noiseless best action has most plays
ONE = np.ones(1)


def centres(counts: Array, totals: Array) -> Array:
    """Each row's mean outcome, had a tenth of its plays been spread evenly.

    The columns are actions, with the count and the sum of their outcomes.

    >>> centres(np.array([[99.0, 1.0, 0.0]]), np.array([[0.0, 10.0, 0.0]]))
    array([0.59])
    """
    plain = totals.sum(axis=1) * reciprocal(counts.sum(axis=1))
    even = (totals * reciprocal(counts)).sum(axis=1) / (counts > 0).sum(axis=1).clip(1)
    return (1 - EVEN) * plain + EVEN * even


@compiled
def regressor(
    w: Array, f: Array, table: Array, middle: Array, gain: Array
) -> tuple[Array, float, float, float]:
    """z = (1, v ⊗ f), and the centre, the scale H and the hope of the weighted loss.

    ``table`` has those three for each objective, and v is w times the scales, over H.
    The entries of f are standardised, and one that is not known counts as its middle.

    >>> one, table = np.ones(1), np.array([[2.0, 4.0], [1.0, 3.0], [1.0, 1.0]])
    >>> regressor(np.array([0.5, 0.5]), one, table, 0 * one, one)[0]
    array([1.  , 0.25, 0.75])
    """
    centre, H, hope = (table * w).sum(axis=1)
    v, f = w * table[1] / (H or 1.0), np.where(np.isnan(f), 0.0, (f - middle) * gain)
    return np.concatenate((ONE, (v[:, None] * f).ravel())), centre, H, hope


@compiled
def record(sums: Array, w: Array, f: Array, y: float) -> None:
    """Add, in place, the outer square of the raw row (w ⊗ f, y)."""
    row = np.concatenate(((w[:, None] * f).ravel(), np.array([y])))
    sums += row[:, None] * row


def standardiser(W: Array, F: Array, scale: Array, shift: Array) -> Array:
    """The matrix that takes a raw row (w ⊗ f, y) to H times the standard row (z, y).

    Args:
        W: Its columns are the objectives that the raw w refers to.
        F: Takes the raw f, whose first entry is 1, to the standard one.
        scale: Each objective's scale.
        shift: For each objective, the origin of the raw y less the centre.
    """
    p, M = len(F), np.zeros((2 + len(W) * len(F), W.shape[1] * len(F) + 1))
    M[0, :-1:p] = scale @ W  # the raw entries w · 1 give the level,
    M[1:-1, :-1] = np.kron(scale[:, None] * W, F)
    M[-1, :-1:p], M[-1, -1] = shift @ W, 1  # and move y to its centre
    return M


def reciprocal(x: Array) -> Array:
    """1/x, or 0 where x is 0: what has no scale is ignored."""
    return (x > 1e-150) / np.maximum(x, 1e-150)
