"""A Gaussian belief about every action's coefficients u(a), in space linear in K.

A loss is z · u(a) plus noise. The actions are independent once a shared θ is known:

    θ ~ N(theta, S),    u(a) | θ ~ N(mu[a] + B[a] θ, D[a]).
"""

from typing import NamedTuple

import numpy as np

from lvo_ref.arrays import Array, Indices
from lvo_ref.compiling import compiled


class Belief(NamedTuple):
    """μ, B and D have an entry for each action; θ̂ and S are shared."""

    mu: np.ndarray
    B: np.ndarray
    D: np.ndarray
    theta: np.ndarray
    S: np.ndarray


@compiled
def forecast(belief: Belief, z: Array, actions: Indices) -> tuple[Array, Array]:
    """The mean and the standard deviation of z · u(a), for each of these actions."""
    mu, B, D, theta, S = belief
    g = times(z, B, actions)
    variances = times(z, D, actions) @ z + (g @ S * g).sum(axis=1)
    return mu[actions] @ z + g @ theta, np.sqrt(np.maximum(variances, 0))


@compiled
def times(z: Array, stack: Array, actions: Indices) -> Array:
    """``z @ stack[actions]``, without reading the rows where z is 0, as most may be."""
    used = z.nonzero()[0]
    rows = stack.reshape(-1, stack.shape[2])[(used[:, None] + len(z) * actions).ravel()]
    return (z[used] @ rows.reshape(len(used), -1)).reshape(len(actions), -1)


@compiled
def observe(belief: Belief, a: int, z: Array, y: float, noise: float) -> float:
    """Condition, in place, on y = z · u(a) + N(0, noise).

    Returns the residual: y less the new mean of z · u(a).
    """
    mu, B, D, theta, S = belief
    g, Dz = z @ B[a], D[a] @ z
    r, q, Sg = y - z @ mu[a], noise + z @ Dz, S @ g
    surprise, variance = r - g @ theta, q + g @ Sg
    theta += Sg * surprise / variance  # what y says about θ
    S -= np.outer(Sg, Sg / variance)
    mu[a] += Dz * r / q  # what it says about u(a), given θ
    B[a] -= np.outer(Dz / q, g)
    D[a] -= np.outer(Dz / q, Dz)
    return float(surprise * noise / variance)


def posterior(G: Array, b: Array, C: Array, own: Array, shared: Array) -> Belief:
    """The belief after many outcomes, from G[a] = Σ zzᵀ/σ² and b[a] = Σ yz/σ².

    The prior is θ ~ N(0, diag(shared)) and u(a) | θ ~ N(C[a] θ, diag(own)).

    >>> one = np.ones((1, 1, 1))  # one outcome of 6, and all three variances are 1
    >>> belief = posterior(one, np.array([[6.0]]), one, np.ones(1), np.ones(1))
    >>> belief.theta, forecast(belief, np.ones(1), np.arange(1))[0]
    (array([2.]), array([4.]))
    """
    D, PC = np.linalg.inv(np.diag(1 / own) + G), C / own[:, None]
    mu, B = (D @ b[..., None])[..., 0], D @ PC
    PC = PC.reshape(mu.size, -1)  # stacked, so that products sum over the actions
    S = np.linalg.inv(np.diag(1 / shared) + PC.T @ (C - B).reshape(PC.shape))
    return Belief(mu, B, D, S @ PC.T @ mu.ravel(), S)
