"""BayesLCB's model: effects that all actions share, and random effects of their own."""

from collections.abc import Iterator, Sequence

import numpy as np

from lvo_ref import checks
from lvo_ref.arrays import Array
from lvo_ref.maths import gaussian, standard, variances
from lvo_ref.maths.effects import hyperprior, loadings
from lvo_ref.maths.variances import GUESS, RESOLUTION
from lvo_ref.models.scales import Scales
from lvo_ref.saving.state import ArrayOf, Stateful

MAX_REFIT = 2 * 10**9  # K·n³, for n coefficients: a refit then takes up to 2 s


class Hierarchy(Stateful, kind="Hierarchy"):
    """Action a's loss, less its centre and over its scale, is z · u(a) plus noise.

    The prior is u(a) = C(a) θ + η(a), with independent Gaussian entries in the shared
    effects θ and the random effects η(a). All variances are fitted by empirical Bayes.

    Args:
        basis: A row ψ(a) for each action; it may be empty.
        d: The number of objectives.
        sizes: How many entries of f, after its 1, belong to each variable.
        numeric: For each entry of f, whether it is a number.

    Attributes:
        own, shared: The prior variances of η(a) and of θ.
        weighted, alone: The *records*: for each action, the outer squares of the raw
            rows, summed. A weighted loss gives (w ⊗ f, y), and one objective (f, y).
        noise: The variance of an outcome, for each channel and action.
        pooled: The residual variance of all outcomes together, as losses.
    """

    STATE = {
        "basis": ArrayOf(float, "K m"),
        "sizes": ("_sizes", tuple),
        "scales": Scales,
        "own": ArrayOf(float, "n"),
        "shared": ArrayOf(float, "M"),
        "noise": ArrayOf(float, "c K"),
        "weighted": ArrayOf(float, "K n n"),
        "alone": ArrayOf(float, "d K r r"),
        "pooled": float,
        "mu": ("_mu", ArrayOf(float, "K n")),
        "B": ("_B", ArrayOf(float, "K n M")),
        "D": ("_D", ArrayOf(float, "K n n")),
        "theta": ("_theta", ArrayOf(float, "M")),
        "S": ("_S", ArrayOf(float, "M M")),
    }

    def __init__(
        self, basis: Array, d: int, sizes: Sequence[int], numeric: Sequence[bool]
    ) -> None:
        (K, m), p = basis.shape, len(numeric)
        require_room(K, d, p, m)
        self.basis, self._sizes, self.scales = basis, tuple(sizes), Scales(d, numeric)
        self.weighted = np.zeros((K, d * p + 1, d * p + 1))
        self.alone = np.zeros((d, K, p + 1, p + 1))
        self.own, self.shared = hyperprior(d, sizes)[1], hyperprior(d, sizes, m)[1]
        self.noise, self.pooled = np.full((d + 1, K), GUESS), GUESS / 4
        self._solve(self._loadings())

    @property
    def belief(self) -> gaussian.Belief:
        """The posterior, given all outcomes so far and the variances last fitted."""
        return gaussian.Belief(self._mu, self._B, self._D, self._theta, self._S)

    def observe(self, a: int, channel: int, w: Array, f: Array, y: float) -> float:
        """Learn that action a lost y under the weights w. Returns the residual."""
        sums = self.alone[channel - 1, a] if channel else self.weighted[a]
        raw = standard.ONE if channel else w  # an objective alone needs no weights
        f_raw, y_raw = self.scales.add(channel, f, y)
        standard.record(sums, raw, f_raw, y_raw)
        if not self.scales.moments.due.item(channel):  # it has no scale until the refit
            return y_raw  # all earlier outcomes were at the origin
        z, centre, H, _ = self.scales.regressor(w, f)
        if not (H and (h := self.scales.table.item(1, channel))):
            return 0.0
        y, noise = (y - centre) / H, self.noise.item(channel, a) * (h / H) ** 2
        return H * gaussian.observe(self.belief, a, z, y, noise)

    def refit(self, caution: float) -> None:
        """Standardise afresh, and take one step towards the likeliest variances."""
        counts, totals = self._totals()
        self.scales.refit(standard.centres(counts, totals))
        self._solve(C := self._loadings())
        self._refit_prior(C, caution)
        self._refit_noise(counts)
        self._solve(C)

    def fade(self, kept: float) -> None:
        """Multiply the weight of every outcome so far by ``kept``. Refit next."""
        self.weighted *= kept
        self.alone *= kept

    def add_action(self) -> None:
        """One more action, with no outcomes, and with average features and noise."""
        (K, m), d = self.basis.shape, len(self.alone)
        require_room(K + 1, d, self._p, m)
        self.basis = np.vstack([self.basis, self.basis.mean(axis=0)])
        self.noise = np.c_[self.noise, self.noise.mean(axis=1)]
        self.weighted = np.insert(self.weighted, K, 0, axis=0)
        self.alone = np.insert(self.alone, K, 0, axis=1)
        self._solve(self._loadings())

    @property
    def _p(self) -> int:
        return 1 + sum(self._sizes)

    def _loadings(self) -> Array:
        return loadings(self.basis, len(self.alone), self._p)

    def _totals(self) -> tuple[Array, Array]:
        """The count and the sum of the outcomes, by channel and action."""
        one = slice(0, -1, self._p)  # the entries w · 1 of a raw row, which sum to 1
        rows = [R[:, one].sum(axis=1) for R in (self.weighted, *self.alone)]
        counts = np.array([row[:, one].sum(axis=1) for row in rows])
        return counts, np.array([row[:, -1] for row in rows])

    def _records(self) -> Iterator[tuple[int, Array]]:
        """Each channel that has outcomes, with its records of standard rows (z, y)."""
        for channel, raw in enumerate((self.weighted, *self.alone)):
            if self.scales.moments.count[channel]:
                M = self.scales.standardiser(channel)
                yield channel, M @ raw @ M.T

    def _solve(self, C: Array) -> None:
        sums = np.zeros((len(C), len(self.own) + 1, len(self.own) + 1))
        for channel, records in self._records():
            sums += records / self.noise[channel, :, None, None]
        G, b = sums[:, :-1, :-1], sums[:, :-1, -1]
        belief = gaussian.posterior(G, b, C, self.own, self.shared)
        self._mu, self._B, self._D, self._theta, self._S = belief

    def _refit_prior(self, C: Array, caution: float) -> None:
        d, m, fit = len(self.alone), self.basis.shape[1], variances.prior_variances
        groups, guess = hyperprior(d, self._sizes)
        own = fit(*variances.random_effects(self.belief, C), self.own, groups, guess)
        # So that features cannot hide an action. A context has no floor.
        self.own = np.maximum(own, caution * GUESS * (groups < 4))
        # So that one objective cannot overrule another's outcomes, through the level.
        self.own[groups == 2] = self.own[:2].max()
        theta = self._theta[None], np.diag(self._S)[None]
        self.shared = fit(*theta, self.shared, *hyperprior(d, self._sizes, m))

    def _refit_noise(self, counts: Array) -> None:
        u, covariance = variances.coefficients(self.belief)
        squares, freedom = np.zeros((2, *counts.shape))
        for c, records in self._records():
            squares[c], spent = variances.residuals(u, covariance, records)
            freedom[c] = (counts[c] - spent / self.noise[c]).clip(0)
            # Where its own average fits an action better, the misfit is not noise.
            plain = variances.spreads(records)
            misfit = plain < squares[c]
            squares[c, misfit] = plain[misfit]
            freedom[c, misfit] = (counts[c, misfit] - 1).clip(0)
        self.noise = variances.noise_variances(squares, freedom)
        self.noise += RESOLUTION**2 * (counts + 1)
        total = self.scales.table[1] ** 2 @ squares.sum(axis=1)
        self.pooled = float(total / freedom.sum().clip(1e-9))


def require_room(K: int, d: int, p: int, m: int) -> None:
    """Refuse a model whose refits would be slow, or whose state would be too large."""
    n, M = 1 + d * p, 1 + m + d * (p + m)
    cause = f"{K:,} actions and {d} objectives" + bool(m) * ", with features"
    if p > 1 and K * n**3 > MAX_REFIT:
        most = max(int(((MAX_REFIT / K) ** (1 / 3) - 1) / d) - 1, 0)
        raise ValueError(
            f"contexts has {p - 1:,} categories and numbers in all, and the limit for "
            f"{cause} is {most}. Merge rare categories, or use fewer numbers"
        )
    size = K * (n * (2 * n + M) + d * (p + 1) ** 2) + M**2
    checks.state_size(size, cause + (p > 1) * f", with {p - 1} columns of context")
