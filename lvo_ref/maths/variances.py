"""Empirical Bayes: each variance is a sum of squares over its degrees of freedom."""

import numpy as np

from lvo_ref.arrays import Array, Indices
from lvo_ref.maths.gaussian import Belief

GUESS = 1 / 4  # in scales squared: the least outcome is two deviations below the mean
RESOLUTION = 1e-5  # no mean is known better, so rounding in the sums never matters


def moderated(squares: Array, freedom: Array, guess: Array | float) -> Array:
    """A variance whose hyperprior is worth one observation, so it cannot collapse.

    >>> moderated(np.array([0.0, 8.0]), np.array([0.0, 2.0]), guess=1.0)
    array([1., 3.])
    """
    return (squares + guess) / (freedom + 1)


def prior_variances(
    means: Array, variances: Array, prior: Array, groups: Indices, guess: Array
) -> Array:
    """Refit the ``prior`` variance of each column, from its posterior in every row.

    The columns of one group share a variance.

    >>> known = np.array([[1.0], [-2.0]]), np.zeros((2, 1))  # (1 + 4 + 1) / (2 + 1)
    >>> prior_variances(*known, np.ones(1), np.array([0]), guess=np.ones(1))
    array([2.])
    """
    squares = np.bincount(groups, (means**2).sum(axis=0))[groups]
    freedom = np.bincount(groups, (1 - variances / prior).sum(axis=0))[groups]
    return moderated(squares.astype(float), freedom.astype(float), guess)


def noise_variances(squares: Array, freedom: Array) -> Array:
    """The noise of each channel and action. Its guess is that of the whole channel."""
    pool = moderated(squares.sum(axis=1), freedom.sum(axis=1), GUESS)
    return moderated(squares, freedom, pool[:, None])


def random_effects(belief: Belief, C: Array) -> tuple[Array, Array]:
    """The posterior mean and variance of every entry of u(a) − C[a] θ."""
    mu, B, D, theta, S = belief
    A = B - C
    return mu + A @ theta, np.linalg.diagonal(D) + np.vecdot(A @ S, A)


def coefficients(belief: Belief) -> tuple[Array, Array]:
    """The posterior mean and covariance of every u(a)."""
    mu, B, D, theta, S = belief
    return mu + B @ theta, D + B @ S @ B.mT


def residuals(u: Array, covariance: Array, records: Array) -> tuple[Array, Array]:
    """Each action's sums of squared residuals, and of its fitted means' variances.

    ``records[a]`` sums the outer squares of action a's rows (z, y).
    """
    u = np.c_[u, -np.ones(len(u))]
    squares = np.vecdot(u, (records @ u[..., None])[..., 0])
    return squares.clip(0), np.einsum("aik,aik->a", covariance, records[:, :-1, :-1])


def spreads(records: Array) -> Array:
    """Each action's sum of squares about its own average, with no model at all.

    >>> rows = np.array([[1.0, 4.0], [1.0, 6.0]])
    >>> spreads((rows.T @ rows)[None])
    array([2.])
    """
    n, total, squares = records[:, 0, 0], records[:, 0, -1], records[:, -1, -1]
    return (squares - total**2 / n.clip(1e-300)).clip(0)
