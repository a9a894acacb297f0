"""BayesLCB. Its records survive; the belief is a function of them, and is rebuilt."""

import numpy as np

from lvo_ref import checks
from lvo_ref.arrays import Array
from lvo_ref.maths import gaussian, standard, variances
from lvo_ref.maths.effects import hyperprior, loadings
from lvo_ref.maths.kernel import equal_lengths
from lvo_ref.saving.state import Fields

STEPS = 20  # of the fit of the variances, which starts from their guesses


def from_1(old: Fields) -> Fields:
    """``records[a]`` was a matrix whose rows could stand for all of a's (w, y).

    Format 2's row (1, w, y − ½) is linear in that, because the weights sum to 1. Only
    those fields of its model are written which the next step reads.
    """
    K, d = old["n_actions"], old["n_objectives"]
    rows = checks.finite("records", old["records"], ndim=3)
    basis = checks.finite("basis", old["basis"], ndim=2)[:, 1:]  # less its constant
    if rows.shape != (K, d + 1, d + 1) or len(basis) != K:
        raise ValueError(f"records and basis must fit {K} actions and {d} objectives")
    w, y = rows[..., :-1], rows[..., -1:]
    one = w.sum(axis=2, keepdims=True)
    rows = np.concatenate([one, w, y - one / 2], axis=2)
    ends = {"best": np.zeros(d), "worst": np.ones(d), "slack": np.full(d, 1e-5)}
    return old | {
        "units": {"kind": "Units", "names": old["objectives"], **ends},
        "contexts": {"kind": "Contexts", "declared": {}},
        "model": {
            "kind": "Hierarchy",
            "basis": equal_lengths(basis) if basis.size else basis,
            "records": (rows.mT @ rows)[:, None],
        },
    }


def from_2(old: Fields) -> Fields:
    """``records[a, channel]`` summed the outer squares of ((1, w) ⊗ f, y − ½).

    So every loss had the origin ½, and every number in a context the origin 0.
    """
    K, d, basis = old["n_actions"], old["n_objectives"], old["model"]["basis"]
    declared = old["contexts"]["declared"].values()
    sizes = [len(v) if isinstance(v[0], str) else 1 for v in declared]
    numeric = np.repeat(
        [False, *(type(v[0]) is not str for v in declared)], [1, *sizes]
    )
    R, p = checks.finite("records", old["model"]["records"], ndim=4), len(numeric)
    if R.shape[::2] != (K, (d + 1) * p + 1) or len(basis) != K:
        raise ValueError(f"records and basis must fit {K} actions and {d} objectives")
    R = np.pad(R, [(0, 0), (0, d + 1 - R.shape[1]), (0, 0), (0, 0)]).swapaxes(0, 1)
    f_and_y = [*range(p), -1]
    plain = R[..., f_and_y, :][..., f_and_y]  # of (f, y − ½), by channel and action
    counts = np.moveaxis(plain[:, :, 0, :p] * ~numeric, 2, 0)
    model = {
        "kind": "Hierarchy",
        "basis": basis,
        "sizes": sizes,
        "scales": _scales(plain, numeric),
        "weighted": R[0, :, p:, p:],
        "alone": plain[1:],
    }
    answered = int(counts[0, 0].sum() + counts[0, 1:].sum(axis=1).max())
    model |= _fitted(model, counts[0])
    scale = model["scales"]["table"][1, :, None]
    counts = np.concatenate([counts, 0 * counts])  # a number's cells start empty
    tally = {  # each category starts with its action's own noise
        "kind": "Tally",
        "plays": counts[:, 0] + counts[:, 1:].max(axis=1),
        "outcomes": counts,
        "residuals": 0 * counts,
        "squares": counts * model["noise"] * scale**2,
    }
    return old | {"model": model, "tally": tally, "refitted": answered}


