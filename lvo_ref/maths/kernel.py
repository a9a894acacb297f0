"""From features to a few basis functions that can bend."""

import numpy as np

from lvo_ref.arrays import Array
from lvo_ref.maths.sampling import TIE

BASIS_SIZE = 24  # a round takes time of order (d × this)² for each action


def feature_basis(features: Array) -> Array:
    """The row ψ(a) made of each action's features; empty if all are alike.

    >>> feature_basis(np.array([[1.0], [10.0], [1000.0]])).shape
    (3, 4)
    """
    x = standard_ranks(features)
    return equal_lengths(smooth_basis(x, BASIS_SIZE)) if x.size else x


def standard_ranks(features: Array) -> Array:
    """Each value's rank among its column's distinct values, centred and scaled.

    The rows have mean squared length 1. Constant columns are dropped.

    >>> standard_ranks(np.array([[1.0, 7.0], [10.0, 7.0], [1000.0, 7.0]])).round(2)
    array([[-1.22],
           [ 0.  ],
           [ 1.22]])
    """
    ranks = np.array([np.unique(c, return_inverse=True)[1] for c in features.T]).T
    x = ranks[:, ranks.any(axis=0)]
    return (x - x.mean(axis=0)) / (x.std(axis=0) * np.sqrt(x.shape[1]))


def smooth_basis(x: Array, size: int) -> Array:
    """At most ``size`` columns, whose rows ψ(a) have ψ(a) · ψ(b) ≈ k(x[a], x[b]).

    The kernel is k(x, x′) = x · x′ + exp(−‖x − x′‖² / 4): a plane plus a smooth bend.
    This is Cholesky's method, stopped early; each step takes the action that is so
    far explained worst.
    """
    unexplained = np.vecdot(x, x) + 1.0
    basis = np.zeros((len(x), 0))
    while basis.shape[1] < size and unexplained.max() > 1e-3:
        a = np.argmax(unexplained >= unexplained.max() - TIE)
        kernel = x @ x[a] + np.exp(-((x - x[a]) ** 2).sum(axis=1) / 4)
        column = (kernel - basis @ basis[a]) / np.sqrt(unexplained[a])
        basis, unexplained = np.column_stack([basis, column]), unexplained - column**2
    return basis


def equal_lengths(basis: Array) -> Array:
    """One more column, which makes all rows equally long, so that untried actions tie.

    >>> equal_lengths(np.array([[3.0], [5.0]]))
    array([[3., 4.],
           [5., 0.]])
    """
    squares = np.vecdot(basis, basis)
    return np.column_stack([basis, np.sqrt(squares.max() - squares)])
