"""The prior of BayesLCB's coefficients: which are shared, and which share a variance.

z = (1, v ⊗ f), so an action has a level, and then a coefficient for each objective and
entry of f. The shared θ has those too, and one for each entry of an action's ψ(a)
wherever z has the constant.
"""

from collections.abc import Sequence

import numpy as np

from lvo_ref.arrays import Array, Indices
from lvo_ref.maths.variances import GUESS

# A variable counts as at least this many entries, or a useless number would not be
# switched off. Chosen on simulated problems with seeds from 1000.
FEWEST = 16


def loadings(basis: Array, d: int, p: int) -> Array:
    """C(a), for every action: its coefficients are C(a) θ plus its random effects.

    >>> loadings(np.array([[0.5]]), d=1, p=2)[0]
    array([[1. , 0.5, 0. , 0. , 0. ],
           [0. , 0. , 1. , 0. , 0.5],
           [0. , 0. , 0. , 1. , 0. ]])
    """
    K, m = basis.shape
    objective = np.tile(np.eye(p, p + m), (K, 1, 1))
    objective[:, 0, p:] = basis
    C = np.zeros((K, 1 + d * p, 1 + m + d * (p + m)))
    C[:, 0, : 1 + m] = np.c_[np.ones(K), basis]
    C[:, 1:, 1 + m :] = np.kron(np.eye(d), objective)
    return C


def hyperprior(d: int, sizes: Sequence[int], m: int = 0) -> tuple[Indices, Array]:
    """Each coefficient's group, which shares a variance, and the guess for that.

    The groups are the levels, the objectives' constants, the features' parts of each,
    and one for each variable of the context, whose ``sizes`` are its entries in f.
    The variables divide one guess among their entries, so a useless one costs little.

    >>> hyperprior(d=1, sizes=[2])
    (array([0, 2, 4, 4]), array([0.25    , 0.25    , 0.015625, 0.015625]))
    """
    level = np.repeat([0, 1], [1, m])
    objective = np.repeat([2, *range(4, 4 + len(sizes)), 3], [1, *sizes, m])
    groups = np.concatenate([level, np.tile(objective, d)])
    sharers = np.array([1, 1, 1, 1, *(max(k, FEWEST) * len(sizes) for k in sizes)])
    return groups, GUESS / sharers[groups]
