"""Checks of a model within one *cell*, such as the requests of one category.

The arrays hold sums over outcomes, by cell, channel and action. Cell 0 has them all.
Channel 0 has the weighted losses, and channel j objective j alone.
"""

import numpy as np

from lvo_ref.arrays import Array
from lvo_ref.compiling import compiled

TRUST = 16  # outcomes that the model is worth; chosen on simulations, seeds from 1000


@compiled
def bias(residuals: Array, outcomes: Array, cell: int, w: Array) -> Array:
    """Each action's mean residual in the cell, shrunk towards 0.

    >>> residuals, outcomes = np.zeros((2, 2, 2, 1))
    >>> residuals[1, 0], outcomes[1, 0] = -2, 4
    >>> bias(residuals, outcomes, 1, np.ones(1))
    array([-0.1])
    """
    means = residuals[cell] / (outcomes[cell] + TRUST)
    return means[0] + w @ means[1:]


@compiled
def widening(squares: Array, outcomes: Array, cell: int, w: Array) -> Array:
    """Each action's noise in the cell, over its noise in all, as deviations.

    >>> squares, outcomes = np.zeros((2, 2, 2, 1))
    >>> squares[:, 0, 0], outcomes[:, 0, 0] = [8, 8], [16, 3]
    >>> widening(squares, outcomes, 1, np.ones(1)) ** 2  # (8 + ½) / (3 + 1), over ½
    array([4.25])
    """
    usual = squares[0] / np.maximum(outcomes[0], 1)
    here = (squares[cell] + usual) / (outcomes[cell] + 1)  # a moderated variance
    everywhere = np.maximum(usual[0] + w**2 @ usual[1:], 1e-300)
    return np.sqrt((here[0] + w**2 @ here[1:]) / everywhere)
