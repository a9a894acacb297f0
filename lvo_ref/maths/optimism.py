"""The optimistic index, and what guards it against a model that is wrong.

All of it runs on one clock, the *age*: the answered rounds for each entry of L.
"""

import numpy as np

from lvo_ref.arrays import Array, Indices
from lvo_ref.compiling import compiled

# These, and the 2 in Λ, were chosen on simulated problems with seeds from 1000.
TOLERANCE = 1 / 6  # at first, a bound may be too high by about this many scales
PATIENCE = 64  # the age at which that is halved


@compiled
def lower_bounds(means: Array, s: Array, epsilon: float) -> Array:
    """m − c·s with c = √(2 ln(1 + s/ε)). Each fails by at most ε/√(2π) on average.

    >>> lower_bounds(np.array([0.5, 0.5]), np.array([0.0, 0.1]), 0.04).round(2)
    array([0.5 , 0.34])
    """
    return means - s * np.sqrt(2 * np.log1p(s / epsilon))


@compiled
def tolerance(age: float) -> float:
    """The ε of the index. It falls as 1/t, so its sum grows as ln t."""
    return TOLERANCE / (1 + age / PATIENCE)


@compiled
def caution(age: float) -> float:
    """Λ: how many very good outcomes an action may have missed by bad luck."""
    return 2 * np.log1p(age / PATIENCE)


@compiled
def evidence(outcomes: Array, w: Array) -> Array:
    """Each action's N: its count of weighted losses, plus that of its outcomes.

    Those are counted for the least measured of the objectives that have weight.
    """
    alone = outcomes[1 + w.argmax()]
    for j in (w > 0).nonzero()[0]:
        alone = np.minimum(alone, outcomes[1 + j])
    return outcomes[0] + alone


@compiled
def scores(
    m: Array,
    s: Array,
    hope: float,
    w: Array,
    cells: Indices,
    plays: Array,
    outcomes: Array,
    offered: Indices,
    trial: bool,
) -> Array:
    """What BayesLCB compares: the index, −∞ for a forced play, ∞ for a silent action.

    Args:
        m, s: The mean and the deviation of each offered action's standardised loss.
        hope: The best that such a loss is thought able to be.
        w: The weights.
        cells: The request's rows of the counts: row 0, and one for each variable.
        plays: The decisions, by row and action.
        outcomes: By row, channel and action. Channel 0 counts the weighted losses, and
            channel j the outcomes of objective j alone.
        offered: The actions on offer.
        trial: Whether to force any action that has never been tried.
    """
    index, silent = m, np.zeros(len(m), np.bool_)
    t, K, room = plays[0].sum(), plays.shape[1], np.maximum(m - hope, 0)
    for cell in cells:
        everyone, played = evidence(outcomes[cell], w), plays[cell][offered]
        age, n = everyone.sum() / (K * len(w)), everyone[offered]
        missed = caution(age) / (n + 1) * room
        index = np.minimum(index, lower_bounds(m, s, tolerance(age)) - missed)
        index[4 * (n + 2) ** 2 <= age] = -np.inf
        if trial and cell == 0:
            index[played + n == 0] = -np.inf
        silent |= played > 2 * t**0.5 * (n + 1)
    return index if silent.all() else np.where(silent, np.inf, index)