def _scales(plain: Array, numeric: Array) -> Fields:
    """The least outcome was not kept, so it is estimated from each action's variance.

    By the Bhatia–Davis inequality, losses of at most 1 with mean μ and variance v reach
    down to μ − v/(1 − μ). A quiet action reaches about two deviations below its mean.
    """
    n, total, squares = plain[..., 0, 0], plain[..., 0, -1], plain[..., -1, -1]
    means = 0.5 + total * standard.reciprocal(n)
    v = (squares * standard.reciprocal(n) - (means - 0.5) ** 2).clip(0)
    reach = np.maximum(v * standard.reciprocal(1 - means), 2 * np.sqrt(v))
    lows = np.maximum(means - reach, np.minimum(means, 0))
    heard, least = n.any(axis=1), lows.min(axis=1, where=n > 0, initial=1e300)
    centre = 0.5 + standard.centres(n, total)
    varied = heard & (centre - least > 1e-7)  # the root of the sums' rounding
    hope = np.where(varied, least, 0)
    table = np.array([centre, (centre - hope).clip(0), hope])
    table[2, 0] = 0
    table[:, ~heard] = table[:, :1]
    f = plain.sum(axis=(0, 1))[:-1, :-1]
    count, mean = f[0, 0] * numeric, f[0] * numeric / (f[0, 0] or 1)
    variance = (np.diag(f) * numeric / (f[0, 0] or 1) - mean**2).round(13).clip(0)
    moments = {
        "kind": "Moments",
        "count": np.r_[n.sum(axis=1), count],
        "origin": np.r_[0.5 * heard, 0 * count],
        "total": np.r_[total.sum(axis=1), f[0] * numeric],
        "squares": np.r_[squares.sum(axis=1), np.diag(f) * numeric],
        "least": np.r_[np.where(varied, least, centre), mean],
        "varied": np.r_[varied, variance > 0],
        "due": np.r_[n.sum(axis=1), count],
    }
    return {
        "kind": "Scales",
        "numbers": np.flatnonzero(numeric).tolist(),
        "moments": moments,
        "table": table,
        "middle": mean,
        "gain": np.where(numeric, standard.reciprocal(np.sqrt(variance)), 1),
    }


def _fitted(model: Fields, counts: Array) -> Fields:
    """The variances and the belief that the records give, in the observed scales."""
    (centre, scale, _), gain = model["scales"]["table"], model["scales"]["gain"]
    d, m, F = len(scale) - 1, model["basis"].shape[1], np.diag(gain)
    F[:, 0] -= model["scales"]["middle"] * gain
    records = []
    for c, raw in enumerate([model["weighted"], *model["alone"]]):
        W = np.eye(d)[:, [c - 1]] if c else np.eye(d)
        M = standard.standardiser(W, F, scale[1:], 0.5 - centre[1:])
        records.append(M @ raw @ M.T * standard.reciprocal(scale[c]) ** 2)
    C, R = loadings(model["basis"], d, len(gain)), np.array(records)
    priors = hyperprior(d, model["sizes"]), hyperprior(d, model["sizes"], m)
    own, shared, noise = priors[0][1], priors[1][1], variances.GUESS + 0 * counts
    for step in range(STEPS + 1):
        sums = (R / noise[..., None, None]).sum(axis=0)
        belief = gaussian.posterior(sums[:, :-1, :-1], sums[:, :-1, -1], C, own, shared)
        u = variances.coefficients(belief)
        squares, spent = np.stack([variances.residuals(*u, r) for r in R], axis=1)
        freedom = (counts - spent / noise).clip(0)
        if step < STEPS:
            effects = variances.random_effects(belief, C)
            own = variances.prior_variances(*effects, own, *priors[0])
            effects = belief.theta[None], np.diag(belief.S)[None]
            shared = variances.prior_variances(*effects, shared, *priors[1])
            noise = variances.noise_variances(squares, freedom)
            noise += variances.RESOLUTION**2 * (counts + 1)
    pooled = float(scale**2 @ squares.sum(axis=1) / freedom.sum().clip(1e-9))
    fit = {"own": own, "shared": shared, "noise": noise, "pooled": pooled}
    return fit | belief._asdict()


FROM_1 = {"BayesLCB": from_1}
FROM_2 = {"BayesLCB": from_2}
